//! Packs: definitions from a git repository, vendored so that nothing later needs a network.

mod fetch;
mod review;
pub(crate) mod vendored;

use serde::Serialize;
use taskflow_install::{Action, Change};
use taskflow_resolve::Layer;
use taskflow_schema::{Diagnostic, PackName, PackPin, Value, did_you_mean, slug};

pub use self::review::PackCommand;
use self::vendored::Vendored;
use crate::config_file::ConfigFile;
use crate::editor::Staged;
use crate::sources::Sources;
use crate::{Editor, Error, Outcome, Project};

/// A pack to add.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewPack<'a> {
    /// Anything that `git clone` takes. A relative path starts at the project's root.
    pub url: &'a str,
    /// The branch, tag or commit. `None` means the default branch.
    pub rev: Option<&'a str>,
    /// What to call it. `None` means the name in its `pack.json`, or else the repository's.
    pub name: Option<PackName>,
}

impl<'a> NewPack<'a> {
    /// The default branch of `url`.
    pub fn new(url: &'a str) -> Self {
        Self { url, rev: None, name: None }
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
    /// Its hooks and MCP servers that are new or changed. They run on the user's machine.
    pub commands: Vec<PackCommand>,
}

impl Editor {
    /// Fetches a pack with the user's `git`, checks it, vendors it and pins it in the config.
    pub fn add_pack(&self, new: &NewPack<'_>) -> Result<PackOutcome, Error> {
        ConfigFile::require(&self.root)?;
        let checkout = fetch::fetch(self.root.path(), new.url, new.rev)?;
        let from_url = || {
            slug(new.url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next()?)
                .parse()
                .ok()
        };
        let name = new.name.clone().or_else(|| checkout.suggested_name()).or_else(from_url);
        let name = name.ok_or_else(|| {
            Diagnostic::error("invalid-value", "the pack has no usable name")
                .help("Give it one with `--name`.")
        })?;
        self.vendor(&[(name, checkout)], true)
    }

    /// Fetches the pack called `name`, or all, again. `rev` replaces the revision that it follows.
    pub fn update_packs(
        &self,
        name: Option<&str>,
        rev: Option<&str>,
    ) -> Result<PackOutcome, Error> {
        let file = ConfigFile::require(&self.root)?;
        let pins = match name {
            Some(name) => vec![find(&file, name)?],
            None => file.config().packs.iter().collect(),
        };
        let fetched = pins.into_iter().map(|(name, pin)| {
            Ok((
                name.clone(),
                fetch::fetch(self.root.path(), &pin.url, rev.or(pin.rev.as_deref()))?,
            ))
        });
        self.vendor(&fetched.collect::<Result<Vec<_>, Error>>()?, false)
    }

    /// Removes a pack's copy, its pin, and the items that only it defines.
    pub fn remove_pack(&self, name: &str) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            let (name, pin) = find(&file, name).map(|(name, pin)| (name.clone(), pin.clone()))?;
            let mut sources = Sources::read(&self.root, file.config())?;
            let before = Project::assemble(&self.root, &file, sources.clone()).ok();
            let is_its_own = |item: &Value| {
                let entry = before
                    .as_ref()
                    .zip(item.as_str())
                    .and_then(|(project, item)| project.registry.find(item).ok());
                entry.is_some_and(|entry| {
                    entry.layer == Layer::Pack(name.clone()) && entry.replaces.is_none()
                })
            };
            file.edit(|json| {
                json.retain(&["install"], |item| !is_its_own(item));
                json.remove(&["packs"], name.as_str());
                Ok(())
            })?;
            let old = sources.packs.shift_remove(&name);
            Project::assemble(&self.root, &file, sources)?.wanted()?;
            staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
            self.replace_copy(old.as_ref(), Some(&pin), &Vendored::empty(&name), staged)
        })
    }

    fn vendor(
        &self,
        fetched: &[(PackName, fetch::Checkout)],
        adding: bool,
    ) -> Result<PackOutcome, Error> {
        let mut packs = Vec::new();
        let outcome = self.transact(|staged| {
            packs.clear();
            let mut file = ConfigFile::require(&self.root)?;
            let mut sources = Sources::read(&self.root, file.config())?;
            for (name, checkout) in fetched {
                let old_pin = file.config().packs.get(name).cloned();
                let new = checkout.vendored(name);
                let pin = checkout.pin();
                if adding && old_pin.as_ref().is_some_and(|old| *old != pin) {
                    return Err(Diagnostic::error(
                        "exists",
                        format!("there is a pack called `{name}` already"),
                    )
                    .help(format!("Run `taskflow pack update {name}`, or choose another `--name`."))
                    .into());
                }
                file.edit(|json| json.set(&["packs"], name.as_str(), &Value::of(&pin)))?;
                // A folder of that name which no pin explains is read too, so that it is not lost.
                let old = Vendored::read(&self.root.reader(), name, &mut {
                    taskflow_schema::limits::SOURCE_FILES
                })?;
                self.replace_copy(Some(&old), old_pin.as_ref(), &new, staged)?;
                let commands = review::changed_commands(old_pin.as_ref().map(|_| &old), &new);
                packs.push(FetchedPack {
                    name: name.clone(),
                    commit: pin.commit,
                    previous_commit: old_pin.map(|pin| pin.commit),
                    commands,
                });
                sources.packs.insert(name.clone(), new);
            }
            let project = Project::assemble(&self.root, &file, sources)?;
            staged.outcome.warnings =
                [project.registry.warnings(), project.wanted()?.warnings()].concat();
            staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
            Ok(())
        })?;
        Ok(PackOutcome { outcome, packs })
    }

    /// Stages the writes from one vendored copy to the next. What may be a hand edit is saved first.
    fn replace_copy(
        &self,
        old: Option<&Vendored>,
        pin: Option<&PackPin>,
        new: &Vendored,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        let reader = self.root.reader();
        let edited =
            old.filter(|old| pin.is_none_or(|pin| pin.hash != old.hash())).map(Vendored::hash);
        let new_files: std::collections::BTreeMap<_, _> =
            new.tree.files.iter().map(|file| (&file.path, file)).collect();
        let old_paths = old.into_iter().flat_map(|old| &old.tree.files).map(|file| &file.path);
        let paths: std::collections::BTreeSet<_> =
            old_paths.chain(new_files.keys().copied()).collect();

        let mut emptied = std::collections::BTreeSet::new();
        for path in paths {
            if reader.resolve(path)?.path() != path {
                return Err(Diagnostic::error("in-the-way", format!("`{path}` is behind a link"))
                    .help("Delete the link: a vendored pack is a plain copy.")
                    .into());
            }
            let before = reader.read(path)?;
            let after = new_files.get(path).map(|file| {
                let same_mode = before.as_ref().map(|before| before.with_bytes(file.bytes.clone()));
                same_mode
                    .unwrap_or_else(|| taskflow_fs::File::new(file.bytes.clone()))
                    .with_executable(file.executable)
            });
            if before == after {
                continue;
            }
            let mut change = Change::new(
                if before.is_none() { Action::Create } else { Action::Update },
                path.clone(),
            );
            if let Some((before, hash)) = before.as_ref().zip(edited.as_ref()) {
                let name = path.below(".taskflow").unwrap_or(path.clone());
                let copy = format!("{}/backups/{}/{name}", taskflow_fs::LOCAL_FOLDER, &hash[..16])
                    .parse()
                    .expect("every segment is valid");
                let resolved = reader.resolve(&copy)?;
                staged.transaction.write_durably(
                    resolved.path().clone(),
                    reader.read(&copy)?,
                    before.clone(),
                );
                change.backup = Some(copy);
            }
            match (before, after) {
                (before, Some(after)) => staged.transaction.write(path.clone(), before, after),
                (Some(before), None) => {
                    change.action = Action::Remove;
                    staged.transaction.remove(path.clone(), before);
                    emptied.extend(
                        std::iter::successors(path.parent(), taskflow_schema::ProjectPath::parent)
                            .filter(|folder| *folder != ".taskflow"),
                    );
                }
                (None, None) => {}
            }
            staged.outcome.changes.push(change);
        }
        emptied.into_iter().rev().for_each(|folder| staged.transaction.remove_folder(folder));
        Ok(())
    }
}

fn find<'a>(file: &'a ConfigFile, name: &str) -> Result<(&'a PackName, &'a PackPin), Diagnostic> {
    let packs = &file.config().packs;
    packs.get_key_value(name).ok_or_else(|| {
        Diagnostic::error("unknown-pack", format!("there is no pack `{}`", name.escape_debug()))
            .help(did_you_mean(name, packs.keys(), "The config lists the packs, under `packs`."))
    })
}
