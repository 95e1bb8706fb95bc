//! The measurements of one size of project.

use std::process::Command;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::content;
use super::measure::{Times, peak_megabytes};
use crate::workspace::{self, Binary};

pub(super) const HEADER: &str = "\
| N | `check` | `grep -r` | rulesync | first `install` | `cp -r` | `view` \
| memory: `check`, `install`, rulesync |
| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |";

/// What an install of the generated project writes.
const OUTPUT: [&str; 4] = [".claude", ".agents", ".cursor", ".mcp.json"];

pub(super) struct Row<'a> {
    taskflow: &'a Binary,
    n: usize,
    folder: Utf8PathBuf,
    /// How many new projects have been installed.
    installs: usize,
    install_megabytes: f64,
    rulesync: Option<Command>,
    times: Columns,
}

#[derive(Default)]
struct Columns {
    check: Times,
    grep: Times,
    rulesync: Times,
    install: Times,
    copy: Times,
    view: Times,
}

impl<'a> Row<'a> {
    /// Generates and installs, in `folder`, the projects that are checked.
    pub(super) fn new(
        taskflow: &'a Binary,
        rulesync: Option<&Utf8Path>,
        folder: Utf8PathBuf,
        n: usize,
    ) -> Result<Self> {
        let (ours, theirs) = (folder.join("taskflow"), folder.join("rulesync"));
        content::for_taskflow(&ours, n)?;
        let install_megabytes = peak_megabytes(&taskflow.command(&ours, &["install"]))?;
        let mut rulesync = rulesync.map(Command::new);
        if let Some(command) = &mut rulesync {
            content::for_rulesync(&theirs, n)?;
            crate::workspace::output(command.arg("generate").current_dir(theirs))?;
            command.arg("--check");
        }
        let times = Columns::default();
        Ok(Self { taskflow, n, folder, installs: 0, install_megabytes, rulesync, times })
    }

    pub(super) fn time_writers(&mut self) -> Result<()> {
        for _ in 0..self.repeats() {
            self.installs += 1;
            let [project, copy] =
                ["new", "copy"].map(|name| self.folder.join(format!("{name}-{}", self.installs)));
            content::for_taskflow(&project, self.n)?;
            fs_err::create_dir(&copy)?;
            sync()?;
            self.times.install.take(&mut self.taskflow.command(&project, &["install"]))?;
            sync()?;
            let mut cp = Command::new("cp");
            self.times.copy.take(cp.arg("-r").args(OUTPUT).arg(copy).current_dir(project))?;
        }
        sync()
    }

    pub(super) fn time_readers(&mut self) -> Result<()> {
        let project = self.folder.join("taskflow");
        let mut grep = Command::new("grep");
        grep.args(["-rcF", "report", ".taskflow"]).args(OUTPUT).current_dir(&project);
        for _ in 0..self.repeats() {
            self.times.check.take(&mut self.check())?;
            self.times.grep.take(&mut grep)?;
            self.times
                .view
                .take(&mut self.taskflow.command(&project, &["view", "--out", "page.html"]))?;
        }
        self.rulesync.iter_mut().try_for_each(|command| self.times.rulesync.take(command))
    }

    pub(super) fn cells(self) -> Result<String> {
        let mut megabytes = vec![peak_megabytes(&self.check())?, self.install_megabytes];
        megabytes.extend(self.rulesync.as_ref().map(peak_megabytes).transpose()?);
        let memory: Vec<_> = megabytes.iter().map(|peak| format!("{peak:.0}")).collect();
        let Columns { check, grep, rulesync, install, copy, view } = &self.times;
        Ok(format!(
            "| {} | {check} | {grep} | {rulesync} | {install} | {copy} | {view} | {} MB |",
            self.n,
            memory.join(", ")
        ))
    }

    fn check(&self) -> Command {
        self.taskflow.command(&self.folder.join("taskflow"), &["check", "--strict"])
    }

    /// Short runs vary more, and cost less to repeat.
    fn repeats(&self) -> usize {
        if self.n > 1000 { 1 } else { 3 }
    }
}

fn sync() -> Result<()> {
    workspace::run(&mut Command::new("sync"))
}
