//! Times `task show` with and without large skill files, which it has no reason to read.

use anyhow::Result;

use super::measure::Times;
use crate::workspace::{Binary, Scratch, write_text};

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
    Ok(())
}
