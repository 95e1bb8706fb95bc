//! Lines up manifest, disk and wanted state file by file, and orders the writes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use taskflow_fs::{File, FsError, Reader, Resolved, Root, Transaction, UNDO_LOG};
use taskflow_schema::{Code, Diagnostic, Diagnostics, Level, ProjectPath};

use super::backups::Backups;
use super::originals::{Replacements, kept_warning};
use super::ownership::Records;
use super::survey::{Places, Survey};
use super::{Action, Change, InstallError, Originals, Plan, Policy};
use crate::content::Content;
use crate::digest::Digest;
use crate::manifest::{Holder, Made, Manifest, Record, Stored};
use crate::shared::Slot;
use crate::wanted::{Want, Wanted};

/// The size of the largest installed file that is read, and so of the largest that is written.
const MAX_FILE_BYTES: u64 = taskflow_schema::limits::SUPPORTING_FILE_BYTES;

/// One real file: what is recorded and wanted of it as a whole (`None`), or of each entry.
pub(super) struct TargetFile<'a> {
    pub(super) resolved: Resolved,
    pub(super) parts: BTreeMap<Option<&'a Slot>, Managed<'a>>,
}

/// A whole file or one entry: what the manifest records of it, and what is wanted of it.
#[derive(Default)]
pub(super) struct Managed<'a> {
    pub(super) records: Records<'a>,
    pub(super) want: Option<&'a Want>,
}

/// The file that is at a target now, with its hash.
type Found = Result<Option<(File, Digest)>, FsError>;

/// What every decision needs to know.
pub(super) struct Context<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) wanted: &'a Wanted,
    pub(super) policy: Policy,
    /// Set for the plan of an import, which only records.
    pub(super) originals: Option<&'a Originals>,
    /// What the manifest and the journal say that taskflow made.
    pub(super) made: BTreeSet<Made>,
    pub(super) replacements: Replacements<'a>,
}

/// What the decisions add up to.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) changes: Vec<Change>,
    pub(super) problems: Vec<Diagnostic>,
    pub(super) manifest: Manifest,
    /// The real paths of the files that the new manifest lists.
    pub(super) held: Vec<ProjectPath>,
    /// Each file that holds or held a hook of taskflow's, with the text that it will have.
    pub(super) hook_files: Vec<(ProjectPath, String)>,
    /// The originals that stay in place though their definitions no longer want them.
    pub(super) kept_originals: Vec<String>,
    /// The folders that a removed original may leave empty.
    pub(super) vacated: BTreeSet<ProjectPath>,
    // In the order of writing: a hook's script exists before the hook does, and until it does not.
    pub(super) backups: Backups,
    pub(super) files: Transaction,
    pub(super) shared_files: Transaction,
    pub(super) removals: Transaction,
}

impl Draft {
    /// A file of hooks that will go on naming `script`, and not just a longer name that starts so.
    pub(super) fn still_names(&self, script: &ProjectPath) -> Option<&ProjectPath> {
        let goes_on =
            |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || "._-/".contains(c));
        let names = |text: &str| text.split(script.as_str()).skip(1).any(|rest| !goes_on(rest));
        self.hook_files.iter().find(|(_, text)| names(text)).map(|(path, _)| path)
    }
}

pub(super) fn plan(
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
    let targets = targets(&context, places, committed, journaled, &mut draft.problems);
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
        originals.record_replaced(&context.reader, &mut draft);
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
    Ok(Plan { root: root.clone(), changes, warnings, written_by, transaction, held })
}

/// Groups by real path, since links can give one file several names.
fn targets<'a>(
    context: &Context<'a>,
    places: Places,
    committed: Vec<&'a Record>,
    journaled: Vec<&'a Record>,
    problems: &mut Vec<Diagnostic>,
) -> BTreeMap<ProjectPath, TargetFile<'a>> {
    let mut places = places.into_iter().peekable();
    let mut named = Vec::with_capacity(places.len());
    for (path, slot, managed) in by_name(context.wanted, committed, journaled) {
        while places.next_if(|(surveyed, _)| surveyed < path).is_some() {}
        let surveyed = places.next_if(|(surveyed, _)| surveyed == path);
        match installable(path, surveyed.map_or_else(|| context.reader.resolve(path), |it| it.1)) {
            Ok(resolved) => named.push((resolved, slot, managed)),
            Err(error) => problems.push(error),
        }
    }
    named.sort_by(|a, b| a.0.path().cmp(b.0.path()));

    let mut targets: Vec<(ProjectPath, TargetFile<'a>)> = Vec::with_capacity(named.len());
    for (resolved, slot, managed) in named {
        let Some((_, target)) = targets.last_mut().filter(|(path, _)| path == resolved.path())
        else {
            let parts = BTreeMap::from([(slot, managed)]);
            targets.push((resolved.path().clone(), TargetFile { resolved, parts }));
            continue;
        };
        let merged = target.parts.entry(slot).or_default();
        merged.records.committed.extend(managed.records.committed);
        merged.records.journaled.extend(managed.records.journaled);
        match (merged.want, managed.want) {
            // One definition's two spellings of a file: the first, in `.agents/`, suits every harness.
            (Some(first), Some(second))
                if first.owner != second.owner && first.content != second.content =>
            {
                problems.push(first.collision(second, "a link makes them one file"));
            }
            (first, second) => merged.want = first.or(second),
        }
    }
    targets.into_iter().collect()
}

/// What is recorded and wanted of each file and entry, in path order. The three lists are sorted
/// already, so merging them is far quicker than filling a map.
fn by_name<'a>(
    wanted: &'a Wanted,
    committed: Vec<&'a Record>,
    journaled: Vec<&'a Record>,
) -> impl Iterator<Item = (&'a ProjectPath, Option<&'a Slot>, Managed<'a>)> {
    let name_of = |record: &&'a Record| (&record.path, record.entry.as_deref());
    let wanted_name = |want: &&'a Want| (&want.path, want.slot.as_ref());
    let [mut committed, mut journaled] = [committed, journaled].map(|it| it.into_iter().peekable());
    let mut wants = wanted.all().peekable();
    std::iter::from_fn(move || {
        let heads = [
            committed.peek().map(name_of),
            journaled.peek().map(name_of),
            wants.peek().map(wanted_name),
        ];
        let name = heads.into_iter().flatten().min()?;
        let [committed, journaled] = [&mut committed, &mut journaled].map(|records| {
            std::iter::from_fn(|| records.next_if(|record| name_of(record) == name)).collect()
        });
        let want = wants.next_if(|want| wanted_name(want) == name);
        Some((name.0, name.1, Managed { records: Records { committed, journaled }, want }))
    })
}

/// Where `path` has `resolved` to, unless taskflow must not install there.
fn installable(
    path: &ProjectPath,
    resolved: Result<Resolved, FsError>,
) -> Result<Resolved, Diagnostic> {
    let resolved = resolved.map_err(|error| error.diagnostic())?;
    let top = resolved.path().as_str().split('/').next().unwrap_or_default();
    if top.eq_ignore_ascii_case(".taskflow") {
        let message = format!("`{path}` leads into `.taskflow/`, where nothing is installed");
        return Err(Diagnostic::error(Code::InTheWay, message)
            .help("Remove the link, or choose another path."));
    }
    Ok(resolved)
}

impl Context<'_> {
    fn resolve(&self, path: &ProjectPath) -> Result<Resolved, Diagnostic> {
        installable(path, self.reader.resolve(path))
    }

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
        let want = target.parts.get(&None).and_then(|managed| managed.want);
        if let Some(Content::File(wanted)) = want.map(|want| &want.content)
            && **wanted == *file.bytes()
        {
            file = file.with_bytes(wanted.clone());
        }
        let digest = Digest::of_file(file.bytes());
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
            Some(
                Diagnostic::error(Code::IncludeOfOutput, message)
                    .at(origin.locate("ref"))
                    .help(help),
            )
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
            Some(managed) => self.plan_file(path, managed, found, digest, draft)?,
            None => self.plan_entries(target, found, draft)?,
        }
        if draft.manifest.owns.len() > records {
            let missing = match target.resolved.exists() {
                true => Vec::new(),
                false => self.reader.missing_folders(path).map_err(|error| error.diagnostic())?,
            };
            draft.manifest.made.extend(missing.into_iter().map(|path| Made {
                path,
                kind: Holder::Folder,
                at: Vec::new(),
            }));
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
            } else if self.resolve(&made.path).is_ok_and(|real| *real.path() == made.path) {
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
    let real = |path| Ok::<_, FsError>(reader.resolve(&ProjectPath::literal(path))?.path().clone());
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
        Some(old) => transaction.write(
            manifest_path,
            Some(old.clone()),
            old.with_bytes(manifest_file.shared_bytes()),
        ),
        None => transaction.write(manifest_path, None, manifest_file),
    }
    transaction.remove(journal_path, journal_file);
    Ok(transaction)
}

/// Refuses to write a file that the next run would refuse to read.
pub(super) fn check_size(path: &ProjectPath, bytes: usize) -> Result<(), Diagnostic> {
    if bytes as u64 <= MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!("`{path}` would be over the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Err(Diagnostic::error(Code::Limit, message)
        .help("Put less text into the definitions behind it."))
}
