//! The definitions that a pack installs, and which of them a project skips.

use taskflow_schema::{
    Code, Config, DefinitionId, Diagnostic, HarnessSet, Item, Origin, PackManifest, PackName,
    Subcommand, hint,
};

use crate::Registry;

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
            let install = Subcommand::Install.with(id.to_string());
            let remove = Subcommand::Pack.with(format!("remove {pack}"));
            let lead = "It is installed again as soon as you install any definition.";
            let help = hint![lead, " Run ", install, ", or ", remove, "."];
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
                    let list = Subcommand::Pack.with("list");
                    let warning = Diagnostic::warning(Code::UnusedSkip, message)
                        .at(origin.locate(&format!("packs/{pack}/skip/{index}")))
                        .help(hint!["Remove it, or write it as ", list, " shows it."]);
                    warnings.push(warning);
                }
            }
        }
        warnings
    }

    fn contains_locked(&self, id: &DefinitionId) -> bool {
        let Some(entry) = self.entry(id) else { return false };
        let members = self.modules_in(entry.module().map(|module| &module.id), HarnessSet::ALL);
        entry.locked || members.iter().any(|member| self.is_locked(&member.id))
    }
}
