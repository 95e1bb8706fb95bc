//! The projects that one server shows.

use std::num::NonZeroUsize;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_page::{Inbox, ServerStatus, Source};
use taskflow_project::Error;
use taskflow_project::fs::Root;
use taskflow_project::install::Digest;
use taskflow_project::schema::{Code, Diagnostic, Diagnostics};
use tokio::sync::watch;

use crate::state::Live;

/// The threads that one request may use.
const THREADS: NonZeroUsize = NonZeroUsize::new(2).expect("2 is not zero");

/// In the order in which they were named. There is at least one.
#[derive(Debug)]
pub(crate) struct Projects(pub(crate) Vec<Project>);

#[derive(Debug)]
pub(crate) struct Project {
    /// Hexadecimal digits that stand for its folder.
    pub(crate) key: String,
    pub(crate) status: watch::Sender<ServerStatus>,
    /// Why not, if its folder cannot be opened.
    pub(crate) live: Result<Arc<Live>, Vec<Diagnostic>>,
}

impl Projects {
    pub(crate) fn open(folders: &[Utf8PathBuf]) -> Self {
        let mut opened: Vec<(Utf8PathBuf, _)> = Vec::new();
        for folder in folders {
            let root = Root::open(folder).map(|root| root.with_threads(THREADS));
            let path = root.as_ref().map_or(folder.clone(), |root| root.path().to_owned());
            if opened.iter().all(|(known, _)| *known != path) {
                opened.push((path, root));
            }
        }
        let paths: Vec<_> = opened.iter().map(|(path, _)| path.clone()).collect();
        let projects = opened.into_iter().map(|(path, root)| {
            let (key, name) =
                (Digest::of_file(path.as_str().as_bytes()).short(), name(&path, &paths));
            let status =
                watch::Sender::new(ServerStatus { key: key.clone(), name, ..Default::default() });
            let live = root.map(|root| Arc::new(Live::new(root, status.clone())));
            Project { key, status, live: live.map_err(|error| vec![error.diagnostic()]) }
        });
        Self(projects.collect())
    }

    pub(crate) fn lives(&self) -> impl Iterator<Item = &Arc<Live>> {
        self.0.iter().flat_map(|project| &project.live)
    }

    /// The project with `key`, or the first if that is empty.
    pub(crate) fn find(&self, key: &str) -> Result<Arc<Live>, Error> {
        let project = self.0.iter().find(|project| key.is_empty() || project.key == key);
        let unknown = || {
            vec![
                Diagnostic::error(Code::NotAProject, "this server does not show that project")
                    .help("Choose another, or start the server again with its folder."),
            ]
        };
        let live = project.map_or_else(|| Err(unknown()), |project| project.live.clone());
        live.map_err(|errors| Diagnostics::check(errors).expect_err("they are errors").into())
    }

    pub(crate) fn inbox(&self, most: usize) -> Inbox {
        let sources = self.0.iter().map(|Project { key, live, .. }| {
            let read = |live: Arc<Live>| Ok((live.workspace()?, live.pending()?));
            let content =
                live.clone().and_then(|it| read(it).map_err(|it: Error| it.diagnostics()));
            Source { key, content }
        });
        Inbox::of(&sources.collect::<Vec<_>>(), most)
    }
}

/// As few of the last names of `path` as tell it from the others among `all`.
fn name(path: &Utf8Path, all: &[Utf8PathBuf]) -> String {
    let names: Vec<_> = path.iter().collect();
    let mut endings = (0..names.len()).rev().map(|start| Utf8PathBuf::from_iter(&names[start..]));
    let own =
        endings.find(|ending| all.iter().filter(|other| other.ends_with(ending)).count() == 1);
    own.as_deref().unwrap_or(path).to_string()
}
