//! Times the task commands in a clone with many tasks and several worktrees.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use taskflow_project::schema::CONFIG_PATH;

use super::measure::Times;
use crate::workspace::{self, Binary, Scratch, write_text};

const SIZES: [usize; 3] = [1, 100, 1000];
const WORKTREES: usize = 5;
const ROUNDS: usize = 21;

const CONFIG: &str = r#"{"version": 1, "install": ["flow:default"], "enforceGates": true}"#;
const TASKS: &str = ".taskflow/tasks";

/// The task that the others are copies of, and each command that gives it an event.
const MODEL: &str = "model";
const LIFE: [&str; 9] = [
    "task new Measure --id model --label speed",
    "task start model",
    "task doc model spec --set spec.md",
    "advance model --agent taskmaster",
    "approve model --agent task-implement",
    "task start model",
    "task note model Halfway",
    "task edit model --priority 1",
    "task stop model",
];

/// A worktree of a clone, and the times of `grep -r`, `list`, `show`, `gate` and `advance` in it.
struct Backlog {
    folder: Utf8PathBuf,
    times: [Times; 5],
}

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let scratch = Scratch::new()?;
    let model = model_events(taskflow, &scratch.path.join(MODEL), "draft")?;
    let backlogs = SIZES
        .iter()
        .map(|&size| Backlog::new(taskflow, &scratch.path.join(size.to_string()), &model, size));
    let mut backlogs = backlogs.collect::<Result<Vec<_>>>()?;
    let call = scratch.path.join("call.json");
    let input = json!({ "skill": "task-implement", "args": "task-0" });
    let event =
        json!({ "hook_event_name": "PreToolUse", "tool_name": "Skill", "tool_input": input });
    write_text(&call, &event.to_string())?;

    // The writers go last, since they add events.
    for _ in 0..ROUNDS {
        backlogs.iter_mut().try_for_each(|backlog| backlog.time_readers(taskflow, &call))?;
    }
    for _ in 0..ROUNDS {
        backlogs.iter_mut().try_for_each(|backlog| backlog.time_advance(taskflow))?;
    }

    println!("\n| Tasks | `grep -r` | `task list` | `task show` | `gate` | `advance` |");
    println!("| ---: | ---: | ---: | ---: | ---: | ---: |");
    for (size, backlog) in SIZES.iter().zip(&backlogs) {
        println!("| {size} | {} |", backlog.times.each_ref().map(Times::to_string).join(" | "));
    }
    let [one, hundred, thousand] = [0, 1, 2].map(|index| &backlogs[index].times);
    let [show, gate, advance] = [2, 3, 4].map(|index| thousand[index].over(&one[index]));
    println!(
        "\nWith 1,000 tasks, `task list` takes {:.1} times `grep -r`, and {:.1} times its time \
         with 100.\n`task show` takes {show:.1}, `gate` {gate:.1} and `advance` {advance:.1} times \
         its time with one.",
        thousand[1].over(&thousand[0]),
        thousand[1].over(&hundred[1]),
    );
    Ok(())
}

impl Backlog {
    /// Every worktree has every event checked out, and the clone has its own copy of each.
    fn new(
        taskflow: &Binary,
        parent: &Utf8Path,
        model: &[(String, String)],
        size: usize,
    ) -> Result<Self> {
        let folder = parent.join("main");
        write_text(&folder.join(CONFIG_PATH), CONFIG)?;
        (0..size).try_for_each(|number| copy_task(model, &folder, &format!("task-{number}")))?;
        workspace::commit_all(&folder)?;
        for number in 1..WORKTREES {
            git(&folder, &format!("worktree add --detach ../worktree-{number}"))?;
        }
        git(parent, "init --bare remote")?;
        taskflow.output(&folder, &["task", "sync", "../remote"])?;

        let board = taskflow.output(&folder, &["task", "list", "--json"])?;
        let board: Value = serde_json::from_str(&board)?;
        let is_whole = |task: &&Value| {
            task["history"].as_array().map(Vec::len) == Some(LIFE.len() + 1)
                && task["warnings"] == json!([])
        };
        let whole = board["tasks"].as_array().into_iter().flatten().filter(is_whole).count();
        ensure!(whole == size, "only {whole} of {size} copies of the task are whole");
        Ok(Self { folder, times: Default::default() })
    }

    fn time_readers(&mut self, taskflow: &Binary, call: &Utf8Path) -> Result<()> {
        let Self { folder, times: [grep, list, show, gate, _] } = self;
        grep.take(Command::new("grep").args(["-rc", "Halfway", TASKS]).current_dir(&folder))?;
        list.take(&mut taskflow.command(folder, &["task", "list"]))?;
        show.take(&mut taskflow.command(folder, &["task", "show", "task-0"]))?;
        gate.take(taskflow.command(folder, &["gate"]).stdin(fs_err::File::open(call)?.into_file()))
    }

    fn time_advance(&mut self, taskflow: &Binary) -> Result<()> {
        let Self { folder, times: [.., advance] } = self;
        let line = ["advance", "task-0", "--agent", "taskmaster"];
        advance.take(&mut taskflow.command(folder, &line))?;
        taskflow.output(folder, &["task", "set", "task-0", "draft"]).map(drop)
    }
}

/// The name and text of each event that the binary writes for one task that ends at `status`, in order.
pub(super) fn model_events(
    taskflow: &Binary,
    folder: &Utf8Path,
    status: &str,
) -> Result<Vec<(String, String)>> {
    write_text(&folder.join(CONFIG_PATH), CONFIG)?;
    write_text(&folder.join("spec.md"), &"- A criterion that a reviewer can check.\n".repeat(50))?;
    workspace::commit_all(folder)?;
    for line in LIFE {
        taskflow.output(folder, &line.split(' ').collect::<Vec<_>>())?;
    }
    taskflow.output(folder, &["task", "set", MODEL, status])?;
    let files = workspace::read_tree(&folder.join(format!("{TASKS}/{MODEL}/events")))?.into_iter();
    files.map(|(name, file)| Ok((name, String::from_utf8(file.bytes().to_vec())?))).collect()
}

/// Writes the model's events as those of `id`, which is far quicker than ten commands.
pub(super) fn copy_task(model: &[(String, String)], project: &Utf8Path, id: &str) -> Result<()> {
    let mut changes = vec![(format!("\"{MODEL}\""), format!("\"{id}\""))];
    for (name, text) in model {
        let text = changes.iter().fold(text.clone(), |text, (old, new)| text.replace(old, new));
        let old = name.rsplit(['-', '.']).nth(1).context("an event's name ends in its hash")?;
        let digest = Sha256::digest(&text);
        let new: String =
            digest[..old.len() / 2].iter().map(|byte| format!("{byte:02x}")).collect();
        let path = format!("{TASKS}/{id}/events/{}", name.replace(old, &new));
        write_text(&project.join(path), &text)?;
        changes.push((old.to_owned(), new));
    }
    Ok(())
}

pub(super) fn git(folder: &Utf8Path, line: &str) -> Result<()> {
    let mut git = Command::new("git");
    workspace::output(
        workspace::without_git_config(&mut git).args(line.split(' ')).current_dir(folder),
    )
    .map(drop)
}
