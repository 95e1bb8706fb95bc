//! What a list of items chooses for install.

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{AgentId, Definition, DefinitionId, FlowId, Item, ModuleId};

use crate::{Layer, LookupError, Registry};

/// The flows, agents and modules that some items come to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The chosen flows.
    pub flows: IndexSet<FlowId>,
    /// Each agent that is chosen or in a chosen flow, with the chosen flows that it is in.
    pub agents: IndexMap<AgentId, Vec<FlowId>>,
    /// The modules that are chosen, or that a chosen flow installs. Bundles are not expanded.
    pub modules: IndexSet<ModuleId>,
}

impl Registry {
    /// The union of `items`.
    pub fn select(&self, items: &[Item]) -> Result<Selection, LookupError> {
        let mut selection = Selection::default();
        for item in items {
            match item {
                Item::All(kind) => {
                    let own = self
                        .entries
                        .iter()
                        .filter(|(id, entry)| id.kind() == *kind && entry.layer == Layer::Project);
                    own.for_each(|(_, entry)| selection.add(&entry.definition));
                }
                one => match self.find(&one.to_string()) {
                    Ok(entry) => selection.add(&entry.definition),
                    // A flow that is left out still counts, or a task could land in another.
                    Err(LookupError::Broken { id: DefinitionId::Flow(flow), .. }) => {
                        selection.flows.insert(flow);
                    }
                    Err(_) if self.has_faults => {}
                    Err(error) => return Err(error),
                },
            }
        }
        Ok(selection)
    }
}

impl Selection {
    fn add(&mut self, definition: &Definition) {
        match definition {
            Definition::Module(module) => {
                self.modules.insert(module.id.clone());
            }
            Definition::Agent(agent) => {
                self.agents.entry(agent.id.clone()).or_default();
            }
            Definition::Flow(flow) if self.flows.insert(flow.id.clone()) => {
                for agent in &flow.agents {
                    let flows = self.agents.entry(agent.clone()).or_default();
                    // Sorted, so that the order of the items does not reach a prompt.
                    flows.insert(flows.partition_point(|other| *other < flow.id), flow.id.clone());
                }
                self.modules.extend(flow.install.iter().cloned());
            }
            Definition::Flow(_) => {}
        }
    }
}
