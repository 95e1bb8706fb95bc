//! Puts an agent between two others, so that no task gets round it.

use taskflow_resolve::Registry;
use taskflow_schema::{
    AgentId, Code, Definition, Diagnostic, Edge, EdgeHandover, Flow, Status, StatusId,
};

use super::copy::numbered;
use super::draft::{DefinitionDraft, capitalised};

impl DefinitionDraft {
    /// This draft with its last agent, which has no edge yet, as a step on the edge `index`.
    pub(super) fn with_step(self, index: usize, registry: &Registry) -> Result<Self, Diagnostic> {
        let (mut flow, _) = self.parsed()?;
        let routes = registry.routes_of(&flow);
        let refusal =
            |message: &str, help: &str| Diagnostic::error(Code::InvalidFlow, message).help(help);
        let ends = flow.edges.get(index).and_then(|edge| {
            Some((
                flow.agents.last()?.clone(),
                flow.agents.iter().find(|id| id.as_str() == edge.to)?.clone(),
            ))
        });
        let (step, next) = ends.ok_or_else(|| {
            refusal("the edge does not lead to an agent", "Choose an edge between two agents.")
        })?;
        if let Some(agent) = routes.self_routing_agents().next() {
            let help = format!(
                "{agent} brings moves or handovers that no edge changes, so a task could get round \
                 the step. Give the flow agents of its own first."
            );
            return Err(refusal("the flow's edges do not decide alone", &help));
        }
        flow.statuses = routes.statuses().cloned().collect();
        for edge in &mut flow.edges {
            for status in edge.on.iter_mut().chain(edge.at.iter_mut().flatten()) {
                if let Some(meant) = routes.status(&*status) {
                    *status = meant.id.clone();
                }
            }
        }
        insert(&mut flow, index, &step, &next)?;
        Ok(Self { definition: Definition::from(flow).to_value(), ..self })
    }
}

/// Leads the edge `index` to `step`, and `step` on to `next` on a new status.
fn insert(flow: &mut Flow, index: usize, step: &AgentId, next: &AgentId) -> Result<(), Diagnostic> {
    let chosen = flow.edges[index].clone();
    let ways = ways_to_the_same_work(flow, index, next);
    let arriving: Vec<_> = ways.iter().map(|at| flow.edges[*at].on.clone()).collect();
    let senders: Vec<_> = ways.iter().map(|at| flow.edges[*at].from.to_string()).collect();

    let old = flow.statuses.iter().find(|status| Some(&status.id) == chosen.on.as_ref());
    let reject_to = old.and_then(|status| status.reject_to.clone());
    let mut passed = new_status(flow, &format!("{}-passed", step.bare()))?;
    passed.reject_to = reject_to;
    let passed = add_status(flow, passed, chosen.on.as_ref(), 1);

    for status in arriving.iter().flatten() {
        // A landing is made in any turn, so no task may wait for the step at a status from which a
        // third agent goes on.
        let leads_on = |edge: &Edge| {
            edge.on.as_ref() == Some(status)
                && edge.to != next.as_str()
                && !senders.contains(&edge.to)
        };
        let old = flow.statuses.iter().find(|old| old.id == *status);
        let Some(old) = old.filter(|_| flow.edges.iter().any(leads_on)).cloned() else { continue };
        let mut waiting = new_status(flow, &format!("awaiting-{}", step.bare()))?;
        (waiting.evidence, waiting.reject_to) = (old.evidence, old.reject_to);
        let waiting = add_status(flow, waiting, Some(status), 0);
        for at in &ways {
            if flow.edges[*at].on.as_ref() == Some(status) {
                flow.edges[*at].on = Some(waiting.clone());
            }
        }
    }
    for at in &ways {
        flow.edges[*at].to = step.to_string();
    }
    let own = flow.edges.iter_mut().filter(|edge| edge.from == *next);
    for starts in own.filter_map(|edge| edge.at.as_mut()) {
        let before = starts.len();
        starts.retain(|status| !arriving.contains(&Some(status.clone())));
        if starts.len() < before || arriving.contains(&None) {
            starts.insert(0, passed.clone());
        }
    }
    let mut handover = EdgeHandover::default();
    handover.mode = chosen.handover.unwrap_or_default().mode;
    let mut onward = Edge::new(step.clone(), next.as_str(), Some(passed));
    onward.handover = Some(handover);
    flow.edges.insert(index + 1, onward);
    close_ways_back(flow, step);
    Ok(())
}

/// Whether an agent that gets a task by the edge `arriving` can send it on by the edge `out`.
fn follows(out: &Edge, arriving: &Edge) -> bool {
    out.at.as_ref().zip(arriving.on.as_ref()).is_none_or(|(starts, on)| starts.contains(on))
}

/// Removes `rejectTo` from each status at which tasks wait for `step`, if it leads round the step.
fn close_ways_back(flow: &mut Flow, step: &AgentId) {
    let Flow { statuses, edges, agents, .. } = flow;
    let (waiting, others): (Vec<_>, Vec<_>) = edges.iter().partition(|it| it.to == step.as_str());
    let ends_without_step = |start: &mut StatusId| {
        let mut reached: Vec<_> =
            others.iter().filter(|it| it.on.as_ref() == Some(start)).collect();
        let is_next = |out: &Edge, last: &Edge| out.from.as_str() == last.to && follows(out, last);
        while let Some(out) = others
            .iter()
            .find(|out| !reached.contains(out) && reached.iter().any(|last| is_next(out, last)))
        {
            reached.push(out);
        }
        reached.iter().any(|edge| agents.iter().all(|agent| agent.as_str() != edge.to))
    };
    for status in statuses {
        if waiting.iter().any(|edge| edge.on.as_ref() == Some(&status.id)) {
            status.reject_to.take_if(ends_without_step);
        }
    }
}

/// The edges to `next` after which it can make a move that it can make after the edge `index`.
fn ways_to_the_same_work(flow: &Flow, index: usize, next: &AgentId) -> Vec<usize> {
    let is_way = |at: &usize| {
        let (edge, mut own) = (&flow.edges[*at], flow.edges.iter().filter(|it| it.from == *next));
        edge.to == next.as_str()
            && edge.from != *next
            && own.any(|out| follows(out, edge) && follows(out, &flow.edges[index]))
    };
    (0..flow.edges.len()).filter(|at| *at == index || is_way(at)).collect()
}

fn new_status(flow: &Flow, stem: &str) -> Result<Status, Diagnostic> {
    let taken = || flow.statuses.iter().map(|it| &it.id).chain(flow.states.iter().map(|it| &it.id));
    let name = numbered(&stem.replace('/', "-")).find(|name| taken().all(|id| id.as_str() != name));
    let name = name.expect("some number is free");
    let id = name.parse().map_err(|_| {
        Diagnostic::error(Code::InvalidValue, "no status can be named after this agent")
            .help("Use a shorter name.")
    })?;
    Ok(Status::new(id, capitalised(&name.replace('-', " "))))
}

/// Adds `status` at `offset` from the status `near`, but never first, where tasks start.
fn add_status(flow: &mut Flow, status: Status, near: Option<&StatusId>, offset: usize) -> StatusId {
    let at = flow.statuses.iter().position(|other| Some(&other.id) == near).unwrap_or_default();
    let id = status.id.clone();
    flow.statuses.insert((at + offset).max(1), status);
    id
}
