//! Picks the result of a template for a file, which several harnesses may read.

use taskflow_compose::Role;
use taskflow_resolve::Entry;
use taskflow_schema::{
    Agent, Code, Definition, DefinitionId, Diagnostic, Harness, HarnessSet, Module, quoted_list,
};

use super::renderer::Renderer;

impl<'a> Renderer<'a> {
    /// Returns `agent` as rendered for `audience`, or `None` if its template fails.
    pub(super) fn agent_for(
        &mut self,
        agent: &'a Agent,
        audience: HarnessSet,
    ) -> Option<&'a Agent> {
        if !agent.template {
            return Some(agent);
        }
        match self.rendered(&agent.id.clone().into(), audience)? {
            Definition::Agent(rendered) => Some(rendered),
            _ => None,
        }
    }

    /// Returns `module` as rendered for `audience`, or `None` if its template fails.
    pub(super) fn module_for(
        &mut self,
        module: &'a Module,
        audience: HarnessSet,
    ) -> Option<&'a Module> {
        if !module.template {
            return Some(module);
        }
        match self.rendered(&module.id.clone().into(), audience)? {
            Definition::Module(rendered) => Some(rendered),
            _ => None,
        }
    }

    /// Warns of each template in the prompt whose text differs between the harnesses of `audience`.
    pub(super) fn check_shared_text(&mut self, role: &Role, audience: HarnessSet) {
        if audience.iter().nth(1).is_some() {
            let registry = self.registry;
            let sources = role.blocks().flat_map(|(block, _)| &block.sources);
            for entry in sources.filter_map(|source| registry.entry(&source.definition)) {
                self.warn_if_it_differs(entry, audience);
            }
        }
    }

    fn rendered(&mut self, id: &DefinitionId, audience: HarnessSet) -> Option<&'a Definition> {
        let entry = self.registry.entry(id)?;
        self.warn_if_it_differs(entry, audience);
        entry.read_by(audience).map_err(|error| self.wanted.problems.push(error.clone())).ok()
    }

    fn warn_if_it_differs(&mut self, entry: &Entry, audience: HarnessSet) {
        let Some(first) = audience.iter().next().filter(|_| entry.differs_within(audience)) else {
            return;
        };
        let id = entry.definition.id();
        let message = format!(
            "{} depends on `harness`, but {} share one copy of it, which is the one for `{first}`",
            id.subject(),
            quoted_list(audience.iter().map(Harness::as_str), "and"),
        );
        let help = "Give these harnesses the same text. For a hook, write one for each `target`.";
        let warning = Diagnostic::warning(Code::NotExpressible, message).about(id);
        self.wanted.problems.push(warning.at(entry.origin.locate("template")).help(help));
    }
}
