//! Remembers the original that each override was made from, to tell when that has changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use taskflow_fs::{File, Root, Transaction};
use taskflow_install::{Action, Change, masked_diff};
use taskflow_resolve::{Entry, Layer, Registry};
use taskflow_schema::secrets::FileKind;
use taskflow_schema::{
    AgentPart, Code, DefinitionId, Diagnostic, ProjectPath, Source, Subcommand, Value, hint,
};

use super::draft::Draft;
use super::layout::{as_text, files_of, stem};
use crate::{Error, Project};

const VERSION: u32 = 1;

/// An original as the user last saw it.
#[derive(Serialize, Deserialize)]
struct Seen {
    version: u32,
    /// The text of each of its files.
    files: BTreeMap<String, String>,
}

impl Seen {
    fn of(registry: &Registry, original: &Entry) -> Self {
        let entries = [original].into_iter().chain(role_of(registry, original));
        Self { version: VERSION, files: entries.flat_map(texts_of).collect() }
    }

    fn read(root: &Root, id: &DefinitionId) -> Result<Option<Self>, Error> {
        let path = record_path(root, id);
        let Some(file) = root.reader().read(&path)? else { return Ok(None) };
        let source = Source::decode(path.as_str(), file.bytes())?;
        Ok(Some(source.origin().read_versioned(&source.json()?, VERSION)?))
    }
}

/// Where the original of the override `id` is remembered.
pub(super) fn record_path(root: &Root, id: &DefinitionId) -> ProjectPath {
    let (base, folder) = (root.level().folder(), id.kind().folder());
    let name = id.as_str().replace([':', '/'], ".");
    format!("{base}/originals/{folder}/{name}.json").parse().expect("an id fits in a path")
}

/// The file that says that `original` has been seen as it is now.
fn record_of(registry: &Registry, original: &Entry) -> File {
    File::new(format!("{:#}\n", Value::of(&Seen::of(registry, original))).into_bytes())
}

/// Before the registry `earlier` becomes `now`, remembers each original that changes under an
/// override which has no record, as one that was written by hand has none.
pub(crate) fn remember_outgoing(
    root: &Root,
    [earlier, now]: [&Registry; 2],
    transaction: &mut Transaction,
) -> Result<Vec<Change>, Error> {
    let (reader, mut changes) = (root.reader(), Vec::new());
    for entry in earlier.entries().filter(|entry| entry.layer == Layer::Project) {
        let id = entry.definition.id();
        let new = now.entry(&id).and_then(|entry| entry.replaces.as_deref());
        let Some((old, new)) = entry.replaces.as_deref().zip(new) else { continue };
        let (path, record) = (record_path(root, &id), record_of(earlier, old));
        if record != record_of(now, new) && reader.read(&path)?.is_none() {
            transaction.write_durably(reader.real(&path)?, None, record);
            changes.push(Change::new(Action::Create, path));
        }
    }
    Ok(changes)
}

fn texts_of(entry: &Entry) -> impl Iterator<Item = (String, String)> {
    let files = files_of(entry.written(), &stem(entry)).into_iter();
    files.map(|(path, file)| (path.to_string(), as_text(&file).replace("\r\n", "\n")))
}

/// The built-in `role/` module of a built-in agent, whose text an ejected copy holds.
fn role_of<'r>(registry: &'r Registry, original: &Entry) -> Option<&'r Entry> {
    let parts = &original.agent().filter(|_| original.layer == Layer::BuiltIn)?.modules;
    let role = parts.iter().find_map(|part| match part {
        AgentPart::Module(id) if id.as_str().starts_with("role/") => Some(id.clone().into()),
        _ => None,
    });
    std::iter::successors(registry.entry(&role?), |entry| entry.replaces.as_deref()).last()
}

impl Draft<'_> {
    /// Records that the user has seen `original` as it is now.
    pub(super) fn remember_original(&mut self, original: &Entry) -> Result<(), Error> {
        let path = record_path(self.root(), &original.definition.id());
        self.set(&path, Some(record_of(self.before.registry(), original)))
    }
}

impl Project {
    /// Warns of each override whose original has changed since the user last saw it.
    pub(crate) fn stale_overrides(&self) -> Vec<Diagnostic> {
        let own = self.registry.entries().filter(|entry| entry.layer == Layer::Project);
        let warnings = own.filter_map(|entry| {
            let (id, original) = (entry.definition.id(), entry.replaces.as_deref()?);
            let (message, lead) = match Seen::read(&self.root, &id) {
                Ok(seen) => {
                    let diff = self.changes_since(seen?, entry, original)?;
                    let news =
                        format!("the original of `{id}` has changed, and your copy hides that");
                    (format!("{news}:\n{}", diff.trim_end()), "Take over what you want".to_owned())
                }
                Err(_) => (
                    format!("`{}` cannot be read", record_path(&self.root, &id)),
                    format!("Compare your copy of `{id}` with its original"),
                ),
            };
            let seen = Subcommand::Eject.with(format!("{id} --seen"));
            let warning = Diagnostic::warning(Code::StaleOverride, message);
            let help = hint![lead, ", and then run ", seen, "."];
            Some(warning.at(entry.origin.locate("id")).about(id).help(help))
        });
        warnings.collect()
    }

    /// The diff from `seen` to `original`, as far as the override `entry` hides it.
    fn changes_since(&self, seen: Seen, entry: &Entry, original: &Entry) -> Option<String> {
        let now = Seen::of(&self.registry, original).files;
        let mut paths: BTreeSet<_> = seen.files.keys().chain(now.keys()).collect();
        if let Some((role, agent)) = role_of(&self.registry, original).zip(entry.agent())
            && agent.modules.iter().any(|part| part.to_string() == role.definition.id().as_str())
        {
            texts_of(role).for_each(|(path, _)| _ = paths.remove(&path));
        }
        let diffs = paths.into_iter().map(|path| {
            let [old, new] = [&seen.files, &now]
                .map(|files| FileKind::of(path).read(files.get(path).map_or("", String::as_str)));
            let name = path.rsplit('/').next().unwrap_or_default();
            masked_diff(old, new, [&format!("{name}, as last seen"), &format!("{name}, now")])
        });
        Some(diffs.collect::<String>()).filter(|diff| !diff.is_empty())
    }
}
