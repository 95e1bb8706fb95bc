//! Whose turn it is.

use indexmap::IndexMap;
use taskflow_schema::{AgentId, HandoverMode, StatusId};

use super::{Routes, Turn};

impl Turn {
    /// A turn with no gate and no limit.
    fn auto(agent: &AgentId, from: Option<&AgentId>) -> Self {
        Self { agent: agent.clone(), from: from.cloned(), mode: HandoverMode::Auto, limit: None }
    }
}

impl Routes {
    /// The agents whose turn it is after `mover` has moved a task to `status`. Each comes after the
    /// agent that passed it the turn. An empty list means that it is every agent's turn.
    pub fn turns_after(&self, mover: &AgentId, status: &StatusId) -> Vec<Turn> {
        self.pass_on(self.handed_by(mover, status), status)
    }

    /// The turns that any agent's move to `status` may give. Where they differ, a gate wins.
    pub fn turns_at(&self, status: &StatusId) -> Vec<Turn> {
        let movers =
            self.agents().filter(|(_, route)| route.moves.iter().any(|it| it.to == *status));
        let mut turns: IndexMap<AgentId, Turn> = IndexMap::new();
        for turn in movers.flat_map(|(mover, _)| self.turns_after(mover, status)) {
            let kept = turns.entry(turn.agent.clone()).or_insert(turn.clone());
            if turn.mode == HandoverMode::Gated {
                *kept = turn;
            }
        }
        turns.into_values().collect()
    }

    /// The turn of `mover`, once a person has sent the task back to it.
    pub fn turn_back_to(&self, mover: &AgentId) -> Vec<Turn> {
        let turn = Turn::auto(mover, Some(mover));
        self.route(mover).map(|_| turn).into_iter().collect()
    }

    /// The agents whose turn it always is at `status`: the entry agents, and the agents that they
    /// pass their turn on to.
    pub fn standing_turns(&self, status: &StatusId) -> Vec<Turn> {
        let turn = |agent: &AgentId| Turn::auto(agent, None);
        self.pass_on(self.entry_agents.iter().map(turn).collect(), status)
    }

    /// The turns that the handovers of `agent` give at `status`. A handover to an agent outside the
    /// flow gives none, since that agent cannot move the task.
    fn handed_by(&self, agent: &AgentId, status: &StatusId) -> Vec<Turn> {
        let mut turns: IndexMap<&AgentId, Turn> = IndexMap::new();
        for next in self.handovers_on(agent, status).filter(|next| self.route(&next.to).is_some()) {
            let turn = Turn {
                agent: next.to.clone(),
                from: Some(agent.clone()),
                mode: next.mode,
                limit: next.limit,
            };
            let kept = turns.entry(&next.to).or_insert(turn);
            // If both a `gated` and an `auto` handover lead to the same agent, the gate wins.
            if next.mode == HandoverMode::Gated || kept.mode == HandoverMode::Gated {
                (kept.mode, kept.limit) = (HandoverMode::Gated, None);
            } else {
                kept.limit = kept.limit.into_iter().chain(next.limit).min();
            }
        }
        turns.into_values().collect()
    }

    /// Adds the turns that are passed on. An agent with no moves passes its turn along its
    /// handovers, or along its edges if no handover applies.
    fn pass_on(&self, first: Vec<Turn>, status: &StatusId) -> Vec<Turn> {
        let mut turns: IndexMap<_, _> =
            first.into_iter().map(|turn| (turn.agent.clone(), turn)).collect();
        let mut index = 0;
        while let Some(agent) = turns.get_index(index).map(|(agent, _)| agent.clone()) {
            index += 1;
            if self.has_moves(&agent) {
                continue;
            }
            let mut passed = self.handed_by(&agent, status);
            if passed.is_empty() {
                let edges = self.links.iter().filter(|link| link.from == agent);
                passed.extend(
                    edges.filter_map(|link| Some(Turn::auto(link.to_agent()?, Some(&agent)))),
                );
            }
            for turn in passed {
                turns.entry(turn.agent.clone()).or_insert(turn);
            }
        }
        turns.into_values().collect()
    }
}
