//! Reads the originals, and keeps the two lists: what can be imported, and what cannot.

use std::collections::{HashMap, HashSet};

use taskflow_fs::{File, FsError, Listed, Reader, Root};
use taskflow_schema::{
    Code, DefinitionKind, Definitions, Diagnostic, Diagnostics, Harness, Object, Origin,
    ProjectPath, Source, Value, limits,
};

use crate::candidate::{Candidate, Place};
use crate::keys::take;
use crate::layout::{Dialect, Layout};
use crate::translate::opencode;
use crate::translate::translation::{Refusal, Translated, Translation};
use crate::{ImportProgress, LeftAlone, Obstacle};

pub(crate) struct Scan<'a> {
    pub(crate) root: &'a Root,
    pub(crate) reader: Reader<'a>,
    /// The real paths of the files that taskflow owns, or has entries in.
    pub(crate) managed: HashSet<ProjectPath>,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) left: Vec<LeftAlone>,
    /// The shared files that were read, so that each is parsed, and its errors reported, only once.
    pub(crate) shared_files: HashMap<ProjectPath, Object>,
    progress: &'a mut dyn FnMut(ImportProgress),
    files_read: usize,
}

/// The kind of a new definition, and its folder under `.taskflow/`.
#[derive(Clone, Copy)]
pub(crate) struct Shelf(pub(crate) DefinitionKind, pub(crate) &'static str);

pub(crate) const COMMANDS: Shelf = Shelf(DefinitionKind::Agent, "agents");
pub(crate) const RULES: Shelf = Shelf(DefinitionKind::Agent, "agents/rules");
pub(crate) const SUBAGENTS: Shelf = Shelf(DefinitionKind::Module, "modules/subagents");
pub(crate) const SKILLS: Shelf = Shelf(DefinitionKind::Module, "modules/skills");
pub(crate) const HOOKS: Shelf = Shelf(DefinitionKind::Module, "modules/hooks");
pub(crate) const SERVERS: Shelf = Shelf(DefinitionKind::Module, "modules/mcp");
pub(crate) const PERMISSIONS: Shelf = Shelf(DefinitionKind::Module, "modules/permissions");

/// An original that has been read, with the keys of its definition.
pub(crate) struct Original {
    pub(crate) home: &'static Layout,
    pub(crate) from: Place,
    pub(crate) shelf: Shelf,
    pub(crate) stem: String,
    pub(crate) keys: Value,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(
        root: &'a Root,
        progress: &'a mut dyn FnMut(ImportProgress),
    ) -> Result<Self, Diagnostics> {
        let reader = root.reader();
        let paths = taskflow_install::managed_paths(root)?;
        let managed = paths.iter().flat_map(|path| reader.real(path)).collect();
        let (candidates, left, shared_files) = Default::default();
        Ok(Self { root, reader, managed, candidates, left, shared_files, progress, files_read: 0 })
    }

    pub(crate) fn leave(&mut self, path: &ProjectPath, obstacle: Obstacle, reason: impl ToString) {
        self.leave_at(&(path.clone(), None), obstacle, reason);
    }

    pub(crate) fn leave_entry(
        &mut self,
        path: &ProjectPath,
        entry: &str,
        obstacle: Obstacle,
        reason: impl ToString,
    ) {
        self.leave_at(&(path.clone(), Some(entry.to_owned())), obstacle, reason);
    }

    pub(crate) fn leave_at(&mut self, place: &Place, obstacle: Obstacle, reason: impl ToString) {
        let (path, entry) = place.clone();
        self.left.push(LeftAlone { path, entry, obstacle, reason: reason.to_string() });
    }

    /// Returns what `result` holds, or leaves the original at `place` alone for its refusal.
    pub(crate) fn unless_refused<T>(
        &mut self,
        place: &Place,
        result: Result<T, Refusal>,
    ) -> Option<T> {
        result.map_err(|Refusal(obstacle, reason)| self.leave_at(place, obstacle, reason)).ok()
    }

    /// Reports `path` as unreadable. The reason omits the path, because the report shows it
    /// already.
    pub(crate) fn leave_unreadable(&mut self, path: &ProjectPath, error: &FsError) {
        let reason = match error {
            FsError::Escapes { path: link, .. } if link == path.as_str() => {
                "it is a link that leads outside the project or into `.git`".to_owned()
            }
            FsError::LinkLoop { path: link, .. } if link == path.as_str() => {
                "it is a link that leads back to itself".to_owned()
            }
            FsError::Dangling { .. } => "it is a link to something that does not exist".to_owned(),
            FsError::TooLarge { limit, .. } => {
                format!("it is over the limit of {} MiB", limit >> 20)
            }
            other => other.to_string(),
        };
        self.leave(path, Obstacle::Unreadable, reason);
    }

    /// Returns the unmanaged files below `parent/name`, each with its path relative to that folder.
    pub(crate) fn walk(&mut self, parent: &ProjectPath, name: &str) -> Vec<(ProjectPath, Listed)> {
        let Ok(folder) = parent.join(name) else { return Vec::new() };
        let listed =
            self.reader.walk(&folder).map_err(|error| self.leave_unreadable(&folder, &error));
        let is_managed =
            |file: &Listed| file.found.as_ref().is_ok_and(|it| self.is_managed(it.path()));
        let unmanaged = listed.into_iter().flatten().filter(|file| !is_managed(file));
        unmanaged.map(|it| (it.path.below(&folder).unwrap_or(it.path.clone()), it)).collect()
    }

    /// Keeps one candidate for each file that links give several names, and reports the others. Two
    /// definitions of one file would collide at the first edit.
    pub(crate) fn leave_aliases(&mut self) {
        let real_path = |candidate: &Candidate| {
            let (path, None) = &candidate.from else { return None };
            self.real(path).filter(|_| !candidate.has_own_id)
        };
        let real_paths: Vec<_> = self.candidates.iter().map(real_path).collect();
        let mut leaders = HashMap::new();
        for (Candidate { from: (path, _), .. }, real) in self.candidates.iter().zip(&real_paths) {
            let Some(real) = real else { continue };
            let leader = leaders.entry(real).or_insert_with(|| path.clone());
            // Prefer the real path to a link, but only within one harness's folder. Claude Code
            // does not read Cursor's folder, so a link from `.claude/` into it keeps priority.
            if path == real && path.folders().last() == leader.folders().last() {
                leader.clone_from(path);
            }
        }
        for (candidate, real) in std::mem::take(&mut self.candidates).into_iter().zip(&real_paths) {
            match real.as_ref().map(|real| &leaders[real]).filter(|path| **path != candidate.from.0)
            {
                // The definition made from the link installs this same file, so there is nothing to
                // report.
                Some(_)
                    if candidate.home.is_shared() && real.as_ref() == Some(&candidate.from.0) => {}
                Some(leader) => self.left.push(candidate.left_alone(
                    Obstacle::Duplicate,
                    format!("a link makes it the same file as `{leader}`"),
                )),
                None => self.candidates.push(candidate),
            }
        }
    }

    /// Where `path` leads, whether or not a file is there.
    pub(crate) fn real(&self, path: &ProjectPath) -> Option<ProjectPath> {
        self.reader.real(path).ok()
    }

    pub(crate) fn is_managed(&self, real: &ProjectPath) -> bool {
        self.managed.contains(real)
    }

    pub(crate) fn read(&mut self, listed: Listed, limit: u64) -> Option<File> {
        self.files_read += 1;
        (self.progress)(ImportProgress::Reading { files: self.files_read });
        let path = listed.path.clone();
        let file = self.reader.read_listed(listed, limit);
        file.map_err(|error| self.leave_unreadable(&path, &error)).ok()
    }

    pub(crate) fn read_text(&mut self, listed: Listed) -> Option<Source> {
        let path = listed.path.clone();
        let file = self.read(listed, limits::DEFINITION_BYTES)?;
        let source = Source::decode(path.as_str(), file.bytes());
        source.map_err(|error| self.leave(&path, Obstacle::Unreadable, error.message)).ok()
    }

    pub(crate) fn leave_malformed(&mut self, path: &ProjectPath, problem: &Diagnostic) {
        let place = problem.location.as_ref();
        let place = place.map(|place| format!(" (line {}, column {})", place.line, place.column));
        let reason = problem.message.clone() + &place.unwrap_or_default();
        self.leave(path, Obstacle::Unreadable, reason);
    }

    /// Returns the content of a shared JSON or TOML file, without taskflow's own entries.
    pub(crate) fn shared_file(&mut self, path: &ProjectPath) -> Object {
        if let Some(file) = self.shared_files.get(path) {
            return file.clone();
        }
        let file = match taskflow_install::unmanaged_json(self.root, path) {
            Ok(value) => self.object(path, None, value),
            Err(problems) => {
                problems.iter().for_each(|problem| self.leave_malformed(path, problem));
                Object::new()
            }
        };
        self.shared_files.insert(path.clone(), file.clone());
        file
    }

    /// Returns the value at `entry`, which is keys joined by `.`, in the shared file at `path`.
    pub(crate) fn setting(&mut self, path: &ProjectPath, entry: &str) -> Option<Value> {
        let file = Value::from(self.shared_file(path));
        entry.split('.').try_fold(&file, |value, key| value.get(key)).cloned()
    }

    /// Returns the members of the object at `key` in the shared file at `path`.
    pub(crate) fn members(&mut self, path: &ProjectPath, key: &str) -> Object {
        let value = take(&mut self.shared_file(path), key);
        self.object(path, Some(key), value)
    }

    /// Returns the members of `value`, and reports it if it is neither an object nor absent.
    pub(crate) fn object(
        &mut self,
        path: &ProjectPath,
        entry: Option<&str>,
        value: Value,
    ) -> Object {
        if !matches!(value, Value::Object(_) | Value::Null) {
            let place = (path.clone(), entry.map(str::to_owned));
            self.leave_at(&place, Obstacle::Unreadable, "it is not an object with keys");
        }
        value.into_object()
    }

    /// Adds a candidate, if the keys make a valid definition. Its id is chosen later.
    pub(crate) fn propose(&mut self, original: Original) -> Option<&mut Candidate> {
        let Original { home, from, shelf: Shelf(kind, folder), stem, keys } = original;
        let mut keys = keys.into_object();
        let has_own_id = keys.contains_key("id");
        keys.entry("id".to_owned()).or_insert("custom:unnamed".into());
        keys.entry("title".to_owned()).or_insert(stem.as_str().into());

        let mut read = Definitions::default();
        read.read_value(kind, &keys.into(), Origin::default());
        let Some((definition, _)) = read.found.pop() else {
            let reasons: Vec<_> =
                read.problems.into_iter().map(|problem| problem.message).collect();
            self.leave_at(&from, Obstacle::Invalid, reasons.join("; "));
            return None;
        };
        let originals = vec![from.0.clone()];
        let whole_file = (from.1.is_none() && !has_own_id).then(|| originals.clone());
        let mut candidate = Candidate {
            definition,
            home,
            from,
            completed_by: Vec::new(),
            originals,
            source_harnesses: home.readers(),
            is_harness_specific: false,
            movable: whole_file.into_iter().collect(),
            hooks: Vec::new(),
            folder,
            stem,
            goes_on_install_list: true,
            has_own_id,
            exists: false,
            warnings: Vec::new(),
        };
        // An untranslated original suits only its own harness, so the others must not get it.
        if home.dialect == Dialect::Own {
            candidate.limit_to_source();
        }
        self.candidates.push(candidate);
        self.candidates.last_mut()
    }

    /// Adds a candidate whose keys are those of `original` and of its translation.
    pub(crate) fn propose_translated(
        &mut self,
        mut original: Original,
        translated: Translated,
    ) -> Option<&mut Candidate> {
        let (harness, from) = (original.home.harness, original.from.clone());
        let Translation { keys, own, limited_because, losses, stays_because, is_for_claude } =
            self.unless_refused(&from, translated.and_then(without_secret))?;
        let mut all = original.keys.into_object();
        all.extend(keys);
        if !own.is_empty() {
            let own = Value::object([(harness.as_str(), own.into())]);
            match all.get_mut("command") {
                Some(Value::Object(command)) => command.insert("for".to_owned(), own),
                _ => all.insert("for".to_owned(), own),
            };
        }
        original.keys = all.into();
        self.propose(original)?;
        if let Some(reason) = &stays_because {
            self.leave_at(&from, Obstacle::NotAdopted, reason);
        }

        let candidate = self.candidates.last_mut()?;
        let (subject, title) = (candidate.subject(), harness.title());
        if stays_because.is_some() {
            candidate.originals.clear();
        }
        if is_for_claude {
            candidate.source_harnesses = Harness::Claude.into();
            candidate.limit_to_source();
        }
        if let Some(reason) = limited_because {
            candidate.is_harness_specific = true;
            candidate.limit_to_source_because(&reason);
        } else if !losses.is_empty() {
            let message =
                format!("{subject} is different in other harnesses: {}", losses.join("; "));
            let help = format!(
                "It stays the same in {title}. Read its definition before you use it elsewhere."
            );
            candidate.warn(Code::LostInImport, message, &help);
        }
        Some(candidate)
    }
}

/// Refuses a translation with a literal secret. The keys under `for` are checked too, because they
/// may hold whole servers, with their variables and headers.
fn without_secret(translation: Translation) -> Translated {
    let own = Value::from(translation.own.clone()).map_text(&mut opencode::with_variables);
    let config = translation.keys.get("config");
    if own.holds_secret() || config.is_some_and(Value::holds_secret) {
        let reason = "it holds what looks like a literal secret; take that from an environment \
                      variable, and import again";
        return Err(Refusal(Obstacle::Secret, reason.to_owned()));
    }
    Ok(translation)
}
