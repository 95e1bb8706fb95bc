//! Warns when no installed agent gets the modules that a pack adds to the baseline.

use taskflow_schema::{Code, Diagnostic};

use crate::{Layer, Registry, Selection};

impl Registry {
    /// Warns of each module that a pack adds to the baseline, if every installed agent opts out of
    /// the baseline.
    pub fn unused_baseline(&self, installed: &Selection) -> Vec<Diagnostic> {
        let mut agents = installed.agents.keys().filter_map(|id| self.agent(id)).peekable();
        if agents.peek().is_none() || agents.any(|agent| agent.inherits_baseline()) {
            return Vec::new();
        }
        let reached = self.installed(installed, taskflow_schema::HarnessSet::ALL);
        let entries = self.baseline.iter().filter_map(|id| self.entry(&id.clone().into()));
        let warnings = entries.filter(|entry| entry.layer != Layer::BuiltIn).filter_map(|entry| {
            let id = Some(entry.definition.id()).filter(|id| !reached.contains(id))?;
            let message = format!(
                "a pack adds `{}` to every agent's baseline, but it reaches no prompt: each \
                 installed agent is a rule or has `baseline: false`, as imported commands do",
                id.as_str()
            );
            let help = "Remove `baseline: false` from the agents that should have it, or list the \
                        module in a rule, which the pack's `install` can bring.";
            let warning = Diagnostic::warning(Code::UnusedBaseline, message);
            Some(warning.at(entry.origin.locate("id")).about(id).help(help))
        });
        warnings.collect()
    }
}
