//! Rules that apply in one folder of the project.

use std::borrow::Cow;
use std::collections::HashMap;

use taskflow_fs::Root;
use taskflow_resolve::{Entry, Registry};
use taskflow_schema::{Command, ProjectPath};

use crate::instruction_files::{InstructionFiles, with_those_above};

/// What lies in each folder that a rule names, and in those above it. The default takes every
/// folder to be there, and empty.
#[derive(Debug, Clone, Default)]
pub(crate) struct RuleFolders(HashMap<ProjectPath, Option<InstructionFiles>>);

impl RuleFolders {
    /// Reads the folders that the rules of `registry` name. An unreachable folder counts as absent.
    pub(crate) fn read(root: &Root, registry: &Registry) -> Self {
        let (reader, mut folders) = (root.reader(), HashMap::new());
        let agents = registry.entries().filter_map(Entry::agent);
        for folder in agents.flat_map(|agent| with_those_above(agent.command.folder.as_ref())) {
            folders.entry(folder).or_insert_with_key(|folder| {
                let exists = reader.resolve(folder).is_ok_and(|found| found.is_folder());
                exists.then(|| InstructionFiles::read(&reader, Some(folder)))
            });
        }
        Self(folders)
    }

    /// The files in `folder`, or `None` if the project has no such folder.
    pub(super) fn files_in(&self, folder: &ProjectPath) -> Option<InstructionFiles> {
        self.0.get(folder).copied().unwrap_or(Some(InstructionFiles::default()))
    }
}

/// The path of the file called `name` in `folder`, or else at the project's root.
pub(super) fn file_in(folder: Option<&ProjectPath>, name: &str) -> String {
    folder.map_or_else(|| name.to_owned(), |folder| format!("{folder}/{name}"))
}

/// Returns `rule` with globs that start at the project's root, for a harness that scopes by path.
pub(super) fn scoped_by_globs(rule: &Command) -> Cow<'_, Command> {
    let Some(folder) = rule.folder.as_ref().map(as_glob) else { return Cow::Borrowed(rule) };
    let mut scoped = rule.clone();
    scoped.globs = rule.globs.iter().map(|glob| below(&folder, glob.trim())).collect();
    if scoped.globs.iter().all(|glob| glob.starts_with('!')) {
        // Claude Code drops a closing `/**`, and `api` would then match `lib/api` too.
        scoped.globs.insert(0, format!("{folder}/**/*"));
    }
    Cow::Owned(scoped)
}

/// Returns `glob` prefixed with `folder`. As in a `.gitignore` in that folder, a glob with no `/`
/// before its end matches at any depth.
fn below(folder: &str, glob: &str) -> String {
    let (not, glob) = glob.strip_prefix('!').map_or(("", glob), |rest| ("!", rest));
    let is_anchored = glob.trim_end_matches('/').contains('/');
    let any_depth = if is_anchored { "" } else { "**/" };
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    let files = if glob.is_empty() || glob.ends_with('/') { "**/*" } else { "" };
    match glob {
        "**" => format!("{not}{folder}/**/*"),
        _ => format!("{not}{folder}/{any_depth}{glob}{files}"),
    }
}

/// Returns a glob that matches `folder`. The harnesses share no escape character, so a bracket
/// becomes a class such as `[(]`. A character that some harness parses before matching becomes `?`.
fn as_glob(folder: &ProjectPath) -> String {
    let spelt = folder.as_str().char_indices().map(|(at, c)| match c {
        '[' | '(' | ')' => format!("[{c}]"),
        '*' | '{' | '}' | ',' => "?".to_owned(),
        '!' | '#' | ' ' if at == 0 => "?".to_owned(),
        c => c.to_string(),
    });
    spelt.collect()
}
