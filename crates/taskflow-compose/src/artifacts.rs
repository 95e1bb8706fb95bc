//! The modules that become files or entries of their own, and not prompt text.

use indexmap::IndexMap;
use taskflow_resolve::{Part, Registry, Selection};
use taskflow_schema::{HarnessSet, KindRef, Module, ModuleId};

/// An include, MCP server, hook, skill, subagent or set of permissions that is to be installed.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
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
        let mut parts = Vec::new();
        for agent in agents.filter(|agent| agent.command.target.overlaps(audience)) {
            let own = registry
                .parts(agent, audience)
                .into_iter()
                .chain(registry.expand(&agent.subagents, audience));
            parts.extend(own.filter_map(artifact));
        }
        parts
            .extend(registry.expand(&selection.modules, audience).into_iter().filter_map(artifact));

        let inner = parts.iter().flat_map(|module| registry.subagent_parts(module, audience));
        let inner: Vec<_> = inner.filter_map(artifact).collect();
        for module in parts.into_iter().chain(inner) {
            let artifact = found.entry(&module.id).or_insert(Artifact { module, reach: audience });
            artifact.reach = artifact.reach | audience;
        }
    }
    found.into_values().collect()
}

fn artifact(part: Part<'_>) -> Option<&Module> {
    use KindRef::{
        Bundle, Handover, Hook, Include, McpServer, Permissions, Section, Skill, Subagent,
        Transition,
    };
    part.module.filter(|module| match module.kind.exhaustive() {
        Include(_) | McpServer(_) | Hook(_) | Skill(_) | Subagent(_) | Permissions(_) => true,
        Section(_) | Bundle(_) | Transition(_) | Handover(_) => false,
    })
}
