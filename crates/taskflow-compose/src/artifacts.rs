//! The modules that become files or entries of their own, and not prompt text.

use indexmap::IndexMap;
use taskflow_resolve::{Registry, Selection};
use taskflow_schema::{HarnessSet, KindRef, Module, ModuleId};

/// An include, MCP server, hook, skill, subagent or set of permissions that is to be installed.
#[derive(Debug, Clone, Copy)]
pub struct Artifact<'r> {
    /// The module.
    pub module: &'r Module,
    /// The harnesses that are to get it, after its own `target` and those of its bundles.
    pub reach: HarnessSet,
}

/// The artifacts of everything in `selection`, each once, for the harnesses in `enabled`.
pub fn artifacts<'r>(
    registry: &'r Registry,
    selection: &Selection,
    enabled: HarnessSet,
) -> Vec<Artifact<'r>> {
    let mut found: IndexMap<&ModuleId, Artifact<'r>> = IndexMap::new();
    for audience in enabled.iter().map(HarnessSet::from) {
        let agents = selection.agents.keys().filter_map(|id| registry.agent(id));
        let agents = agents.filter(|agent| agent.command.target.overlaps(audience));
        let mut outer: Vec<_> = agents.flat_map(|it| registry.modules_of(it, audience)).collect();
        outer.extend(registry.modules_in(&selection.modules, audience));
        let inner = outer.iter().flat_map(|module| registry.subagent_parts(module, audience));
        let modules = outer.iter().copied().chain(inner.filter_map(|part| part.module));
        for module in modules.filter(|module| is_artifact(module)) {
            let artifact = found.entry(&module.id).or_insert(Artifact { module, reach: audience });
            artifact.reach = artifact.reach | audience;
        }
    }
    found.into_values().collect()
}

fn is_artifact(module: &Module) -> bool {
    use KindRef::{
        Bundle, Handover, Hook, Include, McpServer, Permissions, Section, Skill, Subagent,
        Transition,
    };
    match module.kind.exhaustive() {
        Include(_) | McpServer(_) | Hook(_) | Skill(_) | Subagent(_) | Permissions(_) => true,
        Section(_) | Bundle(_) | Transition(_) | Handover(_) => false,
    }
}
