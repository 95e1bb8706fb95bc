//! The definition files of one folder, the project's or a pack's, in memory.

use std::collections::{BTreeMap, HashSet};

use taskflow_fs::{File, FsError, Listed, Reader};
use taskflow_schema::{
    DefinitionKind, Definitions, Diagnostic, Location, ProjectPath, SKILL_FILE, SKILL_SIDECAR,
    Source, SourceFile, Threads, limits,
};

/// The folder that makes a folder a project.
pub(crate) const FOLDER: &str = ".taskflow";

/// The files in the `modules/`, `agents/` and `flows/` of one folder.
#[derive(Debug, Clone)]
pub(crate) struct Tree {
    pub(crate) base: ProjectPath,
    /// In path order within each of the three folders.
    pub(crate) files: Vec<SourceFile>,
    /// What could not be read, or was left out.
    pub(crate) problems: Vec<Diagnostic>,
    /// The threads that may parse the files.
    pub(crate) threads: Threads,
}

/// How much of a skill's folder is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skills {
    Whole,
    /// Only what defines it. Its supporting files matter to nothing but a plan.
    DefinitionOnly,
}

/// Tells a skill's supporting files from definitions.
pub(crate) struct Roles {
    skill_folders: HashSet<ProjectPath>,
}

impl Roles {
    pub(crate) fn of<'a>(paths: impl Iterator<Item = &'a ProjectPath>) -> Self {
        let skills = paths.filter(|path| is_skill(path));
        Self { skill_folders: skills.flat_map(ProjectPath::parent).collect() }
    }

    /// The folder of the skill that the file at `path` supports.
    pub(crate) fn supported_skill(&self, path: &ProjectPath) -> Option<&ProjectPath> {
        let skill = path.folders().filter_map(|above| self.skill_folders.get(above)).last()?;
        (!is_skill(path) || path.parent().as_ref() != Some(skill)).then_some(skill)
    }

    /// The size that the file at `path` below `base` may have, or `None` if it is not to be read.
    pub(crate) fn byte_limit(&self, path: &ProjectPath, base: &str) -> Option<u64> {
        if self.supported_skill(path).is_some() {
            return Some(limits::SUPPORTING_FILE_BYTES);
        }
        // Editors keep locks and swap files under such names, some of them dangling links.
        let is_hidden = path.as_str()[base.len()..].contains("/.");
        (!is_hidden).then_some(limits::DEFINITION_BYTES)
    }
}

fn is_skill(path: &ProjectPath) -> bool {
    path.file_name().eq_ignore_ascii_case(SKILL_FILE)
}

impl Skills {
    /// The files below `folder`. Nothing is read yet.
    pub(crate) fn list(
        self,
        reader: &Reader<'_>,
        folder: &ProjectPath,
    ) -> Result<Vec<Listed>, FsError> {
        match self {
            Self::Whole => reader.walk(folder),
            Self::DefinitionOnly => reader.walk_pruned(folder, &[SKILL_FILE, SKILL_SIDECAR]),
        }
    }
}

impl Tree {
    pub(crate) fn of(base: ProjectPath, files: Vec<SourceFile>) -> Self {
        Self { base, files, problems: Vec::new(), threads: Threads::ONE }
    }

    /// The files in the three folders below `base`. Nothing is read yet.
    pub(crate) fn list(
        reader: &Reader<'_>,
        base: &ProjectPath,
        skills: Skills,
    ) -> Result<Vec<Listed>, FsError> {
        let mut listed = Vec::new();
        for kind in DefinitionKind::ALL {
            listed.extend(skills.list(reader, &folder(base, kind))?);
        }
        Ok(listed)
    }

    /// Counts the files against `budget` before it reads any.
    pub(crate) fn read_listed(
        reader: &Reader<'_>,
        listed: Vec<Listed>,
        base: ProjectPath,
        budget: &mut usize,
    ) -> Result<Self, FsError> {
        *budget = budget.checked_sub(listed.len()).ok_or_else(|| FsError::TooMany(base.clone()))?;

        let roles = Roles::of(listed.iter().map(|file| &file.path));
        let (threads, files) = (reader.threads(), Vec::with_capacity(listed.len()));
        let results = threads.map(listed, |file| {
            let path = file.path.clone();
            let limit = roles.byte_limit(&path, base.as_str())?;
            Some(reader.read_listed(file, limit).map(|file| source_file(path, &file)))
        });
        let mut tree = Self { base, files, problems: Vec::new(), threads };
        for result in results.into_iter().flatten() {
            match result {
                Ok(file) => tree.files.push(file),
                Err(error) => tree.problems.push(error.diagnostic()),
            }
        }
        Ok(tree)
    }

    /// Puts each of `files` in the place of the one at its path, or for `None` takes that away.
    pub(crate) fn replace(&mut self, files: &BTreeMap<&ProjectPath, Option<&File>>) {
        self.files.retain(|file| !files.contains_key(&file.path));
        let new =
            files.iter().filter_map(|(path, file)| Some(source_file((*path).clone(), (*file)?)));
        self.files.extend(new);
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
    }

    pub(crate) fn into_definitions(mut self) -> Definitions {
        let mut definitions = Definitions::default();
        definitions.problems = self.problems;
        for kind in DefinitionKind::ALL {
            let folder = folder(&self.base, kind);
            let is_inside =
                |file: &mut SourceFile| file.path.folders().any(|above| folder == above);
            let files: Vec<_> = self.files.extract_if(.., is_inside).collect();
            definitions.read_folder(self.threads, kind, &folder, &files);
        }
        definitions
    }
}

pub(crate) fn source_file(path: ProjectPath, file: &File) -> SourceFile {
    let mut source = SourceFile::new(path, file.shared_bytes());
    source.executable = file.is_executable();
    source
}

/// Where a warning about the whole file at `path` points.
pub(crate) fn start_of(path: &ProjectPath) -> Location {
    Source::new(path.as_str(), "").position(0)
}

pub(crate) fn folder(base: &ProjectPath, kind: DefinitionKind) -> ProjectPath {
    base.join(kind.folder()).expect("the folder names are valid segments")
}
