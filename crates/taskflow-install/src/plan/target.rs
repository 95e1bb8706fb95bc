//! Lines up the manifest and the wanted state by the real file that they are about.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use taskflow_fs::{FsError, Reader, Resolved, Root};
use taskflow_schema::{Code, Diagnostic, Diagnostics, ProjectPath};

use super::ownership::Records;
use crate::manifest::{Record, Stored};
use crate::shared::Slot;
use crate::want::Want;
use crate::wanted::Wanted;

/// One real file: what is recorded and wanted of it as a whole (`None`), or of each entry.
pub(super) struct TargetFile<'a> {
    pub(super) resolved: Resolved,
    pub(super) parts: BTreeMap<Option<&'a Slot>, Managed<'a>>,
}

/// A whole file or one entry: what the manifest records of it, and what is wanted of it.
pub(super) struct Managed<'a> {
    pub(super) records: Records<'a>,
    pub(super) want: Option<&'a Want>,
}

/// Groups by real path, since links can give one file several names.
pub(super) fn targets<'a>(
    (reader, wanted): (&Reader<'_>, &'a Wanted),
    places: Places,
    committed: Vec<&'a Record>,
    journaled: Vec<&'a Record>,
    problems: &mut Vec<Diagnostic>,
) -> BTreeMap<ProjectPath, TargetFile<'a>> {
    let mut places = places.into_iter().peekable();
    let mut named = Vec::with_capacity(places.len());
    for (path, slot, managed) in by_name(wanted, committed, journaled) {
        while places.next_if(|(surveyed, _)| surveyed < path).is_some() {}
        let surveyed = places.next_if(|(surveyed, _)| surveyed == path);
        match installable(path, surveyed.map_or_else(|| reader.resolve(path), |it| it.1)) {
            Ok(resolved) => named.push((resolved, slot, managed)),
            Err(error) => problems.push(error),
        }
    }
    named.sort_by(|a, b| a.0.path().cmp(b.0.path()));

    let mut targets: Vec<(ProjectPath, TargetFile<'a>)> = Vec::with_capacity(named.len());
    for (resolved, slot, managed) in named {
        if targets.last().is_none_or(|(path, _)| path != resolved.path()) {
            targets
                .push((resolved.path().clone(), TargetFile { resolved, parts: BTreeMap::new() }));
        }
        let Some((_, target)) = targets.last_mut() else { continue };
        let merged = match target.parts.entry(slot) {
            Entry::Vacant(place) => {
                place.insert(managed);
                continue;
            }
            Entry::Occupied(place) => place.into_mut(),
        };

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
pub(super) fn installable(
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

/// Paths in order, each with where it leads.
pub(super) type Places = Vec<(ProjectPath, Result<Resolved, FsError>)>;

/// The manifest, the journal, and where each file that the manifest lists really is. None of it
/// depends on what is wanted, so it can be read beside rendering.
pub(super) struct Survey<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) stored: Stored,
    pub(super) journal: Stored,
    pub(super) places: Places,
}

impl<'a> Survey<'a> {
    pub(super) fn of(root: &'a Root) -> Result<Self, Diagnostics> {
        let reader = root.reader();
        let stored = Stored::read(&reader, root.level().manifest())?;
        let journal = Stored::read(&reader, root.level().journal())?;
        let mut paths: Vec<_> = stored.manifest.owns.iter().map(|record| &record.path).collect();
        paths.dedup();
        let places = root.threads().map(paths, |path| (path.clone(), reader.resolve(path)));
        Ok(Self { reader, stored, journal, places })
    }
}
