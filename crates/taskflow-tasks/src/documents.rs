//! A task's documents, such as a spec or a review. Each version is an event.

use std::collections::HashSet;
use std::time::SystemTime;

use taskflow_schema::{
    Code, Diagnostic, DocName, ProjectPath, Source, did_you_mean, limits, secrets, slug,
};

use crate::fold::History;
use crate::ids::Found;
use crate::record::{self, Details};
use crate::store::{self, Store};
use crate::task::to_the_second;
use crate::tasks::EventDraft;
use crate::{EventKind, Task, TaskError, TaskReport, Tasks};

/// One version of a document.
pub(crate) struct Version {
    pub(crate) name: DocName,
    text: String,
}

/// One version of a document, with where it came from.
#[derive(Debug, Clone)]
pub struct DocumentVersion {
    /// The document.
    pub name: DocName,
    /// Its text.
    pub text: String,
    /// When it was stored, or `None` for a Markdown file in the task's folder that the next move
    /// will store.
    pub time: Option<String>,
    /// Git's `user.name` where it was stored.
    pub user: Option<String>,
}

impl Tasks<'_> {
    /// Every version of every document of a task, oldest first.
    pub fn documents(&self, id: &str) -> Result<Vec<DocumentVersion>, TaskError> {
        let store = self.store();
        let found = store.find(id)?;
        let stored = found.history.known().filter_map(|(_, event)| {
            Some(DocumentVersion {
                name: event.record.details.doc.clone()?,
                text: event.text.clone()?,
                time: Some(to_the_second(&event.record.time)),
                user: event.record.user.clone(),
            })
        });
        let loose = unstored(&store, &found, &mut Vec::new()).into_iter();
        let loose = loose.map(|Version { name, text }| DocumentVersion {
            name,
            text,
            time: None,
            user: None,
        });
        Ok(stored.chain(loose).collect())
    }

    /// The newest version of the document `name`, from whichever worktree stored it.
    pub fn doc(&self, id: &str, name: &str) -> Result<String, TaskError> {
        let (store, name) = (self.store(), parse_name(name)?);
        let found = store.find(id)?;
        let loose =
            unstored(&store, &found, &mut Vec::new()).into_iter().find(|loose| loose.name == name);
        let newest = loose
            .map(|loose| loose.text)
            .or_else(|| versions(&found.history, &name).last().map(str::to_owned))
            .or_else(|| unstored_elsewhere(&store, &found, &name).pop().map(|loose| loose.text));
        newest.ok_or_else(|| {
            let (id, known) = (&found.id, Task::of(found.id.clone(), &found.history).docs);
            let store_it = format!("Store it with `taskflow task doc {id} {name} --set FILE`.");
            Diagnostic::error(Code::UnknownDoc, format!("task `{id}` has no document `{name}`"))
                .help(did_you_mean(name.as_str(), known, store_it))
                .into()
        })
    }

    /// Stores a new version of the document `name`. The earlier ones stay.
    pub fn store_doc(
        &self,
        id: &str,
        name: &str,
        text: &str,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |store, found, warnings| {
            let version = Version::new(parse_name(name)?, text)?;
            // An unstored file of this document is stored first. Otherwise the next move would
            // store it as the newer version.
            let mut versions = unstored_elsewhere(store, found, &version.name);
            versions.extend(unstored(store, found, &mut Vec::new()));
            let mut texts = HashSet::from([version.text.clone()]);
            versions.retain(|loose| loose.name == version.name && texts.insert(loose.text.clone()));
            versions.push(version);
            Ok(drafts(versions, warnings))
        })
    }
}

impl Version {
    fn new(name: DocName, text: &str) -> Result<Self, Diagnostic> {
        let text = record::with_lf(text).into_owned();
        if text.len() as u64 > limits::DEFINITION_BYTES {
            let message = format!(
                "the document `{name}` is over the limit of {} MiB",
                limits::DEFINITION_BYTES >> 20
            );
            return Err(
                Diagnostic::error(Code::Limit, message).help("Shorten it, or split it in two.")
            );
        }
        // An empty review must not count as evidence.
        if text.trim().is_empty() {
            return Err(Diagnostic::error(
                Code::InvalidValue,
                format!("the document `{name}` is empty"),
            )
            .help("Write its text first."));
        }
        Ok(Self { name, text })
    }

    fn is_new_to(&self, history: &History) -> bool {
        versions(history, &self.name).all(|stored| stored != self.text)
    }
}

/// The description of a task, as its document `body`.
pub(crate) fn body(text: Option<&str>) -> Result<Vec<Version>, Diagnostic> {
    text.map(|text| Version::new(parse_name("body")?, text)).into_iter().collect()
}

/// The Markdown files in the task's folder, in this worktree, whose text is not yet stored in an
/// event.
pub(crate) fn unstored(
    store: &Store<'_>,
    found: &Found,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Version> {
    // If two tasks share the folder, its files are skipped, because nothing says which task they
    // belong to.
    let loose = found.contents.loose.iter().filter(|_| found.id == found.history.key.task);
    let read = loose.filter_map(|path| {
        let name = name_of(path)?;
        let source = store.reader.read_text(path, limits::DEFINITION_BYTES);
        let (_, source) = source.map_err(|error| warnings.push(error.into_warning())).ok()??;
        Version::new(name, source.text()).ok()
    });
    read.filter(|loose| loose.is_new_to(&found.history)).collect()
}

/// Like [`unstored`], for the document `name` in the clone's other worktrees.
fn unstored_elsewhere(store: &Store<'_>, found: &Found, name: &DocName) -> Vec<Version> {
    let folder = store::folder_of(&found.id);
    let read = store.others.iter().filter_map(|(_, project)| {
        let mut paths = project.names(folder.as_str()).into_iter().flat_map(|n| folder.join(&n));
        let path = paths.find(|path| is_markdown(path) && name_of(path).as_ref() == Some(name))?;
        let bytes = project.read(&path, limits::DEFINITION_BYTES).ok()??;
        Version::new(name.clone(), Source::decode("", &bytes).ok()?.text()).ok()
    });
    read.filter(|loose| loose.is_new_to(&found.history)).collect()
}

pub(crate) fn is_markdown(path: &ProjectPath) -> bool {
    path.as_path().extension().is_some_and(|end| end.eq_ignore_ascii_case("md"))
}

/// The events that store `versions`, and a warning for each that seems to hold a secret.
pub(crate) fn drafts(versions: Vec<Version>, warnings: &mut Vec<Diagnostic>) -> Vec<EventDraft> {
    let drafts = versions.into_iter().map(|Version { name, text }| {
        if secrets::find_token(&text).is_some() {
            let message = format!("the document `{name}` holds what looks like a literal token");
            let help = "It is stored. If the token is real, revoke it, and purge the document before \
                        you commit or sync: the manual's page on teams says how.";
            warnings.push(Diagnostic::warning(Code::LiteralSecret, message).help(help));
        }
        EventDraft::new(EventKind::Documented, Details { doc: Some(name), ..Details::default() }).with_text(text)
    });
    drafts.collect()
}

/// The document that the Markdown file at `path` counts as.
pub(crate) fn name_of(path: &ProjectPath) -> Option<DocName> {
    slug(path.as_path().file_stem().filter(|stem| !stem.starts_with('.'))?).parse().ok()
}

fn versions<'a>(history: &'a History, name: &'a DocName) -> impl Iterator<Item = &'a str> {
    let events =
        history.known().filter(|(_, event)| event.record.details.doc.as_ref() == Some(name));
    events.filter_map(|(_, event)| event.text.as_deref())
}

/// Parses a document's name. It also accepts the name of its file, such as `SPEC.md`.
fn parse_name(name: &str) -> Result<DocName, Diagnostic> {
    let lower = name.to_ascii_lowercase();
    lower.strip_suffix(".md").unwrap_or(&lower).parse().map_err(
        |error: taskflow_schema::InvalidText| {
            Diagnostic::error(Code::InvalidValue, error.to_string())
                .help("Use a name such as `spec` or `review-security`.")
        },
    )
}
