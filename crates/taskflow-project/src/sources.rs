//! Reads the definition files of a project and of its packs, each once.

use indexmap::IndexMap;
use taskflow_fs::Root;
use taskflow_resolve::{Registry, RegistryBuilder};
use taskflow_schema::{Config, DefinitionKind, Level, PackName, ProjectPath, limits};

use crate::ignored::Ignored;
use crate::pack_copy::{self, PackCopy};
use crate::tree::{self, Skills, Tree};
use crate::{Error, source_names};

/// Everything that a registry is built from, in memory.
#[derive(Debug, Clone)]
pub(crate) struct Sources {
    pub(crate) own: Tree,
    /// The team's, if the own ones are personal.
    team: Option<Tree>,
    pub(crate) packs: IndexMap<PackName, PackCopy>,
}

impl Sources {
    /// All that an install is made from: whole skills, and no file that git ignores.
    pub(crate) fn read(root: &Root, config: &Config) -> Result<Self, Error> {
        Self::read_with(root, config, Skills::Whole)
    }

    pub(crate) fn read_with(root: &Root, config: &Config, skills: Skills) -> Result<Self, Error> {
        let (reader, mut budget) = (root.reader(), limits::SOURCE_FILES);
        let base = ProjectPath::literal(Level::Team.folder());
        let list = || Tree::list(&reader, &base, skills);
        // Starting git costs as much as a whole task command, so it is asked only when it matters.
        let has_folder = |kind| root.has(tree::folder(&base, kind).as_str());
        let asks_git = skills == Skills::Whole
            && (DefinitionKind::ALL.into_iter().any(has_folder) || !config.packs.is_empty());
        let (listed, ignored) = match asks_git {
            true => root.threads().join(list, || Ignored::in_project(root)),
            false => (list(), Ignored::default()),
        };
        let mut listed = listed?;
        let mut warnings = ignored.leave_out(&mut listed);
        warnings.extend(source_names::unportable(&listed));
        let mut own = Tree::read_listed(&reader, listed, base, &mut budget)?;
        own.problems.extend(warnings);

        let mut packs = IndexMap::new();
        for (name, pin) in &config.packs {
            let base = pack_copy::folder_of(name);
            let listed = skills.list(&reader, &base)?;
            let mut copy =
                PackCopy { tree: Tree::read_listed(&reader, listed, base, &mut budget)? };
            ignored.review_pack(&mut copy, pin);
            packs.insert(name.clone(), copy);
        }
        if root.level() != Level::Personal {
            return Ok(Self { own, team: None, packs });
        }
        let base = ProjectPath::literal(Level::Personal.folder());
        let listed = Tree::list(&reader, &base, skills)?;
        let personal = Tree::read_listed(&reader, listed, base, &mut budget)?;
        Ok(Self { own: personal, team: Some(own), packs })
    }

    pub(crate) fn into_builder(self) -> RegistryBuilder {
        let packs = self.packs.into_iter().map(|(name, pack_copy)| pack_copy.into_pack(name));
        let builder = Registry::builder()
            .on(self.own.threads)
            .team(self.team.map(Tree::into_definitions).unwrap_or_default());
        packs.fold(builder, RegistryBuilder::pack).project(self.own.into_definitions())
    }
}
