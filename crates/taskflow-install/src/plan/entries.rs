//! Plans the entries that taskflow owns in a file that is the user's.

use std::collections::{BTreeSet, HashMap, HashSet, hash_map};

use taskflow_fs::File;
use taskflow_schema::{Code, Diagnostic, ProjectPath, Source};

use super::context::{Context, Draft, check_size};
use super::decision::{Effect, Observed};
use super::target::TargetFile;
use crate::content::Content;
use crate::digest::Digest;
use crate::harness;
use crate::manifest::{Holder, Made, Record};
use crate::shared::{
    Document, Edit, Entry, Format, KeyPath, Shape, Slot, VERSION_KEY, version_unneeded,
    without_marks,
};
use crate::want::Want;

/// The entries of a file that are in the same objects and lists as taskflow's.
#[derive(Default)]
struct FoundEntries {
    known: HashMap<Slot, Entry>,
    /// The user's hooks that are alone in their groups, in file order, by event and matcher.
    users_hooks: HashMap<(KeyPath, Option<String>), Vec<Entry>>,
    /// For each of taskflow's hooks, how many of `users_hooks` stand before it.
    ahead: HashMap<Slot, usize>,
}

impl FoundEntries {
    fn new(document: &Document, target: &TargetFile<'_>) -> Result<Self, Diagnostic> {
        let mut found_entries = Self::default();
        for (shape, at) in containers(target.parts.keys().flatten().copied().collect()) {
            for entry in document.entries(shape, at)? {
                if target.parts.contains_key(&Some(&entry.slot)) {
                    let ahead = found_entries.peers(&entry.slot);
                    found_entries.ahead.entry(entry.slot.clone()).or_insert(ahead);
                    found_entries.known.entry(entry.slot.clone()).or_insert(entry);
                } else if entry.slot.is_hook() && entry.alone {
                    found_entries.add_users_hook(&entry.slot.clone(), entry);
                }
            }
        }
        Ok(found_entries)
    }

    /// Finds taskflow's hook after its command was edited by hand, which changes its slot. If the
    /// user seems to have more hooks than `record` counted, the one at the recorded position is
    /// taskflow's. Removes that hook from the user's, and returns it.
    fn take_edited_hook(&mut self, slot: &Slot, record: &Record) -> Option<Entry> {
        let users_hooks = self.users_hooks.get_mut(&event_and_matcher(slot));
        let users_hooks = users_hooks.filter(|hooks| hooks.len() > record.peers)?;
        let ahead = record.peers.saturating_sub(record.behind);
        self.ahead.insert(slot.clone(), ahead);
        Some(users_hooks.remove(ahead))
    }

    fn add_users_hook(&mut self, slot: &Slot, hook: Entry) {
        self.users_hooks.entry(event_and_matcher(slot)).or_default().push(hook);
    }

    fn peers(&self, slot: &Slot) -> usize {
        self.users_hooks.get(&event_and_matcher(slot)).map_or(0, Vec::len)
    }
}

/// The objects and lists that hold `slots`. Sorted slots give each one once.
fn containers(mut slots: Vec<&Slot>) -> impl Iterator<Item = (Shape, &KeyPath)> {
    slots.dedup_by_key(|slot| (slot.shape, &slot.at));
    slots.into_iter().map(|slot| (slot.shape, &slot.at))
}

fn event_and_matcher(slot: &Slot) -> (KeyPath, Option<String>) {
    (slot.at.clone(), slot.matcher.clone())
}

impl Context<'_> {
    pub(super) fn plan_entries(
        &self,
        target: &TargetFile<'_>,
        file: Option<File>,
        draft: &mut Draft,
    ) -> Result<(), Diagnostic> {
        let path = target.resolved.path();
        let mut formats = target.parts.keys().flatten().map(|slot| slot.shape.format());
        let Some(format) = formats.next() else { return Ok(()) };
        if formats.any(|other| other != format) {
            let message = format!("`{path}` would have to hold entries in two different formats");
            return Err(Diagnostic::error(Code::Collision, message)
                .help("Replace the symbolic link that leads to it with a separate file."));
        }
        let found = file.as_ref().map_or(&[][..], File::bytes);
        let document = Document::parse(path, found, format)?;
        let mut found_entries = FoundEntries::new(&document, target)?;
        if format == Format::Json {
            draft.problems.extend(ignored_by_harness(&document, target));
        }

        let (first_record, first_change) = (draft.manifest.owns.len(), draft.changes.len());
        let mut edits = Vec::new();
        // The entries of each backup, so that a backup is parsed once however many are put back.
        let mut saved_entries: HashMap<_, HashMap<Slot, Entry>> = HashMap::new();
        for (slot, managed) in &target.parts {
            let Some(slot) = *slot else { continue };
            let recorded = managed.records.committed.first();
            let entry = found_entries.known.remove(slot);
            let entry = entry.or_else(|| found_entries.take_edited_hook(slot, recorded?));
            let found = entry.as_ref().map(|entry| Content::Entry(entry.value.clone()));
            let digest = found.as_ref().map(Content::digest);
            let annotated = entry.as_ref().is_some_and(|entry| entry.annotated);
            let observed =
                Observed { path, file: file.as_ref(), managed, found, digest, annotated };
            let edit = match self.decide(observed, draft)? {
                Effect::Write(Want { content: Content::Entry(value), .. }) => {
                    Some(Edit::Set(value.clone()))
                }
                Effect::Remove => Some(Edit::Remove),
                Effect::PutBack(digest, saved) => {
                    let entries = match saved_entries.entry((digest, slot.shape, &slot.at)) {
                        hash_map::Entry::Occupied(parsed) => parsed.into_mut(),
                        hash_map::Entry::Vacant(place) => {
                            let entries = Document::parse(path, saved.bytes(), format)?
                                .entries(slot.shape, &slot.at)?;
                            // Reversed, so that the first of two equal hooks is the one that is kept.
                            let entries = entries.into_iter().rev();
                            place.insert(entries.map(|entry| (entry.slot.clone(), entry)).collect())
                        }
                    };
                    entries.remove(slot).map(Edit::PutBack)
                }
                Effect::Write(_) | Effect::Nothing => None,
            };
            let is_released = edit.is_none() && managed.want.is_none() && slot.is_hook();
            match (edit, entry) {
                (Some(edit), entry) => {
                    edits.push((entry.map_or_else(|| slot.clone(), |entry| entry.slot), edit))
                }
                (None, Some(entry)) if is_released => {
                    let may_rewrite = self.originals.is_none() && !entry.annotated;
                    let plain = without_marks(&entry.value).filter(|_| may_rewrite);
                    edits.extend(plain.map(|plain| (entry.slot.clone(), Edit::Set(plain))));
                    // A hand-edited hook that taskflow stops managing counts as the user's from now
                    // on.
                    if entry.alone {
                        found_entries.add_users_hook(slot, entry);
                    }
                }
                (None, _) => {}
            }
        }

        let changed = draft.changes.len() > first_change;
        for record in draft.manifest.owns[first_record..].iter_mut().filter(|_| changed) {
            let Some(slot) = record.entry.as_deref() else { continue };
            record.peers = found_entries.peers(slot);
            record.behind =
                found_entries.ahead.get(slot).map_or(0, |at| record.peers.saturating_sub(*at));
        }
        let mut holders = self.holders(path);
        let is_vacated = draft.manifest.owns.len() == first_record;
        if is_vacated && holders.containers.contains(&version_unneeded()) {
            edits.push((Slot::new(Shape::Member, &[], VERSION_KEY), Edit::Remove));
        }
        let edited =
            changed.then(|| document.edited(&edits, &mut holders.containers)).transpose()?;
        if target.parts.keys().flatten().any(|slot| slot.is_hook()) {
            let as_found = || String::from_utf8_lossy(found).into_owned();
            draft.hook_files.push((path.clone(), edited.clone().unwrap_or_else(as_found)));
        }
        let wanted = target.parts.iter().filter(|(_, managed)| managed.want.is_some());
        let wanted: Vec<_> = wanted.filter_map(|(slot, _)| *slot).collect();
        let text = edited.as_ref().map_or(found, String::as_bytes);
        draft.problems.extend(crate::permissions::undone(path, text, &wanted));
        if let Some(text) = edited {
            read_back(path, &text, format, &edits)?;
            stage(path, file, text, &mut holders, draft);
        }
        holders.record(path, first_record, draft);
        Ok(())
    }

    fn holders(&self, path: &ProjectPath) -> Holders {
        let first = Made { path: path.clone(), kind: Holder::File, at: Vec::new() };
        let mut holders = Holders { file: false, containers: BTreeSet::new() };
        for made in self.made.range(&first..).take_while(|made| made.path == *path) {
            holders.file |= made.kind == Holder::File;
            holders.containers.extend((made.kind == Holder::Container).then(|| made.at.clone()));
        }
        holders
    }
}

/// The file, objects and lists that taskflow created to hold its entries.
struct Holders {
    file: bool,
    containers: BTreeSet<KeyPath>,
}

impl Holders {
    /// Adds to the manifest the holders that still contain one of the records from `first_record`
    /// on.
    fn record(self, path: &ProjectPath, first_record: usize, draft: &mut Draft) {
        let records = &draft.manifest.owns[first_record..];
        if records.is_empty() {
            return;
        }
        let slots = records.iter().filter_map(|record| record.entry.as_deref());
        let in_use: Vec<_> = containers(slots.collect()).map(|(_, at)| at).collect();
        let is_needed = |at: &KeyPath| {
            at.first().is_some_and(|key| key == VERSION_KEY)
                || in_use.iter().any(|used| used.starts_with(at))
        };
        let containers =
            self.containers.into_iter().filter(is_needed).map(|at| (Holder::Container, at));
        let all = self.file.then(|| (Holder::File, Vec::new())).into_iter().chain(containers);
        draft.manifest.made.extend(all.map(|(kind, at)| Made { path: path.clone(), kind, at }));
    }
}

/// Refuses a text that the next run could not read, or in which it would not find what was set.
fn read_back(
    path: &ProjectPath,
    text: &str,
    format: Format,
    edits: &[(Slot, Edit)],
) -> Result<(), Diagnostic> {
    let refusal = |cause: &str| {
        let message = format!("`{path}` could not be read again after this change: {cause}");
        Diagnostic::error(Code::UnreadableOutput, message).help(
            "Simplify the definition that was last added or changed, or its entry in that file.",
        )
    };
    check_size(path, text.len())?;
    let document =
        Document::parse(path, text.as_bytes(), format).map_err(|error| refusal(&error.message))?;
    let mut found = HashSet::new();
    for (shape, at) in containers(edits.iter().map(|(slot, _)| slot).collect()) {
        let entries = document.entries(shape, at).map_err(|error| refusal(&error.message))?;
        found.extend(entries.iter().map(|entry| (at, Digest::of_value(&entry.value))));
    }
    for (slot, edit) in edits {
        if let Edit::Set(value) | Edit::PutBack(Entry { value, .. }) = edit
            && !found.contains(&(&slot.at, Digest::of_value(value)))
        {
            return Err(refusal(&format!("`{slot}` would not hold what was written")));
        }
    }
    Ok(())
}

fn stage(
    path: &ProjectPath,
    file: Option<File>,
    text: String,
    holders: &mut Holders,
    draft: &mut Draft,
) {
    let (path, writes) = (path.clone(), &mut draft.shared_files);
    match file {
        None if text.is_empty() => {}
        None => {
            holders.file = true;
            let file = File::new(text.into_bytes());
            // Claude Code later stores the user's account and project history in this file.
            let is_private = path.file_name() == ".claude.json";
            writes.write(path, None, if is_private { file.private() } else { file });
        }
        Some(old) if holders.file && text.trim_start_matches('\u{feff}').trim().is_empty() => {
            writes.remove(path, old)
        }
        Some(old) if old.bytes() == text.as_bytes() => writes.expect(path, Some(old)),
        Some(old) => {
            writes.write_durably(path, Some(old.clone()), old.with_bytes(text.into_bytes()))
        }
    }
}

fn ignored_by_harness(document: &Document, target: &TargetFile<'_>) -> Option<Diagnostic> {
    let harness = target.parts.values().find_map(|managed| managed.want?.read_by.iter().next())?;
    let (what, help) = document.refused_among(harness::adapter(harness).rejected_syntax())?;
    let path = target.resolved.path();
    let message = format!("{} will ignore all of `{path}`, because it has {what}", harness.title());
    let place = Source::new(path.as_str(), "").position(0);
    Some(Diagnostic::warning(Code::IgnoredByHarness, message).at(place).help(help))
}
