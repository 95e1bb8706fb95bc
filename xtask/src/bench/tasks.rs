//! Measures task commands beside what they have no reason to read or to keep: large skill files,
//! and old versions of documents.

use anyhow::Result;

use super::measure::{Times, peak_megabytes};
use crate::workspace::{Binary, Scratch, write_text};

const VERSIONS: usize = 60;
const FILES: usize = 20;
const FILE_BYTES: usize = 10_000_000;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let (light, heavy) = (Scratch::new()?, Scratch::new()?);
    let skill = ".taskflow/modules/manuals";
    for Scratch { path, .. } in [&light, &heavy] {
        taskflow.output(path, &["init"])?;
        taskflow.output(path, &["task", "new", "Measure"])?;
        let text = "---\nname: manuals\ndescription: Reference manuals\n---\nRead them.\n";
        write_text(&path.join(skill).join("SKILL.md"), text)?;
    }
    for file in 0..FILES {
        write_text(&heavy.path.join(format!("{skill}/{file}.txt")), &"x".repeat(FILE_BYTES))?;
    }
    let (mut without, mut with) = (Times::default(), Times::default());
    for _ in 0..31 {
        without.take(&mut taskflow.command(&light.path, &["task", "show", "measure"]))?;
        with.take(&mut taskflow.command(&heavy.path, &["task", "show", "measure"]))?;
    }
    println!("\n`task show`: {without}, and {with} with 200 MB of skill files in the project.");

    for version in 0..VERSIONS {
        write_text(&light.path.join("spec.md"), &format!("{version:04}").repeat(1_000_000))?;
        taskflow.output(&light.path, &["task", "doc", "measure", "spec", "--set", "spec.md"])?;
    }
    let peak = peak_megabytes(&taskflow.command(&light.path, &["task", "note", "measure", "Hi"]))?;
    println!("`task note` on a task with {VERSIONS} versions of a 4 MB document: {peak:.0} MB.");
    Ok(())
}
