//! The inputs of a project: the variables of its MCP servers, and which of them are secret.

use std::collections::BTreeMap;

use serde::Serialize;
use taskflow_compose::Artifact;
use taskflow_schema::{Config, ModuleId, ModuleKind, Value, VariableName};

use crate::variables::inputs_in;

/// A variable that some wanted MCP server needs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProjectInput {
    /// The `VAR` of `${VAR}`.
    pub name: VariableName,
    /// A short name for people.
    pub title: Option<String>,
    /// Where to get a value.
    pub description: Option<String>,
    /// Whether it is secret, which it is unless every module that uses it says otherwise.
    pub secret: bool,
    /// Whether every use of it has a default.
    pub has_default: bool,
    /// Its value in the config. A secret never has one here.
    pub value: Option<String>,
    /// The modules that use it.
    pub used_by: Vec<ModuleId>,
}

pub(crate) type Inputs = BTreeMap<VariableName, ProjectInput>;

pub(crate) fn collect(artifacts: &[Artifact<'_>], config: &Config) -> Inputs {
    let mut inputs = Inputs::new();
    for module in artifacts.iter().map(|artifact| artifact.module) {
        let ModuleKind::McpServer(server) = &module.kind else { continue };
        let texts = Value::from(server.config.clone()).texts();
        for (name, has_default) in texts.iter().flat_map(|text| inputs_in(text)) {
            let declared = server.inputs.iter().find(|input| input.name == name);
            let input = inputs.entry(name.clone()).or_insert(ProjectInput {
                name,
                title: None,
                description: None,
                secret: false,
                has_default: true,
                value: None,
                used_by: Vec::new(),
            });
            input.title = input.title.take().or_else(|| declared?.title.clone());
            input.description = input.description.take().or_else(|| declared?.description.clone());
            input.secret |= declared.is_none_or(|declared| declared.secret);
            input.has_default &= has_default;
            if input.used_by.last() != Some(&module.id) {
                input.used_by.push(module.id.clone());
            }
        }
    }
    for input in inputs.values_mut().filter(|input| !input.secret) {
        input.value = config.inputs.get(&input.name).cloned();
    }
    inputs
}
