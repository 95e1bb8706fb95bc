//! Holds every library to the public API of the first release. Additions pass, and are listed in
//! `target/api/added.txt`, for a look before they become a promise too.
//!
//! cargo-semver-checks knows the many ways in which an item can break. It compares no types, and
//! cannot follow a re-export into another crate, so [`surface`] does both.

mod surface;
mod tool;

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde_json::Value;

use crate::workspace::{self, Scratch, cargo, write_text};

const RELEASE: &str = "6cb02c1";
const RUSTDOC_FLAGS: &str = "-Z unstable-options --output-format json --document-private-items \
                             --document-hidden-items --cap-lints allow";

/// Rustdoc's JSON for each library, by the name that code uses for it.
type Libraries = BTreeMap<String, Value>;

pub(crate) fn run() -> Result<()> {
    let tool = tool::find_or_install()?;
    let (scratch, source) = (Scratch::new()?, workspace::target().join("api").join(RELEASE));
    let archive = scratch.path.join("release.tar");
    let mut git = Command::new("git");
    git.args(["archive", RELEASE, "--output", archive.as_str()]).current_dir(workspace::root());
    workspace::run(&mut git).context("a shallow clone needs `git fetch --unshallow` first")?;
    fs_err::create_dir_all(&source)?;
    workspace::run(Command::new("tar").arg("-xf").arg(archive).current_dir(&source))?;
    let (released, current) = (document(&source)?, document(workspace::root())?);

    let (promised, offered) = (surface::of(&released), surface::of(&current));
    let added: String = offered.difference(&promised).map(|line| format!("{line}\n")).collect();
    write_text(&workspace::target().join("api/added.txt"), &added)?;
    let mut breaks: Vec<_> =
        promised.difference(&offered).map(|line| format!("gone or changed: {line}")).collect();
    for (name, before) in &released {
        let now = current.get(name).with_context(|| format!("the library {name} is gone"))?;
        let [old, new] = ["released", "current"].map(|file| scratch.path.join(file));
        write_text(&old, &without_moved_items(before, now).to_string())?;
        write_text(&new, &now.to_string())?;
        // Any step of the version is judged as one that may add, and may not break.
        eprintln!("{name}:");
        let mut check = Command::new(&tool);
        check.args(["semver-checks", "--release-type", "minor"]);
        check.arg("--baseline-rustdoc").arg(old).arg("--current-rustdoc").arg(new);
        if !check.status()?.success() {
            breaks.push(format!("{name} fails cargo-semver-checks, as printed above"));
        }
    }
    ensure!(
        breaks.is_empty(),
        "the API of commit {RELEASE} is broken:\n  {}\nRestore these, and add new items beside them.",
        breaks.join("\n  ")
    );
    eprintln!("All {} signatures and traits of commit {RELEASE} still hold.", promised.len());
    Ok(())
}

fn document(source: &Utf8Path) -> Result<Libraries> {
    let build = workspace::target().join("api");
    let folder = build.join("doc");
    if folder.exists() {
        fs_err::remove_dir_all(&folder)?;
    }
    let mut doc = cargo(
        "doc --quiet --locked --no-deps --all-features --workspace --exclude xtask --exclude taskflow-cli",
    );
    // Rustdoc's JSON is unstable. cargo-semver-checks turns it on in the same way.
    doc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", RUSTDOC_FLAGS);
    workspace::run(doc.env("CARGO_TARGET_DIR", &build).current_dir(source))?;
    let mut libraries = Libraries::new();
    for entry in folder.read_dir_utf8()? {
        let entry = entry?;
        if let Some(name) = entry.file_name().strip_suffix(".json") {
            libraries
                .insert(name.to_owned(), serde_json::from_slice(&fs_err::read(entry.path())?)?);
        }
    }
    ensure!(!libraries.is_empty(), "rustdoc wrote no JSON into {folder}");
    Ok(libraries)
}

/// The released library without the names that it now re-exports from another crate.
/// cargo-semver-checks would call them missing; [`surface`] checks them where they now live.
fn without_moved_items(released: &Value, current: &Value) -> Value {
    let root = |library: &Value| library["root"].to_string();
    let export =
        |library: &Value, id: &Value| library["index"][id.to_string()]["inner"]["use"].clone();
    let exports = surface::list(&current["index"][root(current)]["inner"]["module"]["items"]);
    let moved: Vec<_> = exports
        .iter()
        .map(|id| export(current, id))
        .filter(|export| current["paths"][export["id"].to_string()]["crate_id"].as_u64() > Some(0))
        .map(|export| export["name"].clone())
        .collect();
    let mut kept = released.clone();
    if let Some(ids) = kept["index"][root(released)]["inner"]["module"]["items"].as_array_mut() {
        ids.retain(|id| !moved.contains(&export(released, id)["name"]));
    }
    kept
}
