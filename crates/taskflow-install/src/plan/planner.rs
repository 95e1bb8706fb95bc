//! Makes a plan: decides on each file in turn, and orders the writes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::sync::Arc;

use taskflow_fs::{File, FsError, Lock, Reader, Resolved, Root, Transaction, UNDO_LOG};
use taskflow_schema::{Code, Diagnostic, Diagnostics, Level, ProjectPath};

use super::context::{Context, Draft, MAX_FILE_BYTES};
use super::originals::{Replacements, kept_warning};
use super::target::{Survey, TargetFile, installable, targets};
use super::{Action, Change, InstallError, Originals, Policy};
use crate::content::Content;
use crate::digest::Digest;
use crate::manifest::{Holder, Made, Manifest, Stored};
use crate::wanted::Wanted;

/// The file that is at a target now, with its hash if it is wanted or recorded whole.
type Found = Result<Option<(File, Option<Digest>)>, FsError>;

/// What would bring the disk in line with the definitions. Making one writes nothing.
#[derive(Debug, Clone)]
#[must_use = "a plan does nothing until it is applied"]
pub struct Plan {
    root: Root,
    changes: Vec<Change>,
    warnings: Vec<Diagnostic>,
    written_by: Option<String>,
    transaction: Transaction,
    /// The real paths of the files that taskflow will own, or own an entry in.
    held: Vec<ProjectPath>,
    /// What is applied in the place of `transaction`, if this plan stands for several.
    whole: Option<Arc<dyn Plans>>,
}

/// Plans that are applied together, such as a team's and a person's in one checkout.
pub trait Plans: fmt::Debug + Send + Sync {
    /// Makes the changes of them all.
    fn apply(&self) -> Result<(), InstallError>;
}

impl Plan {
    /// Compares `wanted` with the manifest and the files in `root`.
    pub fn new(root: &Root, wanted: &Wanted, policy: Policy) -> Result<Self, InstallError> {
        plan(root, Survey::of(root)?, wanted, policy, None)
    }

    /// Like [`new`](Self::new), but reads the manifest while `render` works out what is wanted.
    pub fn while_rendering<E: From<InstallError>>(
        root: &Root,
        render: impl FnOnce() -> Result<Wanted, E>,
        policy: Policy,
    ) -> Result<Self, E> {
        let (wanted, survey) = root.threads().join(render, || Survey::of(root));
        let (wanted, survey) = (wanted?, survey.map_err(InstallError::from)?);
        let plan = plan(root, survey, &wanted, policy, None);
        root.threads().discard(wanted);
        Ok(plan?)
    }

    /// A plan that changes only the manifest: it records `originals` as they are.
    pub fn importing(
        root: &Root,
        wanted: &Wanted,
        originals: &Originals,
    ) -> Result<Self, InstallError> {
        plan(root, Survey::of(root)?, wanted, Policy::Refuse, Some(originals))
    }

    /// Everything that differs, in path order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The changes that stop the plan from being applied.
    pub fn conflicts(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.action == Action::Conflict)
    }

    /// Whether applying it would do nothing.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// What the user should know, though it stops nothing.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The version of taskflow that wrote the manifest, if that is not this version.
    pub fn written_by_other_version(&self) -> Option<&str> {
        self.written_by.as_deref().filter(|version| *version != crate::manifest::RELEASE)
    }

    /// The real paths of the files that hold something of taskflow's once it is applied.
    pub fn held(&self) -> &[ProjectPath] {
        &self.held
    }

    /// Adds a change that the caller found, such as a conflict of its own.
    pub fn note(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// This plan, standing for `whole`, of which it is a part and which has these `changes`.
    pub fn standing_for(
        self,
        whole: Arc<dyn Plans>,
        changes: Vec<Change>,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        Self { changes, warnings, whole: Some(whole), ..self }
    }

    /// The writes, for a caller that commits them with others of its own.
    pub fn transaction(&self) -> Result<&Transaction, InstallError> {
        let conflicts: Vec<_> = self.conflicts().cloned().collect();
        if conflicts.is_empty() {
            Ok(&self.transaction)
        } else {
            Err(InstallError::Conflicts(conflicts))
        }
    }

    /// Makes every change or none. It refuses a conflict, and a file that changed since the plan.
    pub fn apply(&self) -> Result<(), InstallError> {
        match &self.whole {
            Some(whole) => whole.apply(),
            None => Ok(Lock::of(&self.root).commit(self.transaction()?)?),
        }
    }
}

fn plan(
    root: &Root,
    Survey { reader, stored, journal, places }: Survey<'_>,
    wanted: &Wanted,
    policy: Policy,
    originals: Option<&Originals>,
) -> Result<Plan, InstallError> {
    let level = root.level();
    let made = &stored.manifest.made | &journal.manifest.made;
    let replacements = Replacements::default();
    let mut context = Context { reader, wanted, policy, originals, made, replacements };

    let mut draft = Draft { problems: wanted.warnings().to_vec(), ..Draft::default() };
    let [committed, journaled] =
        [&stored, &journal].map(|stored| context.within_reach(root, &stored.manifest, &mut draft));
    let targets =
        targets((&context.reader, wanted), places, committed, journaled, &mut draft.problems);
    context.replacements = Replacements::new(&targets, &wanted.placement);
    let (whole, shared): (Vec<_>, Vec<_>) =
        targets.values().partition(|target| target.parts.contains_key(&None));
    // Shared files come first, since what becomes of a hook decides what becomes of its script.
    let plan_shared_files = || {
        draft.problems.extend(context.unfinished_edit());
        draft.problems.extend(context.outputs_included_through_links(&targets));
        draft.problems.extend(context.hidden_beside_users_files(&targets));
        draft.problems.extend(context.hidden_servers(root, &stored.manifest.owns));
        context.plan_targets(&shared, context.read_all(&shared), &mut draft);
    };
    let ((), found) = root.threads().join(plan_shared_files, || context.read_all(&whole));
    context.plan_targets(&whole, found, &mut draft);
    if let Some(originals) = originals {
        let records = originals.replaced(&context.reader, &draft.manifest.owns);
        draft.changes.extend(records.iter().map(|record| Change::of_record(Action::Adopt, record)));
        draft.manifest.owns.extend(records);
    }
    draft.problems.extend(kept_warning(&draft.kept_originals));
    draft.changes.sort_by(|a, b| a.path.cmp(&b.path));
    let warnings = Diagnostics::check(std::mem::take(&mut draft.problems))?;
    context.plan_folders(&mut draft);
    draft.manifest.owns.sort();
    draft.manifest.owns.dedup();

    let unfinished = journal.file.is_some();
    if draft.changes.is_empty() && (unfinished || draft.manifest != stored.manifest) {
        draft.changes.push(Change::new(Action::Update, ProjectPath::literal(level.manifest())));
    }
    let changes = std::mem::take(&mut draft.changes);
    let written_by = stored.written_by.clone();
    let held = std::mem::take(&mut draft.held);
    let transaction = if changes.is_empty() {
        Transaction::default()
    } else {
        order(&root.reader(), level, &context.made, draft, stored, journal)?
    };
    Ok(Plan { whole: None, root: root.clone(), changes, warnings, written_by, transaction, held })
}

impl Context<'_> {
    fn read_all(&self, targets: &[&TargetFile<'_>]) -> Vec<Found> {
        self.reader.threads().map(targets, |target| self.read(target))
    }

    fn plan_targets(&self, targets: &[&TargetFile<'_>], found: Vec<Found>, draft: &mut Draft) {
        for (target, found) in targets.iter().zip(found) {
            if let Err(error) = self.plan_target(target, found, draft) {
                draft.problems.push(error);
            }
        }
    }

    fn read(&self, target: &TargetFile<'_>) -> Found {
        let Some(mut file) = self.reader.read_resolved(&target.resolved, MAX_FILE_BYTES)? else {
            return Ok(None);
        };
        // Most files are as wanted. Sharing those bytes keeps a second copy of each out of memory.
        let whole = target.parts.get(&None);
        if let Some(Content::File(wanted)) = whole.and_then(|managed| Some(&managed.want?.content))
            && **wanted == *file.bytes()
        {
            file = file.with_bytes(wanted.clone());
        }
        let digest = whole.map(|_| Digest::of_file(file.bytes()));
        Ok(Some((file, digest)))
    }

    /// A killed run may have left half a definition, which nothing else would show.
    fn unfinished_edit(&self) -> Option<Diagnostic> {
        self.reader.resolve(&ProjectPath::literal(UNDO_LOG)).ok().filter(Resolved::exists)?;
        let message = "a command that writes definitions was stopped before it had finished";
        let help =
            "Run that command again. Any command that writes first undoes the half-done work.";
        Some(Diagnostic::warning(Code::UnfinishedRun, message).help(help))
    }

    /// A prompt that is made from an installed file would change again with each run.
    fn outputs_included_through_links(
        &self,
        targets: &BTreeMap<ProjectPath, TargetFile<'_>>,
    ) -> impl Iterator<Item = Diagnostic> {
        self.wanted.included.iter().filter_map(|(path, origin)| {
            let target = targets.get(self.reader.resolve(path).ok()?.path())?;
            let mut wants = target.parts.values().filter_map(|managed| managed.want);
            let output = &wants.find(|want| want.path != *path)?.path;
            let message = format!(
                "`{path}` is included, and a link makes it one with `{output}`, which taskflow \
                 writes to"
            );
            let help =
                "Include a file that only people edit, or list the module that holds the text.";
            let error = Diagnostic::error(Code::IncludeOfOutput, message);
            Some(error.at(origin.locate("ref")).help(help))
        })
    }

    fn plan_target(
        &self,
        target: &TargetFile<'_>,
        found: Found,
        draft: &mut Draft,
    ) -> Result<(), Diagnostic> {
        let path = target.resolved.path();
        let (found, digest) = found.map_err(|error| error.diagnostic())?.unzip();
        let records = draft.manifest.owns.len();
        match target.parts.get(&None) {
            Some(_) if target.parts.len() > 1 => {
                let message = format!("`{path}` is wanted whole, and also for entries in it");
                return Err(Diagnostic::error(Code::Collision, message)
                    .help("Uninstall one of the two first."));
            }
            Some(managed) => self.plan_file(path, managed, found, digest.flatten(), draft)?,
            None => self.plan_entries(target, found, draft)?,
        }
        if draft.manifest.owns[records..].iter().any(|record| record.set_aside.is_none()) {
            let missing = match target.resolved.exists() {
                true => Vec::new(),
                false => self.reader.missing_folders(path).map_err(|error| error.diagnostic())?,
            };
            let made = |path| Made { path, kind: Holder::Folder, at: Vec::new() };
            draft.manifest.made.extend(missing.into_iter().map(made));
            draft.held.push(path.clone());
        }
        Ok(())
    }

    /// Keeps the record of each folder that holds something, and removes the others once empty.
    fn plan_folders(&self, draft: &mut Draft) {
        let needed: HashSet<_> = draft.held.iter().flat_map(ProjectPath::folders).collect();
        let mut unneeded = std::mem::take(&mut draft.vacated);
        unneeded.retain(|folder| !needed.contains(folder.as_str()));
        for made in self.made.iter().filter(|made| made.kind == Holder::Folder) {
            if needed.contains(made.path.as_str()) {
                draft.manifest.made.insert(made.clone());
            } else if installable(&made.path, self.reader.resolve(&made.path))
                .is_ok_and(|real| *real.path() == made.path)
            {
                unneeded.insert(made.path.clone());
            }
        }
        unneeded.into_iter().rev().for_each(|folder| draft.removals.remove_folder(folder));
    }
}

/// The journal comes before the first change and goes after the last, so that a run which is
/// killed in between leaves a record of all that it may have written.
fn order(
    reader: &Reader<'_>,
    level: Level,
    made: &BTreeSet<Made>,
    draft: Draft,
    stored: Stored,
    journal: Stored,
) -> Result<Transaction, FsError> {
    let real = |path| reader.real(&ProjectPath::literal(path));
    let (manifest_path, journal_path) = (real(level.manifest())?, real(level.journal())?);
    let manifest_file = draft.manifest.to_file();
    let journal_file = if journal.file.is_some() {
        let owns = [journal.manifest.owns, draft.manifest.owns.clone()].concat();
        Manifest { owns, made: made | &draft.manifest.made }.to_file()
    } else {
        manifest_file.clone()
    };

    let mut transaction = draft.backups.writes;
    transaction.write(journal_path.clone(), journal.file, journal_file.clone());
    for phase in [draft.files, draft.shared_files, draft.removals] {
        transaction.append(phase);
    }
    match stored.file {
        same if draft.manifest == stored.manifest => transaction.expect(manifest_path, same),
        Some(old) => {
            let new = old.with_bytes(manifest_file.shared_bytes());
            transaction.write(manifest_path, Some(old), new);
        }
        None => transaction.write(manifest_path, None, manifest_file),
    }
    transaction.remove(journal_path, journal_file);
    Ok(transaction)
}
