//! Lays each layer's definitions over the earlier ones, and applies what a pack locks and installs.

use indexmap::IndexSet;
use taskflow_schema::{
    Code, Definition, DefinitionId, DefinitionKind, Definitions, Diagnostic, Item,
    LOCKED_MODULE_IDS, ModuleKind, Origin, PackManifest, Reference, Threads, did_you_mean, slug,
};

use crate::entry::{EXTEND_INSTEAD, Entries};
use crate::faults::Unread;
use crate::{Entry, Layer, LookupError, lookup};

/// The help for a name in `pack.json` that fits no definition.
const DEFINE_IT: &str = "Define it, or take it off the list.";

/// The entries of the layers so far, with what was wrong in them.
#[derive(Default)]
pub(crate) struct Stack {
    pub(crate) entries: Entries,
    pub(crate) unread: Unread,
    pub(crate) problems: Vec<Diagnostic>,
    pub(crate) threads: Threads,
}

impl Stack {
    pub(crate) fn add(&mut self, definitions: Definitions, layer: &Layer) {
        self.problems.extend(definitions.problems);
        self.unread.ids.extend(definitions.broken);
        self.unread.routeless.extend(definitions.routeless);
        self.entries.reserve(definitions.found.len());
        let problems = self.threads.map(&definitions.found, |(one, origin)| one.problems(origin));
        for ((definition, origin), problems) in definitions.found.into_iter().zip(problems) {
            self.problems.extend(problems);
            let id = definition.id();
            let locked = *layer == Layer::BuiltIn && is_locked_when_shipped(&definition);
            let layer = layer.clone();
            let entry = Entry { definition, origin, layer, locked, replaces: None, template: None };
            if let Some(refusal) = self.refusal(&id, &entry) {
                self.problems.push(refusal.at(entry.origin.locate("id")));
                self.unread.ids.insert(id);
            } else if let Some(earlier) = self.entries.get_mut(&id) {
                let replaced = std::mem::replace(earlier, entry);
                earlier.replaces = Some(Box::new(replaced));
            } else {
                self.entries.insert(id, entry);
            }
        }
    }

    /// Why `entry` cannot take the id `id`.
    fn refusal(&self, id: &DefinitionId, entry: &Entry) -> Option<Diagnostic> {
        let (kind, name) = (id.kind(), id.as_str());
        let Some(earlier) = self.entries.get(id) else {
            if id.is_custom() || entry.layer == Layer::BuiltIn {
                return None;
            }
            let built_in = self.entries.keys().take_while(|other| !other.is_custom());
            let candidates =
                built_in.filter(|other| other.kind() == kind).map(DefinitionId::as_str);
            let own =
                format!("Ids of your own start with `custom:`, as in `custom:{}`.", slug(name));
            let message = format!("there is no built-in {kind} `{name}` to override");
            let help = did_you_mean(name, candidates, own);
            return Some(Diagnostic::error(Code::ReservedId, message).help(help));
        };
        if earlier.layer.rank() == entry.layer.rank() {
            let other =
                earlier.origin.locate("id").map(|place| format!("; the first is at {place}"));
            let message = format!("{kind} `{name}` is defined twice{}", other.unwrap_or_default());
            let help = match entry.layer {
                Layer::Project | Layer::Team => "Give one of them another `id`.",
                _ => "Give one of them another `id` at its source, or remove one pack.",
            };
            return Some(Diagnostic::error(Code::DuplicateId, message).help(help));
        }
        earlier.locked.then(|| {
            let by = match &earlier.layer {
                Layer::Pack(pack) => format!(" by the pack `{pack}`"),
                _ => String::new(),
            };
            let message = format!("{kind} `{name}` is locked{by}, and cannot be overridden");
            Diagnostic::error(Code::Locked, message).help(EXTEND_INSTEAD)
        })
    }

    /// Locks what a pack's manifest names, and the members of the bundles among that.
    ///
    /// An agent that is `arriving` locks the pack's modules that it lists. Any other does not,
    /// since projects of the first release may override those.
    pub(crate) fn lock(
        &mut self,
        layer: &Layer,
        manifest: &PackManifest,
        origin: &Origin,
        arriving: &IndexSet<DefinitionId>,
    ) {
        let mut pending = Vec::new();
        for (index, reference) in manifest.locked.iter().enumerate() {
            let ids = lookup::candidates(reference.as_str(), None);
            let ids =
                ids.filter(|id| self.entries.contains_key(id) || self.unread.ids.contains(id));
            let before = pending.len();
            pending.extend(ids);
            if pending.len() == before {
                let own = self.ids_in_layer(layer).map(DefinitionId::as_str);
                let help = did_you_mean(reference.as_str(), own, DEFINE_IT);
                let message = format!("the pack locks `{reference}`, which is not defined");
                let error = Diagnostic::error(Code::UnknownId, message).help(help);
                self.problems.push(error.at(origin.locate(&format!("locked/{index}"))));
            }
        }
        let agents = pending.iter().filter(|id| arriving.contains(*id));
        let agents =
            agents.filter_map(|id| self.entries.get(id).filter(|one| one.agent().is_some()));
        let listed = agents.flat_map(|agent| agent.listed().map(|(_, module)| module));
        let is_packs =
            |id: &DefinitionId| self.entries.get(id).is_some_and(|one| one.layer == *layer);
        pending.extend(Vec::from_iter(listed.filter(is_packs)));
        while let Some(id) = pending.pop() {
            if let Some(entry) = self.entries.get_mut(&id).filter(|entry| !entry.locked) {
                entry.locked = true;
                if entry.module().is_some() {
                    pending.extend(entry.listed().map(|(_, member)| member));
                }
            }
        }
    }

    /// Resolves the `install` list of the pack `layer` to ids. Call this before the project's
    /// definitions are added, so that none of them can change what a short name means.
    pub(crate) fn arriving(
        &mut self,
        layer: &Layer,
        manifest: &PackManifest,
        origin: &Origin,
    ) -> IndexSet<DefinitionId> {
        let mut ids = IndexSet::new();
        for (index, item) in manifest.install.iter().enumerate() {
            match item {
                Item::All(kind) => {
                    ids.extend(self.ids_in_layer(layer).filter(|id| id.kind() == *kind).cloned())
                }
                Item::One(name) => match self.resolve_reference(name, layer) {
                    Ok(id) => ids.extend(id),
                    Err(error) => {
                        self.problems.push(error.at(origin.locate(&format!("install/{index}"))));
                    }
                },
                _ => {}
            }
        }
        ids
    }

    /// Resolves `name`, and prefers the pack's own definitions. Returns `None` if the definition
    /// could not be read.
    fn resolve_reference(
        &self,
        name: &Reference,
        layer: &Layer,
    ) -> Result<Option<DefinitionId>, Diagnostic> {
        let candidates = || lookup::candidates(name.as_str(), None);
        let (own, others): (Vec<_>, Vec<_>) = candidates()
            .filter(|id| self.entries.contains_key(id))
            .partition(|id| self.entries[id].layer == *layer);
        let fitting = if own.is_empty() { others } else { own };
        match &fitting[..] {
            [only] => Ok(Some(only.clone())),
            [] if candidates().any(|id| self.unread.ids.contains(&id)) => Ok(None),
            [] => {
                let id = DefinitionKind::split(name.as_str()).map_or(name.as_str(), |(_, id)| id);
                let known = self.ids_in_layer(layer).map(DefinitionId::as_str);
                let help = did_you_mean(id, known, DEFINE_IT);
                let message = format!("the pack installs `{name}`, which is not defined");
                Err(Diagnostic::error(Code::UnknownId, message).help(help))
            }
            _ => {
                let error = LookupError::Ambiguous { name: name.to_string(), candidates: fitting };
                Err(error.diagnostic())
            }
        }
    }

    fn ids_in_layer(&self, layer: &Layer) -> impl Iterator<Item = &DefinitionId> {
        self.entries.iter().filter(move |(_, entry)| entry.layer == *layer).map(|(id, _)| id)
    }
}

fn is_locked_when_shipped(definition: &Definition) -> bool {
    let Definition::Module(module) = definition else { return false };
    LOCKED_MODULE_IDS.contains(&module.id.as_str())
        || matches!(module.kind, ModuleKind::Transition(_) | ModuleKind::Handover(_))
}
