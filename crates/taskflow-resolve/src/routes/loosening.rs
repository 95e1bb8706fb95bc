//! Detects whether a change to a flow lets a task get further without a person, or with less
//! evidence.
//!
//! When in doubt, a change counts as looser. A false alarm only means that a person must make the
//! change.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::num::NonZeroU32;

use indexmap::IndexSet;
use taskflow_schema::{AgentId, Evidence, HandoverMode, StatusId};

use super::{Routes, Turn};

/// Where a task is: its status, and the agent that moved it there. A new task has no such agent.
type Place<'a> = (&'a StatusId, Option<&'a AgentId>);

/// What can stop a task on its way.
#[derive(Clone, Copy, PartialEq)]
enum Barrier<'a> {
    Gates,
    GatesAndLimits,
    GatesAndEvidence,
    /// Only the moves that need at least this evidence.
    Evidence(&'a Evidence),
}

impl Barrier<'_> {
    fn stops(self, needs: &Evidence) -> bool {
        match self {
            Self::Gates | Self::GatesAndLimits => false,
            Self::GatesAndEvidence => !needs.is_empty(),
            Self::Evidence(evidence) => covers(needs, evidence),
        }
    }
}

impl fmt::Display for Barrier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gates => "a gate",
            Self::GatesAndLimits => "a gate or a limit",
            Self::GatesAndEvidence => "a gate or evidence",
            Self::Evidence(_) => "the evidence that it needs now",
        })
    }
}

impl Routes {
    /// Describes one way in which `later`, a new version of this flow, is looser, if there is one.
    /// `renamed` maps each agent's id to its id in `later`.
    pub fn loosened_by(
        &self,
        later: &Self,
        renamed: &dyn Fn(&AgentId) -> AgentId,
    ) -> Option<String> {
        let (first, barriers) = (&later.first_status().id, self.barriers());
        let mut loosened = self.places().into_iter().filter_map(|(status, mover)| {
            let later_mover = mover.map(renamed);
            let place = (if mover.is_some() { status } else { first }, later_mover.as_ref());
            let shortcut = |barrier: &_| self.shortcut((status, mover), later, place, *barrier);
            self.lost_gate((status, mover), later, place, renamed)
                .or_else(|| barriers.iter().find_map(shortcut))
        });
        let new_loop =
            || barriers.contains(&Barrier::GatesAndLimits).then(|| self.new_loop(later))?;
        loosened.next().or_else(|| self.lost_evidence(later)).or_else(new_loop)
    }

    /// Every place where an open task can be. This includes places that no move leads to, because
    /// an earlier version of the flow may have left a task there.
    fn places(&self) -> IndexSet<Place<'_>> {
        let mut places = IndexSet::from([(&self.first_status().id, None)]);
        for (agent, route) in self.agents() {
            places.extend(route.moves.iter().map(|step| (&step.to, Some(agent))));
        }
        let reached: HashSet<_> = places.iter().map(|(status, _)| *status).collect();
        for (agent, route) in self.agents() {
            let is_handed_over =
                |status: &StatusId| route.handovers.iter().any(|next| next.applies_at(status));
            let left =
                self.statuses.keys().filter(|id| !reached.contains(id) || is_handed_over(id));
            places.extend(left.map(|status| (status, Some(agent))));
        }
        places.retain(|(status, _)| !self.is_terminal(status));
        places
    }

    /// Describes a loop with no gate or limit that only `later` has. Such a loop could replace one
    /// that has a limit.
    fn new_loop(&self, later: &Self) -> Option<String> {
        let looping = self.looping_statuses();
        let status = later.looping_statuses().into_iter().find(|id| !looping.contains(id))?;
        Some(format!("a task could come back to `{status}` for ever, with no gate or limit"))
    }

    fn looping_statuses(&self) -> Vec<&StatusId> {
        let comes_back = |place: &Place<'_>| {
            self.places_after(*place, false, Barrier::GatesAndLimits).contains(place)
        };
        self.places().into_iter().filter(comes_back).map(|(status, _)| status).collect()
    }

    /// Describes an agent that a gate or a limit at `place` holds back less in `later`, if there is
    /// one.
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
            self.ungated_agents(place).into_iter().map(|(agent, limit)| (renamed(&agent), limit));
        let before: HashMap<_, _> = before.collect();
        let (agent, _) = later.ungated_agents(later_place).into_iter().find(|(agent, limit)| {
            before
                .get(agent)
                .is_none_or(|old| old.is_some_and(|old| limit.is_none_or(|new| new > old)))
        })?;
        Some(format!(
            "`{agent}` could take a task at `{}` with less approval from a person",
            place.0
        ))
    }

    /// Describes a status that a task can reach in `later` without meeting `barrier`, and could not
    /// before. Only this flow's statuses and new terminal ones count.
    fn shortcut(
        &self,
        place: Place<'_>,
        later: &Self,
        later_place: Place<'_>,
        barrier: Barrier<'_>,
    ) -> Option<String> {
        // Also try with the gate at `place` approved: one approval must not lead past the next
        // gate.
        let reached = [false, true].into_iter().find_map(|is_approved| {
            let before = self.reachable(place, is_approved, barrier);
            if self.statuses().all(|status| before.contains(&status.id)) {
                return None;
            }
            let after = later.reachable(later_place, is_approved, barrier);
            later.statuses().find(|status| {
                let is_new_end = status.terminal && !self.is_terminal(&status.id);
                let was_beyond =
                    self.statuses.contains_key(&status.id) && !before.contains(&status.id);
                after.contains(&status.id) && (is_new_end || was_beyond)
            })
        })?;
        Some(format!("a task could get from `{}` to `{}` without {barrier}", place.0, reached.id))
    }

    /// The barriers that this flow has. Each is tested alone, because a barrier that remains would
    /// hide a way around another.
    fn barriers(&self) -> Vec<Barrier<'_>> {
        let handovers = || self.agents().flat_map(|(_, route)| &route.handovers);
        let has_gate = handovers().any(|next| next.mode == HandoverMode::Gated);
        let has_limit = handovers().any(|next| next.limit.is_some());
        let demands = self.all_moves().map(|step| &step.needs).filter(|needs| !needs.is_empty());
        let mut barriers = Vec::from_iter(has_gate.then_some(Barrier::Gates));
        barriers.extend(has_limit.then_some(Barrier::GatesAndLimits));
        for barrier in
            demands.flat_map(|needs| [Barrier::Evidence(needs), Barrier::GatesAndEvidence])
        {
            if !barriers.contains(&barrier) {
                barriers.push(barrier);
            }
        }
        barriers
    }

    fn lost_evidence(&self, later: &Self) -> Option<String> {
        let demands: HashMap<_, _> = self.all_moves().map(|step| (&step.to, &step.needs)).collect();
        let step = later
            .all_moves()
            .find(|step| demands.get(&step.to).is_some_and(|old| !covers(&step.needs, old)))?;
        Some(format!("`{}` would need less evidence", step.to))
    }

    fn all_moves(&self) -> impl Iterator<Item = &super::Move> {
        self.agents().flat_map(|(_, route)| &route.moves)
    }

    /// The agents that may act at `place` with no gate, each with the limit on doing so.
    fn ungated_agents(&self, (status, mover): Place<'_>) -> Vec<(AgentId, Option<NonZeroU32>)> {
        let handed = mover.map(|mover| self.turns_after(mover, status));
        if handed.as_ref().is_some_and(Vec::is_empty) {
            return self.agents().map(|(agent, _)| (agent.clone(), None)).collect();
        }
        let handed = handed.unwrap_or_default();
        let mut free = without_gate(&handed);
        // A handover takes precedence over an entry agent's turn, so a gate stops an entry agent
        // too.
        let standing = without_gate(&self.standing_turns(status)).into_iter();
        free.extend(standing.filter(|(agent, _)| handed.iter().all(|turn| turn.agent != *agent)));
        free
    }

    /// The agents that may act at `place` once a person has approved.
    fn approved_agents(&self, place: Place<'_>) -> Vec<AgentId> {
        let handed = place.1.map(|mover| self.turns_after(mover, place.0)).unwrap_or_default();
        let free = self.ungated_agents(place).into_iter().map(|(agent, _)| agent);
        let turns = handed.into_iter().chain(self.standing_turns(place.0));
        turns.map(|turn| turn.agent).chain(free).collect()
    }

    /// The statuses that a task can reach from `start` without meeting `barrier`.
    fn reachable<'a>(
        &'a self,
        start: Place<'a>,
        is_approved: bool,
        barrier: Barrier<'_>,
    ) -> HashSet<&'a StatusId> {
        let places = self.places_after(start, is_approved, barrier).into_iter().chain([start]);
        places.map(|(status, _)| status).collect()
    }

    fn places_after<'a>(
        &'a self,
        start: Place<'a>,
        is_approved: bool,
        barrier: Barrier<'_>,
    ) -> HashSet<Place<'a>> {
        let (mut seen, mut pending) = (HashSet::new(), vec![start]);
        while let Some(place) = pending.pop() {
            let agents = if matches!(barrier, Barrier::Evidence(_)) || is_approved && place == start
            {
                self.approved_agents(place)
            } else {
                let free = self.ungated_agents(place).into_iter();
                free.filter(|(_, limit)| limit.is_none() || barrier != Barrier::GatesAndLimits)
                    .map(|(agent, _)| agent)
                    .collect()
            };
            for (agent, _) in agents.iter().filter_map(|agent| self.agents.get_key_value(agent)) {
                let steps =
                    self.moves_from(agent, place.0).filter(|step| !barrier.stops(&step.needs));
                let places = steps.map(|step| (&step.to, Some(agent)));
                pending.extend(places.filter(|next| seen.insert(*next)));
            }
        }
        seen
    }
}

/// The agents in `turns` that no gate stops, each with its limit. A turn that is passed on inherits
/// the gate and the limit of the turn that it came from.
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

/// Whether `new` requires at least all that `old` does.
fn covers(new: &Evidence, old: &Evidence) -> bool {
    old.docs.iter().all(|doc| new.docs.contains(doc))
        && (new.all_checks
            || (!old.all_checks && old.checks.iter().all(|check| new.checks.contains(check))))
}
