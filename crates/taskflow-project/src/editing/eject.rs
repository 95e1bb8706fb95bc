//! Copies a built-in or pack definition into the project, with its own text.

use taskflow_fs::File;
use taskflow_install::Change;
use taskflow_resolve::{Entry, Layer, Registry};
use taskflow_schema::{
    AgentPart, Code, Definition, Diagnostic, Level, ModuleKind, SKILL_FILE, Subcommand, hint,
};
use taskflow_syntax::rewrite;

use super::definition_file::{DefinitionFile, Form};
use super::draft::{Draft, exists, inside};
use super::layout::stem;
use crate::scaffold::is_reserved_stem;
use crate::{Editor, Error, Outcome, Workspace};

impl Editor {
    /// Copies a built-in or pack definition, comments and all. The copy overrides it from then on.
    pub fn eject(&self, name: &str) -> Result<Outcome, Error> {
        self.write_draft(&|draft| draft.eject_named(name))
    }

    /// Records that the user has seen the present original of the override `name`.
    pub fn mark_original_seen(&self, name: &str) -> Result<Outcome, Error> {
        self.write_draft(&|draft| {
            let workspace = draft.before;
            draft.remember_original(original_of(workspace.registry().find(name)?)?)
        })
    }

    fn write_draft(
        &self,
        change: &dyn Fn(&mut Draft<'_>) -> Result<(), Error>,
    ) -> Result<Outcome, Error> {
        self.transact(&mut |staged| {
            let workspace = Workspace::load(&self.root)?;
            staged.outcome.warnings = workspace.fault_warnings();
            let mut draft = Draft::new(&workspace);
            change(&mut draft)?;
            let without_diff = |change: Change| Change::new(change.action, change.path);
            staged.outcome.changes.extend(draft.changes().into_iter().map(without_diff));
            draft.write_to(&mut staged.transaction)
        })
    }
}

impl Draft<'_> {
    /// Copies the files of `entry` into the project, and then edits the copy until it loads as
    /// `meant`.
    pub(super) fn eject(
        &mut self,
        entry: &Entry,
        meant: &Definition,
    ) -> Result<DefinitionFile, Error> {
        let id = entry.definition.id();
        let (kind, name) = (id.kind(), id.as_str());
        if entry.locked {
            let message = format!("{kind} `{name}` is locked, and cannot be ejected");
            let help = "Add to it with a module of your own and `extend`.";
            return Err(Error::invalid(Code::Locked, message, help));
        }
        if self.root().level() == Level::Personal {
            let message = format!("{kind} `{name}` is not one of your personal definitions");
            let help = "Leave out `--personal` to change it for the whole team.";
            return Err(Error::invalid(Code::Usage, message, help));
        }
        let (folder, stem) = (self.folder(kind), stem(entry));
        let (source, index) = entry.origin.stored().expect("every entry comes from a file");
        let original =
            (entry.layer != Layer::BuiltIn).then(|| DefinitionFile::of(kind, &entry.origin));

        let copy = match &original {
            Some(skill) if skill.form == Form::Skill => {
                let main = inside(&folder, format!("{stem}/{SKILL_FILE}"))?;
                let copy = DefinitionFile::at(kind, main, None);
                if !self.files_below(&copy.path)?.is_empty() {
                    return Err(exists(&copy.path).into());
                }
                for path in self.files_below(&skill.path)? {
                    if let Some((name, file)) = path.below(&skill.path).zip(self.read(&path)?) {
                        self.add(&inside(&copy.path, name)?, file)?;
                    }
                }
                copy
            }
            _ => {
                // Under these names the copy would not be read as a definition.
                let stem = if is_reserved_stem(&stem) { format!("custom-{stem}") } else { stem };
                let is_markdown = source.file().to_ascii_lowercase().ends_with(".md");
                let path =
                    inside(&folder, format!("{stem}.{}", if is_markdown { "md" } else { "json" }))?;
                let text = index.and_then(|index| rewrite::json_item(source, index));
                self.add(&path, File::new(text.as_deref().unwrap_or(source.text()).as_bytes()))?;
                DefinitionFile::at(kind, path, None)
            }
        };

        let mut fields = copy.fields(self)?;
        let scripts =
            [original.as_ref(), Some(&copy)].map(|stored| Some(stored?.script(&mut fields)?.1));
        if let [Some(from), Some(to)] = scripts
            && let Some(script) = self.read(&from)?
        {
            match self.read(&to)? {
                None => self.set(&to, Some(script))?,
                // Two of a pack's hooks may share a script.
                Some(there) if there.bytes() == script.bytes() => {}
                Some(_) => {
                    let help = "The copy of the pack's script needs that name. Delete or rename the \
                        file, which may be left from an earlier copy.";
                    return Err(exists(&to).help(help).into());
                }
            }
        }
        self.rewrite_as(&copy, &meant.to_value())?;
        self.remember_original(entry)?;
        Ok(copy)
    }

    /// Ejects the definition that `name` fits, for a person to edit.
    fn eject_named(&mut self, name: &str) -> Result<(), Error> {
        let found = self.find(name)?;
        let Some(entry) = found.built_in_or_pack_entry() else {
            let (kind, name) = (found.id.kind(), found.id.as_str());
            let message = format!("{kind} `{name}` is the project's own already");
            let problem = Diagnostic::error(Code::Exists, message).at(found.origin.locate("id"));
            return Err(problem.help("Edit this file.").into());
        };
        let whole = with_own_text(self.before.registry(), entry);
        self.eject(entry, whole.as_ref().unwrap_or(entry.written())).map(drop)
    }
}

/// What the override `entry` replaces.
pub(super) fn original_of(entry: &Entry) -> Result<&Entry, Error> {
    entry.replaces.as_deref().ok_or_else(|| {
        let id = entry.definition.id();
        let eject = Subcommand::Eject.with(id.to_string());
        let help = hint!["Run ", eject, " to get a copy of a built-in to edit."];
        Error::invalid(Code::NotAnOverride, format!("`{id}` overrides nothing"), help)
    })
}

/// A built-in agent with the text of its `role/` module moved into its `body`, because that text is
/// what people eject an agent to edit.
pub(super) fn with_own_text(registry: &Registry, entry: &Entry) -> Option<Definition> {
    let Definition::Agent(agent) = &entry.definition else { return None };
    let (AgentPart::Module(role), others) = agent.modules.split_first()? else { return None };
    let role =
        registry.entry(&role.clone().into()).filter(|_| role.as_str().starts_with("role/"))?;
    let ModuleKind::Section(section) = &role.module()?.kind else { return None };
    if [entry, role].iter().any(|entry| entry.layer != Layer::BuiltIn) {
        return None;
    }
    let (mut whole, text) = (agent.clone(), section.body.as_ref()?);
    (whole.body, whole.modules) = match (&agent.body, others) {
        (None, _) => (Some(text.clone()), others.to_vec()),
        (Some(own), [AgentPart::Body, rest @ ..]) => {
            (Some(format!("{text}\n\n{own}")), rest.to_vec())
        }
        (Some(_), _) => return None,
    };
    Some(Definition::Agent(whole))
}
