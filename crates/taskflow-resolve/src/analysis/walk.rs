//! Explores every situation that a task can get into, by the turns and moves that `taskflow
//! advance` allows.

use std::collections::HashMap;

use indexmap::IndexSet;
use petgraph::graph::{DiGraph, NodeIndex};
use taskflow_schema::{AgentId, StatusId};

use super::PathStep;
use crate::{LinkEnd, Routes};

/// A task's status and the agent that set it, which together decide whose turn it is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Situation {
    pub(super) status: StatusId,
    pub(super) mover: Option<AgentId>,
}

pub(super) struct Walk {
    /// An edge for each move, except a move that is allowed only because it is always an entry
    /// agent's turn.
    pub(super) graph: DiGraph<Situation, ()>,
    /// Each pair of an agent and a status at which it can be that agent's turn.
    pub(super) turns: IndexSet<(AgentId, StatusId)>,
    came_from: HashMap<NodeIndex, NodeIndex>,
}

impl Walk {
    /// Explores `routes` breadth first, so that the path to each situation is a shortest one.
    pub(super) fn new(routes: &Routes) -> Self {
        let mut walk =
            Self { graph: DiGraph::new(), turns: IndexSet::new(), came_from: HashMap::new() };
        let mut known = HashMap::new();
        walk.graph.add_node(Situation { status: routes.first_status().id.clone(), mover: None });
        let mut index = 0;
        while let Some(here) = walk.graph.node_weight(NodeIndex::new(index)).cloned() {
            let node = NodeIndex::new(index);
            index += 1;
            for (agent, is_way_forward) in agents_in_turn(routes, &here) {
                for step in routes.moves_from(&agent, &here.status) {
                    let there = Situation { status: step.to.clone(), mover: Some(agent.clone()) };
                    let next = *known.entry(there.clone()).or_insert_with(|| {
                        let next = walk.graph.add_node(there);
                        walk.came_from.insert(next, node);
                        next
                    });
                    if is_way_forward {
                        walk.graph.add_edge(node, next, ());
                    }
                }
                walk.turns.insert((agent, here.status.clone()));
            }
        }
        walk
    }

    /// How a task gets to `node`, as in `open -[writer]-> written`.
    pub(super) fn path_to(&self, node: NodeIndex) -> String {
        let steps = self.situations_to(node).map(|situation| match situation {
            Situation { status, mover: None } => status.to_string(),
            Situation { status, mover: Some(agent) } => format!(" -[{agent}]-> {status}"),
        });
        steps.collect()
    }

    /// The moves by which a task gets to `node`.
    pub(super) fn steps_to(&self, node: NodeIndex) -> impl Iterator<Item = PathStep> {
        self.situations_to(node).filter_map(|Situation { status, mover }| {
            Some(PathStep { from: mover.clone()?, to: None, on: Some(status.clone()) })
        })
    }

    fn situations_to(&self, node: NodeIndex) -> impl Iterator<Item = &Situation> {
        let back: Vec<_> =
            std::iter::successors(Some(node), |at| self.came_from.get(at).copied()).collect();
        back.into_iter().rev().map(|node| &self.graph[node])
    }
}

/// The agents whose turn it is, each with whether the flow leads the task to that agent.
fn agents_in_turn(routes: &Routes, here: &Situation) -> Vec<(AgentId, bool)> {
    let standing = routes.standing_turns(&here.status).into_iter().map(|turn| turn.agent);
    let Some(mover) = &here.mover else { return standing.map(|agent| (agent, true)).collect() };
    let handed = routes.turns_after(mover, &here.status);
    if !handed.is_empty() {
        return handed
            .into_iter()
            .map(|turn| (turn.agent, true))
            .chain(standing.map(|agent| (agent, false)))
            .collect();
    }

    // No handover applies, so it is every agent's turn. An entry agent can restart any task, so it
    // counts as a way forward only if an edge or a move's `from` leads to it from here.
    let is_way_forward = |agent: &AgentId| {
        let mut edges = routes
            .links()
            .iter()
            .filter(|link| link.from == *mover && link.to == LinkEnd::Agent(agent.clone()));
        !routes.entry_agents().contains(agent)
            || routes.moves_from(agent, &here.status).any(|step| !step.from.is_empty())
            || edges.any(|link| link.on.as_ref().is_none_or(|on| *on == here.status))
    };
    routes.agents().map(|(agent, _)| (agent.clone(), is_way_forward(agent))).collect()
}
