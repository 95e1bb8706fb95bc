//! A flow's picture and warnings, with the places from which the page draws its canvas.

use serde::Serialize;
use taskflow_resolve::{Finding, Routes};
use taskflow_schema::{State, Status};
use taskflow_view::{Diagram, Drawing};

use crate::Masked;
use crate::sources::Sources;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub(crate) struct FlowPicture {
    /// Its own, or those that it borrows from the default flow.
    statuses: Vec<Masked<Status>>,
    states: Vec<Masked<State>>,
    /// For programs that read the file. The front end does not use it.
    #[cfg_attr(feature = "wire-types", schemars(skip))]
    diagram: Diagram,
    #[serde(flatten)]
    drawing: Drawing,
    warnings: Masked<Vec<Finding>>,
}

impl Sources<'_> {
    pub(crate) fn picture(&self, routes: &Routes) -> FlowPicture {
        let diagram = Diagram::new(self.registry, routes);
        let mut findings = self.registry.findings(routes, &self.selection);
        findings.retain(|found| self.workspace.is_none_or(|all| !all.accepts(&found.warning)));
        FlowPicture {
            statuses: routes.statuses().map(Masked::new).collect(),
            states: routes.states().map(Masked::new).collect(),
            warnings: Masked::new(&findings),
            drawing: diagram.to_drawing(),
            diagram,
        }
    }
}
