//! Refuses the indirect ways around a lock: an override that drops a locked module, and an `auto`
//! handover that bypasses a locked gate.

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    Agent, AgentId, Code, Definition, DefinitionId, Diagnostic, HandoverMode, HarnessSet, Module,
    ModuleId, Origin, quoted_list,
};

use crate::{Declaration, Entry, Next, Reason, Registry, Route};

pub(crate) fn check(registry: &Registry, config: &Origin) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let overrides = || registry.entries().filter(|entry| entry.replaces.is_some());
    for rank in overrides().map(|entry| entry.layer.rank()).collect::<IndexSet<_>>() {
        let before = registry_below(registry, rank);
        let of_layer = overrides().filter(|entry| entry.layer.rank() == rank);
        problems.extend(of_layer.filter_map(|entry| dropped_locks(entry, &before, registry)));
    }

    for agent in registry.entries().filter_map(Entry::agent) {
        problems.extend(bypassed_gates(registry, &agent.id, &registry.own_route(agent), config));
    }
    // Only overrides are checked. A user's own flow may bypass a gate, and flow analysis warns of
    // it.
    for flow in overrides().filter_map(Entry::flow) {
        for (agent, route) in registry.routes[&flow.id].agents() {
            problems.extend(bypassed_gates(registry, agent, route, config));
        }
    }
    problems
}

/// The registry without the layers of `rank` and above.
fn registry_below(registry: &Registry, rank: u8) -> Registry {
    let entries = registry.entries.iter().filter_map(|(id, entry)| {
        let mut versions = std::iter::successors(Some(entry), |entry| entry.replaces.as_deref());
        Some((id.clone(), versions.find(|entry| entry.layer.rank() < rank)?.clone()))
    });
    let Registry { baseline, demands, .. } = registry;
    Registry::assemble(entries.collect(), baseline.clone(), IndexMap::new(), demands.clone())
}

/// An error if the override `entry` drops a locked module that the overridden definition had.
fn dropped_locks(entry: &Entry, before: &Registry, after: &Registry) -> Option<Diagnostic> {
    let id = entry.definition.id();
    let mut lost = IndexSet::new();
    for harness in HarnessSet::ALL.iter() {
        let kept = effective_modules(after, &id, harness.into());
        let had = effective_modules(before, &id, harness.into()).into_iter();
        lost.extend(had.filter(|module| before.is_locked(module) && !kept.contains(module)));
    }
    if lost.is_empty() {
        return None;
    }
    let (kind, lost) = (id.kind(), quoted_list(&lost, "and"));
    let message = format!("the override of {} drops the locked {lost}", id.subject());
    let help = format!(
        "Keep every locked module, for every harness, or give the {kind} an id of your own."
    );
    let list = if entry.flow().is_some() { "agents" } else { "modules" };
    Some(Diagnostic::error(Code::Locked, message).at(entry.origin.locate(list)).help(help))
}

/// The modules that take effect through the definition `id`.
fn effective_modules(
    registry: &Registry,
    id: &DefinitionId,
    audience: HarnessSet,
) -> IndexSet<ModuleId> {
    let ids = |modules: Vec<&Module>| IndexSet::from_iter(modules.iter().map(|it| it.id.clone()));
    let of_agent = |agent: &Agent| ids(registry.modules_of(agent, audience));
    match registry.entry(id).map(|entry| &entry.definition) {
        None => IndexSet::new(),
        Some(Definition::Module(module)) => ids(registry.modules_in([&module.id], audience)),
        Some(Definition::Agent(agent)) => of_agent(agent),
        Some(Definition::Flow(flow)) => {
            let mut modules = ids(registry.modules_in(&flow.install, audience));
            for (agent, route) in registry.routes[&flow.id].agents() {
                let Some(agent) = registry.agent(agent) else { continue };
                // A flow leaves out the moves and handovers whose status it lacks, which drops
                // their modules.
                let left_out =
                    &declaring_modules(&registry.own_route(agent)) - &declaring_modules(route);
                modules.extend(&of_agent(agent) - &left_out);
            }
            modules
        }
    }
}

/// The modules that the moves and handovers of `route` come from.
fn declaring_modules(route: &Route) -> IndexSet<ModuleId> {
    let moves = route.moves.iter().map(|step| &step.declared);
    let all = moves.chain(route.handovers.iter().map(|next| &next.declared));
    all.filter_map(Declaration::module).cloned().collect()
}

/// An error for each `auto` handover in `route` that bypasses a locked gate to the same agent.
fn bypassed_gates(
    registry: &Registry,
    agent: &AgentId,
    route: &Route,
    config: &Origin,
) -> Vec<Diagnostic> {
    let is_locked = |next: &Next| next.declared.module().is_some_and(|id| registry.is_locked(id));
    let with = |mode, locked| {
        route.handovers.iter().filter(move |next| next.mode == mode && is_locked(next) == locked)
    };
    let mut problems = Vec::new();
    for gate in with(HandoverMode::Gated, true) {
        let bypasses = |next: &&Next| next.to == gate.to && next.overlaps(gate);
        for bypass in with(HandoverMode::Auto, false).filter(bypasses) {
            let location = match bypass.declared.reason {
                Reason::Extend if registry.extend.contains_key(agent) => {
                    config.locate(&format!("extend/{agent}"))
                }
                Reason::Extend => config.locate("extend/*"),
                _ => registry.locate(&bypass.declared),
            };
            let [bypass, gate] = [bypass, gate].map(|next| next.declared.definition.as_str());
            let message =
                format!("`{bypass}` has an `auto` handover that bypasses the locked gate `{gate}`");
            let help =
                "Make it `gated`, or write an agent of your own that does not list the locked one.";
            problems.push(Diagnostic::error(Code::Locked, message).at(location).help(help));
        }
    }
    problems
}
