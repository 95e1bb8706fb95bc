//! Derives a flow's moves and handovers from its edges and its agents' modules.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    Agent, AgentId, DefinitionId, Edge, Evidence, Flow, HarnessSet, ModuleId, ModuleKind, Status,
    StatusId, Transition,
};

use super::evidence::ConfigEvidence;
use super::{Declaration, Link, LinkEnd, Move, Next, Route, Routes};
use crate::bundles::BundleGraph;
use crate::catalog::DEFAULT_FLOW;
use crate::entry::{Entries, Entry};
use crate::{Layer, Reason, Registry, Trail};

impl Registry {
    /// Derives the graph and the route tables. They tolerate faults, which the checks then report.
    pub(crate) fn assemble(
        entries: Entries,
        baseline: Vec<ModuleId>,
        extend: IndexMap<AgentId, Vec<ModuleId>>,
        demands: ConfigEvidence,
    ) -> Self {
        let bundles = BundleGraph::new(&entries);
        let mut registry = Self {
            entries,
            bundles,
            baseline,
            extend,
            packs: IndexMap::new(),
            demands,
            routes: IndexMap::new(),
            warnings: Vec::new(),
            faults: HashMap::new(),
            has_faults: false,
        };
        let flows = registry.entries().filter_map(Entry::flow);
        registry.routes = flows.map(|flow| (flow.id.clone(), table(&registry, flow))).collect();
        registry
    }

    /// The moves and handovers of `flow`, which need not be in the registry.
    pub fn routes_of(&self, flow: &Flow) -> Routes {
        table(self, flow)
    }

    /// The moves and handovers that `agent` has outside any flow: those of its own modules.
    pub fn own_route(&self, agent: &Agent) -> Route {
        let mut route = Route::default();
        for part in self.parts(agent, HarnessSet::ALL) {
            let Some(module) = part.module else { continue };
            let definition = module.id.clone().into();
            let declared =
                Declaration { definition, reason: part.reason, trail: part.trail, edge: None };
            match &module.kind {
                ModuleKind::Transition(Transition { from, sets, .. }) => {
                    let needs = self.demands.for_status(None, sets);
                    route.moves.push(Move {
                        from: from.clone(),
                        to: sets.clone(),
                        needs,
                        declared,
                    });
                }
                ModuleKind::Handover(handover) => route.handovers.push(Next {
                    to: handover.to.clone(),
                    on: handover.on.clone(),
                    mode: handover.mode,
                    when: handover.when.clone(),
                    label: handover.label.clone(),
                    limit: handover.limit,
                    declared,
                }),
                _ => {}
            }
        }
        route.merge_duplicates();
        route
    }
}

impl Route {
    /// Merges handovers that have the same target, status and mode. The result has the first `when`
    /// and the lowest `limit`.
    fn merge_duplicates(&mut self) {
        let mut merged: IndexMap<_, Next> = IndexMap::new();
        for mut next in self.handovers.drain(..) {
            next.when.take_if(|when| when.trim().is_empty());
            let (when, limit) = (next.when.clone(), next.limit);
            let kept = merged.entry((next.to.clone(), next.on.clone(), next.mode)).or_insert(next);
            kept.when = kept.when.take().or(when);
            kept.limit = kept.limit.into_iter().chain(limit).min();
        }
        self.handovers = merged.into_values().collect();
    }
}

/// Derives the moves and handovers of `flow`. An edge that names an unknown agent or status is left
/// out here, and reported by the reference checks.
fn table(registry: &Registry, flow: &Flow) -> Routes {
    let entry_agents = match flow.entry_agents[..] {
        [] => flow.agents.iter().take(1).cloned().collect(),
        _ => flow.entry_agents.clone(),
    };
    let statuses = statuses(registry, flow).into_iter();
    let mut routes = Routes {
        flow: flow.id.clone(),
        statuses: statuses.map(|status| (status.id.clone(), status)).collect(),
        states: flow.states.iter().map(|state| (state.id.clone(), state.clone())).collect(),
        entry_agents,
        agents: flow.agents.iter().map(|agent| (agent.clone(), Route::default())).collect(),
        links: Vec::new(),
    };
    for agent in flow.agents.iter().filter_map(|id| registry.agent(id)) {
        routes.agents[&agent.id] = restrict_to_flow(registry.own_route(agent), &routes);
    }
    add_links(&mut routes, &flow.edges);
    add_edge_moves(&mut routes);
    let demand = |id: &StatusId| (id.clone(), registry.demands.for_status(Some(&routes), id));
    let demanded: HashMap<_, _> = routes.statuses.keys().map(demand).collect();
    for step in routes.agents.values_mut().flat_map(|route| &mut route.moves) {
        step.needs = demanded.get(&step.to).cloned().unwrap_or_default();
    }
    routes
}

/// The statuses of `flow`, or those of the default flow if it lists none. The built-in flow lends
/// them without its evidence, which only its own agents are told how to give.
fn statuses(registry: &Registry, flow: &Flow) -> Vec<Status> {
    let default = DEFAULT_FLOW.parse().ok().and_then(|id| registry.entry(&DefinitionId::Flow(id)));
    let mut lenders = std::iter::successors(default, |entry| entry.replaces.as_deref())
        .filter_map(|entry| Some((&entry.layer, &entry.flow()?.statuses)))
        .filter(|(_, statuses)| flow.statuses.is_empty() && !statuses.is_empty());
    let Some((layer, lent)) = lenders.next() else { return flow.statuses.clone() };
    let mut lent = lent.clone();
    if *layer == Layer::BuiltIn && flow.id != DEFAULT_FLOW {
        lent.iter_mut().for_each(|status| status.evidence = Evidence::default());
    }
    lent
}

/// Drops the moves and handovers of an agent that do not apply in this flow, and resolves status
/// aliases in the rest.
fn restrict_to_flow(mut route: Route, routes: &Routes) -> Route {
    let resolve = |status: &StatusId| routes.status(status).map(|status| status.id.clone());
    route.moves.retain_mut(|step| {
        let from_any = step.from.is_empty();
        step.from = step.from.iter().filter_map(resolve).collect();
        resolve(&step.to).map(|to| step.to = to).is_some() && (from_any || !step.from.is_empty())
    });
    route.handovers.retain_mut(|next| {
        let Some(on) = &mut next.on else { return true };
        let Some(status) = routes.status(&*on) else { return false };
        *on = status.id.clone();
        // Drop a built-in handover from a terminal status to an agent outside the flow. Built-in
        // handovers are locked, so the user could not remove it.
        let beyond_the_end = status.terminal && routes.route(&next.to).is_none();
        !beyond_the_end || next.declared.definition.is_custom()
    });
    route
}

pub(super) fn add_links(routes: &mut Routes, edges: &[Edge]) {
    for (index, edge) in edges.iter().enumerate() {
        let (Some(to), Some(_)) = (routes.end(&edge.to), routes.route(&edge.from)) else {
            continue;
        };
        let on = match (&edge.on, &to) {
            (Some(on), _) => routes.status(on).map(|status| status.id.clone()),
            (None, LinkEnd::Status(terminal)) => Some(terminal.clone()),
            (None, LinkEnd::Agent(_)) => None,
        };
        let declared = Declaration {
            definition: routes.flow.clone().into(),
            reason: Reason::FlowEdge,
            trail: Trail::default(),
            edge: Some(index),
        };
        if let (Some(handover), LinkEnd::Agent(agent)) = (&edge.handover, &to) {
            routes.agents[&edge.from].handovers.push(Next {
                to: agent.clone(),
                on: on.clone(),
                mode: handover.mode,
                when: handover.when.clone(),
                label: None,
                limit: handover.limit,
                declared: declared.clone(),
            });
        }
        let resolve = |status| Some(routes.status(status)?.id.clone());
        let at = edge.at.as_ref().map(|at| at.iter().filter_map(resolve).collect());
        routes.links.push(Link { from: edge.from.clone(), to, on, at, declared });
    }
    routes.agents.values_mut().for_each(Route::merge_duplicates);
}

/// Gives each agent a move for every outgoing edge whose status none of its transitions sets.
pub(super) fn add_edge_moves(routes: &mut Routes) {
    let incoming = incoming_statuses(routes);
    let mut stated: HashMap<_, IndexSet<_>> = HashMap::new();
    for link in &routes.links {
        if let Some(at) = &link.at {
            stated.entry((&link.from, link.on.as_ref())).or_default().extend(at.iter().cloned());
        }
    }
    for link in &routes.links {
        let moves = &mut routes.agents[&link.from].moves;
        let Some(on) = link.on.as_ref().filter(|on| moves.iter().all(|step| step.to != **on))
        else {
            continue;
        };
        let arriving = incoming.get(&link.from).into_iter().flatten();
        let stated = stated.get(&(&link.from, Some(on)));
        let from_any = stated.is_none()
            && (routes.entry_agents.contains(&link.from) || arriving.clone().any(Option::is_none));
        let mut from: Vec<_> = match stated {
            Some(stated) => stated.iter().cloned().collect(),
            None => arriving.flatten().cloned().collect(),
        };
        let (to, declared) = (on.clone(), link.declared.clone());
        let from_anywhere = Move { from: Vec::new(), to, needs: Evidence::default(), declared };
        if from_any {
            moves.push(from_anywhere.clone());
            // An empty `from` excludes terminal statuses, so an edge that reopens a task needs a
            // second move.
            from.retain(|status| routes.statuses[status].terminal);
        }
        if !from.is_empty() {
            moves.push(Move { from, ..from_anywhere });
        }
    }
}

/// The statuses on which a task reaches each agent: by edges, or by handovers where no edge leads.
fn incoming_statuses(routes: &Routes) -> HashMap<AgentId, IndexSet<Option<StatusId>>> {
    let mut by_edge: HashMap<_, IndexSet<_>> = HashMap::new();
    for link in &routes.links {
        if let LinkEnd::Agent(agent) = &link.to {
            by_edge.entry(agent.clone()).or_default().insert(link.on.clone());
        }
    }
    let mut incoming: HashMap<_, IndexSet<_>> = HashMap::new();
    for next in routes.agents.values().flat_map(|route| &route.handovers) {
        incoming.entry(next.to.clone()).or_default().insert(next.on.clone());
    }
    incoming.extend(by_edge);
    incoming
}
