//! Times `land` beside mergetrain, and the commands on a task's branch beside the git that they need.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::json;

use super::measure::Times;
use crate::workspace::{self, Binary, Scratch, as_a_person, write_text};

const MERGETRAIN: &str = "mergetrain==3.7.1";
const BRANCHES: usize = 8;
const LANDING_ROUNDS: usize = 5;
const FILES: usize = 50_000;
const BRANCH_ROUNDS: usize = 15;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let mergetrain = install_mergetrain()?;
    println!(
        "\n| {BRANCHES} branches | `land` | Runs | Landed | mergetrain | Runs | Landed | Ratio |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (title, red) in
        [("All green", None), ("The first is red", Some(0)), ("The fifth is red", Some(4))]
    {
        let (mut ours, mut theirs, mut counts) = (Times::default(), Times::default(), [(0, 0); 2]);
        for _ in 0..LANDING_ROUNDS {
            counts = [land(taskflow, red, &mut ours)?, deploy(&mergetrain, red, &mut theirs)?];
        }
        let [(runs, landed), (their_runs, they_landed)] = counts;
        let ratio = ours.over(&theirs);
        println!(
            "| {title} | {ours} | {runs} | {landed} | {theirs} | {their_runs} | {they_landed} | {ratio:.2} |"
        );
    }
    on_a_large_branch(taskflow)
}

/// A clone `work` of a bare `remote`, with a check that takes no time and counts its runs.
struct Site {
    scratch: Scratch,
    work: Utf8PathBuf,
    check: String,
}

impl Site {
    fn new() -> Result<Self> {
        let scratch = Scratch::new()?;
        shell(
            &scratch.path,
            "git init --bare -b main remote && git init -b main work && touch runs",
        )?;
        let (work, check) =
            (scratch.path.join("work"), format!("echo >> {}/runs; test ! -e red", scratch.path));
        shell(&work, "git config user.name Ada && git config user.email ada@example.com")?;
        // mergetrain refuses a relative path.
        shell(&work, r#"git config gc.auto 0 && git remote add origin "${PWD%/*}/remote""#)?;
        Ok(Self { scratch, work, check })
    }

    fn with_taskflow(taskflow: &Binary, config: serde_json::Value) -> Result<Self> {
        let (site, mut config) = (Self::new()?, config);
        (config["version"], config["land"], config["checks"]) =
            (1.into(), "merge".into(), json!({"test": site.check}));
        write_text(&site.work.join(".taskflow/config.json"), &config.to_string())?;
        write_text(&site.work.join(".taskflow/.gitignore"), "/tasks/\n")?;
        taskflow.output(&site.work, &["install"])?;
        Ok(site)
    }

    fn publish(&self) -> Result<()> {
        shell(
            &self.work,
            "git add -A && git commit -m Start && git push -u origin main && git remote set-head origin main",
        )
    }

    fn commit(folder: &Utf8Path, number: usize, red: Option<usize>) -> Result<()> {
        let more = if red == Some(number) { "red" } else { "" };
        shell(folder, &format!("touch new-{number} {more} && git add -A && git commit -m Work"))
    }

    /// How often the check has run since the last call, and how many branches the remote's base has.
    fn counts(&self) -> Result<(usize, usize)> {
        let runs = self.scratch.path.join("runs");
        let count = fs_err::read_to_string(&runs)?.lines().count();
        write_text(&runs, "")?;
        let files = workspace::output(&mut sh(&self.scratch.path, "git -C remote ls-tree main"))?;
        Ok((count, files.matches("new-").count()))
    }
}

fn land(taskflow: &Binary, red: Option<usize>, times: &mut Times) -> Result<(usize, usize)> {
    let site = Site::with_taskflow(taskflow, json!({"install": ["flow:flow/autopilot"]}))?;
    site.publish()?;
    for number in 0..BRANCHES {
        let (id, run) = (&format!("t{number}"), |args: &[&str]| taskflow.output(&site.work, args));
        run(&["task", "new", id])?;
        run(&["task", "start", id, "--worktree"])?;
        Site::commit(&site.scratch.path.join("work.worktrees").join(id), number, red)?;
        run(&["task", "set", id, "approved"])?;
        run(&["approve", id])?;
    }
    times.take(&mut sh(&site.work, &format!("{} land --all; test $? -le 1", taskflow.path)))?;
    site.counts()
}

/// mergetrain asks at a terminal before it pushes, so `script` gives it one.
fn deploy(mergetrain: &Utf8Path, red: Option<usize>, times: &mut Times) -> Result<(usize, usize)> {
    let site = Site::new()?;
    let config = json!({"version": 2, "project": {"name": "bench"}, "gates": [{"name": "test", "run": site.check}]});
    write_text(&site.work.join(".mergetrain.yaml"), &config.to_string())?;
    write_text(&site.work.join(".gitignore"), ".mergetrain/\n")?;
    site.publish()?;
    for number in 0..BRANCHES {
        let name = format!("t{number}");
        shell(&site.work, &format!("git worktree add -b {name} ../{name}"))?;
        Site::commit(&site.scratch.path.join(&name), number, red)?;
        shell(
            &site.work,
            &format!("{mergetrain} enqueue --task {name} --branch {name} --worktree ../{name}"),
        )?;
    }
    times.take(&mut sh(
        &site.work,
        &format!("echo y | script -qc '{mergetrain} deploy' /dev/null"),
    ))?;
    let counts = site.counts()?;
    ensure!(
        red.is_some() || counts.1 == BRANCHES,
        "mergetrain has landed {} green branches",
        counts.1
    );
    Ok(counts)
}

fn on_a_large_branch(taskflow: &Binary) -> Result<()> {
    let site = Site::with_taskflow(taskflow, json!({"install": ["flow:flow/quick"]}))?;
    let work = &site.work;
    for number in 0..FILES {
        write_text(&work.join(format!("src/{}/{number}.txt", number % 500)), &number.to_string())?;
    }
    site.publish()?;
    let [mut start, mut to_start, mut advance, mut to_advance]: [Times; 4] = Default::default();
    let asked = "git ls-remote origin && git status --porcelain -uall && git switch --no-track -c plain origin/main";
    let compared = "git status --porcelain -uall && git ls-files --stage && git diff --stat origin/main...HEAD";
    for number in 0..BRANCH_ROUNDS {
        let id = &format!("t{number}");
        taskflow.output(work, &["task", "new", id])?;
        to_start.take(&mut sh(work, asked))?;
        shell(work, "git switch main && git branch -D plain")?;
        start.take(&mut taskflow.command(work, &["task", "start", id, "--branch"]))?;
        Site::commit(work, number, None)?;
        taskflow.output(work, &["verify", id])?;
        to_advance.take(&mut sh(work, compared))?;
        advance.take(&mut taskflow.command(work, &["advance", id, "--agent", "quick/change"]))?;
        shell(work, "git switch main")?;
    }
    println!(
        "\n| {FILES} files | taskflow | The git that it needs | Ratio |\n| --- | ---: | ---: | ---: |"
    );
    for (title, ours, git) in
        [("task start --branch", start, to_start), ("advance", advance, to_advance)]
    {
        println!("| `{title}` | {ours} | {git} | {:.2} |", ours.over(&git));
    }
    Ok(())
}

fn install_mergetrain() -> Result<Utf8PathBuf> {
    let folder = workspace::target().join(MERGETRAIN.replace("==", "@"));
    let program = folder.join("bin/mergetrain");
    if !program.exists() {
        workspace::output(Command::new("python3").args(["-m", "venv", folder.as_str()]))?;
        workspace::output(Command::new(folder.join("bin/pip")).args(["install", MERGETRAIN]))?;
    }
    Ok(program)
}

fn sh(folder: &Utf8Path, line: &str) -> Command {
    let mut command = Command::new("sh");
    as_a_person(&mut command).args(["-c", line]).current_dir(folder).stdin(Stdio::null());
    command
}

fn shell(folder: &Utf8Path, line: &str) -> Result<()> {
    workspace::output(&mut sh(folder, line)).map(drop)
}
