//! Writes the moves and handovers that agents bring into a flow as edges of that flow.

use taskflow_schema::{AgentId, Edge, EdgeHandover, Flow, StatusId};

use super::derive::{add_edge_moves, add_links};
use super::{Link, Next, Route, Routes};

impl Routes {
    /// The edges of `flow`, whose routes these are, changed so that they alone give these routes. A
    /// handover to an agent outside the flow is left out, since no edge can lead there.
    pub fn as_edges(&self, flow: &Flow) -> Vec<Edge> {
        let mut edges = flow.edges.clone();
        for (agent, route) in self.agents() {
            let brought = route.handovers.iter().filter(|next| next.declared.module().is_some());
            for next in brought.filter(|next| self.route(&next.to).is_some()) {
                self.add_handover(&mut edges, agent, next);
            }
            for step in &route.moves {
                if !edges.iter().any(|it| it.from == *agent && self.set_by(it) == Some(&step.to)) {
                    let to =
                        if self.is_terminal(&step.to) { step.to.as_str() } else { agent.as_str() };
                    edges.push(Edge::new(agent.clone(), to, Some(step.to.clone())));
                }
            }
        }
        let agents = self.agents.keys().map(|agent| (agent.clone(), Route::default())).collect();
        let mut implied = Self { agents, links: Vec::new(), ..self.clone() };
        add_links(&mut implied, &edges);
        add_edge_moves(&mut implied);
        for edge in &mut edges {
            let Some(to) = self.set_by(edge) else { continue };
            let starts = self.starts(&edge.from, to);
            if starts != implied.starts(&edge.from, to) {
                edge.at = Some(starts);
            }
        }
        edges
    }

    /// Puts `next` on the edge that stands for it, or else on a new one.
    fn add_handover(&self, edges: &mut Vec<Edge>, agent: &AgentId, next: &Next) {
        let mut handover = EdgeHandover::default();
        (handover.mode, handover.when, handover.limit) = (next.mode, next.when.clone(), next.limit);
        let is_it = |link: &&Link| {
            link.from == *agent && link.to_agent() == Some(&next.to) && link.on == next.on
        };
        let mut places = self.links.iter().filter(is_it).filter_map(|link| link.declared.edge);
        let free =
            places.find(|at| edges[*at].handover.as_ref().is_none_or(|it| it.mode == next.mode));
        let edge = match free {
            Some(at) => &mut edges[at],
            None => edges.push_mut(Edge::new(agent.clone(), next.to.as_str(), next.on.clone())),
        };
        edge.handover = Some(handover);
    }

    /// The status to which `edge` gives a move.
    fn set_by(&self, edge: &Edge) -> Option<&StatusId> {
        let end = self.route(&edge.to).is_none().then_some(&*edge.to);
        Some(&self.status(edge.on.as_ref().map(StatusId::as_str).or(end)?)?.id)
    }

    /// The statuses from which `agent` can move a task to `to`.
    pub fn starts(&self, agent: &AgentId, to: &StatusId) -> Vec<StatusId> {
        let leads = |status: &&StatusId| self.moves_from(agent, status).any(|step| step.to == *to);
        self.statuses.keys().filter(leads).cloned().collect()
    }
}
