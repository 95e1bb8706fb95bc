//! A scratch project, with taskflow and one client to run in it.

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, anyhow};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;
use taskflow_project::schema::CONFIG_PATH;
use tempfile::TempDir;

use super::client::{Client, Places, Variables};
use super::jail::{self, Exchange, Job, SYSTEM_PATH};
use super::mcp;
use super::model::Reply;
use super::tools::Tools;
use super::transcript::Transcript;
use crate::workspace::{self, write_text};

pub(super) struct Project<'a> {
    pub(super) client: &'a Client,
    /// Its name has a space, so every scenario shows that paths are quoted.
    pub(super) root: Utf8PathBuf,
    tools: &'a Tools,
    /// Outside the checkout, since a client reads the folders above its project.
    scratch: TempDir,
    runs: Cell<usize>,
    /// The variables of a home folder that all runs share. Without one, each run gets a new one.
    lasting_home: OnceCell<Variables>,
}

impl<'a> Project<'a> {
    pub(super) fn new(tools: &'a Tools, client: &'a Client) -> Result<Self> {
        let scratch = TempDir::with_prefix("taskflow-clients-")?;
        let root = Utf8PathBuf::try_from(scratch.path().canonicalize()?.join("my project"))?;
        let (runs, lasting_home) = Default::default();
        let project = Self { client, root, tools, scratch, runs, lasting_home };
        fs_err::create_dir(&project.root)?;
        fs_err::create_dir(project.beside("bin"))?;
        for (name, path) in &tools.programs {
            fs_err::os::unix::fs::symlink(path, project.beside("bin").join(name))?;
        }
        project.output(&project.root, "git", &["init", "--quiet"])?;
        Ok(project)
    }

    /// A path next to the project's folder.
    pub(super) fn beside(&self, name: &str) -> Utf8PathBuf {
        self.root.with_file_name(name)
    }

    pub(super) fn write(&self, path: &str, text: &str) -> Result<()> {
        write_text(&self.root.join(path), text)
    }

    pub(super) fn read(&self, path: &str) -> Result<String> {
        Ok(fs_err::read_to_string(self.root.join(path))?)
    }

    /// Writes `config`, and installs what it names.
    pub(super) fn install(&self, mut config: Value) -> Result<()> {
        config["version"] = 1.into();
        self.write(CONFIG_PATH, &format!("{config:#}\n"))?;
        self.taskflow(&["install"])?;
        self.taskflow(&["check"]).map(drop)
    }

    /// Runs taskflow as a person would, and gives what it printed.
    pub(super) fn taskflow(&self, args: &[&str]) -> Result<String> {
        self.output(&self.root, "taskflow", args)
    }

    /// Runs `step` with `taskflow` on the path, and takes it off for what follows.
    pub(super) fn with_taskflow(&self, step: impl FnOnce() -> Result<()>) -> Result<()> {
        let link = self.beside("bin/taskflow");
        if !link.exists() {
            fs_err::os::unix::fs::symlink(&self.tools.programs["taskflow"], &link)?;
        }
        step()?;
        Ok(fs_err::remove_file(link)?)
    }

    /// Sets the client up in `home`, for all its runs and for taskflow's, with `variables` on top.
    pub(super) fn live_in(&self, home: &Utf8Path, variables: Variables) -> Result<()> {
        let all = [self.set_up(home)?, variables].concat();
        self.lasting_home.set(all).map_err(|_| anyhow!("the project has a home folder already"))
    }

    /// Runs the client, while the model gives `replies` in order.
    pub(super) fn run(&self, args: &[&str], replies: &[Reply]) -> Result<Transcript> {
        self.jailed(&self.root, args, replies, None)
    }

    /// Runs one turn in which the model's calls need no consent.
    pub(super) fn unattended(&self, args: &[&str], replies: &[Reply]) -> Result<Transcript> {
        self.run(&[self.client.unattended, args].concat(), replies)
    }

    /// Like [`unattended`](Self::unattended), with the client started in `folder` of the project.
    pub(super) fn unattended_in(
        &self,
        folder: &str,
        args: &[&str],
        replies: &[Reply],
    ) -> Result<Transcript> {
        let args = [self.client.unattended, args].concat();
        self.jailed(&self.root.join(folder), &args, replies, None)
    }

    /// Runs the client as a server on its stdin.
    pub(super) fn converse(&self, args: &[&str], exchange: Exchange) -> Result<Transcript> {
        self.jailed(&self.root, args, &[], Some(exchange))
    }

    /// The client's program.
    pub(super) fn executable(&self) -> Utf8PathBuf {
        self.tools.executable(self.client)
    }

    /// Leaves the folder on disk, and gives its path.
    pub(super) fn keep(self) -> PathBuf {
        self.scratch.keep()
    }

    fn set_up(&self, home: &Utf8Path) -> Result<Variables> {
        fs_err::create_dir_all(home)?;
        let mut variables = (self.client.configure)(&Places { home, project: &self.root })?;
        variables.push(("HOME", home.to_string()));
        Ok(variables)
    }

    fn jailed(
        &self,
        folder: &Utf8Path,
        args: &[&str],
        replies: &[Reply],
        exchange: Option<Exchange>,
    ) -> Result<Transcript> {
        self.runs.set(self.runs.get() + 1);
        let record = self.beside(&format!("run-{}", self.runs.get()));
        let temporary = record.join("tmp");
        fs_err::create_dir_all(&temporary)?;

        let mut variables = match self.lasting_home.get() {
            Some(variables) => variables.clone(),
            None => self.set_up(&record.join("home"))?,
        };
        variables.extend([
            ("PATH", self.search_path()),
            ("TMPDIR", temporary.into()),
            (mcp::TOKEN.0, mcp::TOKEN.1.into()),
        ]);
        let job = Job {
            executable: self.executable(),
            args: args.iter().map(ToString::to_string).collect(),
            folder: folder.to_owned(),
            variables: variables.into_iter().map(|(name, value)| (name.into(), value)).collect(),
            dialect: self.client.dialect,
            replies: replies.to_vec(),
            exchange,
        };
        jail::run(&job, &record)?;
        Transcript::read(&record)
    }

    /// Runs `program` in `folder` as a person would, and gives what it printed.
    pub(super) fn output(&self, folder: &Utf8Path, program: &str, args: &[&str]) -> Result<String> {
        let mut command = Command::new(program);
        command.args(args).current_dir(folder).env_clear().env("PATH", self.search_path());
        command.envs(self.lasting_home.get().into_iter().flatten().cloned());
        workspace::output(&mut command)
    }

    fn search_path(&self) -> String {
        format!("{}:{SYSTEM_PATH}", self.beside("bin"))
    }
}
