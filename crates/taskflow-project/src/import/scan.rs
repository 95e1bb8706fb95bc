//! Reads the originals, and keeps the two lists: what can be imported, and what cannot.

use std::collections::HashSet;

use taskflow_fs::{File, Listed, Reader, Root};
use taskflow_schema::{
    DefinitionKind, Definitions, Harness, Origin, ProjectPath, Source, Value, limits,
};

use super::LeftAlone;
use super::candidate::Candidate;
use crate::Error;

pub(super) struct Scan<'a> {
    root: &'a Root,
    pub(super) reader: Reader<'a>,
    /// The real paths of the files that taskflow owns, or has entries in.
    managed: HashSet<ProjectPath>,
    pub(super) candidates: Vec<Candidate>,
    left: Vec<LeftAlone>,
    progress: &'a dyn Fn(usize),
    files_read: usize,
}

/// An original that has been read, with the keys of its definition.
pub(super) struct Original {
    pub(super) home: Harness,
    pub(super) path: ProjectPath,
    pub(super) entry: Option<String>,
    pub(super) folder: &'static str,
    pub(super) stem: String,
    pub(super) keys: Value,
}

impl<'a> Scan<'a> {
    pub(super) fn new(root: &'a Root, progress: &'a dyn Fn(usize)) -> Result<Self, Error> {
        let reader = root.reader();
        let managed = taskflow_install::managed(root)?
            .into_iter()
            .flat_map(|managed| reader.resolve(&managed.path));
        let managed = managed.map(|resolved| resolved.path().clone()).collect();
        Ok(Self {
            root,
            reader,
            managed,
            candidates: Vec::new(),
            left: Vec::new(),
            progress,
            files_read: 0,
        })
    }

    pub(super) fn harness(&mut self, home: Harness) {
        let folder =
            ProjectPath::literal(if home == Harness::Claude { ".claude" } else { ".cursor" });
        self.prompts(home, &folder);
        self.skills(home, &folder);
        self.hooks(home, &folder);
        self.servers(home);
    }

    pub(super) fn finish(self) -> (Vec<Candidate>, Vec<LeftAlone>) {
        (self.candidates, self.left)
    }

    pub(super) fn leave(&mut self, path: &ProjectPath, entry: Option<&str>, reason: impl ToString) {
        self.left.push(LeftAlone {
            path: path.clone(),
            entry: entry.map(str::to_owned),
            reason: reason.to_string(),
        });
    }

    /// The files below `parent/name` that are not taskflow's, each with its path from there.
    pub(super) fn walk(&mut self, parent: &ProjectPath, name: &str) -> Vec<(ProjectPath, Listed)> {
        let Ok(folder) = parent.join(name) else { return Vec::new() };
        let listed = self.reader.walk(&folder).unwrap_or_else(|error| {
            self.leave(&folder, None, error);
            Vec::new()
        });
        let unmanaged = listed
            .into_iter()
            .filter(|file| !file.found.as_ref().is_ok_and(|found| self.is_managed(found.path())));
        unmanaged
            .map(|file| (file.path.below(&folder).unwrap_or(file.path.clone()), file))
            .collect()
    }

    pub(super) fn is_managed(&self, real: &ProjectPath) -> bool {
        self.managed.contains(real)
    }

    pub(super) fn read(&mut self, listed: Listed, limit: u64) -> Option<File> {
        self.files_read += 1;
        (self.progress)(self.files_read);
        let path = listed.path.clone();
        self.reader.read_listed(listed, limit).map_err(|error| self.leave(&path, None, error)).ok()
    }

    pub(super) fn read_text(&mut self, listed: Listed) -> Option<Source> {
        let path = listed.path.clone();
        let file = self.read(listed, limits::DEFINITION_BYTES)?;
        Source::decode(path.as_str(), file.bytes())
            .map_err(|error| self.leave(&path, None, error.message))
            .ok()
    }

    /// The object at `key` in a shared file, less taskflow's own entries.
    pub(super) fn shared_object(
        &mut self,
        path: &ProjectPath,
        key: &str,
    ) -> taskflow_schema::Object {
        let value = taskflow_install::unmanaged_json(self.root, path).map_err(|problems| {
            let place = problems[0]
                .location
                .as_ref()
                .map(|place| format!(" (line {}, column {})", place.line, place.column));
            self.leave(path, None, format!("{}{}", problems[0].message, place.unwrap_or_default()));
        });
        value.ok().and_then(|value| value.get(key).cloned()).unwrap_or_default().into_object()
    }

    /// Adds a candidate, if the keys make a valid definition. Its id is chosen later.
    pub(super) fn propose(
        &mut self,
        kind: DefinitionKind,
        original: Original,
    ) -> Option<&mut Candidate> {
        let Original { home, path, entry, folder, stem, keys } = original;
        let mut keys = keys.into_object();
        let has_own_id = keys.contains_key("id");
        keys.entry("id".to_owned()).or_insert("custom:unnamed".into());
        keys.entry("title".to_owned()).or_insert(stem.as_str().into());

        let mut read = Definitions::default();
        read.read_value(kind, &keys.into(), Origin::default());
        let Some((definition, _)) = read.found.pop() else {
            let reasons: Vec<_> =
                read.problems.into_iter().map(|problem| problem.message).collect();
            self.leave(&path, entry.as_deref(), reasons.join("; "));
            return None;
        };
        let originals = vec![path.clone()];
        let mut candidate = Candidate {
            definition,
            home,
            from: (path, entry),
            originals,
            folder,
            stem,
            is_item: true,
            has_own_id,
            exists: false,
        };
        // What was written for Cursor alone must not turn up in Claude Code.
        if home == Harness::Cursor {
            candidate.narrow();
        }
        self.candidates.push(candidate);
        self.candidates.last_mut()
    }
}
