//! Edits each pin's `skip`: the entries of a pack's `install` list that the project does not
//! install.
//!
//! A personal config has no pins. It skips all that packs install, just as it does not inherit the
//! team's `install`.

use indexmap::IndexSet;
use taskflow_resolve::{Arrival, Registry};
use taskflow_schema::{Code, Diagnostic, Item, PackName, Reference, Subcommand, Value, hint};

use crate::config_file::ConfigFile;
use crate::{Error, Project};

/// Skips each definition that a pack installs and that one of `names` fits. Returns those names.
pub(crate) fn add_named<'a>(
    project: &mut Project,
    file: &mut ConfigFile,
    names: &[&'a str],
) -> Result<Vec<&'a str>, Error> {
    if file.is_personal() {
        return Ok(Vec::new());
    }
    let (arrivals, mut skipped) = (project.registry.arrivals(&project.config), Vec::new());
    for &name in names {
        let Ok(id) = project.registry.find(name).map(|entry| entry.definition.id()) else {
            continue;
        };
        for arrival in arrivals.iter().filter(|arrival| arrival.id == id && arrival.is_taken) {
            if arrival.is_locked {
                let pack = &arrival.pack;
                let message = format!("the pack `{pack}` installs and locks `{id}`");
                let remove = Subcommand::Pack.with(format!("remove {pack}"));
                let help = hint!["Ask the pack's authors to unlock it, or run ", remove, "."];
                return Err(Diagnostic::error(Code::Locked, message).help(help).into());
            }
            add(file, arrival)?;
            skipped.push(name);
        }
    }
    project.config = file.config().clone();
    Ok(skipped)
}

/// Skips all that the packs install, even the locked definitions.
pub(crate) fn add_all(project: &mut Project, file: &mut ConfigFile) -> Result<(), Error> {
    if file.is_personal() {
        return Ok(());
    }
    project.registry.arrivals(&project.config).iter().try_for_each(|item| add(file, item))?;
    project.config = file.config().clone();
    Ok(())
}

/// Stops skipping `items`, and every locked definition too. Returns all that is no longer skipped.
pub(crate) fn remove(
    registry: &Registry,
    file: &mut ConfigFile,
    items: &IndexSet<Item>,
) -> Result<Vec<Item>, Error> {
    let mut restored = Vec::new();
    if file.is_personal() {
        return Ok(restored);
    }
    for arrival in registry.arrivals(file.config()) {
        let item = Item::from(&arrival.id);
        if is_listed(file, &arrival) && (arrival.is_locked || items.contains(&item)) {
            retain(file, &arrival.pack, |name| !name.fits(&arrival.id))?;
            restored.push(item);
        }
    }
    Ok(restored)
}

/// Removes the `skip` entries for definitions that `pack` no longer installs.
pub(super) fn prune(
    registry: &Registry,
    file: &mut ConfigFile,
    pack: &PackName,
) -> Result<(), Error> {
    let arrivals = registry.arrivals(file.config());
    retain(file, pack, |name| arrivals.iter().any(|item| item.pack == *pack && name.fits(&item.id)))
}

fn is_listed(file: &ConfigFile, Arrival { pack, id, .. }: &Arrival) -> bool {
    file.config().packs[pack].skip.iter().any(|name| name.fits(id))
}

fn add(file: &mut ConfigFile, arrival: &Arrival) -> Result<(), Error> {
    if is_listed(file, arrival) {
        return Ok(());
    }
    let list = ["packs", arrival.pack.as_str(), "skip"];
    file.edit(|json| json.push(&list, &Value::from(arrival.id.to_string())))
}

fn retain(
    file: &mut ConfigFile,
    pack: &PackName,
    keep: impl Fn(&Reference) -> bool,
) -> Result<(), Error> {
    let is_emptied = !file.config().packs[pack].skip.iter().any(&keep);
    file.edit(|json| {
        let is_kept = |name: &Value| {
            name.as_str().and_then(|name| name.parse().ok()).is_some_and(|name| keep(&name))
        };
        json.retain(&["packs", pack.as_str(), "skip"], is_kept);
        if is_emptied {
            json.remove(&["packs", pack.as_str()], "skip");
        }
        Ok(())
    })
}
