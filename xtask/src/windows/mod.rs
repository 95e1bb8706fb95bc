//! Runs the Windows build under Wine. Wine has no git, so packs, sync and worktrees are not tried.

mod build;

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::golden::fixtures::unpack;
use crate::served::UI;
use crate::smoke;
use crate::workspace::{self, Binary, Scratch, read_tree, write_text};

const CONFIG: &str = r#"{"version": 1, "install": ["flow:default"], "enforceGates": true,
    "checks": {"test": "if exist \"the work.txt\" (exit 0) else (exit 1)"}}"#;

/// Each command, its exit code, and a text that it prints.
type Step = (&'static str, i32, &'static str);

const DEFINITIONS: &[Step] = &[
    ("init", 0, "created"),
    ("new skill notes", 0, "SKILL.md"),
    ("new flow ship", 0, "ship"),
    ("install notes", 0, ".claude/skills/notes/SKILL.md"),
    ("rename notes minutes", 0, "minutes"),
    ("check", 1, "Drift"),
    ("install", 0, "Done"),
    ("check --strict", 0, "Clean"),
    (r"explain '.claude\commands\task-git.md'", 0, "agent:task-git"),
    ("-C .claude list flows", 0, "custom:ship"),
    ("view", 0, "view.html"),
    ("export plugin plugin", 0, "plugin"),
    ("doctor", 1, "`taskflow` is not on the PATH"),
];

const TASKS: &[Step] = &[
    ("task new Café", 0, "cafe"),
    ("task next --start --as agent", 0, "claimed"),
    ("task doc cafe spec --set 'the work.txt'", 0, "stored"),
    ("task doc cafe spec", 0, "The work"),
    ("verify cafe test", 0, "test: passed"),
    ("advance cafe --agent taskmaster", 0, "ready"),
    ("advance cafe --agent task-implement", 1, "gate"),
    ("approve cafe", 0, "gate opened"),
    ("advance cafe --agent task-implement", 0, "implemented"),
    ("task list", 0, "Café"),
];

struct Wine {
    executable: Utf8PathBuf,
    prefix: Utf8PathBuf,
}

pub(crate) fn run() -> Result<()> {
    let scratch = Scratch::new()?;
    // A prefix links to `/`, so a tool that scans the checkout must never come upon one.
    let wine = Wine { executable: build::executable()?, prefix: scratch.path.join("wine") };
    let project = scratch.path.join("a project");
    write_text(&project.join(".taskflow/config.json"), &CONFIG.replace('\n', "\r\n"))?;
    write_text(&project.join("the work.txt"), "The work.\r\n")?;
    wine.follow(&project, DEFINITIONS)?;
    wine.follow(&project, TASKS)?;
    smoke::fetch_page(wine.command(&project, "").args(UI))?;

    // What Windows has written must be the same to a teammate on Linux.
    let linux = Binary::debug()?;
    linux.output(&project, &["check", "--strict"])?;
    linux.output(&project, &["advance", "cafe", "--agent", "task-git"])?;
    wine.follow(&project, &[("task show cafe", 0, "pushed"), ("uninstall --all", 0, "removed")])?;
    ensure!(!project.join(".claude").exists(), "`uninstall --all` has left `.claude`");

    wine.installs_the_same_bytes(&linux, &scratch.path)?;
    println!("The Windows build works under Wine.");
    Ok(())
}

impl Wine {
    fn command(&self, folder: &Utf8Path, line: &str) -> Command {
        let mut command = Command::new("wine");
        workspace::as_a_person(&mut command);
        command.arg(&self.executable).args(shlex::split(line).unwrap_or_default());
        command.env("WINEPREFIX", &self.prefix).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        // Wine would otherwise offer to download its .NET and HTML engines.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml=").current_dir(folder);
        command
    }

    fn follow(&self, folder: &Utf8Path, steps: &[Step]) -> Result<()> {
        for &(line, code, text) in steps {
            let output = self.command(folder, line).output().context("install Debian's wine")?;
            let printed =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            ensure!(
                output.status.code() == Some(code)
                    && printed.contains(text)
                    && !printed.contains(r"\\?\"),
                "`taskflow {line}` should exit {code} and print `{text}`, but ended with {}:\n{printed}",
                output.status
            );
            println!("ok  taskflow {line}");
        }
        Ok(())
    }

    fn installs_the_same_bytes(&self, linux: &Binary, parent: &Utf8Path) -> Result<()> {
        let [ours, theirs] = ["linux", "windows"].map(|name| parent.join(name));
        for folder in [&ours, &theirs] {
            unpack(&workspace::root().join("fixtures/six-harnesses/input"), folder)?;
        }
        linux.output(&ours, &["install"])?;
        self.follow(&theirs, &[("install", 0, "Done")])?;
        let (ours, theirs) = (read_tree(&ours)?, read_tree(&theirs)?);
        ensure!(ours.keys().eq(theirs.keys()), "Windows has installed other files");
        let differing = ours.iter().find(|(path, file)| theirs[*path].bytes() != file.bytes());
        differing.map_or(Ok(()), |(path, _)| anyhow::bail!("{path} differs on Windows"))
    }
}
