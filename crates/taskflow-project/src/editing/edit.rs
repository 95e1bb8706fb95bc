//! The edits that a caller can ask for, and how they are previewed and written.

use taskflow_schema::{DefinitionKind, Diagnostics, Value};

use super::{Draft, Edited, Patch};
use crate::staging::Staged;
use crate::{Editor, Error, Workspace, model_limits};

/// One change to a project's definitions, for [`Editor::edit`] or [`Workspace::preview`].
///
/// ```
/// use taskflow_project::schema::Source;
/// use taskflow_project::{Edit, Editor, Patch, Workspace};
///
/// # let folder = tempfile::tempdir()?;
/// # let root = camino::Utf8Path::from_path(folder.path()).unwrap();
/// # Editor::open(root)?.init(&Default::default())?;
/// let seen = Workspace::open(root)?.show("task-review")?;
/// let patch = r#"[{"op": "replace", "path": "/title", "value": "Critic"}]"#;
/// let edit = Edit::patch("task-review", Patch::read(&Source::new("patch", patch))?);
/// let edits = [edit.if_revision(seen.revision)];
///
/// let preview = Workspace::open(root)?.preview(&edits)?;
/// assert!(preview.errors.is_empty());
/// Editor::open(root)?.edit(&edits)?;
/// // The revision has moved on.
/// assert!(Editor::open(root)?.edit(&edits).is_err_and(|error| error.is_refusal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Edit {
    action: Action,
    revision: Option<String>,
}

#[derive(Debug, Clone)]
enum Action {
    Create { kind: DefinitionKind, definition: Value },
    Patch { name: String, patch: Patch },
    Rename { name: String, to: String },
    Remove { name: String },
    ReplaceText { file: String, text: String },
    Extend { agent: String, module: String },
    Retract { agent: String, module: String },
    AddParagraph { agent: String, text: String },
}

impl Edit {
    /// Adds a definition, given as JSON, in a new file that is named after its `id`.
    pub fn create(kind: DefinitionKind, definition: Value) -> Self {
        Self { action: Action::Create { kind, definition }, revision: None }
    }

    /// Applies `patch` to the definition that `name` fits, as [`Workspace::show`] gives it. One
    /// that is built in, or a pack's, is ejected first.
    pub fn patch(name: impl Into<String>, patch: Patch) -> Self {
        Self { action: Action::Patch { name: name.into(), patch }, revision: None }
    }

    /// Gives a definition the id `to`, in its file's name and in every reference too.
    pub fn rename(name: impl Into<String>, to: impl Into<String>) -> Self {
        Self { action: Action::Rename { name: name.into(), to: to.into() }, revision: None }
    }

    /// Deletes a definition that nothing uses, and keeps a copy of it.
    pub fn remove(name: impl Into<String>) -> Self {
        Self { action: Action::Remove { name: name.into() }, revision: None }
    }

    /// Replaces the text of a definition file, or of the config, with an edited copy of its
    /// [`Workspace::source_text`].
    pub fn replace_text(file: impl Into<String>, text: impl Into<String>) -> Self {
        let action = Action::ReplaceText { file: file.into(), text: text.into() };
        Self { action, revision: None }
    }

    /// Lists the id `module` under `agent` in the config's `extend`.
    pub fn extend(agent: impl Into<String>, module: impl Into<String>) -> Self {
        Self {
            action: Action::Extend { agent: agent.into(), module: module.into() },
            revision: None,
        }
    }

    /// Takes back an [`extend`](Self::extend).
    pub fn retract(agent: impl Into<String>, module: impl Into<String>) -> Self {
        Self {
            action: Action::Retract { agent: agent.into(), module: module.into() },
            revision: None,
        }
    }

    /// Puts `text` in a new section that is named after `agent`, and extends the agent with it.
    pub fn add_paragraph(agent: impl Into<String>, text: impl Into<String>) -> Self {
        let action = Action::AddParagraph { agent: agent.into(), text: text.into() };
        Self { action, revision: None }
    }

    /// Makes the edit fail with [`Error::Stale`] unless the definition is at `revision` before the
    /// first edit of its transaction.
    #[must_use]
    pub fn if_revision(self, revision: impl Into<String>) -> Self {
        Self { revision: Some(revision.into()), ..self }
    }

    /// The name of the existing definition or file that it changes.
    fn subject(&self) -> Option<&str> {
        match &self.action {
            Action::Create { .. } => None,
            Action::Patch { name, .. } | Action::Rename { name, .. } | Action::Remove { name } => {
                Some(name)
            }
            Action::ReplaceText { file, .. } => Some(file),
            Action::Extend { agent, .. }
            | Action::Retract { agent, .. }
            | Action::AddParagraph { agent, .. } => Some(agent),
        }
    }
}

impl Workspace {
    /// What `edits` would do, errors included. It writes nothing, and reads only the edited files.
    pub fn preview(&self, edits: &[Edit]) -> Result<Edited, Error> {
        Ok(Edited { dry_run: true, ..Draft::of(self, edits)?.review()? })
    }

    /// Like [`preview`](Self::preview), with the workspace as it would be afterwards.
    pub fn after(&self, edits: &[Edit]) -> Result<(Edited, Self), Error> {
        let mut draft = Draft::of(self, edits)?;
        Ok((Edited { dry_run: true, ..draft.review()? }, draft.into_after()?))
    }
}

impl Editor {
    /// Makes all of `edits` in order, or none. Only the bytes of what changes are rewritten.
    ///
    /// Edits that would add an error are refused. Errors that the project already had do not block
    /// them. Nothing is installed.
    pub fn edit(&self, edits: &[Edit]) -> Result<Edited, Error> {
        let mut edited = Edited::default();
        let outcome = self.transact(&mut |staged| {
            let workspace = Workspace::load(&self.root)?;
            if self.is_for_model {
                let subjects = Vec::from_iter(edits.iter().filter_map(Edit::subject));
                model_limits::check_subjects(&workspace, &subjects)?;
            }
            edited = self.stage(Draft::of(&workspace, edits)?, staged)?;
            Ok(())
        })?;
        edited.warnings.splice(..0, outcome.warnings);
        Ok(edited)
    }

    /// Reviews `draft`, refuses it if it adds an error, and adds its writes to `staged`.
    pub(crate) fn stage(&self, mut draft: Draft<'_>, staged: &mut Staged) -> Result<Edited, Error> {
        let edited = draft.review()?;
        Diagnostics::check(edited.errors.clone())?;
        if self.is_for_model {
            model_limits::check_draft(&mut draft)?;
        }
        draft.write_to(&mut staged.transaction)?;
        Ok(Edited { dry_run: self.dry_run, ..edited })
    }
}

impl<'w> Draft<'w> {
    fn of(workspace: &'w Workspace, edits: &[Edit]) -> Result<Self, Error> {
        let mut draft = Self::new(workspace);
        // A file's text has a revision of its own, which `replace_text` compares.
        for edit in edits.iter().filter(|edit| !matches!(edit.action, Action::ReplaceText { .. })) {
            let Some((name, seen)) = edit.subject().zip(edit.revision.as_ref()) else { continue };
            let found = draft.find(name)?;
            if found.revision() != *seen {
                return Err(Error::Stale { revision: found.revision(), id: found.id });
            }
        }
        for edit in edits {
            match &edit.action {
                Action::Create { kind, definition } => draft.create(*kind, definition)?,
                Action::Patch { name, patch } => draft.patch(name, patch)?,
                Action::Rename { name, to } => draft.rename(name, to)?,
                Action::Remove { name } => draft.remove(name)?,
                Action::Extend { agent, module } => draft.extend(agent, module)?,
                Action::Retract { agent, module } => draft.retract(agent, module)?,
                Action::AddParagraph { agent, text } => draft.add_paragraph(agent, text)?,
                Action::ReplaceText { file, text } => {
                    draft.replace_text(file, text, edit.revision.as_deref())?;
                }
            }
        }
        Ok(draft)
    }
}
