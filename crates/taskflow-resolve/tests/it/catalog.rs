//! The built-in definitions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use taskflow_resolve::{Entry, Registry};
use taskflow_schema::{HandoverMode, LOCKED_MODULE_IDS, ModuleKind};

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn every_file_is_embedded() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("catalog");
    let registry = Registry::builder().build().unwrap();
    let embedded = registry.entries().map(|entry| entry.origin.file().unwrap());
    let embedded: BTreeSet<_> =
        embedded.map(|file| folder.join(file.strip_prefix("<built-in>/").unwrap())).collect();
    assert_eq!(embedded, files_below(&folder).into_iter().collect());
}

#[test]
fn it_earns_no_warning() {
    let registry = Registry::builder().build().unwrap();
    assert_eq!(registry.warnings(), []);
    assert_eq!(registry.analyze(&registry.select(&["default".parse().unwrap()]).unwrap()), []);
}

#[test]
fn the_lifecycle_has_thirteen_handovers_and_three_are_auto() {
    let registry = Registry::builder().build().unwrap();
    let routes = registry.routes("default").unwrap();
    let modes = || routes.agents().flat_map(|(_, route)| &route.handovers).map(|next| next.mode);
    assert_eq!(modes().count(), 13);
    assert_eq!(modes().filter(|mode| *mode == HandoverMode::Auto).count(), 3);
    insta::assert_snapshot!(crate::routes::table(routes));
}

#[test]
fn the_baseline_and_the_routing_modules_are_locked_and_nothing_else() {
    let registry = Registry::builder().build().unwrap();
    let is_routing = |entry: &&Entry| {
        let kind = entry.module().map(|module| &module.kind);
        matches!(kind, Some(ModuleKind::Transition(_) | ModuleKind::Handover(_)))
    };
    let (routing, others): (Vec<_>, Vec<_>) = registry.entries().partition(is_routing);
    assert!(routing.iter().all(|entry| entry.locked));
    let locked = others.iter().filter(|entry| entry.locked);
    let locked: Vec<_> = locked.map(|entry| entry.module().unwrap().id.as_str()).collect();
    assert_eq!(locked, LOCKED_MODULE_IDS);
}

#[test]
fn an_unchanged_copy_of_each_unlocked_definition_is_a_valid_override() {
    let shipped = Registry::builder().build().unwrap();
    let mut copies = taskflow_schema::Definitions::default();
    for entry in shipped.entries().filter(|entry| !entry.locked) {
        let file = entry.definition.to_file("copy");
        copies.read_file(entry.definition.id().kind(), &file.name, file.text.as_bytes());
    }
    let registry = Registry::builder().project(copies).build().unwrap();
    for entry in registry.entries().filter(|entry| !entry.locked) {
        assert_eq!(entry.replaces.as_ref().unwrap().definition, entry.definition);
    }
}
