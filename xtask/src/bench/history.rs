//! Times the daily commands with and without a long history of finished tasks.

use anyhow::Result;
use camino::Utf8Path;
use taskflow_project::schema::CONFIG_PATH;

use super::backlog::{copy_task, git, model_events};
use super::measure::Times;
use crate::served::{Served, UI};
use crate::workspace::{self, Binary, Scratch, write_text};

const OPEN: usize = 100;
const FINISHED: usize = 10_000;
const ROUNDS: usize = 21;
const LINES: [&str; 3] = ["task next", "task list --open", "task sync"];

const CONFIG: &str = r#"{"version": 1, "install": ["flow:default"], "taskRemote": "../remote"}"#;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let scratch = Scratch::new()?;
    let open = model_events(taskflow, &scratch.path.join("open"), "draft")?;
    let finished = model_events(taskflow, &scratch.path.join("finished"), "merged")?;
    let start = |parent: &Utf8Path, history: usize| -> Result<_> {
        let folder = parent.join("main");
        write_text(&folder.join(CONFIG_PATH), CONFIG)?;
        write_text(&folder.join(".taskflow/.gitignore"), "/tasks/\n")?;
        workspace::commit_all(&folder)?;
        (0..history).try_for_each(|n| copy_task(&finished, &folder, &format!("done-{n}")))?;
        (0..OPEN).try_for_each(|n| copy_task(&open, &folder, &format!("task-{n}")))?;
        git(parent, "init --bare remote")?;
        taskflow.output(&folder, &["task", "sync"])?;
        Ok((folder, LINES.map(|_| Times::default()), Times::default()))
    };
    let mut clones =
        [start(&scratch.path.join("new"), 0)?, start(&scratch.path.join("old"), FINISHED)?];
    for _ in 0..ROUNDS {
        for (folder, times, inbox) in &mut clones {
            for (line, times) in LINES.iter().zip(times) {
                times.take(&mut taskflow.command(folder, &Vec::from_iter(line.split(' '))))?;
            }
            inbox.time(|| {
                let served = Served::start(&mut taskflow.command(folder, &UI))?;
                served.ask("/api/inbox", "").map(|_| served)
            })?;
        }
    }
    println!("\n| Command | {OPEN} open tasks | And {FINISHED} finished | Ratio |");
    println!("| --- | ---: | ---: | ---: |");
    for (line, (new, old)) in LINES.iter().zip(clones[0].1.iter().zip(&clones[1].1)) {
        println!("| `{line}` | {new} | {old} | {:.1} |", old.over(new));
    }
    let [(.., new), (.., old)] = &clones;
    println!("| The inbox, from the start of `ui` | {new} | {old} | {:.1} |", old.over(new));
    Ok(())
}
