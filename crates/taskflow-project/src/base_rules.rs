//! The flows and checks of the default branch, where they are newer than this branch's.

use camino::Utf8Path;
use taskflow_fs::Root;
use taskflow_git::{BaseCommit, Repository};
use taskflow_resolve::{Registry, Routes};
use taskflow_schema::{CONFIG_PATH, Config, FlowId};
use taskflow_tasks::{Base, renames};

use crate::config_file::ConfigFile;
use crate::sources::Sources;
use crate::tree::Skills;

/// All that decides a flow's routes and evidence.
const PATHS: [&str; 5] =
    [CONFIG_PATH, ".taskflow/agents", ".taskflow/flows", ".taskflow/modules", ".taskflow/packs"];

/// The default branch, where it has changes to the rules that this branch lacks, and has or had
/// `flow`.
pub(crate) fn newer(root: &Root, flow: &FlowId) -> Vec<Base> {
    let Some(repository) = Repository::around(root.path()) else { return Vec::new() };
    let bases = repository.newer_bases(&PATHS).unwrap_or_default().into_iter();
    let with_flow = bases.filter_map(|BaseCommit { branch, id }| {
        let files = repository.files_at(&id, &PATHS).ok()?;
        let project = load(files.path());
        // A flow that the base lacks is new on this branch, unless one of the two has renamed or
        // removed it since they parted.
        let was_shared = || {
            let files = repository.files_at(&repository.fork_point(&id)?, &PATHS).ok()?;
            let is_renamed = |old: &FlowId| {
                renames::path_of(&old.clone().into()).is_some_and(|note| root.has(note.as_str()))
            };
            let (registry, _) = load(files.path())?;
            Some(registry.all_routes().map(Routes::flow).any(|old| old == flow || is_renamed(old)))
        };
        let has_flow = project.as_ref().is_some_and(|(it, _)| it.routes(flow).is_some());
        (has_flow || was_shared() == Some(true)).then_some(Base { branch, project })
    });
    with_flow.collect()
}

fn load(folder: &Utf8Path) -> Option<(Registry, Config)> {
    let root = &Root::open(folder).ok()?;
    let file = ConfigFile::require(root).ok()?;
    let config = file.config().clone();
    let sources = Sources::read_with(root, &config, Skills::DefinitionOnly).ok()?;
    let (registry, _) = sources.into_builder().config(&config, file.origin()).build_with_faults();
    Some((registry, config))
}
