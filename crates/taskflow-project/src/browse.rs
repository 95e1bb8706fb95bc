//! Definitions as people browse them, and the definitions behind a prompt or an installed file.

use serde::Serialize;
use taskflow_compose::{Attribution, Explanation, Options, Role, compose_subagent, project_prompt};
use taskflow_resolve::{Details, Summary};
use taskflow_schema::{
    Code, Definition, DefinitionId, Harness, HarnessSet, Module, ModuleKind, ProjectPath,
    Subcommand, hint,
};

use crate::{Error, Project};

/// An agent's prompt, an installed file, or one entry in a shared file.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Explained {
    /// The entry, in a file that is shared with the user.
    pub entry: Option<String>,
    /// The definition that it comes from, or `None` if it comes from a setting of the config.
    pub owner: Option<Attribution>,
    /// Its blocks, if it is the prompt of an agent or a subagent.
    pub prompt: Option<Explanation>,
}

impl Project {
    /// Every definition: built-in ones first, then those of packs, then the project's.
    pub fn list(&self) -> Vec<Summary> {
        self.registry.summaries(&self.selection(), self.config.harnesses)
    }

    /// The definition that `name` fits.
    pub fn show(&self, name: &str) -> Result<Details, Error> {
        let entry = self.registry.find(name)?;
        Ok(self.registry.details(entry, &self.selection(), self.config.harnesses))
    }

    /// The prompt of an agent, outside any flow, for Claude Code, with `@` lines intact.
    pub fn compose(&self, agent: &str) -> Result<Role, Error> {
        self.compose_for(agent, None, Harness::Claude)
    }

    /// Like [`compose`](Self::compose), for `harness`, with the moves and handovers of `flow`.
    pub fn compose_for(
        &self,
        agent: &str,
        flow: Option<&str>,
        harness: Harness,
    ) -> Result<Role, Error> {
        let agent = self.registry.find_agent(agent)?;
        let routes = flow.map(|flow| self.registry.find_routes(flow)).transpose()?;
        let flow = routes.map(|routes| routes.flow().clone());
        let options = Options::default().in_flows(flow.as_slice()).read_by(harness);
        Ok(taskflow_compose::compose(&self.registry, agent, &options)?)
    }

    /// The prompt of an agent or a subagent as it is installed for the project's first harness,
    /// block by block.
    pub fn explain(&self, agent: &str) -> Result<Explained, Error> {
        if let Some(subagent) = self.subagent_called(agent) {
            let enabled = subagent.target & self.config.harnesses;
            let harness = enabled.iter().chain(subagent.target.iter()).take(1);
            return self.explained(None, Some(&subagent.id.clone().into()), harness.collect());
        }
        let agent = self.registry.find_agent(agent).map_err(|error| {
            let Ok(other) = self.registry.find(agent) else { return error.into() };
            let id = other.definition.id();
            let show = Subcommand::Show.with(id.to_string());
            let help = hint!["Run ", show, ", or name a file that it installs."];
            Error::invalid(Code::UnknownId, format!("`{id}` is not an agent"), help)
        })?;
        let harness = agent.first_harness(self.config.harnesses);
        self.explained(None, Some(&agent.id.clone().into()), harness.into_iter().collect())
    }

    /// What taskflow writes at `path`: the whole file, or each of its entries.
    pub fn explain_file(&self, path: &ProjectPath) -> Result<Vec<Explained>, Error> {
        let wanted = self.wanted()?;
        let parts =
            wanted.parts(path).map(|part| self.explained(part.entry, part.owner, part.audience));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        if parts.is_empty() {
            let message = format!("taskflow writes no file called `{path}`");
            let help = hint!["Name an agent, or a file that ", Subcommand::Install, " writes."];
            return Err(Error::invalid(Code::NotInstalled, message, help));
        }
        Ok(parts)
    }

    /// The subagent that `name` fits, unless an agent does.
    pub(crate) fn subagent_called(&self, name: &str) -> Option<&Module> {
        let module = self.registry.find(name).ok()?.module()?;
        let is_subagent = matches!(module.kind, ModuleKind::Subagent(_));
        (is_subagent && self.registry.find_agent(name).is_err()).then_some(module)
    }

    fn explained(
        &self,
        entry: Option<String>,
        owner: Option<&DefinitionId>,
        audience: HarnessSet,
    ) -> Result<Explained, Error> {
        let (registry, selection) = (&self.registry, self.selection());
        let options = Options::default().read_by(audience);
        let role = match owner.and_then(|id| registry.entry(id)).map(|entry| &entry.definition) {
            Some(Definition::Agent(agent)) => {
                Some(project_prompt(registry, &selection, agent, &options)?.0)
            }
            Some(Definition::Module(module)) if matches!(module.kind, ModuleKind::Subagent(_)) => {
                Some(compose_subagent(registry, module, &options)?)
            }
            _ => None,
        };
        Ok(Explained {
            entry,
            owner: owner.and_then(|id| Attribution::of(registry, id)),
            prompt: role.map(|role| role.explain(registry, self.included_files())),
        })
    }
}
