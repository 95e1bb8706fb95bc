//! Times the preview of an edit beside `check`, and `factor` as the text grows.

use anyhow::Result;
use camino::Utf8Path;

use super::content;
use super::measure::Times;
use crate::workspace::{Binary, Scratch, write_text};

const ROUNDS: usize = 15;
const FACTOR_ROUNDS: usize = 5;
const PATCH: &str = r#"[{"op": "replace", "path": "/description", "value": "Does it better."}]"#;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    println!("\n| Project | `edit --dry-run` | `check` |\n| --- | ---: | ---: |");
    let (default, large) = (Scratch::new()?, Scratch::new()?);
    taskflow.output(&default.path, &["init"])?;
    preview(taskflow, &default.path, "task-review", "The default flow")?;
    content::for_taskflow(&large.path, 1000)?;
    taskflow.output(&large.path, &["install"])?;
    preview(taskflow, &large.path, "command-500", "N=1,000")?;

    println!("\n| Commands | `factor --dry-run` | Growth |\n| ---: | ---: | ---: |");
    let mut rows = Vec::new();
    for commands in [100, 1000, 10_000] {
        let project = Scratch::new()?;
        write_repetitive(&project.path, commands)?;
        rows.push((commands, project, Times::default()));
    }
    for _ in 0..FACTOR_ROUNDS {
        for (_, project, times) in &mut rows {
            times.take(&mut taskflow.command(&project.path, &["factor", "--dry-run"]))?;
        }
    }
    for (index, (commands, _, times)) in rows.iter().enumerate() {
        let growth = index
            .checked_sub(1)
            .map(|smaller| format!("{:.1} times", times.over(&rows[smaller].2)));
        println!("| {commands} | {times} | {} |", growth.unwrap_or_default());
    }
    Ok(())
}

fn preview(taskflow: &Binary, project: &Utf8Path, id: &str, title: &str) -> Result<()> {
    write_text(&project.join("patch.json"), PATCH)?;
    let (mut edit, mut check) = (Times::default(), Times::default());
    for _ in 0..ROUNDS {
        edit.take(
            &mut taskflow.command(project, &["edit", id, "--patch", "patch.json", "--dry-run"]),
        )?;
        check.take(&mut taskflow.command(project, &["check"]))?;
    }
    println!("| {title} | {edit} | {check} |");
    Ok(())
}

/// Commands of 12 paragraphs: one that all have, three that ten have, and eight of their own.
fn write_repetitive(project: &Utf8Path, commands: usize) -> Result<()> {
    let paragraph = |topic: usize| {
        let words = (0..24)
            .map(|word| format!("w{}", (topic * 7919 + word * word * (topic + 1)) % 100_003));
        words.collect::<Vec<_>>().join(" ")
    };
    write_text(
        &project.join(".taskflow/config.json"),
        r#"{"version": 1, "install": ["agent:*"]}"#,
    )?;
    for command in 0..commands {
        let topics = (0..12).map(|place| match place {
            0 => 0,
            3 | 6 | 9 => command / 10 * 120 + place,
            _ => command * 12 + place,
        });
        let text = topics.map(paragraph).collect::<Vec<_>>().join("\n\n");
        write_text(
            &project.join(format!(".taskflow/agents/command-{command}.md")),
            &format!("---\nbaseline: false\n---\n{text}\n"),
        )?;
    }
    Ok(())
}
