//! The definitions that an `install` list selects.

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{AgentId, Definition, DefinitionId, FlowId, Item, ModuleId};

use crate::{Layer, LookupError, Registry, Routes};

/// The flows, agents and modules that an `install` list selects.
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
    /// Resolves the entries of an `install` list to the definitions that they select.
    pub fn select(&self, items: &[Item]) -> Result<Selection, LookupError> {
        let mut selection = Selection::default();
        for item in items {
            match item {
                Item::All(kind) => {
                    let own = self.entries.iter().filter(|(_, it)| it.layer == Layer::Project);
                    let of_kind = own.filter(|(id, _)| id.kind() == *kind);
                    of_kind.for_each(|(_, entry)| selection.add(&entry.definition));
                }
                one => match self.find(&one.to_string()) {
                    Ok(entry) => selection.add(&entry.definition),
                    // A broken flow still counts as installed. Otherwise a new task could silently
                    // start in another flow.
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

    /// Like [`find_routes`](Self::find_routes), where no name means the only installed flow, or
    /// else `default`.
    pub fn chosen_routes(
        &self,
        name: Option<&str>,
        installed: &Selection,
    ) -> Result<&Routes, LookupError> {
        let flows = &installed.flows;
        match (name, flows.first()) {
            (Some(name), _) => self.find_routes(name),
            (None, Some(only)) if flows.len() == 1 => self.find_routes(only.as_str()),
            (None, Some(_)) if !flows.contains("default") => {
                Err(LookupError::WhichFlow { installed: flows.iter().cloned().collect() })
            }
            (None, _) => self.find_routes("default"),
        }
    }
}

impl Selection {
    fn add(&mut self, definition: &Definition) {
        match definition {
            Definition::Module(module) => _ = self.modules.insert(module.id.clone()),
            Definition::Agent(agent) => _ = self.agents.entry(agent.id.clone()).or_default(),
            Definition::Flow(flow) if self.flows.insert(flow.id.clone()) => {
                for agent in &flow.agents {
                    let flows = self.agents.entry(agent.clone()).or_default();
                    // Keep the flows sorted, so that the order of the `install` list cannot change
                    // a prompt.
                    flows.insert(flows.partition_point(|other| *other < flow.id), flow.id.clone());
                }
                self.modules.extend(flow.install.iter().cloned());
            }
            Definition::Flow(_) => {}
        }
    }
}
