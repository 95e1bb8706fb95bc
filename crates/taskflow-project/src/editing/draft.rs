//! A draft: changed files that are held in memory, on top of a workspace.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use taskflow_fs::{File, Root, Transaction};
use taskflow_install::Change;
use taskflow_schema::{
    Code, DefinitionId, DefinitionKind, Diagnostic, Hint, Level, Location, ProjectPath, Source,
};

use crate::workspace::Unsaved;
use crate::{Error, Workspace, config_file, tree};

pub(crate) struct Draft<'w> {
    pub(crate) before: &'w Workspace,
    /// The workspace with the changed files. It must be loaded again while `is_after_stale` is set.
    after: Cow<'w, Workspace>,
    is_after_stale: bool,
    /// What [`personal`](Self::personal) has loaded since a file was last set.
    personal: OnceCell<Option<Workspace>>,
    files: BTreeMap<ProjectPath, Versions>,
    /// The definitions whose new revisions the caller is told.
    pub(super) touched: BTreeSet<DefinitionId>,
    /// Each old id with its new one, in order.
    pub(crate) renamed: Vec<(DefinitionId, DefinitionId)>,
    pub(super) hints: Vec<Hint>,
}

struct Versions {
    before: Option<File>,
    after: Option<File>,
    /// Where a copy of the old version goes.
    backup: Option<ProjectPath>,
}

impl<'w> Draft<'w> {
    pub(crate) fn new(before: &'w Workspace) -> Self {
        Self {
            before,
            after: Cow::Borrowed(before),
            is_after_stale: false,
            personal: OnceCell::new(),
            files: BTreeMap::new(),
            touched: BTreeSet::new(),
            renamed: Vec::new(),
            hints: Vec::new(),
        }
    }

    pub(super) fn root(&self) -> &'w Root {
        &self.before.project.root
    }

    /// The folder of the project's own definitions of `kind`.
    pub(super) fn folder(&self, kind: DefinitionKind) -> ProjectPath {
        tree::folder(&ProjectPath::literal(self.root().level().folder()), kind)
    }

    /// The workspace as it would be with the draft's changes so far.
    pub(crate) fn after(&mut self) -> Result<&Workspace, Error> {
        if std::mem::take(&mut self.is_after_stale) {
            self.after =
                Cow::Owned(self.before.with_files(self.drafted_below(self.root().level()))?);
        }
        Ok(&self.after)
    }

    pub(super) fn into_after(mut self) -> Result<Workspace, Error> {
        self.after()?;
        Ok(self.after.into_owned())
    }

    /// The personal definitions with the draft's changes so far. `None` if there are none, or if
    /// this is not a draft of the team's files.
    pub(super) fn personal(&self) -> Result<Option<&Workspace>, Error> {
        if let Some(loaded) = self.personal.get() {
            return Ok(loaded.as_ref());
        }
        let loaded = self.load_personal()?;
        Ok(self.personal.get_or_init(|| loaded).as_ref())
    }

    fn load_personal(&self) -> Result<Option<Workspace>, Error> {
        let root = self.root().clone().personal();
        if self.root().level() != Level::Team || config_file::ConfigFile::read(&root)?.is_none() {
            return Ok(None);
        }
        let (saved, drafted) = (Workspace::load(&root)?, self.drafted_below(Level::Personal));
        Ok(Some(if drafted.is_empty() { saved } else { saved.with_files(drafted)? }))
    }

    /// Whether the file already had the value at `place` before the draft changed it.
    pub(super) fn value_existed_before(&self, place: &Location) -> bool {
        let Some((path, file)) = self.files.iter().find(|(path, _)| **path == place.file.as_str())
        else {
            return true;
        };
        let texts = [&file.before, &file.after]
            .map(|file| Source::decode(path.as_str(), file.as_ref()?.bytes()).ok());
        let [Some(before), Some(after)] = texts else { return false };
        let line = after.text().lines().nth(place.line - 1).unwrap_or_default();
        let value = line.chars().skip(place.column - 1).take_while(|c| !",]}".contains(*c));
        before.text().contains(value.collect::<String>().trim_end())
    }

    pub(super) fn read(&self, path: &ProjectPath) -> Result<Option<File>, Error> {
        match self.files.get(path).map(|file| &file.after).or(self.before.unsaved.get(path)) {
            Some(file) => Ok(file.clone()),
            None => Ok(self.root().reader().read(path)?),
        }
    }

    pub(super) fn text(&self, path: &ProjectPath) -> Result<Option<Source>, Error> {
        let decode = |file: File| Source::decode(path.as_str(), file.bytes());
        Ok(self.read(path)?.map(decode).transpose()?)
    }

    /// The paths of the files below `folder`.
    pub(super) fn files_below(&self, folder: &ProjectPath) -> Result<BTreeSet<ProjectPath>, Error> {
        let listed = self.root().reader().walk(folder)?;
        let mut paths: BTreeSet<_> = listed.into_iter().map(|file| file.path).collect();
        let drafted = self.files.range(folder.clone()..).map(|(path, file)| (path, &file.after));
        let drafted = drafted.take_while(|(path, _)| path.as_str().starts_with(folder.as_str()));
        let overlay = self.before.unsaved.iter().chain(drafted);
        for (path, file) in overlay.filter(|(path, _)| path.below(folder).is_some()) {
            match file {
                Some(_) => paths.insert(path.clone()),
                None => paths.remove(path),
            };
        }
        Ok(paths)
    }

    /// The drafted versions of the config and the definitions of `level`.
    pub(super) fn drafted_below(&self, level: Level) -> Unsaved {
        let base = ProjectPath::literal(level.folder());
        let folders = DefinitionKind::ALL.map(|kind| tree::folder(&base, kind));
        let is_read = |path: &ProjectPath| {
            *path == level.config() || folders.iter().any(|folder| path.below(folder).is_some())
        };
        let files = self.files.iter().filter(|(path, _)| is_read(path));
        files.map(|(path, file)| (path.clone(), file.after.clone())).collect()
    }

    pub(super) fn set(&mut self, path: &ProjectPath, after: Option<File>) -> Result<(), Error> {
        let before = self.read(path)?;
        self.is_after_stale |= before != after;
        self.personal.take();
        let new = Versions { before, after: None, backup: None };
        self.files.entry(path.clone()).or_insert(new).after = after;
        Ok(())
    }

    /// Gives the file at `path` this text, in the encoding that it has.
    pub(super) fn set_text(&mut self, path: &ProjectPath, text: &str) -> Result<(), Error> {
        let old = self.read(path)?.unwrap_or(File::new([]));
        let marked = format!("\u{feff}{text}");
        let bytes = match old.bytes() {
            [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
            [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.as_bytes().to_vec(),
        };
        self.set(path, Some(old.with_bytes(bytes)))
    }

    /// Adds a new file. It is an error if `path` exists.
    pub(super) fn add(&mut self, path: &ProjectPath, file: File) -> Result<(), Error> {
        if self.read(path)?.is_some() {
            return Err(exists(path).into());
        }
        self.set(path, Some(file))
    }

    /// Removes the file at `path`, and returns it.
    pub(super) fn take(&mut self, path: &ProjectPath) -> Result<Option<File>, Error> {
        let reader = self.root().reader();
        let folder = path.parent().map(|folder| reader.resolve(&folder)).transpose()?;
        let unlinked = folder.and_then(|folder| folder.path().join(path.file_name()).ok());
        if unlinked.as_ref() != Some(reader.resolve(path)?.path()) {
            let message =
                format!("`{path}` is a symbolic link, which taskflow does not move or delete");
            let help = "Replace it with the file itself, and try again.";
            return Err(Error::invalid(Code::CannotEdit, message, help));
        }
        let file = self.read(path)?;
        self.set(path, None)?;
        Ok(file)
    }

    /// Arranges for the old version of the changed file `path` to be saved at `copy`.
    pub(super) fn back_up(&mut self, path: &ProjectPath, copy: ProjectPath) {
        if let Some(file) = self.files.get_mut(path).filter(|file| file.before.is_some()) {
            file.backup = Some(copy);
        }
    }

    fn changed(&self) -> impl Iterator<Item = (&ProjectPath, &Versions)> {
        self.files.iter().filter(|(_, file)| file.before != file.after)
    }

    pub(crate) fn changes(&self) -> Vec<Change> {
        let changes = self.changed().map(|(path, file)| {
            let [before, after] =
                [&file.before, &file.after].map(|file| file.as_ref().map(File::shared_bytes));
            let mut change = Change::of_file(path.clone(), before, after);
            change.backup.clone_from(&file.backup);
            change
        });
        changes.collect()
    }

    pub(crate) fn write_to(&self, transaction: &mut Transaction) -> Result<(), Error> {
        let reader = self.root().reader();
        if self.root().level() == Level::Personal && self.changed().next().is_some() {
            config_file::ConfigFile::require(self.root())?.save(self.root(), transaction)?;
        }
        for (_, Versions { before, backup, .. }) in self.changed() {
            if let Some((copy, file)) = backup.as_ref().zip(before.clone()) {
                transaction.write_durably(reader.real(copy)?, reader.read(copy)?, file);
            }
        }
        let mut vacated = BTreeSet::new();
        for (path, file) in self.changed() {
            match (file.before.clone(), file.after.clone()) {
                (before, Some(after)) => {
                    transaction.write_durably(reader.real(path)?, before, after)
                }
                (Some(before), None) => {
                    transaction.remove(reader.real(path)?, before);
                    let base = self.root().level().folder();
                    vacated.extend(path.folders().filter(|folder| folder.len() > base.len()));
                }
                (None, None) => {}
            }
        }
        // Only an empty folder is removed, so the innermost go first.
        for folder in vacated.into_iter().rev().flat_map(str::parse) {
            transaction.remove_folder(folder);
        }
        Ok(())
    }
}

/// The error for a new file whose `path` is taken.
pub(crate) fn exists(path: &ProjectPath) -> Diagnostic {
    Diagnostic::error(Code::Exists, format!("`{path}` exists already"))
        .help("Edit it, or move it out of the way.")
}

/// The file or folder `name` in `folder`.
pub(crate) fn inside(
    folder: &ProjectPath,
    name: impl AsRef<str>,
) -> Result<ProjectPath, Diagnostic> {
    folder.join(name.as_ref()).map_err(|error| {
        Diagnostic::error(Code::InvalidValue, error.to_string()).help("Choose another name.")
    })
}
