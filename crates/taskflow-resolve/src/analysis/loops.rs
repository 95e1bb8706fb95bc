//! Loops of `auto` handovers, in which agents could run for ever with no person asked.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use petgraph::graph::{DiGraph, NodeIndex};
use taskflow_schema::{AgentId, Code, Diagnostic, HandoverMode};

use super::{Analysis, Finding, PathStep};
use crate::cycles::cycles;
use crate::{Next, Registry, Route};

/// Agents, joined by the `auto` handovers between them.
type Graph<'a> = DiGraph<&'a AgentId, &'a Next>;

impl Analysis<'_> {
    /// Warns of each loop of `auto` handovers with no limit. A loop counts only if each handover
    /// leaves the task at a status from which the next agent can continue.
    pub(super) fn auto_cycles(&self) -> Vec<Finding> {
        let (turns, mut graph) = (&self.walk.turns, Graph::new());
        turns.iter().for_each(|(agent, _)| _ = graph.add_node(agent));
        for (from, (agent, status)) in turns.iter().enumerate() {
            let passes = self.routes.route(agent).is_some_and(|route| route.moves.is_empty());
            let left_in = self
                .routes
                .moves_from(agent, status)
                .map(|step| &step.to)
                .chain(passes.then_some(status));
            for status in left_in {
                for next in self
                    .routes
                    .handovers_on(agent, status)
                    .filter(|next| next.mode == HandoverMode::Auto && !self.is_limited(agent, next))
                {
                    if let Some(to) = turns.get_index_of(&(next.to.clone(), status.clone())) {
                        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), next);
                    }
                }
            }
        }
        report(self.registry, &graph)
    }

    /// Whether the `limit` of `next` can stop a loop. A limit is counted from a task's moves, so
    /// one of the two agents must make moves.
    fn is_limited(&self, agent: &AgentId, next: &Next) -> bool {
        next.limit.is_some() && (self.routes.has_moves(agent) || self.routes.has_moves(&next.to))
    }
}

/// Warns of loops among agents that are in no flow. There are no statuses to follow, so every
/// `auto` handover counts.
pub(super) fn outside_flows(registry: &Registry, routes: &[(&AgentId, Route)]) -> Vec<Finding> {
    let mut graph = Graph::new();
    let nodes: IndexMap<_, _> =
        routes.iter().map(|(agent, _)| (*agent, graph.add_node(agent))).collect();
    for (agent, route) in routes {
        for next in route.handovers.iter().filter(|next| next.mode == HandoverMode::Auto) {
            if let Some(to) = nodes.get(&next.to) {
                graph.add_edge(nodes[agent], *to, next);
            }
        }
    }
    report(registry, &graph)
}

fn report(registry: &Registry, graph: &Graph<'_>) -> Vec<Finding> {
    let mut reported = HashSet::new();
    let distinct = cycles(graph).into_iter().filter(|cycle| {
        reported.insert(cycle.iter().map(|node| graph[*node]).collect::<BTreeSet<_>>())
    });
    let warnings = distinct.filter_map(|cycle| {
        let handovers: Vec<_> = cycle
            .windows(2)
            .filter_map(|pair| Some(graph[graph.find_edge(pair[0], pair[1])?]))
            .collect();
        let steps = handovers.iter().map(|next| match &next.on {
            Some(status) => format!(" -({status})-> {}", next.to),
            None => format!(" -> {}", next.to),
        });
        let message = format!(
            "agents can hand over in a loop with no gate: {}{}",
            graph[cycle[0]],
            steps.collect::<String>()
        );
        // Point at a handover that the user wrote, and so can change.
        let own = handovers
            .iter()
            .rfind(|next| next.declared.definition.is_custom())
            .or(handovers.last())?;
        let warning = Diagnostic::warning(Code::AutoCycle, message)
            .at(own.declared.locate(registry))
            .help("Make one of these handovers `gated`, or in a flow give it a `limit`.");
        let path =
            cycle.iter().zip(&handovers).map(|(from, next)| PathStep::handover(graph[*from], next));
        Some(Finding::along(warning, path))
    });
    warnings.collect()
}
