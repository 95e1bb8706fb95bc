//! Times the release build beside `cp -r` and rulesync, and prints the tables of the manual.

mod content;
mod measure;

use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use self::measure::{medians, millis, peak_megabytes};
use crate::npm;
use crate::page::Browser;
use crate::workspace::{self, Binary, Scratch, write_text};

const RULESYNC: &str = "rulesync@17.0.0";

/// What an install of the generated project writes.
const OUTPUT: [&str; 4] = [".claude", ".agents", ".cursor", ".mcp.json"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many commands, skills and subagents each project has
    #[arg(long, value_delimiter = ',', default_values_t = [100, 1000, 10_000])]
    sizes: Vec<usize>,
    /// The largest size at which rulesync runs too; 0 needs no Node
    #[arg(long, default_value_t = 1000)]
    rulesync_up_to: usize,
    /// Time the page's search too; needs Chromium
    #[arg(long)]
    page: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let rulesync = (args.rulesync_up_to > 0).then(install_rulesync).transpose()?;
    let taskflow = Binary::release()?;
    println!(
        "| N | `check` | `grep -r` | first `install` | `cp -r` | `view` \
         | memory: `check`, `install` | rulesync | its memory |"
    );
    println!("{}|", "| ---: ".repeat(9));
    for &n in &args.sizes {
        row(&taskflow, rulesync.as_deref().filter(|_| n <= args.rulesync_up_to), n)?;
    }
    default_flow(&taskflow)?;
    if args.page { search(&taskflow) } else { Ok(()) }
}

fn row(taskflow: &Binary, rulesync: Option<&Utf8Path>, n: usize) -> Result<()> {
    // Nothing is deleted until the end, since a disk is slow for a while after that.
    let scratch = Scratch::new()?;
    let mut folders = (0..).map(|number: u32| scratch.path.join(number.to_string()));
    let mut fresh = |generate: fn(&Utf8Path, usize) -> Result<()>| {
        let folder = folders.next().expect("the numbers do not end");
        generate(&folder, n)?;
        workspace::run(&mut Command::new("sync"))?;
        anyhow::Ok(folder)
    };

    let [install, copy] = medians(if n > 1000 { 3 } else { 9 }, || {
        let project = fresh(content::for_taskflow)?;
        let install = millis(&mut taskflow.command(&project, &["install"]))?;
        let target = fresh(|folder, _| Ok(fs_err::create_dir(folder)?))?;
        Ok([
            install,
            millis(Command::new("cp").arg("-r").args(OUTPUT).arg(target).current_dir(project))?,
        ])
    })?;

    let project = fresh(content::for_taskflow)?;
    let install_memory = peak_megabytes(&taskflow.command(&project, &["install"]))?;
    let mut check = taskflow.command(&project, &["check", "--strict"]);
    let mut view = taskflow.command(&project, &["view", "--out", "page.html"]);
    let mut read_all = Command::new("grep");
    read_all.args(["-rcF", "report", ".taskflow"]).args(OUTPUT).current_dir(&project);
    let [check_time, read, view] = medians(if n > 1000 { 7 } else { 61 }, || {
        Ok([millis(&mut check)?, millis(&mut read_all)?, millis(&mut view)?])
    })?;
    let check_memory = peak_megabytes(&check)?;

    let mut theirs = "| |".to_owned();
    if let Some(program) = rulesync {
        let mut generate = Command::new(program);
        millis(generate.arg("generate").current_dir(fresh(content::for_rulesync)?))?;
        generate.arg("--check");
        let [time] = medians(5, || Ok([millis(&mut generate)?]))?;
        theirs = format!("{time:.0} ms | {:.0} MB |", peak_megabytes(&generate)?);
    }
    println!(
        "| {n} | {check_time:.1} ms | {read:.1} ms | {install:.1} ms | {copy:.1} ms | \
         {view:.0} ms | {check_memory:.0} MB, {install_memory:.0} MB | {theirs}"
    );
    Ok(())
}

fn default_flow(taskflow: &Binary) -> Result<()> {
    let project = Scratch::new()?;
    taskflow.output(&project.path, &["init"])?;
    let event = project.path.join("event.json");
    write_text(
        &event,
        r#"{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}"#,
    )?;
    let [check, gate] = medians(101, || {
        let event = fs_err::File::open(&event)?.into_file();
        let gate = millis(taskflow.command(&project.path, &["gate"]).stdin(event))?;
        Ok([millis(&mut taskflow.command(&project.path, &["check"]))?, gate])
    })?;
    println!(
        "\nDefault flow: `check` {check:.1} ms; `gate` on a shell call of no concern {gate:.1} ms."
    );
    Ok(())
}

/// Each letter is searched for, drawn and laid out before the clock stops.
fn search(taskflow: &Binary) -> Result<()> {
    let project = Scratch::new()?;
    content::for_taskflow(&project.path, 1000)?;
    taskflow.output(&project.path, &["view", "--out", "page.html"])?;
    let mut browser = Browser::open(&project.path.join("page.html"))?;
    browser.evaluate("location.hash = 'modules'")?;
    let slowest = browser.evaluate(
        "Math.ceil(Math.max(...[...'subagent number 12'].map(letter => {
            const start = performance.now();
            search.value += letter;
            search.dispatchEvent(new Event('input'));
            document.body.offsetHeight;
            return performance.now() - start;
        })))",
    )?;
    println!("The page at N=1000: {slowest} ms for the slowest keystroke of a search.");
    Ok(())
}

fn install_rulesync() -> Result<Utf8PathBuf> {
    npm::recent_node()
        .context("rulesync needs a recent Node; `--rulesync-up-to 0` leaves it out")?;
    let prefix = workspace::target().join(RULESYNC);
    npm::install(&prefix, RULESYNC)?;
    Ok(prefix.join("node_modules/.bin/rulesync"))
}
