//! Times what runs around agents: the hook that records, the brief, those who wait, and imports.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use camino::Utf8Path;
use serde_json::{Value, json};

use super::measure::Times;
use crate::workspace::{self, Binary, Scratch, write_text};

const IDLE: Duration = Duration::from_secs(5);

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let scratch = Scratch::new()?;
    println!("\n| Imported tasks | Time | For each |\n| ---: | ---: | ---: |");
    for count in [500, 5000] {
        let project = scratch.path.join(count.to_string());
        taskflow.output(&scratch.path, &["-C", project.as_str(), "init"])?;
        workspace::commit_all(&project)?;
        let plan = scratch.path.join("plan.json");
        write_text(&plan, &Value::from_iter((0..count).map(row)).to_string())?;
        let mut time = Times::default();
        time.take(&mut taskflow.command(&project, &["task", "import", plan.as_str()]))?;
        println!("| {count} | {time} | {:.2} ms |", time.median() / f64::from(count));
    }
    let project = &scratch.path.join("500");
    taskflow.output(project, &["task", "start", "t1", "--branch"])?;

    println!("\n| Command | Time | Beside | Ratio |\n| --- | ---: | ---: | ---: |");
    for sessions in [1, 20] {
        let (gate, version) = recording(taskflow, project, sessions)?;
        let ratio = gate.over(&version);
        println!(
            "| `gate`, sessions at once: {sessions} | {gate} | `--version` {version} | {ratio:.2} |"
        );
    }
    for brief in [&["task", "brief", "t1"][..], &["task", "brief"]] {
        let (mut own, mut show) = (Times::default(), Times::default());
        for _ in 0..51 {
            own.take(&mut taskflow.command(project, brief))?;
            show.take(&mut taskflow.command(project, &["task", "show", "t1"]))?;
        }
        println!("| `{}` | {own} | `task show` {show} | {:.2} |", brief.join(" "), own.over(&show));
    }
    println!();
    let next = ["task", "next", "--wait", "--agent", "task-implement"];
    waiting(taskflow, project, &next, &["task", "set", "t11", "ready"])?;
    waiting(taskflow, project, &["task", "watch"], &["task", "note", "t1", "Hello"])
}

/// Every tenth task is the parent of the next nine, which come one after another.
fn row(number: u32) -> Value {
    let mut row = json!({"id": format!("t{number}"), "title": "A task", "body": "Its text."});
    if !number.is_multiple_of(10) {
        row["parent"] = format!("t{}", number / 10 * 10).into();
    }
    if number % 10 > 1 {
        row["after"] = json!([format!("t{}", number - 1)]);
    }
    row
}

/// The times of the last of `sessions` that all record tool calls at once, and of `--version`.
fn recording(taskflow: &Binary, project: &Utf8Path, sessions: usize) -> Result<(Times, Times)> {
    let session = |number: usize| -> Result<_> {
        let file = project.with_file_name(format!("event-{number}.json"));
        let event = json!({
            "hook_event_name": "PreToolUse", "session_id": number.to_string(), "prompt_id": "p",
            "tool_name": "Edit", "tool_input": {"file_path": project.join("a.rs")},
        });
        write_text(&file, &event.to_string())?;
        let (mut gate, mut version) = (Times::default(), Times::default());
        for _ in 0..101 {
            let input = fs_err::File::open(&file)?.into_file();
            gate.take(taskflow.command(project, &["gate"]).stdin(input))?;
            version.take(&mut taskflow.command(project, &["--version"]))?;
        }
        Ok((gate, version))
    };
    std::thread::scope(|scope| {
        let others = Vec::from_iter((1..sessions).map(|it| scope.spawn(move || session(it))));
        let own = session(0);
        others
            .into_iter()
            .try_for_each(|it| it.join().ok().context("a session failed")?.map(drop))?;
        own
    })
}

/// Prints the CPU time that `waiter` uses while nothing happens, and how soon it answers `news`.
fn waiting(taskflow: &Binary, project: &Utf8Path, waiter: &[&str], news: &[&str]) -> Result<()> {
    let mut command = taskflow.command(project, waiter);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    std::thread::sleep(Duration::from_secs(2));
    let before = cpu_millis(&child)?;
    std::thread::sleep(IDLE);
    let used = cpu_millis(&child)? - before;
    taskflow.output(project, news)?;
    let (start, stdout) = (Instant::now(), child.stdout.take().context("stdout is piped")?);
    BufReader::new(stdout).lines().next().context("it printed nothing")??;
    let delay = start.elapsed().as_millis();
    child.kill().and_then(|()| child.wait())?;
    println!(
        "`{}`: {used} ms of CPU in {IDLE:?} idle, and reacts in {delay} ms.",
        waiter.join(" ")
    );
    Ok(())
}

fn cpu_millis(child: &Child) -> Result<u64> {
    let times = fs_err::read_to_string(format!("/proc/{}/schedstat", child.id()))?;
    Ok(times.split(' ').next().unwrap_or_default().parse::<u64>()? / 1_000_000)
}
