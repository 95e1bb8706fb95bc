//! Packs: definitions from a git repository. They are copied into the project, so that nothing
//! later needs a network.

mod copy;
mod error;
mod fetch;
mod listing;
mod repository;
mod review;
pub(crate) mod skips;

use serde::Serialize;

use taskflow_resolve::Layer;
use taskflow_schema::{DefinitionId, PackName, PackPin, Value, slug};

pub use self::error::PackError;
pub use self::listing::{OutdatedPack, PackItem, PinnedPack};
pub use self::repository::PackRepository;
pub use self::review::PackCommand;
use self::review::Review;
use crate::config_file::ConfigFile;
use crate::editing::originals::remember_outgoing;
use crate::pack_copy::PackCopy;

use crate::sources::Sources;
use crate::{Editor, Error, Outcome, Project};

/// A pack to add.
#[derive(Debug, Clone)]
pub struct NewPack {
    url: String,
    rev: Option<String>,
    name: Option<PackName>,
}

impl NewPack {
    /// The default branch of `url`, which is anything that `git clone` takes. A relative path starts
    /// at the project's root.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), rev: None, name: None }
    }

    /// Follows this branch, tag or commit.
    #[must_use]
    pub fn rev(self, rev: impl Into<String>) -> Self {
        Self { rev: Some(rev.into()), ..self }
    }

    /// Gives the pack this name. The default is the name in its `pack.json`, or else the
    /// repository's.
    #[must_use]
    pub fn name(self, name: PackName) -> Self {
        Self { name: Some(name), ..self }
    }
}

/// What adding or updating packs did. Nothing is installed until the next install.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct PackOutcome {
    /// The files that were written.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Each pack that was fetched.
    pub packs: Vec<FetchedPack>,
}

/// One pack, as it was fetched.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FetchedPack {
    /// What the project calls it.
    pub name: PackName,
    /// The commit that is now pinned.
    pub commit: String,
    /// The commit that was pinned before.
    pub previous_commit: Option<String>,
    /// The version in its `pack.json`.
    pub version: Option<String>,
    /// What it would run or permit on the user's machine that is new or has changed.
    pub commands: Vec<PackCommand>,
    /// The definitions that the pack installs.
    pub items: Vec<PackItem>,
    /// The definitions that it installs now, and did not before.
    pub new_items: Vec<DefinitionId>,
    /// The definitions that it installed before, and no longer does.
    pub dropped_items: Vec<DefinitionId>,
}

impl Editor {
    /// Fetches a pack with the user's `git`, checks it, copies it into the project and pins it in
    /// the config.
    pub fn add_pack(&self, new: &NewPack) -> Result<PackOutcome, Error> {
        ConfigFile::require(&self.root)?;
        let checkout = fetch::fetch(self.root.path(), &new.url, new.rev.as_deref())?;
        let repository = new.url.trim_end_matches('/').trim_end_matches(".git");
        let from_url = || slug(repository.rsplit(['/', ':']).next()?).parse().ok();
        let name = new.name.clone().or_else(|| checkout.suggested_name()).or_else(from_url);
        let name = name.ok_or_else(|| PackError::Unnamed(new.url.clone()))?;
        self.store_packs(&[(name, checkout)], true)
    }

    /// Fetches the pack called `name` again. `rev` replaces the revision that it follows.
    pub fn update_pack(&self, name: &str, rev: Option<&str>) -> Result<PackOutcome, Error> {
        let file = ConfigFile::require(&self.root)?;
        let (name, pin) = find(&file, name)?;
        let checkout = fetch::fetch(self.root.path(), &pin.url, rev.or(pin.rev.as_deref()))?;
        self.store_packs(&[(name.clone(), checkout)], false)
    }

    /// Fetches every pack again. If one fails, none is updated.
    pub fn update_packs(&self) -> Result<PackOutcome, Error> {
        let file = ConfigFile::require(&self.root)?;
        let fetched = file.config().packs.iter().map(|(name, pin)| {
            Ok((name.clone(), fetch::fetch(self.root.path(), &pin.url, pin.rev.as_deref())?))
        });
        self.store_packs(&fetched.collect::<Result<Vec<_>, Error>>()?, false)
    }

    /// Removes a pack's copy, its pin, and the `install` entries for what only this pack defines.
    pub fn remove_pack(&self, name: &str) -> Result<Outcome, Error> {
        self.transact(&mut |staged| {
            let mut file = ConfigFile::require(&self.root)?;
            let (name, pin) = find(&file, name).map(|(name, pin)| (name.clone(), pin.clone()))?;
            let mut sources = Sources::read(&self.root, file.config())?;
            let before = Project::assemble(&self.root, &file, sources.clone()).ok();
            let is_its_own = |item: &Value| {
                let entry =
                    item.as_str().and_then(|item| before.as_ref()?.registry.find(item).ok());
                entry.is_some_and(|entry| {
                    entry.layer == Layer::Pack(name.clone()) && entry.replaces.is_none()
                })
            };
            let is_last = file.config().packs.len() == 1;
            file.edit(|json| {
                json.retain(&["install"], |item| !is_its_own(item));
                match is_last {
                    true => json.remove(&[], "packs"),
                    false => json.remove(&["packs"], name.as_str()),
                }
                Ok(())
            })?;
            let none = PackCopy::empty(&name);
            let old = sources.packs.shift_remove(&name).unwrap_or(none.clone());
            Project::assemble(&self.root, &file, sources)?.wanted()?;
            staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
            copy::replace(&self.root.reader(), &old, Some(&pin), &none, staged)
        })
    }

    /// Checks the `fetched` packs, copies them into the project and pins them, in one transaction.
    fn store_packs(
        &self,
        fetched: &[(PackName, fetch::Checkout)],
        adding: bool,
    ) -> Result<PackOutcome, Error> {
        let mut packs = Vec::new();
        let outcome = self.transact(&mut |staged| {
            packs.clear();
            let (reader, mut reviews) = (self.root.reader(), Vec::new());
            let mut file = ConfigFile::require(&self.root)?;
            let mut sources = Sources::read(&self.root, file.config())?;
            let earlier_config = file.config().clone();
            let builder = sources.clone().into_builder().config(&earlier_config, file.origin());
            let (earlier, _) = builder.build_with_faults();
            for (name, checkout) in fetched {
                let old_pin = file.config().packs.get(name).cloned();
                let new = checkout.pack_copy(name);
                let mut pin = checkout.pin.clone();
                pin.skip = old_pin.iter().flat_map(|old| old.skip.clone()).collect();
                if adding && old_pin.as_ref().is_some_and(|old| *old != pin) {
                    return Err(PackError::Exists(name.clone()).into());
                }
                file.edit(|json| json.set(&["packs"], name.as_str(), &Value::of(&pin)))?;
                // The pack's folder is read even if the config has no pin for it, so that its files
                // are backed up.
                let old = PackCopy::read(&reader, name)?;
                copy::replace(&reader, &old, old_pin.as_ref(), &new, staged)?;
                // Only a copy that matches its pin is known to have been reviewed.
                let is_pinned = old_pin.as_ref().is_some_and(|pin| pin.hash == old.hash());
                let review = Review::new(is_pinned.then_some(&old), &new);
                reviews.push((name, pin, old_pin, review));
                sources.packs.insert(name.clone(), new);
            }
            let project = Project::assemble(&self.root, &file, sources)?;
            staged.outcome.warnings = [
                project.registry.warnings(),
                project.wanted()?.warnings(),
                &project.registry.unused_baseline(&project.selection()),
            ]
            .concat();
            for (name, pin, old_pin, review) in reviews {
                let registry = &project.registry;
                staged.outcome.warnings.extend(review.hidden_changes(name, registry));
                skips::prune(registry, &mut file, name)?;
                let items = listing::items_of(name, registry, file.config());
                let before = listing::items_of(name, &earlier, &earlier_config);
                packs.push(FetchedPack {
                    name: name.clone(),
                    commit: pin.commit,
                    previous_commit: old_pin.map(|pin| pin.commit),
                    version: registry.pack_manifest(name).and_then(|pack| pack.version.clone()),
                    commands: review.commands(name, &earlier, registry),
                    new_items: installed_only_in(&items, &before),
                    dropped_items: installed_only_in(&before, &items),
                    items,
                });
            }
            project.drop_accepted(&mut staged.outcome.warnings);
            let versions = [&earlier, &project.registry];
            let records = remember_outgoing(&self.root, versions, &mut staged.transaction)?;
            staged.outcome.changes.extend(records);
            staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
            Ok(())
        })?;
        Ok(PackOutcome { outcome, packs })
    }
}

/// The definitions that `these` installs and `those` does not.
fn installed_only_in(these: &[PackItem], those: &[PackItem]) -> Vec<DefinitionId> {
    let is_elsewhere = |id: &DefinitionId| those.iter().any(|item| item.id == *id && !item.skipped);
    let only = these.iter().filter(|item| !item.skipped && !is_elsewhere(&item.id));
    only.map(|item| item.id.clone()).collect()
}

fn find<'a>(file: &'a ConfigFile, name: &str) -> Result<(&'a PackName, &'a PackPin), PackError> {
    let packs = &file.config().packs;
    packs.get_key_value(name).ok_or_else(|| PackError::Unknown {
        name: name.to_owned(),
        known: packs.keys().cloned().collect(),
    })
}
