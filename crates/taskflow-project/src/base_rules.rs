//! The flows and checks of the default branch, where they are newer than this branch's.

use taskflow_fs::Root;
use taskflow_git::Repository;
use taskflow_schema::{CONFIG_PATH, FlowId};
use taskflow_tasks::{BaseRules, renames};

use crate::config_file::ConfigFile;
use crate::sources::Sources;
use crate::tree::Skills;

/// All that decides a flow's routes and evidence.
const PATHS: [&str; 6] = [
    CONFIG_PATH,
    ".taskflow/agents",
    ".taskflow/flows",
    ".taskflow/modules",
    ".taskflow/packs",
    ".taskflow/renamed",
];

/// The rules of the default branch, if it has changes to them that this branch lacks, and has or
/// had `flow`. One whose config cannot be read has no rules to give.
pub(crate) fn newer(root: &Root, flow: &FlowId) -> Option<BaseRules> {
    let files = Repository::around(root.path())?.newer_on_base(&PATHS).ok()??;
    let base = Root::open(files.path()).ok()?;
    let file = ConfigFile::require(&base).ok()?;
    let config = file.config().clone();
    let sources = Sources::read_with(&base, &config, Skills::DefinitionOnly).ok()?;
    let (registry, _) = sources.into_builder().config(&config, file.origin()).build_with_faults();
    let was_renamed =
        renames::path_of(&flow.clone().into()).is_some_and(|it| base.has(it.as_str()));
    let branch = files.branch.clone();
    (was_renamed || registry.routes(flow).is_some()).then_some(BaseRules {
        branch,
        registry,
        config,
    })
}
