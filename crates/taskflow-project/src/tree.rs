//! The definition files of one folder, the project's or a pack's, in memory.

use taskflow_fs::{FsError, Listed, Reader};
use taskflow_schema::{
    DefinitionKind, Definitions, Diagnostic, ProjectPath, SKILL_FILE, SourceFile, limits,
};

/// The folder that makes a folder a project.
pub(crate) const FOLDER: &str = ".taskflow";

/// The files in the `modules/`, `agents/` and `flows/` of one folder.
#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) base: ProjectPath,
    /// In path order within each of the three folders.
    pub(crate) files: Vec<SourceFile>,
    /// What could not be read.
    pub(crate) problems: Vec<Diagnostic>,
}

impl Tree {
    pub(crate) fn read(
        reader: &Reader<'_>,
        base: ProjectPath,
        budget: &mut usize,
    ) -> Result<Self, FsError> {
        let mut listed = Vec::new();
        for kind in DefinitionKind::ALL {
            listed.extend(reader.walk(&folder(&base, kind))?);
        }
        Self::read_listed(reader, listed, base, budget)
    }

    /// Counts the files against `budget` before it reads any.
    pub(crate) fn read_listed(
        reader: &Reader<'_>,
        listed: Vec<Listed>,
        base: ProjectPath,
        budget: &mut usize,
    ) -> Result<Self, FsError> {
        *budget = budget
            .checked_sub(listed.len())
            .ok_or_else(|| FsError::TooMany { path: base.clone() })?;

        let is_skill = |path: &&ProjectPath| path.file_name().eq_ignore_ascii_case(SKILL_FILE);
        let skills: std::collections::HashSet<_> = listed
            .iter()
            .map(|file| &file.path)
            .filter(is_skill)
            .filter_map(ProjectPath::parent)
            .collect();
        let mut tree = Self { base, files: Vec::with_capacity(listed.len()), problems: Vec::new() };
        for file in listed {
            let path = file.path.clone();
            let supports_skill =
                !is_skill(&&path) && path.folders().any(|above| skills.contains(above));
            // Editors keep locks and swap files under such names, some of them dangling links.
            let is_hidden = path.as_str()[tree.base.as_str().len()..].contains("/.");
            if is_hidden && !supports_skill {
                continue;
            }
            let limit = if supports_skill {
                limits::SUPPORTING_FILE_BYTES
            } else {
                limits::DEFINITION_BYTES
            };
            match reader.read_listed(file, limit) {
                Ok(file) => tree.files.push(source_file(path, &file)),
                Err(error) => tree.problems.push(error.diagnostic()),
            }
        }
        Ok(tree)
    }

    pub(crate) fn into_definitions(mut self) -> Definitions {
        let mut definitions = Definitions::default();
        definitions.problems = self.problems;
        for kind in DefinitionKind::ALL {
            let folder = folder(&self.base, kind);
            let files: Vec<_> = self
                .files
                .extract_if(.., |file| file.path.folders().any(|above| folder == above))
                .collect();
            definitions.read_folder(kind, &folder, &files);
        }
        definitions
    }
}

pub(crate) fn source_file(path: ProjectPath, file: &taskflow_fs::File) -> SourceFile {
    let mut source = SourceFile::new(path, file.shared_bytes());
    source.executable = file.is_executable();
    source
}

pub(crate) fn folder(base: &ProjectPath, kind: DefinitionKind) -> ProjectPath {
    base.join(kind.folder()).expect("the folder names are valid segments")
}
