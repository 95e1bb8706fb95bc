//! Adds to an agent through the config's `extend`, so that the agent itself is not copied.

use taskflow_schema::{DefinitionId, DefinitionKind, Diagnostic, ProjectPath, Value, slug};
use taskflow_syntax::JsonEditor;

use super::draft::Draft;
use crate::Error;

impl Draft<'_> {
    pub(super) fn extend(&mut self, agent: &str, module: &str) -> Result<(), Error> {
        self.edit_extend(agent, |json, agent, listed| match listed.iter().any(|id| id == module) {
            true => Ok(()),
            false => json.push(&["extend", agent], &module.into()),
        })
    }

    pub(super) fn retract(&mut self, agent: &str, module: &str) -> Result<(), Error> {
        self.edit_extend(agent, |json, agent, listed| {
            match listed.iter().all(|id| id == module) {
                true => json.remove(&["extend"], agent),
                false => json.retain(&["extend", agent], |id| id.as_str() != Some(module)),
            }
            Ok(())
        })
    }

    pub(super) fn add_paragraph(&mut self, agent: &str, text: &str) -> Result<(), Error> {
        let registry = self.after()?.registry();
        let name = registry.find_agent(agent)?.id.as_str();
        let stem = format!("{}-notes", slug(name.trim_start_matches("custom:")));
        let is_taken = |stem: &str| {
            let id = format!("module:custom:{stem}").parse::<DefinitionId>();
            id.is_ok_and(|id| registry.entry(&id).is_some() || registry.require_whole(&id).is_err())
        };
        let (mut free, mut number) = (stem.clone(), 1);
        while is_taken(&free) {
            number += 1;
            free = format!("{stem}-{number}");
        }
        let id = format!("custom:{free}");
        let section = Value::object([
            ("id", id.as_str().into()),
            ("title", free.into()),
            ("kind", "section".into()),
            ("continues", false.into()),
            ("body", text.into()),
        ]);
        self.create(DefinitionKind::Module, &section)?;
        self.extend(agent, &id)
    }

    /// Calls `change` with the config, the agent's id and the modules that are listed under it.
    fn edit_extend(
        &mut self,
        agent: &str,
        change: impl FnOnce(&mut JsonEditor, &str, &[String]) -> Result<(), Diagnostic>,
    ) -> Result<(), Error> {
        let workspace = self.after()?;
        let agent = workspace.registry().find_agent(agent)?.id.clone();
        let listed = workspace.config().extend.get(&agent).into_iter().flatten();
        let listed: Vec<_> = listed.map(ToString::to_string).collect();
        let config = workspace.own_files()?.0;
        let mut json = JsonEditor::parse(config.source())?;
        change(&mut json, agent.as_str(), &listed)?;
        self.set_text(&ProjectPath::literal(self.root().level().config()), &json.to_string())
    }
}
