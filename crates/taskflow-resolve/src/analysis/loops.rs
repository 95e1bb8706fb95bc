//! Loops of `auto` handovers, in which agents could run for ever with no person asked.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexSet;
use taskflow_schema::{AgentId, Code, Diagnostic, HandoverMode};

use super::finding::{Finding, PathStep};
use super::walk::Walk;
use crate::graph::{cycles, graph};
use crate::{Next, Registry, Route};

/// An `auto` handover, after the indexes of the agents at its two ends.
type Arrow<'a> = (usize, usize, &'a Next);

impl Walk<'_> {
    /// Warns of each loop of `auto` handovers with no limit. A loop counts only if each handover
    /// leaves the task at a status from which the next agent can continue.
    pub(super) fn auto_cycles(&self) -> Vec<Finding> {
        let (routes, mut arrows) = (self.routes, Vec::new());
        for (from, (agent, status)) in self.turns.iter().enumerate() {
            let passes = routes.route(agent).is_some_and(|route| route.moves.is_empty());
            let is_free =
                |next: &&Next| next.mode == HandoverMode::Auto && !self.is_limited(agent, next);
            let moved_to = routes.moves_from(agent, status).map(|step| &step.to);
            for status in moved_to.chain(passes.then_some(status)) {
                for next in routes.handovers_on(agent, status).filter(is_free) {
                    let to = self.turns.get_index_of(&(next.to.clone(), status.clone()));
                    arrows.extend(to.map(|to| (from, to, next)));
                }
            }
        }
        report(self.registry, &Vec::from_iter(self.turns.iter().map(|(agent, _)| agent)), &arrows)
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
    let agents: IndexSet<_> = routes.iter().map(|(agent, _)| *agent).collect();
    let mut arrows = Vec::new();
    for (from, (_, route)) in routes.iter().enumerate() {
        let auto = route.handovers.iter().filter(|next| next.mode == HandoverMode::Auto);
        arrows.extend(auto.filter_map(|next| Some((from, agents.get_index_of(&next.to)?, next))));
    }
    report(registry, &Vec::from_iter(agents), &arrows)
}

fn report(registry: &Registry, agents: &[&AgentId], arrows: &[Arrow<'_>]) -> Vec<Finding> {
    let graph = graph(agents.len(), &mut arrows.iter().map(|&(from, to, _)| (from, to)));
    let mut reported = HashSet::new();
    let distinct = cycles(&graph).into_iter().filter(|cycle| {
        reported.insert(cycle.iter().map(|node| agents[node.index()]).collect::<BTreeSet<_>>())
    });
    let warnings = distinct.filter_map(|cycle| {
        let edges = cycle.windows(2).filter_map(|pair| graph.find_edge(pair[0], pair[1]));
        let handovers: Vec<_> = edges.map(|edge| arrows[edge.index()].2).collect();
        let steps = handovers.iter().map(|next| match &next.on {
            Some(status) => format!(" -({status})-> {}", next.to),
            None => format!(" -> {}", next.to),
        });
        let (first, steps) = (agents[cycle[0].index()], steps.collect::<String>());
        let message = format!("agents can hand over in a loop with no gate: {first}{steps}");
        // Point at a handover that the user wrote, and so can change.
        let own = handovers.iter().rfind(|next| next.declared.definition.is_custom());
        let warning = Diagnostic::warning(Code::AutoCycle, message)
            .at(registry.locate(&own.or(handovers.last())?.declared))
            .help("Make one of these handovers `gated`, or in a flow give it a `limit`.");
        let steps = cycle.iter().zip(&handovers);
        let path = steps.map(|(from, next)| PathStep::handover(agents[from.index()], next));
        Some(Finding::along(warning, path))
    });
    warnings.collect()
}
