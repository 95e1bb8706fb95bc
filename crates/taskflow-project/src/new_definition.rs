//! Writes a new definition, from a scaffold or as a copy.

use taskflow_fs::File;
use taskflow_install::Change;
use taskflow_resolve::LookupError;
use taskflow_schema::{Code, Definition, DefinitionId, Diagnostic, ProjectPath, Value};

use crate::config_file::ConfigFile;
use crate::drafts::copy::{OwnFlow, title_of, without_routing, written_agent};
use crate::editing::{Draft, inside};
use crate::{Editor, Error, Outcome, Scaffold, Workspace, tree};

impl Editor {
    /// Writes a copy of the flow or agent `original`, called `name`. A flow's copy gets agents of
    /// its own, and has all their routing on its edges. An agent's copy has no routing.
    pub fn copy(&self, scaffold: Scaffold, name: &str, original: &str) -> Result<Outcome, Error> {
        let id = scaffold.id(name)?;
        self.transact(&mut |staged| {
            let workspace = Workspace::load(&self.root)?;
            staged.outcome.warnings = workspace.fault_warnings();
            let registry = workspace.registry();
            let whole = |id: DefinitionId| registry.require_whole(&id);
            let copies: Vec<Definition> = match &id {
                DefinitionId::Flow(_) => {
                    let flow = registry.find_routes(original)?.flow();
                    whole(flow.clone().into())?;
                    let flow = registry.flow(flow).expect("routes are those of a flow");
                    let OwnFlow { flow, agents } = OwnFlow::copy(flow, &[], name, registry)?;
                    [flow.into()].into_iter().chain(agents.into_iter().map(Into::into)).collect()
                }
                DefinitionId::Agent(id) => {
                    let agent = registry.find_agent(original)?;
                    whole(agent.id.clone().into())?;
                    let agent = written_agent(registry, &agent.id).unwrap_or(agent);
                    let mut copy = without_routing(agent, id.clone(), &[], registry);
                    copy.title = title_of(name);
                    vec![copy.into()]
                }
                DefinitionId::Module(_) => {
                    let message = "only a flow or an agent can be copied".to_owned();
                    return Err(Error::invalid(Code::Usage, message, "Leave out `--from`."));
                }
            };
            let mut draft = Draft::new(&workspace);
            // The flow comes last, since it is not loaded while an agent of it is missing.
            draft.stem_for_new_id(&id)?;
            copies.iter().rev().try_for_each(|it| draft.create(it.id().kind(), &it.to_value()))?;
            let changes = self.stage(draft, staged)?.changes.into_iter();
            staged.outcome.changes.extend(changes.map(|it| Change::new(it.action, it.path)));
            Ok(())
        })
    }

    /// Writes a new definition called `name`. It installs nothing, and overwrites nothing.
    pub fn scaffold(&self, scaffold: Scaffold, name: &str) -> Result<Outcome, Error> {
        let id = scaffold.id(name)?;
        let stem = id.as_str().trim_start_matches("custom:");
        let title = Value::from(title_of(name)).to_string();
        let text = scaffold.template.replace("{{name}}", stem).replace("\"{{title}}\"", &title);
        let folder = tree::folder(&ProjectPath::literal(self.root.level().folder()), scaffold.kind);
        let place = inside(&folder, stem)?;
        let path = inside(&folder, format!("{stem}{}", scaffold.suffix))?;

        self.transact(&mut |staged| {
            let workspace = Workspace::load(&self.root)?;
            staged.outcome.warnings = workspace.fault_warnings();
            let taken = |what: String, help: &str| {
                Diagnostic::error(Code::Exists, format!("{what} exists already")).help(help)
            };
            let found = workspace.registry().find(&format!("{}:{stem}", scaffold.kind));
            if let Err(LookupError::Broken { id, .. }) = &found {
                return Err(taken(format!("`{id}`"), "Choose another name.").into());
            }
            if let Ok(entry) = found {
                let help = "Choose another name. To change one that is not yours, eject it.";
                let place = entry.origin.locate("id").filter(|_| entry.definition.id().is_custom());
                return Err(taken(format!("`{}`", entry.definition.id()), help).at(place).into());
            }
            Draft::new(&workspace).require_never_renamed(&id)?;
            // A new skill needs a new folder: its SKILL.md would turn any definitions there into
            // supporting files.
            if path.parent().as_ref() == Some(&place)
                && self.root.reader().resolve(&place)?.exists()
            {
                return Err(taken(format!("`{place}`"), "Choose another name.").into());
            }
            // Saving creates the personal config, if this is the first personal definition.
            ConfigFile::require(&self.root)?.save(&self.root, &mut staged.transaction)?;
            self.create(path.clone(), File::new(text.as_bytes()), staged)
        })
    }
}
