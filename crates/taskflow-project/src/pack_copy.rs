//! A pack's copy under `.taskflow/packs/`, and the hash that pins it.

use taskflow_fs::{FsError, Reader};
use taskflow_install::Digest;
use taskflow_resolve::Pack;
use taskflow_schema::{
    Code, Diagnostic, Diagnostics, Origin, PackManifest, PackName, ProjectPath, Source, SourceFile,
    Subcommand, hint, limits,
};

use crate::tree::Tree;

pub(crate) const MANIFEST: &str = "pack.json";

/// The files of a pack, as the project's copy has them.
#[derive(Debug, Clone)]
pub(crate) struct PackCopy {
    pub(crate) tree: Tree,
}

pub(crate) fn folder_of(name: &PackName) -> ProjectPath {
    ProjectPath::literal(".taskflow/packs").join(name).expect("a pack name is a path segment")
}

impl PackCopy {
    pub(crate) fn empty(name: &PackName) -> Self {
        Self { tree: Tree::of(folder_of(name), Vec::new()) }
    }

    pub(crate) fn read(reader: &Reader<'_>, name: &PackName) -> Result<Self, FsError> {
        let (base, mut budget) = (folder_of(name), limits::SOURCE_FILES);
        Ok(Self { tree: Tree::read_listed(reader, reader.walk(&base)?, base, &mut budget)? })
    }

    /// A hash of each file's name and content. CRLF counts as LF, since git may check out either.
    pub(crate) fn hash(&self) -> String {
        let Tree { base, files, .. } = &self.tree;
        let line = |file: &SourceFile| {
            Some(format!("{} {}\n", file.path.below(base)?, Digest::of_file(&file.bytes)))
        };
        let mut lines: Vec<_> = files.iter().filter_map(line).collect();
        lines.sort();
        Digest::of_file(lines.concat().as_bytes()).to_string()
    }

    pub(crate) fn manifest(&self) -> Result<(PackManifest, Origin), Diagnostics> {
        let is_manifest =
            |path: &ProjectPath| path.below(&self.tree.base).is_some_and(|name| name == MANIFEST);
        let Some(file) = self.tree.files.iter().find(|file| is_manifest(&file.path)) else {
            return Ok(Default::default());
        };
        let source = Source::decode(file.path.as_str(), &file.bytes)?;
        Ok((PackManifest::read(&source)?, source.origin()))
    }

    pub(crate) fn into_pack(self, name: PackName) -> Pack {
        let (manifest, is_missing) = (self.manifest(), self.tree.files.is_empty());
        let mut pack = Pack::new(name, self.tree.into_definitions());
        match manifest {
            Ok(read) => (pack.manifest, pack.origin) = read,
            Err(problems) => pack.definitions.problems.extend(problems),
        }
        if is_missing {
            let (name, folder) = (&pack.name, folder_of(&pack.name));
            let message = format!("the pack `{name}` has no files in `{folder}`");
            let help =
                hint!["Restore them from git, or run ", Subcommand::Pack.with("update"), "."];
            pack.definitions
                .problems
                .push(Diagnostic::error(Code::MissingPack, message).help(help));
        }
        pack
    }
}
