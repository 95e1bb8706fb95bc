//! Reads a task's events from every place that has some.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use taskflow_fs::FsError;
use taskflow_git::Folder;
use taskflow_schema::{Code, Diagnostic, ProjectPath, Source, Subcommand, TaskId, hint};

use super::contents::{Contents, KnownFile};
use super::paths::{EVENTS, TASKS, event_path, folder_of, is_markdown, local_folder};
use super::places::Store;
use crate::event::legacy::{self, Legacy};
use crate::event::{Damage, EventFile, Hash, MAX_FILE_BYTES, Recorded};
use crate::renames;
use crate::state::{Rules, histories};

const FOLDERS_AT_ONCE: usize = 256;

/// The size of the largest file that stays in memory once its event has been read.
const MAX_KEPT_BYTES: usize = 32 << 10;

/// A folder that holds task folders.
#[derive(Clone, Copy)]
enum Place<'a> {
    Here,
    Shared(&'a Folder),
    Other(&'a Folder),
}

impl Store<'_> {
    /// The name of each task folder anywhere, and an error for each one here that is no task id.
    pub(crate) fn folders(&self) -> Result<(BTreeSet<TaskId>, Vec<Diagnostic>), FsError> {
        let (mut ids, mut misnamed) = (BTreeSet::new(), Vec::new());
        for path in self.reader.list(&ProjectPath::literal(TASKS))?.into_iter().flatten() {
            let is_file = || self.reader.resolve(&path).is_ok_and(|found| !found.is_folder());
            match path.file_name().parse() {
                Ok(id) => _ = ids.insert(id),
                Err(_) if path.file_name().starts_with('.') || is_file() => {}
                Err(_) => misnamed.push(
                    Diagnostic::error(
                        Code::InvalidValue,
                        format!("the name of `{path}` is not a task id"),
                    )
                    .help("Rename it with lower-case letters, digits and hyphens."),
                ),
            }
        }
        let shared = self.shared.iter().chain(&self.kept).flat_map(|folder| folder.names(""));
        let others = self.others.iter().flat_map(|(_, project)| project.names(TASKS));
        ids.extend(shared.chain(others).flat_map(|name| name.parse()));
        misnamed.extend_from_slice(&self.warnings);
        Ok((ids, misnamed))
    }

    /// Whether [`Self::folders`] has any. A long history is not listed for that.
    pub(crate) fn has_folders(&self) -> bool {
        let is_task = |name: String| name.parse::<TaskId>().is_ok();
        local_folder(self.root, TASKS).is_some_and(|tasks| tasks.each_name("").any(is_task))
            || self.folders().is_ok_and(|(folders, _)| !folders.is_empty())
    }

    /// What `keep` takes from the contents of each of `folders`, in their order. They are read a
    /// few at a time, so that a long backlog is never in memory whole.
    pub(crate) fn read_each<T: Send>(
        &self,
        folders: &[TaskId],
        keep: fn(Contents) -> T,
    ) -> impl Iterator<Item = T> {
        let read = move |folder| keep(self.read(folder));
        folders.chunks(FOLDERS_AT_ONCE).flat_map(move |some| self.root.threads().map(some, read))
    }

    /// Reads the folder `task` in every place. A file that several places have is read once.
    pub(crate) fn read(&self, task: &TaskId) -> Contents {
        let mut contents = Contents::default();
        let (mut events, mut copies, mut ids) = (Vec::new(), Vec::new(), BTreeMap::new());
        for place in self.places() {
            let is_shared = matches!((place, &self.shared), (Place::Shared(it), Some(own)) if it.path() == own.path());
            let folder = place.folder(task);
            let inner = folder.join(EVENTS).expect("the name is a path segment");
            let (has_legacy, names) = self.survey(place, &folder, &inner, &mut contents);

            let path = folder.join(legacy::FILE).expect("the name is a path segment");
            match has_legacy.then(|| self.legacy(place, &path)).transpose() {
                Ok(None | Some(None)) => {}
                Ok(Some(Some((legacy, copy)))) => {
                    copies.push(legacy);
                    let (id, EventFile { name, bytes }) = (Hash::of(&copy.bytes), copy);
                    let (length, bytes) = (bytes.len(), Some(bytes));
                    contents.files.entry(id).or_insert(KnownFile {
                        name,
                        length,
                        bytes,
                        is_shared,
                    });
                }
                Err(problems) => contents.damage.extend(problems),
            }
            for name in names.iter().filter(|name| !name.starts_with('.')) {
                // Most places have the same names, and comparing one is quicker than parsing it.
                let id = ids.get(name).map_or_else(|| EventFile::id_in(name), |id| Ok(*id));
                if let Some(known) = id.as_ref().ok().and_then(|id| contents.files.get_mut(id)) {
                    known.is_shared |= is_shared;
                    continue;
                }
                let Ok(path) = inner.join(name) else { continue };
                let read = id.and_then(|id| {
                    // Git may have taken the file away since it was listed.
                    let Some(bytes) = self.bytes(place, &path)? else { return Ok(()) };
                    let file = EventFile::verified(name, bytes)?;
                    if Legacy::is_copy(&file) {
                        copies.push(Legacy::read_copy(&file)?);
                    } else {
                        events.push(file.event(task)?);
                    }
                    let (length, EventFile { name, bytes }) = (file.bytes.len(), file);
                    let bytes = (length <= MAX_KEPT_BYTES).then_some(bytes);
                    ids.insert(name.clone(), id);
                    contents.files.insert(id, KnownFile { name, length, bytes, is_shared });
                    Ok(())
                });
                contents
                    .damage
                    .extend(read.err().map(|damage| damaged(&place.show(&path), &damage)));
            }
        }
        contents.has_legacy = !copies.is_empty();
        events.extend(Legacy::events(copies, task));
        for Recorded { record, .. } in &mut events {
            if let Some(Rules { registry, .. }) = self.rules {
                renames::update(record, registry, || self.renames());
            }
        }
        let traces: Vec<_> = events.iter().flat_map(Recorded::purged).collect();
        for Recorded { id, .. } in &traces {
            let found = events.iter().position(|event| event.id == *id);
            match found.map(|index| (index, events[index].payload().document().cloned())) {
                // Only a document can be purged, whatever an event says.
                Some((_, None)) => continue,
                Some((index, document)) => {
                    events.remove(index);
                    contents.purged.insert(*id, document);
                }
                None => _ = contents.purged.entry(*id).or_default(),
            }
            contents.files.remove(id);
        }
        events.extend(traces.into_iter().filter(|trace| contents.purged.contains_key(&trace.id)));
        contents.histories = histories(events);
        contents
    }

    /// The bytes of a `file` of `task`, from memory or from the first place that still has them.
    pub(super) fn load(&self, task: &TaskId, file: &KnownFile) -> io::Result<EventFile> {
        let KnownFile { name, bytes, .. } = file;
        let kept = bytes.clone().map(|bytes| EventFile { name: name.clone(), bytes });
        let read = |place: Place<'_>| {
            let bytes =
                self.bytes(place, &event_path(place.folder(task).as_str(), name)).ok()??;
            EventFile::verified(name, bytes).ok()
        };
        kept.or_else(|| self.places().find_map(read))
            .ok_or_else(|| io::Error::other(format!("`{name}` was deleted while it was in use")))
    }

    /// The text of the document that `event` stored.
    pub(crate) fn text(&self, contents: &Contents, event: &Recorded) -> Result<String, FsError> {
        let Some(file) = contents.files.get(&event.id) else { return Ok(String::new()) };
        Ok(self.load(&event.record.task, file)?.parts().unwrap_or_default().1.to_owned())
    }

    /// The same for a caller that has not kept the folder's contents. Only a file that someone has
    /// renamed needs them to be read again.
    pub(crate) fn text_by_name(&self, event: &Recorded) -> Result<String, FsError> {
        let name = EventFile::name_of(&event.record, event.id, "md");
        let usual = KnownFile { name, length: 0, bytes: None, is_shared: false };
        match self.load(&event.record.task, &usual) {
            Ok(file) => Ok(file.parts().unwrap_or_default().1.to_owned()),
            Err(_) => self.text(&self.read(&event.record.task), event),
        }
    }

    fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let others = self.others.iter().map(|(_, project)| Place::Other(project));
        [Place::Here]
            .into_iter()
            .chain(self.shared.iter().chain(&self.kept).map(Place::Shared))
            .chain(others)
    }

    /// Whether `folder` may have a `task.json`, and the names in its folder `events`.
    fn survey(
        &self,
        place: Place<'_>,
        folder: &ProjectPath,
        events: &ProjectPath,
        contents: &mut Contents,
    ) -> (bool, Vec<String>) {
        match place {
            Place::Shared(outside) => (false, outside.names(events.as_str())),
            Place::Other(outside) => (true, outside.names(events.as_str())),
            Place::Here => {
                let mut list = |folder: &ProjectPath| match self.reader.list(folder) {
                    Ok(paths) => paths.into_iter().flatten().collect(),
                    Err(FsError::NotAFolder { .. }) => Vec::new(),
                    Err(error) => {
                        contents.damage.push(error.diagnostic());
                        Vec::new()
                    }
                };
                let mut beside: Vec<ProjectPath> = list(folder);
                let names = if beside.contains(events) { list(events) } else { Vec::new() };
                let has_legacy = beside.iter().any(|path| path.file_name() == legacy::FILE);
                beside.retain(is_markdown);
                contents.loose = beside;
                (has_legacy, names.iter().map(|path| path.file_name().to_owned()).collect())
            }
        }
    }

    fn bytes(&self, place: Place<'_>, path: &ProjectPath) -> Result<Option<Vec<u8>>, Damage> {
        match place {
            Place::Here => {
                let found = self.reader.resolve(path);
                let file =
                    found.and_then(|found| self.reader.read_resolved(&found, MAX_FILE_BYTES));
                let file = file.map_err(|error| Damage::Unreadable(error.to_string()))?;
                Ok(file.map(|file| file.bytes().to_vec()))
            }
            Place::Shared(outside) | Place::Other(outside) => outside
                .read(path, MAX_FILE_BYTES)
                .map_err(|error| Damage::Unreadable(error.to_string())),
        }
    }

    fn legacy(
        &self,
        place: Place<'_>,
        path: &ProjectPath,
    ) -> Result<Option<(Legacy, EventFile)>, Vec<Diagnostic>> {
        let shown = || place.show(path);
        let bytes = self.bytes(place, path).map_err(|damage| vec![damaged(&shown(), &damage)])?;
        let Some(bytes) = bytes else { return Ok(None) };
        let source = Source::decode(shown(), &bytes).map_err(|error| vec![error])?;
        let legacy = Legacy::read(&source).map_err(|problems| problems.to_vec())?;
        Ok(Some((legacy, Legacy::copy(&source))))
    }
}

impl Place<'_> {
    fn folder(self, task: &TaskId) -> ProjectPath {
        match self {
            Self::Here | Self::Other(_) => folder_of(task),
            Self::Shared(_) => task.as_str().parse().expect("a task id is a path segment"),
        }
    }

    /// A file's path for a message: from the project's root here, and in full elsewhere.
    fn show(self, path: &ProjectPath) -> String {
        match self {
            Self::Here => path.to_string(),
            Self::Shared(outside) | Self::Other(outside) => {
                outside.path().join(path.as_str()).into()
            }
        }
    }
}

fn damaged(path: &str, damage: &Damage) -> Diagnostic {
    let (code, help) = match damage {
        Damage::Newer(_) => (Code::NewerFormat, hint!["Upgrade taskflow."]),
        Damage::Name => (Code::DamagedEvent, hint!["Move it out of this folder."]),
        Damage::Foreign(task) => {
            (Code::DamagedEvent, hint![format!("Move it to `{}/{EVENTS}/`.", folder_of(task))])
        }
        Damage::Conflict | Damage::Content | Damage::Format | Damage::Unreadable(_) => (
            Code::DamagedEvent,
            hint![
                "Restore it from git, or delete it. Events are never edited: ",
                Subcommand::Task.with("doc --set"),
                " stores a new version of a document."
            ],
        ),
    };
    Diagnostic::error(code, format!("`{path}` is skipped, because {damage}"))
        .at(Source::new(path, "").position(0))
        .help(help)
}
