//! Lets tasks follow an agent or a flow that was renamed, though their events never change.
//!
//! A rename leaves a small file that maps the old id to the new one, and a branch that has this
//! file uses it to read older events. Each new event also lists the former ids, for branches that
//! do not have the rename yet.

use std::collections::BTreeMap;

use taskflow_fs::Reader;
use taskflow_resolve::Registry;
use taskflow_schema::{
    Code, DefinitionId, DefinitionKind, Diagnostic, ProjectPath, Source, Value, limits,
};

use crate::event::Record;

const FOLDER: &str = ".taskflow/renamed";

/// The version of the format of a record.
const VERSION: u32 = 1;

/// How many renames in a row are followed. The limit is needed because merged branches can make a
/// cycle of renames.
pub const LONGEST_CHAIN: usize = 64;

/// The path of the file that records the new id of `old`. A module has none, because tasks never
/// name modules.
pub fn path_of(old: &DefinitionId) -> Option<ProjectPath> {
    let bare =
        old.as_str().strip_prefix("custom:").filter(|_| old.kind() != DefinitionKind::Module)?;
    format!("{FOLDER}/{}/{bare}.json", old.kind().folder()).parse().ok()
}

/// The text of the file that records a rename to `new`.
pub fn text(new: &DefinitionId) -> String {
    format!("{:#}\n", Value::object([("version", VERSION.into()), ("to", new.as_str().into())]))
}

/// The new id that the rename record in `source` names.
pub fn successor(kind: DefinitionKind, source: &Source) -> Option<DefinitionId> {
    DefinitionId::new(kind, source.json().ok()?.get("to")?.as_str()?).ok()
}

/// A warning for each definition that has the id which another was renamed from.
pub fn reused_ids(reader: &Reader<'_>, registry: &Registry) -> Vec<Diagnostic> {
    let warnings = Renames::read(reader).0.into_iter().filter_map(|(old, new)| {
        let (entry, record) = registry.entry(&old).zip(path_of(&old))?;
        let message = format!(
            "`{old}` was renamed to `{}`, and its older tasks now use this definition instead",
            new.as_str()
        );
        let help =
            format!("Give this one another id, or delete `{record}` if no such task is open.");
        Some(
            Diagnostic::warning(Code::ReusedId, message)
                .at(entry.origin.locate("id"))
                .about(old)
                .help(help),
        )
    });
    warnings.collect()
}

/// The new id of each old one.
#[derive(Debug, Default)]
pub(crate) struct Renames(BTreeMap<DefinitionId, DefinitionId>);

impl Renames {
    /// Reads all rename records. One that cannot be read is skipped, and its tasks then report that
    /// their flow is gone.
    pub(crate) fn read(reader: &Reader<'_>) -> Self {
        let listed = reader.walk(&ProjectPath::literal(FOLDER)).unwrap_or_default();
        let records = listed.into_iter().filter_map(|file| {
            let kind = DefinitionKind::ALL.into_iter().find(|kind| {
                file.path.parent().is_some_and(|folder| folder.file_name() == kind.folder())
            })?;
            let old =
                DefinitionId::new(kind, &format!("custom:{}", file.path.as_path().file_stem()?))
                    .ok()?;
            let (_, source) = reader.read_text(&file.path, limits::DEFINITION_BYTES).ok()??;
            Some((old, successor(kind, &source)?))
        });
        Self(records.collect())
    }

    fn later_ids<'a>(&'a self, id: &'a DefinitionId) -> impl Iterator<Item = &'a DefinitionId> {
        std::iter::successors(Some(id), |id| self.0.get(id)).take(LONGEST_CHAIN)
    }

    /// The ids that the flow and the agent of `record` had before.
    pub(crate) fn former_ids(&self, record: &Record) -> Vec<DefinitionId> {
        let own = ids_of(record);
        let former = self
            .0
            .keys()
            .filter(|old| !own.contains(old) && self.later_ids(old).any(|id| own.contains(id)));
        former.cloned().collect()
    }

    /// Gives `record` the ids under which `registry` knows its flow and its agents.
    fn follow(&self, record: &mut Record, registry: &Registry) {
        let (own, formerly) = (ids_of(record), &record.formerly);
        let known = |id: DefinitionId| {
            // `formerly` is about the flow and the acting agent alone.
            let former = formerly.iter().filter(|it| it.kind() == id.kind() && own.contains(&id));
            let mut aliases = [&id].into_iter().chain(former).flat_map(|id| self.later_ids(id));
            aliases.find(|id| is_known(id, registry)).cloned()
        };
        if let Some(DefinitionId::Flow(flow)) = known(record.flow.clone().into()) {
            record.flow = flow;
        }
        for agent in record.payload.agents_mut() {
            if let Some(DefinitionId::Agent(known)) = known(agent.clone().into()) {
                *agent = known;
            }
        }
    }
}

/// Follows renames in `record`, if it names a flow or an agent that `registry` lacks. Only then
/// is `renames` called.
pub(crate) fn update<'a>(
    record: &mut Record,
    registry: &Registry,
    renames: impl FnOnce() -> &'a Renames,
) {
    let agents = record.payload.agents_mut();
    let lacks_agent =
        agents.iter().any(|agent| agent.is_custom() && registry.agent(agent).is_none());
    if lacks_agent || registry.routes(&record.flow).is_none() {
        renames().follow(record, registry);
    }
}

fn is_known(id: &DefinitionId, registry: &Registry) -> bool {
    registry.entry(id).is_some() || registry.require_whole(id).is_err()
}

fn ids_of(record: &Record) -> Vec<DefinitionId> {
    [record.flow.clone().into()]
        .into_iter()
        .chain(record.payload.agent().cloned().map(Into::into))
        .collect()
}
