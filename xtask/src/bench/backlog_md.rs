//! Times the daily commands beside those of Backlog.md, with 1,000 open tasks in one worktree.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::backlog::{copy_task, model_events};
use super::measure::Times;
use crate::npm;
use crate::workspace::{self, Binary, Scratch, write_text};

const PACKAGE: &str = "backlog.md@1.52.0";
const TASKS: usize = 1000;
const ROUNDS: usize = 11;

/// Each of our commands, and theirs for the same job. `#` is the number of the round.
const PAIRS: [[&str; 2]; 7] = [
    ["task list", "task list --plain"],
    ["task list --search criterion", "search criterion --plain"],
    ["task show task-500", "task 500 --plain"],
    ["task new Work-#", "task create Work-# --plain"],
    ["task edit task-# --label more", "task edit # --add-label more --plain"],
    ["task note task-# Halfway", "task edit # --append-notes Halfway --plain"],
    ["advance task-# --agent taskmaster", "task edit # --status Done --plain"],
];

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let (program, scratch) = (install()?, Scratch::new()?);
    let [ours, theirs] = ["ours", "theirs"].map(|name| scratch.path.join(name));
    let backlog = |line: &str| {
        let mut command = Command::new(&program);
        workspace::as_a_person(&mut command).env("HOME", &scratch.path);
        command.args(line.split(' ')).current_dir(&theirs);
        command
    };
    for folder in [&ours, &theirs] {
        write_text(&folder.join("README.md"), "")?;
        workspace::commit_all(folder)?;
    }
    taskflow.output(&ours, &["init"])?;
    let model = model_events(taskflow, &scratch.path.join("model"), "draft")?;
    (1..=TASKS).try_for_each(|n| copy_task(&model, &ours, &format!("task-{n}")))?;
    fill(&theirs, &backlog)?;

    let mut rows = PAIRS.map(|lines| (lines, [Times::default(), Times::default()]));
    for round in 1..=ROUNDS {
        for (lines, [own, other]) in &mut rows {
            let [line, their_line] = lines.map(|line| line.replace('#', &round.to_string()));
            own.take(&mut taskflow.command(&ours, &Vec::from_iter(line.split(' '))))?;
            other.take(&mut backlog(&their_line))?;
        }
    }
    println!("\n| Command | taskflow | Backlog.md | Times as fast |\n| --- | ---: | ---: | ---: |");
    for ([line, _], [own, other]) in &rows {
        println!("| `{line}` | {own} | {other} | {:.0} |", other.over(own));
    }
    Ok(())
}

/// Its binary itself, so that the start of Node does not count against it.
fn install() -> Result<Utf8PathBuf> {
    let prefix = workspace::target().join(PACKAGE);
    npm::install(&prefix, PACKAGE)?;
    let packages = prefix.join("node_modules").read_dir_utf8()?.flatten();
    let mut programs = packages.map(|package| package.path().join("backlog"));
    programs.find(|path| path.is_file()).context("Backlog.md has no binary for this platform")
}

/// Has Backlog.md write one task with the text of ours, and copies that under further ids.
fn fill(folder: &Utf8Path, backlog: &dyn Fn(&str) -> Command) -> Result<()> {
    workspace::output(&mut backlog("init bench --defaults --integration-mode none"))?;
    let spec = "- A criterion that a reviewer can check.\n".repeat(50);
    let mut create = backlog("task create Measure --labels speed --notes Halfway");
    workspace::output(create.arg(format!("--description={spec}")))?;
    let path = |number| folder.join(format!("backlog/tasks/task-{number} - Measure.md"));
    let model = fs_err::read_to_string(path(1))?;
    for number in 2..=TASKS {
        write_text(&path(number), &model.replace("TASK-1\n", &format!("TASK-{number}\n")))?;
    }
    let listed = workspace::output(&mut backlog("task list --plain"))?.matches("Measure").count();
    ensure!(listed == TASKS, "Backlog.md lists {listed} of {TASKS} tasks");
    Ok(())
}
