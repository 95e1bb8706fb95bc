//! Talks to a remote. Nothing here asks for a password, and nothing is forced.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::process::{Child, Output};
use std::time::{Duration, Instant};

use taskflow_schema::BranchName;

use crate::branches::{local_ref, tracking_ref};
use crate::command::{Git, stdout_of};
use crate::{Branches, CommitId, GitError, Repository};

/// The ref of the tasks, both locally and on the remote. It is not a branch, and is never checked
/// out.
pub const SYNC_REF: &str = "refs/taskflow/tasks";

/// How long a remote may take to list its refs.
const TO_LIST: Duration = Duration::from_secs(8);

/// How long a transfer may take that the user has asked for. Other commands may wait for it.
const LONG: Duration = Duration::from_secs(120);

const POLL: Duration = Duration::from_millis(1);

/// Gemini CLI sets these to nothing for its model's shell. Git then cannot reach a remote by SSH or
/// log in to one, and a push would skip the team's hooks.
const BLANKED: [&str; 3] = ["core.sshcommand", "credential.helper", "core.hookspath"];

/// A remote, by its name or address.
#[derive(Debug, Clone, Copy)]
pub struct Remote<'a> {
    pub(crate) repository: &'a Repository,
    pub(crate) name: &'a str,
    pub(crate) patience: Patience,
}

/// How long one run of git may take with a remote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// This long, for a command that could do without the remote. No program is started to ask for
    /// a password either.
    Brief(Duration),
    /// Minutes, though only seconds to list its refs.
    Long,
}

/// The refs that a remote had when it was asked.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub(crate) refs: BTreeMap<String, CommitId>,
    default: Option<BranchName>,
}

impl Listing {
    /// The commit of the branch `name`.
    pub fn branch(&self, name: &BranchName) -> Option<&CommitId> {
        self.refs.get(&local_ref(name))
    }
}

impl Repository {
    /// The remote `name`, which may also be an address.
    pub fn remote<'a>(&'a self, name: &'a str, patience: Patience) -> Remote<'a> {
        Remote { repository: self, name, patience }
    }
}

impl Remote<'_> {
    /// Asks for its branches and the ref of its tasks.
    pub fn list(self) -> Result<Listing, GitError> {
        let args =
            ["ls-remote", "--symref", "--", self.name, "HEAD", "refs/heads/*", "refs/taskflow/*"];
        let output = self.run(self.repository.git(&args), Some(self.limit().min(TO_LIST)))?;
        let mut listing = Listing::default();
        for (value, name) in output.lines().filter_map(|line| line.split_once('\t')) {
            match value.strip_prefix("ref: refs/heads/") {
                Some(branch) if name == "HEAD" => listing.default = branch.parse().ok(),
                _ => listing.refs.extend(value.parse().ok().map(|id| (name.to_owned(), id))),
            }
        }
        Ok(listing)
    }

    /// Brings this clone's copies of the branches `names` up to `listing`, and learns the remote's
    /// default branch if the clone does not know it. Returns whether anything has changed.
    pub fn fetch_branches(
        self,
        listing: &Listing,
        branches: &Branches,
        names: &[&BranchName],
    ) -> Result<bool, GitError> {
        let default = listing.default.as_ref().filter(|_| branches.default_of(self.name).is_none());
        let default = default.filter(|name| listing.branch(name).is_some());
        // One branch that the remote lacks would fail the whole fetch.
        let is_new = |name: &&BranchName| {
            listing.branch(name).is_some_and(|it| Some(it) != branches.tracked(self.name, name))
        };
        let refspecs = names.iter().copied().chain(default).filter(is_new);
        let refspecs: Vec<_> = refspecs
            .map(|it| format!("+{}:{}", local_ref(it), tracking_ref(self.name, it)))
            .collect();
        self.fetch(&[], &refspecs)?;
        if let Some(name) = default {
            let head = format!("refs/remotes/{}/HEAD", self.name);
            self.repository
                .git(&["symbolic-ref", &head, &tracking_ref(self.name, name)])
                .output()?;
        }
        Ok(!refspecs.is_empty() || default.is_some())
    }

    /// Moves the remote's branch `name` forward to `commit`, and the ref of its tasks to `tasks`:
    /// both or neither. The user's `pre-push` hook runs, for as long as it needs.
    pub fn push_branch(
        self,
        name: &BranchName,
        commit: &CommitId,
        tasks: Option<&CommitId>,
    ) -> Result<(), GitError> {
        let mut refspecs = vec![format!("{commit}:{}", local_ref(name))];
        refspecs.extend(tasks.map(|tasks| format!("{tasks}:{SYNC_REF}")));
        let args = self.push_args(&Vec::from_iter(tasks.map(|_| "--atomic")), &refspecs);
        self.run(Git::with_hooks(self.repository.top(), &args), None)?;
        // Git does this too, but not in a clone of a single branch.
        let tracking = tracking_ref(self.name, name);
        let _ = self.repository.git(&["update-ref", &tracking, commit.as_str()]).output();
        Ok(())
    }

    pub(crate) fn fetch(self, options: &[&str], refspecs: &[String]) -> Result<(), GitError> {
        if refspecs.is_empty() {
            return Ok(());
        }
        let quiet = ["fetch", "--quiet", "--no-write-fetch-head", "--no-auto-maintenance"];
        let only_these = ["--refmap=", "--no-tags", "--no-prune", "--no-recurse-submodules"];
        let refspecs: Vec<_> = refspecs.iter().map(String::as_str).collect();
        let args = [&quiet[..], &only_these, options, &["--", self.name], &refspecs].concat();
        let fetch = || self.run(self.repository.git(&args), Some(self.limit()));
        match fetch() {
            // Another fetch in this clone may have held a ref's lock.
            Err(GitError::Failed(_)) => fetch().map(drop),
            outcome => outcome.map(drop),
        }
    }

    pub(crate) fn push(self, options: &[&str], refspecs: &[String]) -> Result<(), GitError> {
        self.run(self.repository.git(&self.push_args(options, refspecs)), Some(self.limit()))
            .map(drop)
    }

    fn push_args<'s>(&'s self, options: &[&'s str], refspecs: &'s [String]) -> Vec<&'s str> {
        let only_these = ["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no"];
        let refspecs: Vec<_> = refspecs.iter().map(String::as_str).collect();
        [&only_these[..], options, &["--", self.name], &refspecs].concat()
    }

    fn limit(self) -> Duration {
        if let Patience::Brief(limit) = self.patience { limit } else { LONG }
    }

    fn run(self, git: Git, limit: Option<Duration>) -> Result<String, GitError> {
        let mut git = without_prompts(git);
        if self.patience != Patience::Long {
            git = git.env("GIT_ASKPASS", "");
        }
        // A pipe would stay open for as long as an SSH connection that outlives git.
        let mut streams = [tempfile::tempfile()?, tempfile::tempfile()?];
        git.0.stdout(streams[0].try_clone()?).stderr(streams[1].try_clone()?);
        let status = match limit {
            None => git.0.status()?,
            Some(limit) => {
                #[cfg(unix)]
                std::os::unix::process::CommandExt::process_group(&mut git.0, 0);
                wait_at_most(git.0.spawn()?, limit)?
            }
        };
        let mut output = Output { status, stdout: Vec::new(), stderr: Vec::new() };
        for (stream, bytes) in streams.iter_mut().zip([&mut output.stdout, &mut output.stderr]) {
            stream.rewind()?;
            stream.read_to_end(bytes)?;
        }
        Ok(String::from_utf8_lossy(&stdout_of(output)?).into_owned())
    }
}

fn wait_at_most(mut child: Child, limit: Duration) -> Result<std::process::ExitStatus, GitError> {
    let deadline = Instant::now() + limit;
    while Instant::now() < deadline {
        match child.try_wait()? {
            Some(status) => return Ok(status),
            None => std::thread::sleep(POLL),
        }
    }
    // This signal lets git remove its lock files, and ends its `ssh` too.
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&child), Signal::TERM);
        std::thread::sleep(100 * POLL);
    }
    child.kill()?;
    child.wait()?;
    Err(GitError::TimedOut)
}

#[allow(clippy::disallowed_methods, reason = "these variables are git's, and only passed on to it")]
fn without_prompts(git: Git) -> Git {
    let variable = |name: String| std::env::var(name).ok();
    let count = variable("GIT_CONFIG_COUNT".into()).and_then(|it| it.parse().ok()).unwrap_or(0_u16);
    let settings = (0..count).map_while(|at| {
        Some((
            variable(format!("GIT_CONFIG_KEY_{at}"))?,
            variable(format!("GIT_CONFIG_VALUE_{at}"))?,
        ))
    });
    let mut settings: Vec<_> = settings.collect();
    // A blank that another value follows is a user's way to start a list afresh.
    for name in BLANKED {
        let last = settings.iter().rposition(|(key, _)| key.eq_ignore_ascii_case(name));
        if let Some(at) = last.filter(|at| settings[*at].1.is_empty()) {
            settings.remove(at);
        }
    }
    let git = settings.iter().enumerate().fold(git, |git, (at, (key, value))| {
        git.env(&format!("GIT_CONFIG_KEY_{at}"), key).env(&format!("GIT_CONFIG_VALUE_{at}"), value)
    });
    let git = git.env("GIT_CONFIG_COUNT", settings.len().to_string());
    let git = git.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
    git.env("SSH_ASKPASS_REQUIRE", "force").env("SSH_ASKPASS", "false")
}
