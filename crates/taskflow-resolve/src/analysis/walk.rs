//! Explores every situation that a task can get into, by the turns and moves that `taskflow
//! advance` allows.

use indexmap::{IndexMap, IndexSet};
use petgraph::graph::NodeIndex;
use taskflow_schema::{AgentId, Origin, StatusId};

use super::finding::PathStep;
use crate::graph::{Graph, graph};
use crate::{Registry, Routes};

/// A task's status and the agent that set it, which together decide whose turn it is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Situation {
    status: StatusId,
    mover: Option<AgentId>,
}

/// A flow, and where a task can get to in it. Each analysis of a flow is a method of this.
pub(super) struct Walk<'a> {
    pub(super) registry: &'a Registry,
    pub(super) routes: &'a Routes,
    pub(super) origin: Origin,
    /// Each situation, in the order of the nodes of `graph`, with the index of the one before it.
    situations: IndexMap<Situation, Option<usize>>,
    /// An edge for each move, except a move that is allowed only because it is always an entry
    /// agent's turn.
    pub(super) graph: Graph,
    /// Each pair of an agent and a status at which it can be that agent's turn.
    pub(super) turns: IndexSet<(AgentId, StatusId)>,
}

impl<'a> Walk<'a> {
    /// Explores `routes` breadth first, so that the path to each situation is a shortest one.
    pub(super) fn new(registry: &'a Registry, routes: &'a Routes) -> Self {
        let start = Situation { status: routes.first_status().id.clone(), mover: None };
        let mut situations = IndexMap::from([(start, None)]);
        let (mut edges, mut turns, mut index) = (Vec::new(), IndexSet::new(), 0);
        while let Some(here) = situations.get_index(index).map(|(here, _)| here.clone()) {
            for (agent, is_way_forward) in agents_in_turn(routes, &here) {
                for step in routes.moves_from(&agent, &here.status) {
                    let there = Situation { status: step.to.clone(), mover: Some(agent.clone()) };
                    let there = situations.entry(there);
                    edges.extend(is_way_forward.then_some((index, there.index())));
                    there.or_insert(Some(index));
                }
                turns.insert((agent, here.status.clone()));
            }
            index += 1;
        }
        let graph = graph(situations.len(), &mut edges.into_iter());
        let origin = registry.origin(routes.flow().clone());
        Self { registry, routes, origin, situations, graph, turns }
    }

    /// The status that a task has at `node`.
    pub(super) fn status_at(&self, node: NodeIndex) -> &StatusId {
        &self.situation(node.index()).status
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
        let back = std::iter::successors(Some(node.index()), |at| self.situations[*at]);
        Vec::from_iter(back).into_iter().rev().map(|at| self.situation(at))
    }

    fn situation(&self, index: usize) -> &Situation {
        self.situations.get_index(index).expect("each node is a situation").0
    }
}

/// The agents whose turn it is, each with whether the flow leads the task to that agent.
fn agents_in_turn(routes: &Routes, here: &Situation) -> Vec<(AgentId, bool)> {
    let standing = routes.standing_turns(&here.status).into_iter().map(|turn| turn.agent);
    let Some(mover) = &here.mover else { return standing.map(|agent| (agent, true)).collect() };
    let handed = routes.turns_after(mover, &here.status);
    if !handed.is_empty() {
        let handed = handed.into_iter().map(|turn| (turn.agent, true));
        return handed.chain(standing.map(|agent| (agent, false))).collect();
    }

    // No handover applies, so it is every agent's turn. An entry agent can restart any task, so it
    // counts as a way forward only if an edge or a move's `from` leads to it from here.
    let is_way_forward = |agent: &AgentId| {
        let leaving = routes.links().iter().filter(|link| link.from == *mover);
        let mut edges = leaving.filter(|link| link.to_agent() == Some(agent));
        !routes.entry_agents().contains(agent)
            || routes.moves_from(agent, &here.status).any(|step| !step.from.is_empty())
            || edges.any(|link| link.on.as_ref().is_none_or(|on| *on == here.status))
    };
    routes.agents().map(|(agent, _)| (agent.clone(), is_way_forward(agent))).collect()
}
