//! Short, valid files to start a definition from.

use std::fmt;
use std::str::FromStr;

use taskflow_fs::File;
use taskflow_install::Change;
use taskflow_resolve::LookupError;
use taskflow_schema::{
    Code, Definition, DefinitionId, DefinitionKind, Diagnostic, ProjectPath, Value, did_you_mean,
    slug,
};

use crate::config_file::ConfigFile;
use crate::drafts::copy::{OwnFlow, title_of, without_routing, written_agent};
use crate::editing::{Draft, inside};
use crate::{Editor, Error, Outcome, Workspace, tree};

/// A kind of definition that can be started: any kind of module, `agent` or `flow`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scaffold {
    name: &'static str,
    kind: DefinitionKind,
    /// What follows the slug in the new file's path.
    suffix: &'static str,
    template: &'static str,
}

macro_rules! scaffolds {
    ($($name:literal: $kind:ident $suffix:literal $extension:literal,)*) => {
        &[$(Scaffold {
            name: $name,
            kind: DefinitionKind::$kind,
            suffix: concat!($suffix, $extension),
            template: include_str!(concat!("../templates/", $name, $extension)),
        },)*]
    };
}

impl Scaffold {
    /// Every kind.
    pub const ALL: &[Self] = scaffolds! {
        "section": Module "" ".md",
        "include": Module "" ".md",
        "mcp-server": Module "" ".json",
        "hook": Module "" ".json",
        "skill": Module "/SKILL" ".md",
        "subagent": Module "" ".md",
        "bundle": Module "" ".json",
        "status-transition": Module "" ".json",
        "handover": Module "" ".json",
        "permissions": Module "" ".json",
        "agent": Agent "" ".md",
        "flow": Flow "" ".json",
    };

    /// The name by which it is asked for.
    pub fn as_str(self) -> &'static str {
        self.name
    }

    /// The id that a definition of this kind gets from `name`.
    pub fn id(self, name: &str) -> Result<DefinitionId, Diagnostic> {
        let stem = slug(name.strip_prefix("custom:").unwrap_or(name));

        let id = DefinitionId::new(self.kind, &format!("custom:{stem}")).ok();
        id.filter(|_| !is_reserved_stem(&stem)).ok_or_else(|| {
            let message = format!("`{}` cannot be the name of a definition", name.escape_debug());
            Diagnostic::error(Code::InvalidValue, message)
                .help("Use a few words, such as `house-style`.")
        })
    }
}

/// Whether a definition's file cannot be called `stem`. The loader skips a README, and takes a
/// SKILL.md for the mark of a skill's folder.
pub(crate) fn is_reserved_stem(stem: &str) -> bool {
    ["readme", "skill"].contains(&stem)
}

impl FromStr for Scaffold {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        Self::ALL.iter().copied().find(|scaffold| scaffold.name == name).ok_or_else(|| {
            let names = Self::ALL.iter().map(|scaffold| scaffold.name);
            let help = did_you_mean(name, names, "Name a kind of module, `agent` or `flow`.");
            Diagnostic::error(Code::InvalidValue, format!("there is no kind `{name}`")).help(help)
        })
    }
}

impl fmt::Display for Scaffold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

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
