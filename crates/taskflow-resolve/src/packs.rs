//! The definitions that a pack installs, and which of them a project skips.

use indexmap::IndexSet;
use taskflow_schema::{
    Code, Config, DefinitionId, DefinitionKind, Diagnostic, HarnessSet, Item, Origin, PackManifest,
    PackName, Reference, did_you_mean,
};

use crate::builder::Stack;
use crate::{Layer, LookupError, Registry, lookup};

/// A pack's `pack.json`, with the ids of the definitions in its `install` list.
#[derive(Debug, Clone)]
pub(crate) struct PackSettings {
    pub(crate) manifest: PackManifest,
    pub(crate) install: IndexSet<DefinitionId>,
}

/// One definition in a pack's `install` list, and whether a project installs it.
#[derive(Debug, Clone)]
pub struct Arrival {
    /// The pack.
    pub pack: PackName,
    /// The definition.
    pub id: DefinitionId,
    /// Whether the definition is locked, or is a bundle with a locked member.
    pub is_locked: bool,
    /// Whether the project installs the definition.
    pub is_taken: bool,
}

impl Registry {
    /// All that `config` installs: its own `install` list, and then the definitions that its packs
    /// install.
    pub fn items(&self, config: &Config) -> Vec<Item> {
        let taken = self.arrivals(config).into_iter().filter(|arrival| arrival.is_taken);
        config.install.iter().cloned().chain(taken.map(|arrival| Item::from(&arrival.id))).collect()
    }

    /// The definitions in the `install` list of each pack in `config`.
    ///
    /// `skip` leaves out a locked definition only while the project installs nothing at all.
    pub fn arrivals(&self, config: &Config) -> Vec<Arrival> {
        let mut arrivals = Vec::new();
        for (pack, pin) in &config.packs {
            let ids = self.packs.get(pack).into_iter().flat_map(|supplied| &supplied.install);
            arrivals.extend(ids.map(|id| Arrival {
                pack: pack.clone(),
                id: id.clone(),
                is_locked: self.contains_locked(id),
                is_taken: !pin.skip.iter().any(|name| name.fits(id)),
            }));
        }
        if !config.install.is_empty() || arrivals.iter().any(|arrival| arrival.is_taken) {
            arrivals.iter_mut().for_each(|arrival| arrival.is_taken |= arrival.is_locked);
        }
        arrivals
    }

    /// The definitions that any pack installs, whether or not a config lists that pack.
    pub fn pack_items(&self) -> impl Iterator<Item = &DefinitionId> {
        self.packs.values().flat_map(|supplied| &supplied.install)
    }

    /// The `pack.json` of the pack called `name`.
    pub fn pack_manifest(&self, name: &PackName) -> Option<&PackManifest> {
        self.packs.get(name).map(|supplied| &supplied.manifest)
    }

    /// Warns of each locked definition that is not installed, and of each `skip` entry that matches
    /// nothing.
    pub fn skip_warnings(&self, config: &Config, origin: &Origin) -> Vec<Diagnostic> {
        let arrivals = self.arrivals(config);
        let dropped = arrivals.iter().filter(|arrival| arrival.is_locked && !arrival.is_taken);
        let dropped = dropped.map(|Arrival { pack, id, .. }| {
            let message = format!("the pack `{pack}` locks `{id}`, and it is not installed");
            let help = format!(
                "It is installed again as soon as you install any definition. Run \
                 `taskflow install {id}`, or `taskflow pack remove {pack}`."
            );
            Diagnostic::warning(Code::LockedNotInstalled, message)
                .at(origin.locate(&format!("packs/{pack}/skip")))
                .about(id.clone())
                .help(help)
        });
        let mut warnings: Vec<_> = dropped.collect();
        for (pack, pin) in &config.packs {
            let ids = || arrivals.iter().filter(|item| item.pack == *pack).map(|item| &item.id);
            for (index, name) in pin.skip.iter().enumerate() {
                if !ids().any(|id| name.fits(id)) {
                    let message =
                        format!("`skip` lists `{name}`, which the pack `{pack}` does not install");
                    warnings.push(
                        Diagnostic::warning(Code::UnusedSkip, message)
                            .at(origin.locate(&format!("packs/{pack}/skip/{index}")))
                            .help("Remove it, or write it as `taskflow pack list` shows it."),
                    );
                }
            }
        }
        warnings
    }

    fn contains_locked(&self, id: &DefinitionId) -> bool {
        let Some(entry) = self.entry(id) else { return false };
        let members = self.expand(entry.module().map(|module| &module.id), HarnessSet::ALL);
        let members = members.iter().filter_map(|part| self.entry(&part.module?.id.clone().into()));
        members.chain([entry]).any(|entry| entry.locked)
    }
}

impl Stack {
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
                let help = did_you_mean(id, known, "Define it, or take it off the list.");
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
