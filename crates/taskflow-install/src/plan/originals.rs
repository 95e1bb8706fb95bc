//! Files and entries that were the user's before a definition took them over.

use std::collections::{BTreeMap, HashMap, HashSet};

use taskflow_fs::Reader;
use taskflow_schema::{Code, DefinitionId, Diagnostic, Harness, ProjectPath, Value, quoted_list};

use super::target::TargetFile;
use crate::Placement;
use crate::digest::Digest;
use crate::line_ends::ATTRIBUTES_FILE;
use crate::manifest::{Ownership, Record};
use crate::shared::{Shape, Slot};
use crate::want::Want;

/// A warning names at most this many originals.
const MAX_NAMED: usize = 10;

/// Where rules lie until the choice of harnesses moves them to `AGENTS.md` or to Claude Code's.
const RULE_FOLDERS: [&str; 2] = [".github/instructions", ".cursor/rules"];

/// What imported definitions were read from.
#[derive(Debug, Default)]
pub struct Originals {
    /// Each definition, with each file that it was read from.
    pub files: HashSet<(DefinitionId, ProjectPath)>,
    /// Each hook's definition, with its handler.
    pub hooks: Vec<(DefinitionId, OriginalHook)>,
    /// Each definition, with each file that it installs in another place.
    pub moved: Vec<(DefinitionId, ProjectPath)>,
}

/// A hook as the user wrote it.
#[derive(Debug, Clone)]
pub struct OriginalHook {
    /// The file of hooks.
    pub path: ProjectPath,
    /// The event, as that file spells it.
    pub event: String,
    /// The matcher, if it has one.
    pub matcher: Option<String>,
    /// Whether handlers stand in matcher groups in that file.
    pub is_grouped: bool,
    /// The handler.
    pub handler: Value,
}

impl Originals {
    /// The records that `owns` lacks, of the originals whose definitions install something else: a
    /// hook with another command, or a file in another place. Without a record the original would
    /// stay, and be in use too.
    pub(super) fn replaced(&self, reader: &Reader<'_>, owns: &[Record]) -> Vec<Record> {
        let hooks = self.hooks.iter().map(|(owner, hook)| {
            let shape = if hook.is_grouped { Shape::GroupedHook } else { Shape::FlatHook };
            let at = vec!["hooks".to_owned(), hook.event.clone()];
            let slot = Slot::hook(shape, at, hook.matcher.as_deref(), &hook.handler);
            (owner, &hook.path, Some(slot), Digest::of_value(&hook.handler))
        });
        let moved = self.moved.iter().filter_map(|(owner, path)| {
            Some((owner, path, None, Digest::of_file(reader.read(path).ok()??.bytes())))
        });

        let place = |record: &Record| (record.path.clone(), record.entry.clone());
        let mut recorded: HashSet<_> = owns.iter().map(place).collect();
        let records = hooks.chain(moved).map(|(owner, path, slot, sha256)| {
            Record::new(path, slot, Some(owner.clone()), Ownership::Imported, sha256)
        });
        records.filter(|record| recorded.insert(place(record))).collect()
    }
}

/// Decides whether an original is unwanted because its definition now installs in another form, or
/// because the definition was uninstalled.
///
/// It uses only the manifest and the wanted state, not the disk, so the run after an interrupted
/// one decides the same.
#[derive(Default)]
pub(super) struct Replacements<'a> {
    placement: Placement,
    owners: HashMap<&'a DefinitionId, Owner<'a>>,
    /// The top folders that still get prompts or entries, which shows that their harness is enabled.
    live_folders: HashSet<&'a str>,
}

/// A definition that still wants something.
#[derive(Default)]
struct Owner<'a> {
    /// The top folders in which it wants something.
    wants_in: HashSet<&'a str>,
    /// The top folders in which it wants something that the manifest lacks.
    new_in: HashSet<&'a str>,
    /// The harnesses that read any of that.
    new_for: HashSet<Harness>,
    /// The top folders in which it has an original that it no longer wants, with the original's
    /// origin.
    dropped_in: BTreeMap<&'a str, Ownership>,
}

impl<'a> Replacements<'a> {
    pub(super) fn new(
        targets: &BTreeMap<ProjectPath, TargetFile<'a>>,
        placement: &Placement,
    ) -> Self {
        let mut this = Self { placement: placement.clone(), ..Self::default() };
        let top_folder = |path| placement.top_folder(path);
        let parts = || targets.values().flat_map(|target| target.parts.values());
        for (want, managed) in parts().filter_map(|managed| Some((managed.want?, managed))) {
            // All harnesses share the hook scripts' folder, so a script does not show which are
            // enabled.
            let is_for_script = want.executable || want.path.file_name() == ATTRIBUTES_FILE;
            this.live_folders.extend((!is_for_script).then(|| top_folder(&want.path)));
            let Some(id) = &want.owner else { continue };
            let new_in = managed.records.committed.is_empty().then(|| top_folder(&want.path));
            let owner = this.owners.entry(id).or_default();
            owner.wants_in.insert(top_folder(&want.path));
            owner.new_in.extend(new_in);
            owner.new_for.extend(new_in.into_iter().flat_map(|_| want.read_by.iter()));
        }
        let unwanted = parts().filter(|managed| managed.want.is_none());
        for &record in unwanted.filter_map(|managed| managed.records.committed.first()) {
            if record.origin.was_users()
                && record.set_aside.is_none()
                && !this.sets_aside(record)
                && let Some(owner) = record.owner.as_ref().and_then(|id| this.owners.get_mut(id))
            {
                owner.dropped_in.insert(top_folder(&record.path), record.origin);
            }
        }
        this
    }

    /// Whether the definition behind `record`, which is unwanted, is installed in another form.
    pub(super) fn replaces(&self, record: &Record) -> bool {
        record.owner.as_ref().and_then(|id| self.owners.get(id)).is_some_and(|owner| {
            !owner.new_in.is_empty()
                || self.live_folders.contains(self.placement.top_folder(&record.path))
        })
    }

    /// Whether the definition behind `record` still wants something.
    pub(super) fn is_installed(&self, record: &Record) -> bool {
        record.owner.as_ref().is_some_and(|id| self.owners.contains_key(id))
    }

    /// Whether `record` is a rule of the user's whose harness now gets it from another's file.
    pub(super) fn sets_aside(&self, record: &Record) -> bool {
        let owner = record.owner.as_ref().and_then(|id| self.owners.get(id));
        record.origin.was_users()
            && RULE_FOLDERS.iter().any(|folder| record.path.below(folder).is_some())
            && owner
                .is_some_and(|it| !it.wants_in.contains(self.placement.top_folder(&record.path)))
    }

    /// Returns the origin of the original that `want` replaces. The new file inherits it, so that
    /// `uninstall` leaves a renamed original in place, as it does an edited one.
    pub(super) fn inherited_origin(&self, want: &Want) -> Option<Ownership> {
        let owner = self.owners.get(want.owner.as_ref()?)?;
        // Copies for the other harnesses are taskflow's own.
        let is_successor = |folder: &str| {
            let former = harness_of(folder).filter(|it| owner.new_for.contains(it));
            !owner.new_in.contains(folder) && former.is_none_or(|it| want.read_by.contains(it))
        };
        let moved = || owner.dropped_in.iter().find(|(folder, _)| is_successor(folder));
        let beside = owner.dropped_in.get(self.placement.top_folder(&want.path));
        beside.or_else(|| moved().map(|(_, origin)| origin)).copied()
    }
}

/// The harness whose own top folder this is.
fn harness_of(folder: &str) -> Option<Harness> {
    let name = folder.strip_prefix('.')?;
    (name == "github").then_some(Harness::Copilot).or_else(|| name.parse().ok())
}

/// Says that the originals called `names` stay in use, though their definitions are uninstalled.
pub(super) fn kept_warning(names: &[String]) -> Option<Diagnostic> {
    let mut list = quoted_list(names.iter().take(MAX_NAMED), "and");
    if names.len() > MAX_NAMED {
        list += &format!(", with {} more", names.len() - MAX_NAMED);
    }
    let message = format!(
        "what you had before taskflow managed it stays in place, and harnesses still use it: {list}"
    );
    let help = "taskflow no longer manages it, so deleting its definition will not remove it. \
                Delete it by hand if you do not want it.";
    (!names.is_empty()).then(|| Diagnostic::warning(Code::OriginalKept, message).help(help))
}
