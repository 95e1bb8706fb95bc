//! Reads the definition files under `.taskflow/`, each once.

use indexmap::IndexMap;
use taskflow_fs::{FsError, Listed, Reader, Root};
use taskflow_resolve::{Registry, RegistryBuilder};
use taskflow_schema::{
    Config, DefinitionKind, Definitions, Diagnostic, PackName, ProjectPath, SKILL_FILE, SourceFile,
    limits,
};

use crate::Error;
use crate::packs::vendored::Vendored;
use crate::project::FOLDER;

/// Everything that a registry is built from, in memory.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) own: Tree,
    pub(crate) packs: IndexMap<PackName, Vendored>,
}

/// The files in the `modules/`, `agents/` and `flows/` of one folder.
#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) base: ProjectPath,
    /// In path order within each of the three folders.
    pub(crate) files: Vec<SourceFile>,
    /// What could not be read.
    pub(crate) problems: Vec<Diagnostic>,
}

impl Sources {
    pub(crate) fn read(root: &Root, config: &Config) -> Result<Self, Error> {
        let (reader, mut budget) = (root.reader(), limits::SOURCE_FILES);
        let own = Tree::read(&reader, ProjectPath::literal(FOLDER), &mut budget)?;
        let packs = config
            .packs
            .keys()
            .map(|name| Ok((name.clone(), Vendored::read(&reader, name, &mut budget)?)));
        Ok(Self { own, packs: packs.collect::<Result<_, FsError>>()? })
    }

    pub(crate) fn into_builder(self) -> RegistryBuilder {
        let packs = self.packs.into_iter().map(|(name, vendored)| vendored.into_pack(name));
        packs.fold(Registry::builder(), RegistryBuilder::pack).project(self.own.into_definitions())
    }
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
