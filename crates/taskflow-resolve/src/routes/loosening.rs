//! Whether a change to a flow lets a task get further without a person, or with less proof.
//!
//! The test errs on the side of yes: what it finds is merely left to a person.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;

use taskflow_schema::{AgentId, Evidence, HandoverMode, StatusId};

use super::{Routes, Turn};

/// Where a task is: its status, and the agent that left it there. A new task has none.
type Place<'a> = (&'a StatusId, Option<&'a AgentId>);

impl Routes {
    /// How `later`, a new version of this table, is looser, if it is. `renamed` gives each agent's
    /// id in that one.
    #[doc(hidden)]
    pub fn loosened_by(
        &self,
        later: &Self,
        renamed: &dyn Fn(&AgentId) -> AgentId,
    ) -> Option<String> {
        let mut places: Vec<Place<'_>> = vec![(&self.first_status().id, None)];
        for (agent, route) in self.agents() {
            places.extend(route.moves.iter().map(|step| (&step.to, Some(agent))));
        }
        let first = &later.first_status().id;
        let mut loosened = places.into_iter().filter_map(|(status, mover)| {
            let later_mover = mover.map(renamed);
            let place = (if mover.is_some() { status } else { first }, later_mover.as_ref());
            self.lost_gate((status, mover), later, place, renamed)
                .or_else(|| self.shortcut((status, mover), later, place))
        });
        loosened.next().or_else(|| self.lost_evidence(later))
    }

    /// An agent that could act at a gate or a limit with less to stop it.
    fn lost_gate(
        &self,
        place: Place<'_>,
        later: &Self,
        later_place: Place<'_>,
        renamed: &dyn Fn(&AgentId) -> AgentId,
    ) -> Option<String> {
        let handed = self.turns_after(place.1?, place.0);
        handed.iter().find(|turn| turn.mode == HandoverMode::Gated || turn.limit.is_some())?;
        let before =
            self.free_agents(place).into_iter().map(|(agent, limit)| (renamed(&agent), limit));
        let before: HashMap<_, _> = before.collect();
        let (agent, _) = later.free_agents(later_place).into_iter().find(|(agent, limit)| {
            before
                .get(agent)
                .is_none_or(|old| old.is_some_and(|old| limit.is_none_or(|new| new > old)))
        })?;
        Some(format!("`{agent}` could take a task at `{}` with less need of a person", place.0))
    }

    /// A status of this flow, or an end, that takes neither a person nor proof any more.
    fn shortcut(&self, place: Place<'_>, later: &Self, later_place: Place<'_>) -> Option<String> {
        let (before, after) = (self.free_statuses(place), later.free_statuses(later_place));
        let is_guarded =
            self.statuses().any(|status| !before.contains(&status.id)) && self.has_guards();
        let reached = later.statuses().find(|status| {
            let is_new_end = status.terminal && !self.is_terminal(&status.id);
            let was_beyond = self.statuses.contains_key(&status.id) && !before.contains(&status.id);
            is_guarded && after.contains(&status.id) && (is_new_end || was_beyond)
        })?;
        Some(format!(
            "a task could get from `{}` to `{}` with no gate or proof on the way",
            place.0, reached.id
        ))
    }

    fn lost_evidence(&self, later: &Self) -> Option<String> {
        let demands: HashMap<_, _> = self.all_moves().map(|step| (&step.to, &step.needs)).collect();
        let step = later
            .all_moves()
            .find(|step| demands.get(&step.to).is_some_and(|old| !covers(&step.needs, old)))?;
        Some(format!("`{}` would demand less evidence", step.to))
    }

    fn all_moves(&self) -> impl Iterator<Item = &super::Move> {
        self.agents().flat_map(|(_, route)| &route.moves)
    }

    fn has_guards(&self) -> bool {
        let mut handovers = self.agents().flat_map(|(_, route)| &route.handovers);
        handovers.any(|next| next.mode == HandoverMode::Gated)
            || self.all_moves().any(|step| !step.needs.is_empty())
    }

    /// The agents that may act at `place` with no gate, each with the limit on doing so.
    fn free_agents(&self, (status, mover): Place<'_>) -> Vec<(AgentId, Option<NonZeroU32>)> {
        let handed = mover.map(|mover| self.turns_after(mover, status));
        if handed.as_ref().is_some_and(Vec::is_empty) {
            return self.agents().map(|(agent, _)| (agent.clone(), None)).collect();
        }
        let handed = handed.unwrap_or_default();
        let mut free = without_gate(&handed);
        // A handover outranks a standing turn, so a gate binds an entry agent too.
        let standing = without_gate(&self.standing_turns(status)).into_iter();
        free.extend(standing.filter(|(agent, _)| handed.iter().all(|turn| turn.agent != *agent)));
        free
    }

    /// The statuses that a task can reach from `start` with no gate and no evidence.
    fn free_statuses<'a>(&'a self, start: Place<'a>) -> HashSet<&'a StatusId> {
        let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
        let mut statuses = HashSet::from([start.0]);
        while let Some(place) = pending.pop() {
            for (agent, _) in self.free_agents(place) {
                let Some((agent, _)) = self.agents.get_key_value(&agent) else { continue };
                for step in self.moves_from(agent, place.0).filter(|step| step.needs.is_empty()) {
                    statuses.insert(&step.to);
                    pending.extend(Some((&step.to, Some(agent))).filter(|next| seen.insert(*next)));
                }
            }
        }
        statuses
    }
}

/// A turn that is passed on has the gate and the limit of the turn that it came from.
fn without_gate(turns: &[Turn]) -> Vec<(AgentId, Option<NonZeroU32>)> {
    let mut free: Vec<(AgentId, Option<NonZeroU32>)> = Vec::new();
    for (index, turn) in
        turns.iter().enumerate().filter(|(_, turn)| turn.mode == HandoverMode::Auto)
    {
        let is_passed_on = turn.from != turns[0].from
            && turns[..index].iter().any(|earlier| Some(&earlier.agent) == turn.from.as_ref());
        let earlier = free.iter().find(|(agent, _)| Some(agent) == turn.from.as_ref());
        match (is_passed_on, earlier) {
            (false, _) => free.push((turn.agent.clone(), turn.limit)),
            (true, Some((_, limit))) => free.push((turn.agent.clone(), turn.limit.or(*limit))),
            (true, None) => {}
        }
    }
    free
}

fn covers(new: &Evidence, old: &Evidence) -> bool {
    old.docs.iter().all(|doc| new.docs.contains(doc))
        && (new.all_checks
            || (!old.all_checks && old.checks.iter().all(|check| new.checks.contains(check))))
}
