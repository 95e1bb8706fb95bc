//! Finds agents that no entry agent leads to, and statuses from which a task can never end.

use std::collections::HashSet;

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};
use taskflow_schema::{AgentId, Code, Diagnostic, quoted_list};

use super::{Analysis, Finding};
use crate::LinkEnd;

impl<'a> Analysis<'a> {
    /// Returns one warning for each connected group of unreachable agents, and all those agents.
    pub(super) fn unreachable_agents(&self) -> (Vec<Finding>, HashSet<&'a AgentId>) {
        let agents: IndexSet<_> = self.routes.agents().map(|(agent, _)| agent).collect();
        let node = |agent: &AgentId| agents.get_index_of(agent).map(NodeIndex::new);
        let mut graph = DiGraph::<(), ()>::new();
        agents.iter().for_each(|_| _ = graph.add_node(()));
        let edges = self.routes.links().iter().filter_map(|link| match &link.to {
            LinkEnd::Agent(to) => Some((&link.from, to)),
            LinkEnd::Status(_) => None,
        });
        let handovers = self
            .routes
            .agents()
            .flat_map(|(agent, route)| route.handovers.iter().map(move |next| (agent, &next.to)));
        graph.extend_with_edges(
            edges.chain(handovers).filter_map(|(from, to)| node(from).zip(node(to))),
        );

        let mut search = Dfs::empty(&graph);
        let mut reach_from = |start: NodeIndex| {
            search.move_to(start);
            std::iter::from_fn(|| search.next(&graph))
                .map(|found| agents[found.index()])
                .collect::<Vec<_>>()
        };
        self.routes.entry_agents().iter().filter_map(node).for_each(|entry| _ = reach_from(entry));

        let (mut warnings, mut unreachable) = (Vec::new(), HashSet::new());
        // This is topological order, so each group is reported at the agent that leads to the rest.
        for head in kosaraju_scc(&graph).iter().rev().filter_map(|component| component.iter().min())
        {
            let group = reach_from(*head);
            let Some((agent, behind)) = group.split_first() else { continue };
            let entries = quoted_list(self.routes.entry_agents(), "or");
            let also = if behind.is_empty() {
                String::new()
            } else {
                format!(", and so none to {}", quoted_list(behind, "or"))
            };
            let warning = Diagnostic::warning(
                Code::UnreachableAgent,
                format!("no path leads from {entries} to `{agent}`{also}"),
            )
            .at(self.locate(&format!("agents/{}", head.index())))
            .help(
                "Add an edge that leads to it, list it under `entryAgents`, or take it out of \
                     the flow.",
            );
            let agents = group.iter().copied().cloned().collect();
            warnings.push(Finding { warning, agents, path: Vec::new() });
            unreachable.extend(group);
        }
        (warnings, unreachable)
    }

    /// One warning for each place where a task finally gets stuck, not for each step toward it.
    pub(super) fn dead_ends(&self) -> Vec<Finding> {
        let graph = &self.walk.graph;
        let mut search = Dfs::empty(Reversed(graph));
        search.stack.extend(
            graph.node_indices().filter(|node| self.routes.is_terminal(&graph[*node].status)),
        );
        let can_finish: HashSet<_> = std::iter::from_fn(|| search.next(Reversed(graph))).collect();

        let traps = kosaraju_scc(graph).into_iter().filter(|component| {
            let inside: HashSet<_> = component.iter().collect();
            !can_finish.contains(&component[0])
                && component
                    .iter()
                    .flat_map(|node| graph.neighbors(*node))
                    .all(|next| inside.contains(&next))
        });
        let mut entrances: Vec<_> =
            traps.filter_map(|component| component.into_iter().min()).collect();
        entrances.sort();

        let mut reported = HashSet::new();
        let warnings = entrances
            .into_iter()
            .filter(|node| reported.insert(&graph[*node].status))
            .map(|node| {
                let status = &graph[node].status;
                let index = self
                    .routes
                    .statuses()
                    .position(|other| other.id == *status)
                    .unwrap_or_default();
                let message = format!(
                    "a task at `{status}` can never reach a terminal status: {}",
                    self.walk.path_to(node)
                );
                let warning = Diagnostic::warning(Code::DeadEnd, message)
                    .at(self.locate(&format!("statuses/{index}")))
                    .help(format!(
                        "Give the agent that takes a task at `{status}` an edge toward a terminal \
                         status, or mark `{status}` as terminal."
                    ));
                Finding::along(warning, self.walk.steps_to(node))
            });
        warnings.collect()
    }
}
