//! A flow's picture and warnings, with the places from which the page draws its canvas.

use serde::Serialize;
use taskflow_resolve::{Finding, Routes};
use taskflow_schema::{AgentId, ModuleId, State, Status, StatusId};
use taskflow_view::{Diagram, Drawing};

use crate::Masked;
use crate::sources::Sources;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub(crate) struct FlowPicture {
    /// Its own, or those that it borrows from the default flow.
    statuses: Vec<Masked<Status>>,
    states: Vec<Masked<State>>,
    /// The agents that bring moves or handovers which no edge changes.
    #[serde(rename = "selfRouting")]
    self_routing: Vec<String>,
    /// Each agent's moves, as they are in force.
    moves: Vec<FlowMove>,
    /// For programs that read the file. The front end does not use it.
    #[cfg_attr(feature = "wire-types", schemars(skip))]
    diagram: Diagram,
    #[serde(flatten)]
    drawing: Drawing,
    warnings: Masked<Vec<Finding>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct FlowMove {
    agent: AgentId,
    to: StatusId,
    /// The statuses at which it can be made.
    at: Vec<StatusId>,
    /// The module that gives it, unless an edge does.
    module: Option<ModuleId>,
}

fn moves(routes: &Routes) -> Vec<FlowMove> {
    let moves = routes.agents().flat_map(|(agent, route)| {
        route.moves.iter().map(move |step| FlowMove {
            agent: agent.clone(),
            to: step.to.clone(),
            at: routes.starts(agent, &step.to),
            module: step.declared.module().cloned(),
        })
    });
    moves.collect()
}

impl Sources<'_> {
    pub(crate) fn picture(&self, routes: &Routes) -> FlowPicture {
        let diagram = Diagram::new(self.registry, routes);
        let mut findings = self.registry.findings(routes, &self.selection);
        findings.retain(|found| self.workspace.is_none_or(|all| !all.accepts(&found.warning)));
        FlowPicture {
            statuses: routes.statuses().map(Masked::new).collect(),
            states: routes.states().map(Masked::new).collect(),
            self_routing: routes.self_routing_agents().map(ToString::to_string).collect(),
            moves: moves(routes),
            warnings: Masked::new(&findings),
            drawing: diagram.to_drawing(),
            diagram,
        }
    }
}
