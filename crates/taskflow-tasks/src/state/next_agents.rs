//! The agents that can take a task next, and what starts each.

use serde::Serialize;
use taskflow_resolve::{LinkEnd, Routes};
use taskflow_schema::{AgentId, HandoverMode, StatusId, TaskId};

use super::standing::{Rules, Standing};
use crate::event::Payload;

/// An agent that can take a task next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NextAgent {
    /// The agent.
    pub agent: AgentId,
    /// How the task is handed to it, or `None` if it is merely free to take it.
    pub mode: Option<HandoverMode>,
    /// The handover's condition, which says when to choose this agent over the others.
    pub when: Option<String>,
    /// Whether it waits for a person.
    pub awaits_gate: bool,
    /// What to type in the project's first harness, to start it on this task.
    pub command: Option<String>,
}

impl Rules<'_> {
    pub(super) fn next_agents(self, standing: &Standing<'_>, task: &TaskId) -> Vec<NextAgent> {
        let Standing { routes, status, history, .. } = standing;
        let next = |agent: &AgentId, mode, when| NextAgent {
            agent: agent.clone(),
            mode,
            when,
            awaits_gate: standing.awaits_gate(agent),
            command: self.command(agent, task).or_else(|| self.request(agent, routes, task)),
        };
        let mut handed: Vec<NextAgent> = Vec::new();
        match history.last_change().payload() {
            Payload::Moved(step) => {
                for handover in routes.handovers_on(&step.agent, status) {
                    let turn = standing.handed.iter().find(|turn| turn.agent == handover.to);
                    if handed.iter().all(|known| known.agent != handover.to) {
                        let mode = turn.map_or(handover.mode, |turn| turn.mode);
                        handed.push(next(&handover.to, Some(mode), handover.when.clone()));
                    }
                }
                // The flow may no longer have the mover, or a gate that the move recorded.
                let is_gone = routes.route(&step.agent).is_none();
                for turn in standing
                    .handed
                    .iter()
                    .filter(|it| is_gone || it.from.as_ref() == Some(&step.agent))
                {
                    if handed.iter().all(|known| known.agent != turn.agent) {
                        handed.push(next(&turn.agent, Some(turn.mode), None));
                    }
                }
            }
            _ => handed.extend(standing.handed.iter().map(|turn| next(&turn.agent, None, None))),
        }
        if !handed.is_empty() {
            return handed;
        }
        let can_act = |agent: &&AgentId| {
            let passes = routes.route(agent).is_some_and(|route| route.moves.is_empty());
            standing.is_in_turn(agent)
                && (routes.moves_from(agent, status).next().is_some()
                    || passes && !standing.anyone_in_turn)
        };
        let mut agents: Vec<_> = routes.agents().map(|(agent, _)| agent).filter(can_act).collect();
        if standing.anyone_in_turn {
            let usual: Vec<_> = usual_agents_at(routes, status).collect();
            let rank = |agent: &AgentId| usual.iter().position(|other| *other == agent);
            agents.sort_by_key(|agent| rank(agent).unwrap_or(usize::MAX));
        }
        agents.into_iter().map(|agent| next(agent, None, None)).collect()
    }

    /// What to tell a model, to start an agent that has no command in any enabled harness.
    fn request(self, agent: &AgentId, routes: &Routes, task: &TaskId) -> Option<String> {
        let (flow, harness) = (routes.flow(), self.config.harnesses.iter().next()?);
        let compose = format!("taskflow compose {agent} --flow {flow} --harness {harness}");
        Some(format!("Follow the prompt that `{compose}` prints, for {task}"))
    }
}

/// The agents that a task at `status` usually goes to: first by the flow's edges, then by any
/// handover.
fn usual_agents_at<'a>(
    routes: &'a Routes,
    status: &'a StatusId,
) -> impl Iterator<Item = &'a AgentId> {
    let edges = routes.links().iter().filter_map(|link| match &link.to {
        LinkEnd::Agent(agent) => Some((&link.on, agent)),
        LinkEnd::Status(_) => None,
    });
    let handovers = routes.agents().flat_map(|(_, route)| &route.handovers);
    let ways = edges.chain(handovers.map(|next| (&next.on, &next.to)));
    ways.filter(move |(on, _)| on.as_ref() == Some(status)).map(|(_, agent)| agent)
}
