//! The one place that decides which flows an agent's prompt covers in a project.

use taskflow_resolve::{Registry, Selection};
use taskflow_schema::{Agent, FlowId};

use crate::{ComposeError, Options, Role, compose};

/// The prompt of `agent` in a project that installs `selection`, and the flows that it serves.
///
/// An agent that is not installed is shown with every flow that has it. `options` gives the reader
/// and the form of includes; its `flows` are ignored.
pub fn project_prompt(
    registry: &Registry,
    selection: &Selection,
    agent: &Agent,
    options: &Options<'_>,
) -> Result<(Role, Vec<FlowId>), ComposeError> {
    let flows = selection.agents.get(&agent.id).cloned().unwrap_or_else(|| {
        let routes = registry.all_routes().filter(|routes| routes.route(&agent.id).is_some());
        routes.map(|routes| routes.flow().clone()).collect()
    });
    Ok((compose(registry, agent, &options.in_flows(&flows))?, flows))
}
