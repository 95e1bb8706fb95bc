//! The packs of a project: what each is pinned to, and whether its repository has moved on.

use serde::Serialize;
use taskflow_resolve::Registry;
use taskflow_schema::{Config, DefinitionId, PackName};

use super::fetch;
use crate::{Error, Workspace};

/// A pack as the project pins it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PinnedPack {
    /// What the project calls it.
    pub name: PackName,
    /// The version in its `pack.json`.
    pub version: Option<String>,
    /// The description in its `pack.json`.
    pub description: Option<String>,
    /// Its repository.
    pub url: String,
    /// The branch, tag or commit that updates follow. `None` means the default branch.
    pub rev: Option<String>,
    /// The commit that the project has a copy of.
    pub commit: String,
    /// The definitions that the pack installs.
    pub items: Vec<PackItem>,
}

/// A definition that a pack installs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PackItem {
    /// The flow, agent or module.
    pub id: DefinitionId,
    /// Whether the project cannot uninstall it alone.
    pub locked: bool,
    /// Whether the project has uninstalled it.
    pub skipped: bool,
}

/// A pack whose revision names another commit than the one that is pinned.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OutdatedPack {
    /// The pack as it is.
    #[serde(flatten)]
    pub pinned: PinnedPack,
    /// The commit that an update would pin.
    pub latest_commit: String,
    /// The version in that commit's `pack.json`.
    pub latest_version: Option<String>,
    /// Whether an update would change a file in the project's copy of the pack.
    pub files_differ: bool,
}

impl Workspace {
    /// The project's packs, in the config's order.
    pub fn packs(&self) -> Vec<PinnedPack> {
        let packs = self.config().packs.iter().map(|(name, pin)| {
            let manifest = self.registry().pack_manifest(name);
            PinnedPack {
                name: name.clone(),
                version: manifest.and_then(|manifest| manifest.version.clone()),
                description: manifest.and_then(|manifest| manifest.description.clone()),
                // No command stores a credential, but a person may have typed one in.
                url: fetch::without_credential(&pin.url),
                rev: pin.rev.clone(),
                commit: pin.commit.clone(),
                items: items_of(name, self.registry(), self.config()),
            }
        });
        packs.collect()
    }

    /// The packs that have a newer commit. It asks each pack's repository with the user's `git`,
    /// and writes nothing in the project.
    pub fn outdated_packs(&self) -> Result<Vec<OutdatedPack>, Error> {
        let mut outdated = Vec::new();
        for (pinned, pin) in self.packs().into_iter().zip(self.config().packs.values()) {
            let snapshot = fetch::snapshot(self.root(), &pin.url, pin.rev.as_deref())?;
            if snapshot.commit() == pin.commit {
                continue;
            }
            // The pack is outdated even if the new commit is not a usable pack. An update reports
            // why it is not.
            let latest = fetch::read(&snapshot, &pin.url).ok();
            outdated.push(OutdatedPack {
                pinned,
                latest_commit: snapshot.commit().to_owned(),
                latest_version: latest.as_ref().and_then(|copy| copy.manifest().ok()?.0.version),
                files_differ: latest.is_none_or(|copy| copy.hash() != pin.hash),
            });
        }
        Ok(outdated)
    }
}

pub(super) fn items_of(pack: &PackName, registry: &Registry, config: &Config) -> Vec<PackItem> {
    let own = registry.arrivals(config).into_iter().filter(|arrival| arrival.pack == *pack);
    own.map(|item| PackItem { id: item.id, locked: item.is_locked, skipped: !item.is_taken })
        .collect()
}
