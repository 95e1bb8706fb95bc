//! Turns a verdict into its consequences: the change to report, the record to keep, the copy to save.

use taskflow_fs::File;
use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Hint, Level, Origin, ProjectPath, SKILL_FILE, Subcommand, hint,
    quoted_list,
};

use super::backups::backup_path;
use super::context::{Context, Draft};
use super::ownership::{States, Verdict, judge};
use super::target::Managed;
use super::{Action, Change, Policy};
use crate::Placement;
use crate::content::Content;
use crate::digest::Digest;
use crate::manifest::{Ownership, Record};
use crate::shared::Slot;
use crate::want::Want;
use crate::wanted::Wanted;

/// One file or entry, as it was found.
pub(super) struct Observed<'a, 'file> {
    /// The file's real path.
    pub(super) path: &'a ProjectPath,
    /// The whole file.
    pub(super) file: Option<&'file File>,
    pub(super) managed: &'a Managed<'a>,
    pub(super) found: Option<Content>,
    /// The hash of what was found.
    pub(super) digest: Option<Digest>,
    pub(super) annotated: bool,
}

/// What is left for the caller to do to the file or entry itself.
pub(super) enum Effect<'a> {
    Nothing,
    Write(&'a Want),
    Remove,
    /// Takes it from the saved copy of the file that has this hash.
    PutBack(Digest, File),
}

impl Context<'_> {
    /// Decides on one file or entry, and adds the change and the record to `draft`.
    pub(super) fn decide<'a>(
        &self,
        observed: Observed<'a, '_>,
        draft: &mut Draft,
    ) -> Result<Effect<'a>, Diagnostic> {
        let (Managed { records, want }, found) = (observed.managed, observed.digest);
        let record = records.best(found);
        let same = |want: &Want| {
            observed.found.as_ref().is_some_and(|found| {
                *found == want.content
                    || (want.slot.as_ref().is_some_and(Slot::is_hook)
                        && found.equals_but_for_nulls(&want.content))
            })
        };
        let wanted =
            want.map(|want| found.filter(|_| same(want)).unwrap_or_else(|| want.content.digest()));
        let owner = record.and_then(|record| record.owner.as_ref());
        let is_obsolete = owner.is_some_and(|owner| !self.wanted.is_defined(owner))
            || record.is_some_and(|record| self.replacements.replaces(record));
        let verdict =
            judge(States { record, found, wanted, annotated: observed.annotated, is_obsolete });

        match (self.originals, want.zip(wanted), record) {
            (Some(originals), wanted, _) => {
                let is_original = |Want { owner, path, .. }: &Want| {
                    owner.clone().is_some_and(|id| originals.files.contains(&(id, path.clone())))
                };
                match (wanted, found, record) {
                    (Some((want, _)), Some(found), None) if is_original(want) => {
                        let record = new_record(want, found, Ownership::Imported);
                        draft.changes.push(Change::of_record(Action::Adopt, &record));
                        draft.manifest.owns.push(record);
                    }
                    _ => draft.manifest.owns.extend(record.cloned()),
                }
                Ok(Effect::Nothing)
            }
            (_, Some((want, digest)), _) => {
                self.decide_wanted(observed, verdict, (want, digest), record, draft)
            }
            (_, None, Some(record)) => self.decide_unwanted(observed, verdict, record, draft),
            (_, None, None) => Ok(Effect::Nothing),
        }
    }

    fn decide_wanted<'a>(
        &self,
        observed: Observed<'a, '_>,
        verdict: Verdict,
        (want, digest): (&'a Want, Digest),
        old: Option<&Record>,
        draft: &mut Draft,
    ) -> Result<Effect<'a>, Diagnostic> {
        let (action, origin) = match (verdict, self.policy) {
            (Verdict::Keep, _) => (None, None),
            (Verdict::Create, _) => {
                (Some(Action::Create), self.replacements.inherited_origin(want))
            }
            (Verdict::Adopt, _) => (Some(Action::Adopt), Some(Ownership::Adopted)),
            (Verdict::Update, _) => (Some(Action::Update), None),
            (Verdict::Restore, _) => (Some(Action::Restore), None),
            (Verdict::Foreign, Policy::Force) => {
                (Some(Action::Replace), Some(Ownership::Displaced))
            }
            (_, Policy::Force) => (Some(Action::Replace), None),
            _ => (Some(Action::Conflict), None),
        };
        let origin = origin.or(old.map(|old| old.origin)).unwrap_or(Ownership::Created);
        let mut record = new_record(want, digest, origin);
        if let Some(old) = old {
            // A killed run has counted a hook's neighbours more recently than the manifest.
            let counted = observed.managed.records.journaled.last().copied().unwrap_or(old);
            (record.backup, record.peers, record.behind) =
                (old.backup, counted.peers, counted.behind);
            record.executable |= old.executable && !File::HAS_MODES;
        }

        let mut effect = Effect::Nothing;
        if let Some(action) = action {
            let mut change = Change::of_record(action, &record);
            if action != Action::Adopt {
                (change.before, change.after) = (observed.found, Some(want.content.clone()));
                let passages = want.owner.as_ref().and_then(|id| self.wanted.passages.get(id));
                change.passages = passages.cloned();
            }
            let overwrites_user = action == Action::Replace
                || (action == Action::Update && record.origin != Ownership::Created);
            if let Some(file) = observed.file.filter(|_| overwrites_user) {
                let saved = draft.backups.save(&self.reader, observed.path, file)?;
                change.backup = Some(backup_path(observed.path, saved));
                record.backup = record.backup.or((verdict == Verdict::Foreign).then_some(saved));
            }
            match action {
                Action::Conflict => {
                    change.conflict = Some(conflict(&change, want, verdict, self.wanted))
                }
                Action::Adopt => {}
                _ => effect = Effect::Write(want),
            }
            draft.changes.push(change);
        }
        draft.manifest.owns.push(record);
        Ok(effect)
    }

    fn decide_unwanted<'a>(
        &self,
        observed: Observed<'a, '_>,
        verdict: Verdict,
        record: &Record,
        draft: &mut Draft,
    ) -> Result<Effect<'a>, Diagnostic> {
        let mut change = Change::of_record(Action::Release, record);
        let name = change.subject();
        let load = |digest| draft.backups.load(&self.reader, observed.path, digest);
        let saved = record.backup.and_then(load);
        if record.origin.was_users()
            && record.entry.is_none()
            && self.wanted.placement.is_in_project()
            && matches!(verdict, Verdict::Remove | Verdict::Forget)
        {
            // A skill's own folder goes with it, but not `.claude/skills`.
            let folders = std::iter::successors(observed.path.parent(), ProjectPath::parent);
            draft.vacated.extend(folders.filter(|folder| folder.folders().count() >= 2));
        }
        let effect = match (verdict, saved) {
            (Verdict::Remove, _)
                if record.executable
                    && let Some(file) = draft.still_names(&record.path) =>
            {
                let message = format!("`{name}` is left in place, since `{file}` still names it");
                let help = "It is yours now. Delete it once nothing runs it.";
                draft.problems.push(Diagnostic::warning(Code::Released, message).help(help));
                Effect::Nothing
            }
            (Verdict::Remove, _) => {
                if let Some(file) = observed.file.filter(|_| record.origin != Ownership::Created) {
                    let saved = draft.backups.save(&self.reader, observed.path, file)?;
                    change.backup = Some(backup_path(observed.path, saved));
                    self.set_aside(record, file, draft);
                }
                (change.action, change.before) = (Action::Remove, observed.found);
                Effect::Remove
            }
            (Verdict::PutBack, Some(saved)) if let Some(digest) = record.backup => {
                change.action = Action::PutBack;
                Effect::PutBack(digest, saved)
            }
            (Verdict::PutBack, None) if observed.found.is_some() => {
                let message = format!(
                    "`{name}` is left in place: this checkout has no copy of what it displaced"
                );
                let help = "Restore the original from git, or delete this one.";
                draft.problems.push(Diagnostic::warning(Code::NoBackup, message).help(help));
                Effect::Nothing
            }
            (Verdict::LeaveEdited, saved) if saved.as_ref() != observed.file => {
                let original = record.backup.filter(|_| saved.is_some()).map(|digest| {
                    format!(" What it displaced is in `{}`.", backup_path(observed.path, digest))
                });
                let message =
                    format!("`{name}` was edited by hand, so it is left in place and is yours now");
                let help =
                    format!("Delete it if you do not want it.{}", original.unwrap_or_default());
                draft.problems.push(Diagnostic::warning(Code::Released, message).help(help));
                Effect::Nothing
            }
            (Verdict::Leave, _) => {
                draft.kept_originals.push(name);
                Effect::Nothing
            }
            _ => Effect::Nothing,
        };
        draft.changes.push(change);
        Ok(effect)
    }
}

fn new_record(want: &Want, sha256: Digest, origin: Ownership) -> Record {
    let record = Record::new(&want.path, want.slot.clone(), want.owner.clone(), origin, sha256);
    Record { executable: want.executable, ..record }
}

fn conflict(change: &Change, want: &Want, verdict: Verdict, wanted: &Wanted) -> Diagnostic {
    let (name, owner) = (change.subject(), want.describe());
    let install = Subcommand::Install.with("--force");
    let (command, or_import) = match wanted.placement {
        _ if wanted.is_plugin => (Subcommand::Export.with("plugin --force"), Hint::default()),
        Placement::Team => (install, hint![", or run ", Subcommand::Import, " to keep yours"]),
        Placement::Personal(_) => {
            (Subcommand::Install.with("--personal --force").at(Level::Team), Hint::default())
        }
        Placement::Global(_) => (install, Hint::default()),
    };
    let force = hint!["; ", command, " overwrites it and keeps a copy."];
    if verdict == Verdict::Foreign {
        let message =
            format!("`{name}` exists, is not taskflow's, and differs from what {owner} wants");
        let help = hint!["Rename one of the two", or_import, force];
        return Diagnostic::error(Code::Conflict, message).help(help);
    }
    let message = format!("`{name}` was edited by hand, and comes from {owner}");
    let help = hint!["Make the change ", place_to_edit(change, want), " and undo it here", force];
    Diagnostic::error(Code::Conflict, message).help(help)
}

/// Where a change that was made by hand belongs. In a prompt, that is the module whose text it is in.
fn place_to_edit(change: &Change, want: &Want) -> Hint {
    let eject = |id: &DefinitionId| Subcommand::Eject.with(id.to_string());
    let unless_locked = |id| hint!["with ", eject(id), ", unless that is locked,"];
    let edited = change.differing_passages();
    let mut files: Vec<_> = edited.iter().filter_map(|it| own_file(&it.origin)).collect();
    files.sort_unstable();
    files.dedup();
    match (own_file(&want.origin), &want.owner) {
        _ if !files.is_empty() => format!("in {}", quoted_list(files, "and")).into(),
        (Some(_), _) if let Some(passage) = edited.first() => unless_locked(&passage.author),
        (Some(file), _) => {
            let is_skill_part = file.ends_with(SKILL_FILE) && want.path.file_name() != SKILL_FILE;
            if want.executable || is_skill_part {
                format!("in the `{}` that comes with `{file}`", want.path.file_name()).into()
            } else {
                format!("in `{file}`").into()
            }
        }
        (_, Some(id @ DefinitionId::Agent(_))) => hint!["with `extend` or ", eject(id)],
        (_, Some(id)) => unless_locked(id),
        (_, None) => "in a definition of your own".into(),
    }
}

fn own_file(origin: &Origin) -> Option<&str> {
    let is_own =
        |file: &&str| file.starts_with(".taskflow/") && !file.starts_with(".taskflow/packs/");
    origin.file().filter(is_own)
}
