//! Turns a verdict into its consequences: the change to report, the record to keep, the copy to save.

use taskflow_fs::File;
use taskflow_schema::{DefinitionId, Diagnostic, ProjectPath, SKILL_FILE};

use super::ownership::{Facts, Verdict, judge};
use super::planner::{Context, Draft, Thing, backup_path};
use super::{Action, Change, Policy};
use crate::content::Content;
use crate::digest::Digest;
use crate::manifest::{Ownership, Record};
use crate::wanted::Want;

/// One file or entry, as it was found.
pub(super) struct Case<'a, 'file> {
    /// The file's real path.
    pub(super) path: &'a ProjectPath,
    /// The whole file.
    pub(super) file: Option<&'file File>,
    pub(super) thing: &'a Thing<'a>,
    pub(super) found: Option<Content>,
    pub(super) annotated: bool,
}

/// What is left for the caller to do to the file or entry itself.
pub(super) enum Deed<'a> {
    Nothing,
    Write(&'a Want),
    Remove,
    /// Takes it from this saved copy of the file.
    PutBack(File),
}

impl Context<'_> {
    pub(super) fn rule<'a>(
        &self,
        case: Case<'a, '_>,
        draft: &mut Draft,
    ) -> Result<Deed<'a>, Diagnostic> {
        let Thing { claims, want } = case.thing;
        let found = case.found.as_ref().map(Content::digest);
        let record = claims.best(found);
        let same = |want: &Want| case.found.as_ref() == Some(&want.content);
        let wanted =
            want.map(|want| found.filter(|_| same(want)).unwrap_or_else(|| want.content.digest()));
        let owner = record.and_then(|record| record.owner.as_ref());
        let still_defined = owner.is_none_or(|owner| self.wanted.is_defined(owner));
        let verdict =
            judge(Facts { record, found, wanted, annotated: case.annotated, still_defined });

        match (self.originals, want.zip(wanted), record) {
            (Some(originals), wanted, _) => {
                let is_original = |want: &Want| {
                    want.owner
                        .clone()
                        .is_some_and(|id| originals.contains(&(id, want.path.clone())))
                };
                match (wanted, found, record) {
                    (Some((want, _)), Some(found), None) if is_original(want) => {
                        draft.manifest.owns.push(new_record(want, found, Ownership::Imported));
                        draft.changes.push(Change {
                            owner: want.owner.clone(),
                            ..subject(Action::Adopt, &want.path, want.slot.as_ref())
                        });
                    }
                    _ => draft.manifest.owns.extend(record.cloned()),
                }
                Ok(Deed::Nothing)
            }
            (_, Some((want, digest)), _) => {
                self.rule_wanted(case, verdict, (want, digest), record, draft)
            }
            (_, None, Some(record)) => self.rule_unwanted(case, verdict, record, draft),
            (_, None, None) => Ok(Deed::Nothing),
        }
    }

    fn rule_wanted<'a>(
        &self,
        case: Case<'a, '_>,
        verdict: Verdict,
        (want, digest): (&'a Want, Digest),
        old: Option<&Record>,
        draft: &mut Draft,
    ) -> Result<Deed<'a>, Diagnostic> {
        let (action, origin) = match (verdict, self.policy) {
            (Verdict::Keep, _) => (None, None),
            (Verdict::Create, _) => (Some(Action::Create), Some(Ownership::Created)),
            (Verdict::Adopt, _) => (Some(Action::Adopt), Some(Ownership::Adopted)),
            (Verdict::Update, _) => (Some(Action::Update), None),
            (Verdict::Restore, _) => (Some(Action::Restore), None),
            (Verdict::Foreign, Policy::Force) => {
                (Some(Action::Replace), Some(Ownership::Displaced))
            }
            (_, Policy::Force) => (Some(Action::Replace), None),
            _ => (Some(Action::Conflict), None),
        };
        let mut record = new_record(
            want,
            digest,
            origin.or(old.map(|old| old.origin)).unwrap_or(Ownership::Created),
        );
        if let Some(old) = old {
            // A killed run has counted a hook's neighbours more recently than the manifest.
            let counted = case.thing.claims.journaled.last().copied().unwrap_or(old);
            (record.backup, record.peers, record.behind) =
                (old.backup, counted.peers, counted.behind);
            record.executable |= old.executable && !File::HAS_MODES;
        }

        let mut deed = Deed::Nothing;
        if let Some(action) = action {
            let mut change = Change {
                owner: want.owner.clone(),
                ..subject(action, &want.path, want.slot.as_ref())
            };
            if action != Action::Adopt {
                (change.before, change.after) = (case.found, Some(want.content.clone()));
            }
            let overwrites_user = action == Action::Replace
                || (action == Action::Update && record.origin != Ownership::Created);
            if let Some(file) = case.file.filter(|_| overwrites_user) {
                let saved = self.back_up(case.path, file, draft)?;
                change.backup = Some(backup_path(case.path, saved));
                record.backup = record.backup.or((verdict == Verdict::Foreign).then_some(saved));
            }
            match action {
                Action::Conflict => {
                    change.conflict = Some(conflict(&change, want, verdict, self.wanted.is_plugin))
                }
                Action::Adopt => {}
                _ => deed = Deed::Write(want),
            }
            draft.changes.push(change);
        }
        draft.manifest.owns.push(record);
        Ok(deed)
    }

    fn rule_unwanted<'a>(
        &self,
        case: Case<'a, '_>,
        verdict: Verdict,
        record: &Record,
        draft: &mut Draft,
    ) -> Result<Deed<'a>, Diagnostic> {
        let mut change = Change {
            owner: record.owner.clone(),
            ..subject(Action::Release, &record.path, record.entry.as_deref())
        };
        let name = change.subject();
        let deed = match (verdict, self.backup(case.path, record.backup)) {
            (Verdict::Remove, _)
                if record.executable
                    && let Some(file) = draft.still_names(&record.path) =>
            {
                let message = format!("`{name}` is left in place, since `{file}` still names it");
                let help = "It is yours now. Delete it once nothing runs it.";
                draft.problems.push(Diagnostic::warning("released", message).help(help));
                Deed::Nothing
            }
            (Verdict::Remove, _) => {
                if let Some(file) = case.file.filter(|_| record.origin != Ownership::Created) {
                    change.backup =
                        Some(backup_path(case.path, self.back_up(case.path, file, draft)?));
                }
                (change.action, change.before) = (Action::Remove, case.found);
                Deed::Remove
            }
            (Verdict::PutBack, Some(saved)) => {
                change.action = Action::PutBack;
                Deed::PutBack(saved)
            }
            (Verdict::PutBack, None) if case.found.is_some() => {
                let message = format!(
                    "`{name}` is left in place: this checkout has no copy of what it displaced"
                );
                draft.problems.push(
                    Diagnostic::warning("no-backup", message)
                        .help("Restore the original from git, or delete this one."),
                );
                Deed::Nothing
            }
            (Verdict::LeaveEdited, saved) if saved.as_ref() != case.file => {
                let original = record.backup.filter(|_| saved.is_some()).map(|digest| {
                    format!(" What it displaced is in `{}`.", backup_path(case.path, digest))
                });
                let message =
                    format!("`{name}` was edited by hand, so it is left in place and is yours now");
                let help =
                    format!("Delete it if you do not want it.{}", original.unwrap_or_default());
                draft.problems.push(Diagnostic::warning("released", message).help(help));
                Deed::Nothing
            }
            _ => Deed::Nothing,
        };
        draft.changes.push(change);
        Ok(deed)
    }
}

fn subject(action: Action, path: &ProjectPath, slot: Option<&crate::shared::Slot>) -> Change {
    Change { entry: slot.map(ToString::to_string), ..Change::new(action, path.clone()) }
}

fn new_record(want: &Want, sha256: Digest, origin: Ownership) -> Record {
    Record {
        path: want.path.clone(),
        entry: want.slot.clone().map(Box::new),
        owner: want.owner.clone(),
        origin,
        sha256,
        executable: want.executable,
        backup: None,
        peers: 0,
        behind: 0,
    }
}

fn conflict(change: &Change, want: &Want, verdict: Verdict, is_plugin: bool) -> Diagnostic {
    let (name, owner) = (change.subject(), want.describe());
    let (command, or_import) = if is_plugin {
        ("export plugin", "")
    } else {
        ("install", ", or run `taskflow import` to keep yours")
    };
    let force = format!("`taskflow {command} --force` overwrites it and keeps a copy");
    if verdict == Verdict::Foreign {
        return Diagnostic::error(
            "conflict",
            format!("`{name}` exists, is not taskflow's, and differs from what {owner} wants"),
        )
        .help(format!("Rename one of the two{or_import}; {force}."));
    }
    let place = match (want.origin.file(), &want.owner) {
        (Some(file), _)
            if file.starts_with(".taskflow/") && !file.starts_with(".taskflow/packs/") =>
        {
            let is_skill_part = file.ends_with(SKILL_FILE) && want.path.file_name() != SKILL_FILE;
            if want.executable || is_skill_part {
                format!("in the `{}` that comes with `{file}`", want.path.file_name())
            } else {
                format!("in `{file}`")
            }
        }
        (_, Some(id @ DefinitionId::Agent(_))) => format!("with `extend` or `taskflow eject {id}`"),
        (_, Some(id)) => format!("with `taskflow eject {id}`, unless that is locked,"),
        (_, None) => "in a definition of your own".to_owned(),
    };
    Diagnostic::error("conflict", format!("`{name}` was edited by hand, and comes from {owner}"))
        .help(format!("Make the change {place} and undo it here; {force}."))
}
