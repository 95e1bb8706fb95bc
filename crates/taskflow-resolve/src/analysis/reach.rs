//! Finds agents that no entry agent leads to, and statuses from which a task can never end.

use std::collections::HashSet;

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, Reversed};
use taskflow_schema::{AgentId, Code, Diagnostic, quoted_list};

use super::finding::Finding;
use super::walk::Walk;
use crate::graph::graph;

impl<'a> Walk<'a> {
    /// Returns one warning for each connected group of unreachable agents, and all those agents.
    pub(super) fn unreachable_agents(&self) -> (Vec<Finding>, HashSet<&'a AgentId>) {
        let agents: IndexSet<_> = self.routes.agents().map(|(agent, _)| agent).collect();
        let node = |agent: &AgentId| agents.get_index_of(agent);
        let links =
            self.routes.links().iter().filter_map(|link| Some((&link.from, link.to_agent()?)));
        let handovers = self.routes.agents().flat_map(|(agent, route)| {
            route.handovers.iter().map(|next| &next.to).map(move |to| (agent, to))
        });
        let mut edges = links.chain(handovers).filter_map(|(from, to)| node(from).zip(node(to)));
        let graph = graph(agents.len(), &mut edges);

        let mut search = Dfs::empty(&graph);
        let mut reach_from = |start: NodeIndex| {
            search.move_to(start);
            let reached = std::iter::from_fn(|| search.next(&graph));
            Vec::from_iter(reached.map(|found| agents[found.index()]))
        };
        let entries = self.routes.entry_agents();
        entries.iter().filter_map(node).for_each(|entry| _ = reach_from(NodeIndex::new(entry)));

        let (mut warnings, mut unreachable) = (Vec::new(), HashSet::new());
        // This is topological order, so each group is reported at the agent that leads to the rest.
        for head in kosaraju_scc(&graph).iter().rev().filter_map(|component| component.iter().min())
        {
            let group = reach_from(*head);
            let Some((agent, behind)) = group.split_first() else { continue };
            let mut message =
                format!("no path leads from {} to `{agent}`", quoted_list(entries, "or"));
            if !behind.is_empty() {
                message += &format!(", and so none to {}", quoted_list(behind, "or"));
            }
            let help = "Add an edge that leads to it, list it under `entryAgents`, or take it out of \
                        the flow.";
            let warning = Diagnostic::warning(Code::UnreachableAgent, message)
                .at(self.origin.locate(&format!("agents/{}", head.index())))
                .help(help);
            let agents = group.iter().copied().cloned().collect();
            warnings.push(Finding { warning, agents, path: Vec::new() });
            unreachable.extend(group);
        }
        (warnings, unreachable)
    }

    /// One warning for each place where a task finally gets stuck, not for each step toward it.
    pub(super) fn dead_ends(&self) -> Vec<Finding> {
        let graph = &self.graph;
        let mut search = Dfs::empty(Reversed(graph));
        let is_terminal = |node: &NodeIndex| self.routes.is_terminal(self.status_at(*node));
        search.stack.extend(graph.node_indices().filter(is_terminal));
        let can_finish: HashSet<_> = std::iter::from_fn(|| search.next(Reversed(graph))).collect();

        let traps = kosaraju_scc(graph).into_iter().filter(|component| {
            let inside: HashSet<_> = component.iter().collect();
            let mut exits = component.iter().flat_map(|node| graph.neighbors(*node));
            !can_finish.contains(&component[0]) && exits.all(|next| inside.contains(&next))
        });
        let mut entrances: Vec<_> =
            traps.filter_map(|component| component.into_iter().min()).collect();
        entrances.sort();

        let mut reported = HashSet::new();
        entrances.retain(|node| reported.insert(self.status_at(*node)));
        let warnings = entrances.into_iter().map(|node| {
            let (status, path) = (self.status_at(node), self.path_to(node));
            let index = self.routes.statuses().position(|other| other.id == *status);
            let message = format!("a task at `{status}` can never reach a terminal status: {path}");
            let warning = Diagnostic::warning(Code::DeadEnd, message)
                .at(self.origin.locate(&format!("statuses/{}", index.unwrap_or_default())))
                .help(format!(
                    "Give the agent that takes a task at `{status}` an edge toward a terminal \
                     status, or mark `{status}` as terminal."
                ));
            Finding::along(warning, self.steps_to(node))
        });
        warnings.collect()
    }
}
