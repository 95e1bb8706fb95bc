//! An import into an empty project, from files in a scratch folder.

use std::collections::HashSet;

use taskflow_compose::IncludedFiles;
use taskflow_fs::Root;
use taskflow_import::{Conversion, Findings, Trial};
use taskflow_install::{InstallError, Wanted};
use taskflow_resolve::Registry;
use taskflow_schema::{
    Config, DefinitionKind, Definitions, Diagnostics, HarnessSet, Item, ProjectPath, SourceFile,
};

/// Each file's path and text.
pub(crate) type Files = &'static [(&'static str, &'static str)];

/// A project with no definitions of its own, which enables these harnesses.
struct EmptyProject(HarnessSet);

impl Trial for EmptyProject {
    type Error = InstallError;

    fn ignored(&self, _: &[SourceFile]) -> HashSet<ProjectPath> {
        HashSet::new()
    }

    fn files_containing(&self, _: &[&str]) -> HashSet<ProjectPath> {
        HashSet::new()
    }

    fn wanted_with(
        &self,
        files: &[SourceFile],
        items: Vec<Item>,
    ) -> Result<Result<Wanted, Diagnostics>, InstallError> {
        let mut config = Config::default();
        (config.harnesses, config.install) = (self.0, items);
        let registry = Registry::builder().project(definitions(files)).build();
        Ok(registry.and_then(|registry| Wanted::new(&registry, &config, &IncludedFiles::new())))
    }
}

pub(crate) fn definitions(files: &[SourceFile]) -> Definitions {
    let mut read = Definitions::default();
    for file in files {
        let is_agent = file.path.below(".taskflow/agents").is_some();
        let kind = if is_agent { DefinitionKind::Agent } else { DefinitionKind::Module };
        read.read_file(kind, file.path.as_str(), &file.bytes);
    }
    read
}

pub(crate) fn import(files: Files) -> Conversion {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let root = Root::open(folder.path().to_str().unwrap()).unwrap();
    let registry = Registry::builder().build().unwrap();
    let findings =
        Findings::read(&root, &registry, &[], HarnessSet::NONE, &|_| HashSet::new(), &mut |_| {})
            .unwrap();
    let project = EmptyProject(findings.harnesses);
    findings.convert(&root, &[], &project).unwrap()
}
