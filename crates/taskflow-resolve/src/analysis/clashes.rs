//! Traces a warning to what overrules a flow's edges: an agent's own routing, or an edge's `at`.

use taskflow_schema::{AgentId, Code, Hint, Subcommand, hint};

use super::finding::{Finding, PathStep};
use crate::{Declaration, Layer, Registry, Routes};

/// How to get an agent like `agent` that follows a flow's edges alone.
pub(crate) fn offer_own_agent(agent: &AgentId) -> Hint {
    let new = Subcommand::New.with(format!("agent NAME --from {agent}"));
    let lead = format!("`{agent}` brings moves and handovers of its own, which no edge changes.");
    hint![lead, " For one with the same text and none of those, run ", new, ", and list that."]
}

/// Points `finding` at the flow's file instead of one that is not the user's, and offers a way out.
pub(super) fn blame_flow(registry: &Registry, routes: &Routes, finding: &mut Finding) {
    let flow = registry.entry(&routes.flow().clone().into());
    let Some(flow) = flow.filter(|flow| flow.layer == Layer::Project) else { return };
    let is_fixed = |declared: &Declaration| {
        registry.entry(&declared.definition).is_some_and(|entry| entry.layer != Layer::Project)
    };
    let hands_over = |step: &&PathStep| {
        let mut all = routes.route(&step.from).into_iter().flat_map(|route| &route.handovers);
        all.any(|next| {
            step.to.as_ref() == Some(&next.to) && step.on == next.on && is_fixed(&next.declared)
        })
    };
    let stuck = || {
        stuck_agent(routes, finding).filter(|agent| {
            let mut moves = routes.route(agent).into_iter().flat_map(|route| &route.moves);
            moves.any(|step| is_fixed(&step.declared))
        })
    };
    let agent = finding.path.iter().find(hands_over).map(|step| &step.from).or_else(stuck);
    let Some(agent) = agent.cloned() else { return };

    let warning = &mut finding.warning;
    let file = warning.location.as_ref().map(|place| place.file.as_str());
    if !registry.entries().any(|it| it.layer == Layer::Project && it.origin.file() == file) {
        let index = routes.agents().position(|(id, _)| *id == agent).unwrap_or_default();
        warning.location = flow.origin.locate(&format!("agents/{index}")).map(Box::new);
    }
    let offer = offer_own_agent(&agent);
    warning.help = Some(match warning.help.take() {
        Some(help) => hint![help, " ", offer],
        None => offer,
    });
}

/// Names the `at` that keeps an agent from going on with a task that it is handed.
pub(super) fn blame_starts(routes: &Routes, finding: &mut Finding) {
    let Some(agent) = stuck_agent(routes, finding) else { return };
    if routes.links().iter().any(|link| link.from == *agent && link.at.is_some()) {
        let help = format!(
            "Add this status to the `at` of an edge from `{agent}`, in the place of the old one."
        );
        finding.warning.help = Some(help.into());
    }
}

/// The agent that is handed a task at a dead end, and has no move from there.
fn stuck_agent<'r>(routes: &'r Routes, finding: &Finding) -> Option<&'r AgentId> {
    let last = finding.path.last().filter(|_| finding.warning.code == Code::DeadEnd)?;
    let status = &routes.status(last.on.as_ref()?)?.id;
    let mut takers = routes.handovers_on(&last.from, status).map(|next| &next.to);
    takers.find(|agent| routes.moves_from(agent, status).next().is_none())
}
