//! Checks a pack where its authors write it, with no project around it.

use camino::Utf8Path;
use taskflow_compose::IncludedFiles;
use taskflow_fs::Root;
use taskflow_git::Worktree;
use taskflow_install::Wanted;
use taskflow_resolve::{Entry, Layer, Pack, Registry};
use taskflow_schema::{
    Code, Config, DefinitionKind, Definitions, Diagnostic, Diagnostics, HarnessSet, Item, Origin,
    PackManifest, ProjectPath, Threads, limits,
};

use super::PackError;
use crate::pack_copy::MANIFEST;
use crate::tree::Tree;
use crate::{Check, Error, Project};

/// The folder in which a pack is written: the top of its own repository.
#[derive(Debug, Clone)]
pub struct PackRepository {
    root: Root,
    is_project: bool,
}

impl PackRepository {
    /// The pack at `folder`, if that has a `pack.json`, and is not just a part of some project.
    pub fn at(folder: &Utf8Path) -> Result<Option<Self>, Error> {
        let root = Root::open(folder)?;
        let (path, project) = (root.path(), Project::find_root(root.path()).ok());
        let is_project = project.as_deref() == Some(path);
        let is_top = || Worktree::around(path).is_some_and(|tree| tree.top() == path);
        let is_pack = match project {
            None => true,
            // Other tools have files called `pack.json` too.
            Some(_) => {
                is_top() && DefinitionKind::ALL.iter().any(|kind| root.has_folder(kind.folder()))
            }
        };
        Ok((is_pack && root.has(MANIFEST) && !root.has_folder(MANIFEST))
            .then_some(Self { root, is_project }))
    }

    /// Checks the pack's `pack.json`, definitions and flows, and that all of it installs for each
    /// harness.
    ///
    /// What a project would supply is assumed to exist: variables, checks, folders and included
    /// files. If the repository is a project too, that project is checked as well.
    pub fn check(&self) -> Result<Check, Error> {
        let warnings = self.warnings()?;
        let mut check = match self.is_project {
            true => Project::open_and_check(&self.root)?,
            false => Check { drift: Vec::new(), warnings: Vec::new(), installed_by: None },
        };
        check.warnings.extend(warnings);
        Ok(check)
    }

    /// Whether the repository is a taskflow project as well.
    pub fn is_project(&self) -> bool {
        self.is_project
    }

    fn warnings(&self) -> Result<Vec<Diagnostic>, Error> {
        let mut config = Config::default();
        config.harnesses = HarnessSet::ALL;
        let builder = Registry::builder().pack(self.read()?).config(&config, Origin::default());
        let registry = builder.leave_vars_open().build()?;

        let own = registry.entries().filter(|entry| entry.layer != Layer::BuiltIn);
        let built_in = registry.pack_items().map(Item::from);
        config.install =
            own.map(|entry| Item::from(&entry.definition.id())).chain(built_in).collect();
        let mut problems = registry.warnings().to_vec();
        let flows = registry.analyze(&registry.select(&config.install)?);
        problems.extend(flows.into_iter().filter(|warning| warning.code != Code::UnknownCheck));

        let included = placeholder_includes(&registry);
        // Only errors count when all harnesses are enabled together. The warnings about one harness
        // reading another's files depend on which ones a project enables.
        let together = Wanted::new(&registry, &config, &included).err().into_iter().flatten();
        problems.extend(together.filter(Diagnostic::is_error));
        for harness in HarnessSet::ALL.iter() {
            config.harnesses = harness.into();
            match Wanted::new(&registry, &config, &included) {
                Ok(wanted) => problems.extend_from_slice(wanted.warnings()),
                Err(errors) => problems.extend(errors),
            }
        }
        Ok(Diagnostics::check(problems)?)
    }

    /// The pack as a project would get it, if all that git does not ignore were committed.
    fn read(&self) -> Result<Pack, Error> {
        let (reader, mut budget) = (self.root.reader(), limits::SOURCE_FILES);
        let folders = DefinitionKind::ALL.map(DefinitionKind::folder);
        let ignored =
            Worktree::around(self.root.path()).and_then(|tree| tree.ignored(&folders).ok());
        let (ignored, mut definitions) = (ignored.unwrap_or_default(), Definitions::default());
        for kind in DefinitionKind::ALL {
            let folder = ProjectPath::literal(kind.folder());
            let mut listed = reader.walk(&folder)?;
            listed.retain(|file| !ignored.contains(&file.path));
            let tree = Tree::read_listed(&reader, listed, folder, &mut budget)?;
            definitions.problems.extend(tree.problems);
            definitions.read_folder(Threads::ONE, kind, &tree.base, &tree.files);
        }
        if definitions.found.is_empty() && definitions.problems.is_empty() {
            return Err(PackError::NotAPack(self.root.path().to_string()).into());
        }

        let mut pack = Pack::new("pack".parse().expect("this is a valid name"), definitions);
        let path = ProjectPath::literal(MANIFEST);
        if let Some((_, source)) = reader.read_text(&path, limits::DEFINITION_BYTES)? {
            match PackManifest::read(&source) {
                Ok(manifest) => (pack.manifest, pack.origin) = (manifest, source.origin()),
                Err(problems) => pack.definitions.problems.extend(problems),
            }
        }
        pack.name = pack.manifest.name.clone().unwrap_or(pack.name);
        Ok(pack)
    }
}

/// An empty text for each file that an include expects a project to have.
fn placeholder_includes(registry: &Registry) -> IncludedFiles {
    let paths = registry.entries().filter_map(Entry::referenced_file);
    paths.map(|path| (path.clone(), String::new())).collect()
}
