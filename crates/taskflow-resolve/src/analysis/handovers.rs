//! Handovers that never happen, lead nowhere, contradict each other, or exist only in the diagram.

use std::collections::HashSet;

use indexmap::IndexSet;
use taskflow_schema::{
    AgentId, Code, Diagnostic, HarnessSet, StatusId, Subcommand, hint, quoted_list,
};

use super::finding::{Finding, PathStep};
use super::walk::Walk;
use crate::catalog::RECORDER;
use crate::{Next, Registry, Route};

impl Walk<'_> {
    /// Warns if `agent` never leaves a task at the status that the handover `next` needs. If tasks
    /// get stuck somewhere, `walk_is_complete` is false, and all of the agent's moves count as
    /// possible.
    pub(super) fn dead_handover(
        &self,
        agent: &AgentId,
        next: &Next,
        walk_is_complete: bool,
    ) -> Option<Diagnostic> {
        let on = next.on.as_ref()?;
        let moves = &self.routes.route(agent)?.moves;
        let in_turn_at =
            self.turns.iter().filter(|(other, _)| other == agent).map(|(_, status)| status);
        let moved_to = |status| self.routes.moves_from(agent, status).map(|step| &step.to);
        let mut left_in: IndexSet<&StatusId> = if moves.is_empty() {
            in_turn_at.collect()
        } else {
            in_turn_at.flat_map(moved_to).collect()
        };
        if left_in.is_empty() || !walk_is_complete {
            left_in.extend(moves.iter().map(|step| &step.to));
        }
        if left_in.is_empty() || left_in.contains(on) {
            return None;
        }
        let (edge, left_in) = (arrow(agent, &next.to, Some(on)), quoted_list(left_in, "or"));
        let message = format!("{edge} never happens: `{agent}` only leaves a task in {left_in}");
        let help = format!(
            "Change its `on`, or give `{agent}` a move to `{on}` from a status that reaches it."
        );
        let warning = Diagnostic::warning(Code::DeadHandover, message).help(help);
        Some(warning.at(self.registry.locate(&next.declared)))
    }

    /// Warns if the task can be landed, which takes no turn, while it waits for the agent of `next`.
    /// An agent with no say of its own, which passes the task on at the same status, is no step.
    pub(super) fn skippable_step(&self, next: &Next) -> Option<Diagnostic> {
        let (step, on) = (&next.to, next.on.as_ref()?);
        let passes_on_to = |lander: &AgentId| {
            // A further agent on this status gets a warning of its own.
            self.routes.handovers_on(step, on).any(|it| it.to == *lander || it.on.is_some())
        };
        let (lander, _) = self.routes.agents().find(|(agent, route)| {
            *agent != step
                && route.moves.iter().any(|it| it.needs.needs_landing() && it.from.contains(on))
                && (!passes_on_to(agent) || self.has_own_say(step))
        })?;
        let message = format!("`{step}` can be skipped: `{lander}` can land a task at `{on}`");
        let help = format!("Hand over to `{step}` on a status of its own.");
        let warning = Diagnostic::warning(Code::SkippableStep, message).help(help);
        Some(warning.at(self.registry.locate(&next.declared)))
    }

    /// Whether `agent` decides anything. A recorder does not: a person's `approve` stands for it.
    fn has_own_say(&self, agent: &AgentId) -> bool {
        let is_recorder = self.registry.agent(agent).is_some_and(|agent| {
            self.registry.modules_of(agent, HarnessSet::ALL).iter().any(|it| it.id == RECORDER)
        });
        self.routes.has_moves(agent) && !is_recorder
    }

    /// Warns of each edge from `agent` that has no handover. Skips edges to the agents in `faulty`,
    /// whose handovers have been reported already.
    pub(super) fn undeclared_handovers(
        &self,
        agent: &AgentId,
        route: &Route,
        faulty: &HashSet<&AgentId>,
    ) -> Vec<Finding> {
        let edges = self.routes.links().iter().filter(|link| link.from == *agent);
        let warnings = edges.filter_map(|link| {
            let (to, on) = (link.to_agent()?, link.on.clone());
            let carries = |next: &Next| {
                next.to == *to && (next.on.is_none() || on.is_none() || next.on == on)
            };
            let is_only_a_move = to == agent && on.is_some();
            if is_only_a_move || faulty.contains(to) || route.handovers.iter().any(carries) {
                return None;
            }
            let edge = arrow(agent, to, on.as_ref());
            let message =
                format!("the edge {edge} is in no prompt, so `{agent}` will not hand over");
            let warning = Diagnostic::warning(Code::UndeclaredHandover, message)
                .at(self.registry.locate(&link.declared))
                .help(r#"Add `"handover": {"mode": "gated"}` to the edge, or remove the edge."#);
            let step = PathStep { from: agent.clone(), to: Some(to.clone()), on };
            Some(Finding::along(warning, [step]))
        });
        warnings.collect()
    }
}

pub(super) fn missing_agent(registry: &Registry, agent: &AgentId, next: &Next) -> Diagnostic {
    let edge = arrow(agent, &next.to, next.on.as_ref());
    let message = format!("{edge} leads to an agent that is not installed");
    let (to, install) = (next.to.as_str(), Subcommand::Install.with(format!("agent:{}", next.to)));
    let help = hint!["Add `", to, "` to the flow, run ", install, ", or remove the handover."];
    Diagnostic::warning(Code::MissingAgent, message).at(registry.locate(&next.declared)).help(help)
}

/// Warns once for each status at which `agent` has handovers that it cannot choose between.
pub(super) fn ambiguous(registry: &Registry, agent: &AgentId, route: &Route) -> Vec<Finding> {
    let mut reported = HashSet::new();
    let warnings = route.handovers.iter().enumerate().filter_map(|(index, later)| {
        let clashes = |earlier: &&Next| {
            let is_same_agent = earlier.to == later.to;
            let clashes =
                if is_same_agent { earlier.mode != later.mode } else { earlier.when == later.when };
            clashes && earlier.overlaps(later)
        };
        let earlier = route.handovers[..index].iter().find(clashes)?;
        let [first, second] = [earlier, later].map(|next| arrow(agent, &next.to, next.on.as_ref()));
        let (message, help) = if earlier.to == later.to {
            let message = format!("{second} is both `{}` and `{}`", earlier.mode, later.mode);
            (message, "Keep one mode. Until you do, the handover is gated.")
        } else {
            let message = format!("the agent cannot choose between {first} and {second}");
            (message, "Give each a `when` of its own, or a status of its own.")
        };
        let warning = Diagnostic::warning(Code::AmbiguousHandover, message).help(help);
        let location = registry.locate(&later.declared);
        let path = [earlier, later].map(|next| PathStep::handover(agent, next));
        let status = later.on.as_ref().or(earlier.on.as_ref());
        reported.insert(status).then(|| Finding::along(warning.at(location), path))
    });
    warnings.collect()
}

fn arrow(from: &AgentId, to: &AgentId, on: Option<&StatusId>) -> String {
    on.map_or_else(|| format!("`{from} -> {to}`"), |status| format!("`{from} -({status})-> {to}`"))
}
