//! Each agent's moves and handovers in a flow.
//!
//! They are computed once. Prompts, `taskflow advance`, the gate hook, the analysis and the
//! diagrams all read the same [`Routes`], so they cannot disagree.

mod comparison;
mod derive;
mod edges;
pub(crate) mod evidence;
mod turns;

use std::num::NonZeroU32;

use indexmap::IndexMap;
use taskflow_schema::{
    AgentId, DefinitionId, Evidence, FlowId, HandoverMode, ModuleId, State, Status, StatusId,
};

use crate::{Reason, Trail};

/// The statuses of one flow, and the moves and handovers of its agents.
#[derive(Debug, Clone)]
pub struct Routes {
    flow: FlowId,
    statuses: IndexMap<StatusId, Status>,
    states: IndexMap<StatusId, State>,
    entry_agents: Vec<AgentId>,
    agents: IndexMap<AgentId, Route>,
    links: Vec<Link>,
}

/// What one agent may do with a task.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Route {
    /// The changes of status that the agent may make.
    pub moves: Vec<Move>,
    /// The agent's handovers: first those from its modules, then those from the flow's edges.
    pub handovers: Vec<Next>,
}

/// A change of status that an agent may make.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Move {
    /// The statuses that the task may move from. Empty means any that is not terminal.
    pub from: Vec<StatusId>,
    /// The new status.
    pub to: StatusId,
    /// The evidence that the new status demands, in the flow and in the config.
    pub needs: Evidence,
    /// What gave the agent this move.
    pub declared: Declaration,
}

/// A handover in a route.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Next {
    /// The agent that takes the task.
    pub to: AgentId,
    /// The status at which the handover applies, or `None` for any.
    pub on: Option<StatusId>,
    /// Whether a person must agree first.
    pub mode: HandoverMode,
    /// When the agent should choose this handover over its others.
    pub when: Option<String>,
    /// A caption for diagrams.
    pub label: Option<String>,
    /// How many times a task may take this `auto` handover before it waits for a person.
    pub limit: Option<NonZeroU32>,
    /// What gave the agent this handover.
    pub declared: Declaration,
}

/// The module or flow edge that a move or handover comes from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Declaration {
    /// The module, or the flow.
    pub definition: DefinitionId,
    /// Why it applies to the agent.
    pub reason: Reason,
    /// The bundles that a module came through.
    pub trail: Trail,
    /// The index of the edge in the flow's definition.
    pub(crate) edge: Option<usize>,
}

/// An edge of the flow, with its ends and its status resolved.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Link {
    /// Where it starts.
    pub from: AgentId,
    /// Where it ends.
    pub to: LinkEnd,
    /// The status that the task has on it.
    pub on: Option<StatusId>,
    /// The statuses at which its move starts, if the edge states them.
    pub(crate) at: Option<Vec<StatusId>>,
    /// Its place in the flow's definition.
    pub declared: Declaration,
}

/// Where an edge ends.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum LinkEnd {
    /// At an agent of the flow.
    Agent(AgentId),
    /// At a terminal status.
    Status(StatusId),
}

/// An agent whose turn it is.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The agent.
    pub agent: AgentId,
    /// The agent that handed the task over, or passed its turn on. `None` for an entry agent.
    pub from: Option<AgentId>,
    /// Whether a person must agree first.
    pub mode: HandoverMode,
    /// How many times a task may take this `auto` turn before it waits for a person.
    pub limit: Option<NonZeroU32>,
}

impl Routes {
    /// The flow.
    pub fn flow(&self) -> &FlowId {
        &self.flow
    }

    /// The statuses, in the flow's order.
    pub fn statuses(&self) -> impl Iterator<Item = &Status> {
        self.statuses.values()
    }

    /// The aliases of statuses.
    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.states.values()
    }

    /// The status at which a task starts.
    pub fn first_status(&self) -> &Status {
        self.statuses().next().expect("a flow without statuses borrows the built-in ones")
    }

    /// The status called `name`, or the one that the state `name` stands for.
    pub fn status(&self, name: impl AsRef<str>) -> Option<&Status> {
        let name = name.as_ref();
        self.statuses.get(name).or_else(|| self.statuses.get(&self.states.get(name)?.maps_to))
    }

    /// Whether a task may end at `status`.
    pub fn is_terminal(&self, status: &StatusId) -> bool {
        self.status(status).is_some_and(|status| status.terminal)
    }

    /// The agents that may take a task at any time.
    pub fn entry_agents(&self) -> &[AgentId] {
        &self.entry_agents
    }

    /// Each agent with its route, in the flow's order.
    pub fn agents(&self) -> impl Iterator<Item = (&AgentId, &Route)> {
        self.agents.iter()
    }

    /// The route of `agent`, if it belongs to the flow.
    pub fn route(&self, agent: impl AsRef<str>) -> Option<&Route> {
        self.agents.get(agent.as_ref())
    }

    /// The flow's own edges.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The moves that `agent` can make on a task at `status`.
    pub fn moves_from<'a>(
        &'a self,
        agent: &AgentId,
        status: &'a StatusId,
    ) -> impl Iterator<Item = &'a Move> + use<'a> {
        let moves = self.route(agent).into_iter().flat_map(|route| &route.moves);
        moves.filter(|step| {
            if step.from.is_empty() {
                !self.is_terminal(status)
            } else {
                step.from.contains(status)
            }
        })
    }

    /// The handovers of `agent` that hold when it leaves a task at `status`.
    pub fn handovers_on<'a>(
        &'a self,
        agent: &AgentId,
        status: &'a StatusId,
    ) -> impl Iterator<Item = &'a Next> + use<'a> {
        let handovers = self.route(agent).into_iter().flat_map(|route| &route.handovers);
        handovers.filter(move |next| next.applies_at(status))
    }

    /// The agents to which modules give a move, or a handover within the flow. No edge changes those.
    pub fn self_routing_agents(&self) -> impl Iterator<Item = &AgentId> {
        let agents = self.agents().filter(|(_, route)| {
            let inward = route.handovers.iter().filter(|next| self.route(&next.to).is_some());
            let moves = route.moves.iter().map(|step| &step.declared);
            moves.chain(inward.map(|next| &next.declared)).any(|it| it.module().is_some())
        });
        agents.map(|(agent, _)| agent)
    }

    /// Whether `agent` is in the flow and has at least one move.
    pub(crate) fn has_moves(&self, agent: &AgentId) -> bool {
        self.route(agent).is_some_and(|route| !route.moves.is_empty())
    }

    /// The agent or terminal status that `name`, the `to` of an edge, refers to.
    pub(crate) fn end(&self, name: &str) -> Option<LinkEnd> {
        let agent = self.agents.get_key_value(name).map(|(agent, _)| LinkEnd::Agent(agent.clone()));
        let terminal = self.status(name).filter(|status| status.terminal);
        agent.or_else(|| Some(LinkEnd::Status(terminal?.id.clone())))
    }
}

impl Link {
    /// The agent that it ends at, unless it ends at a status.
    pub(crate) fn to_agent(&self) -> Option<&AgentId> {
        if let LinkEnd::Agent(agent) = &self.to { Some(agent) } else { None }
    }
}

impl Next {
    /// Whether the handover applies to a task at `status`.
    fn applies_at(&self, status: &StatusId) -> bool {
        self.on.as_ref().is_none_or(|on| on == status)
    }

    /// Whether there is a status on which both handovers hold.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.on.is_none() || other.on.is_none() || self.on == other.on
    }
}

impl Declaration {
    /// The module, unless this is an edge.
    pub fn module(&self) -> Option<&ModuleId> {
        if let DefinitionId::Module(id) = &self.definition { Some(id) } else { None }
    }
}
