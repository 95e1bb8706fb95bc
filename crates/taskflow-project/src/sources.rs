//! Reads the definition files of a project and of its packs, each once.

use indexmap::IndexMap;
use taskflow_fs::{FsError, Root};
use taskflow_resolve::{Registry, RegistryBuilder};
use taskflow_schema::{Config, PackName, ProjectPath, limits};

use crate::Error;
use crate::tree::{FOLDER, Tree};
use crate::vendored::Vendored;

/// Everything that a registry is built from, in memory.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) own: Tree,
    pub(crate) packs: IndexMap<PackName, Vendored>,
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
