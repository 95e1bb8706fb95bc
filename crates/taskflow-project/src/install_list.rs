//! Edits the config's `install` list by the names that people type.

use std::collections::HashSet;

use indexmap::IndexSet;
use taskflow_resolve::{Arrival, Layer, LookupError, Registry};
use taskflow_schema::{
    Code, DefinitionKind, Diagnostic, HarnessSet, Hint, Item, KindRef, Level, Module, Subcommand,
    hint, quoted_list,
};

use crate::config_file::ConfigFile;
use crate::packs::skips;
use crate::project::at_level;
use crate::{Error, Project};

/// A hint names at most this many definitions.
const MAX_NAMED: usize = 5;

/// Adds each of `names` that the list lacks, with its kind and whole id. Returns warnings.
pub(crate) fn add(
    project: &mut Project,
    file: &mut ConfigFile,
    names: &[&str],
) -> Result<Vec<Diagnostic>, Error> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let fully_qualified = |name: &str| fully_qualified(&project.registry, name);
    let listed: HashSet<_> =
        project.config.install.iter().flat_map(|item| fully_qualified(&item.to_string())).collect();
    let items =
        names.iter().map(|name| fully_qualified(name)).collect::<Result<IndexSet<_>, _>>()?;
    let restored = skips::remove(&project.registry, file, &items)?;
    let is_new = |item: &Item| !listed.contains(item) && !restored.contains(item);
    file.add_items(items.into_iter().filter(is_new))?;
    project.config = at_level(project.root.level(), file.config().clone(), &project.registry);

    let modules = names.iter().filter_map(|name| project.registry.find(name).ok()?.module());
    let inert = modules.filter(|module| installs_nothing(module));
    let warnings = inert.map(|module| {
        let (kind, id) = (module.kind.name(), &module.id);
        let message = format!("the {kind} `{id}` installs nothing by itself");
        let help =
            "List it in an agent's `modules`, or add it to an agent with `extend` in the config.";
        Diagnostic::warning(Code::InstallsNothing, message).help(help).about(id.clone())
    });
    Ok(warnings.collect())
}

/// Whether `module` has an effect only as a part of an agent.
pub fn installs_nothing(module: &Module) -> bool {
    match module.kind.exhaustive() {
        KindRef::Section(_) | KindRef::Transition(_) | KindRef::Handover(_) => true,
        KindRef::Include(_)
        | KindRef::McpServer(_)
        | KindRef::Permissions(_)
        | KindRef::Hook(_)
        | KindRef::Skill(_)
        | KindRef::Subagent(_)
        | KindRef::Bundle(_) => false,
    }
}

/// Hints that name the project's own definitions that are not installed, and say how to install
/// them.
pub(crate) fn hints_about_unused(project: &Project) -> Vec<Hint> {
    let installed = project.registry.installed(&project.selection(), HarnessSet::ALL);
    let own = project.registry.entries().filter(|entry| entry.layer == Layer::Project);
    let unused = own.filter(|entry| !installed.contains(&entry.definition.id()));
    let (parts, items): (Vec<_>, Vec<_>) =
        unused.partition(|entry| entry.module().is_some_and(installs_nothing));
    let hint = |entries: Vec<&taskflow_resolve::Entry>, problem: &str, remedy: fn(&str) -> Hint| {
        let ids: Vec<_> = entries.iter().map(|entry| entry.definition.id().to_string()).collect();
        let remedy = remedy(ids.first()?);
        let mut list = quoted_list(ids.iter().take(MAX_NAMED), "and");
        if ids.len() > MAX_NAMED {
            list += &format!(", with {} more", ids.len() - MAX_NAMED);
        }
        Some(hint![format!("{problem}: {list}. "), remedy])
    };
    let hints = [
        hint(items, "Defined, but not installed", |item| {
            hint!["To install one, run ", Subcommand::Install.with(item), "."]
        }),
        hint(parts, "Defined, but in no installed agent", |_| {
            "List one in an agent's `modules`, or under `extend` in the config.".into()
        }),
    ];
    hints.into_iter().flatten().collect()
}

/// The `install` entry for the definition that `name` fits, with its kind and its whole id.
pub(crate) fn fully_qualified(registry: &Registry, name: &str) -> Result<Item, LookupError> {
    match name.parse() {
        Ok(all @ Item::All(_)) => Ok(all),
        _ => registry.find(name).map(|entry| Item::from(&entry.definition.id())),
    }
}

/// Removes the `install` entries that `names` fit, and returns the names that fit none.
pub(crate) fn remove<'a>(file: &mut ConfigFile, names: &[&'a str]) -> Result<Vec<&'a str>, Error> {
    let listed: IndexSet<_> = file.config().install.iter().map(ToString::to_string).collect();
    let built_in = Registry::builder().build()?;
    let (mut removed, mut unlisted) = (HashSet::new(), Vec::new());
    for &name in names {
        // An entry that is a built-in's id means that built-in, and is never short for a `custom:`
        // id of the same name.
        let is_other = |item: &str| name.contains("custom:") && built_in.find(item).is_ok();
        let fitting: Vec<_> =
            listed.iter().filter(|item| fits(name, item) && !is_other(item)).collect();
        let exact = fitting.iter().find(|item| **item == name);
        match (exact, &fitting[..]) {
            (Some(item), _) | (None, [item]) => drop(removed.insert(item.as_str())),
            (None, []) => unlisted.push(name),
            (None, several) => {
                let message = format!("`{name}` could mean {}", quoted_list(several, "or"));
                return Err(Error::invalid(
                    Code::AmbiguousId,
                    message,
                    "Write one of these in full.",
                ));
            }
        }
    }
    file.edit(|json| {
        json.retain(&["install"], |item| !item.as_str().is_some_and(|item| removed.contains(item)));
        Ok(())
    })?;
    Ok(unlisted)
}

/// Whether two spellings, each with or without its kind and `custom:`, can name one definition.
fn fits(one: &str, other: &str) -> bool {
    let [(kind, id), (other_kind, other_id)] = [one, other].map(|name| {
        let (kind, id) =
            DefinitionKind::split(name).map_or((None, name), |(kind, id)| (Some(kind), id));
        (kind, id.strip_prefix("custom:").unwrap_or(id))
    });
    id == other_id && (kind == other_kind || kind.is_none() || other_kind.is_none())
}

/// Explains why `name`, which is not on the list, was not uninstalled. It is an error if another
/// entry installs it, and otherwise a warning.
pub(crate) fn explain_unlisted(project: &Project, name: &str) -> Result<Diagnostic, Error> {
    if !matches!(name.parse(), Ok(Item::All(_))) {
        let id = project.registry.find(name)?.definition.id();
        let arrivals = project.registry.arrivals(&project.config);
        let arrival = arrivals.iter().find(|arrival| arrival.id == id);
        if let Some(Arrival { pack, .. }) =
            arrival.filter(|_| project.root.level() == Level::Personal)
        {
            let message = format!(
                "`{id}` is not in your personal `install` list: it comes with the team's pack `{pack}`"
            );
            return Ok(Diagnostic::warning(Code::NotInstalled, message)
                .help("To uninstall it for the whole team, leave out `--personal`."));
        }
        let installs = |item: &&Item| {
            let selection = project.registry.select(std::slice::from_ref(item)).unwrap_or_default();
            project.registry.installed(&selection, project.config.harnesses).contains(&id)
        };
        if let Some(item) = project.registry.items(&project.config).iter().find(installs) {
            let message =
                format!("`{id}` is installed as part of `{item}`, and cannot be uninstalled alone");
            let help = format!("Uninstall `{item}`, and install the parts that you want.");
            return Err(Error::invalid(Code::StillWanted, message, help));
        }
    }
    let help = hint!["Run ", Subcommand::List, " to see what is installed."];
    Ok(Diagnostic::warning(Code::NotInstalled, format!("`{name}` was not installed")).help(help))
}
