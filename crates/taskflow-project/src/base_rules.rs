//! The flows and checks of the default branch, where they are newer than this branch's.

use taskflow_fs::Root;
use taskflow_git::{BaseCommit, Repository};
use taskflow_resolve::Registry;
use taskflow_schema::{CONFIG_PATH, Config, FlowId};
use taskflow_tasks::Base;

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
    let has_flow = |(registry, _): &(Registry, Config)| registry.routes(flow).is_some();
    let with_flow = bases.filter_map(|BaseCommit { branch, id }| {
        let files = repository.files_at(&id, &PATHS).ok()?;
        let base = Root::open(files.path()).ok().filter(|base| base.has(CONFIG_PATH))?;
        let project = load(&base);
        // A flow that the base lacks is either new on this branch, or was renamed or removed there.
        let had_flow = || {
            let files = repository.files_at(&repository.fork_point(&id)?, &PATHS).ok()?;
            load(&Root::open(files.path()).ok()?).filter(has_flow)
        };
        let counts = project.as_ref().is_none_or(has_flow) || had_flow().is_some();
        counts.then_some(Base { branch, project })
    });
    with_flow.collect()
}

fn load(root: &Root) -> Option<(Registry, Config)> {
    let file = ConfigFile::require(root).ok()?;
    let config = file.config().clone();
    let sources = Sources::read_with(root, &config, Skills::DefinitionOnly).ok()?;
    let (registry, _) = sources.into_builder().config(&config, file.origin()).build_with_faults();
    Some((registry, config))
}
