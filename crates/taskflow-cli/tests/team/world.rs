//! The remote and its clones, and the running of git and taskflow in them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

/// It fails once two tasks have taken the same word, which neither can see on its own branch.
const CHECK: &str = r#"test -z "$(cat work/* | sort | uniq -d)""#;

const FLOW: &str = r#"{
  "id": "custom:day", "title": "Day", "agents": ["custom:builder", "custom:lander"],
  "statuses": [
    {"id": "open", "title": "Open"},
    {"id": "built", "title": "Built", "rejectTo": "open",
     "evidence": {"allChecks": true, "branch": "pushed"}},
    {"id": "merged", "title": "Merged", "terminal": true,
     "evidence": {"allChecks": true, "branch": "landed", "approval": true}}
  ],
  "flow": [
    {"from": "custom:builder", "to": "custom:lander", "on": "built", "handover": {"mode": "gated"}},
    {"from": "custom:lander", "to": "merged"}
  ]
}"#;

/// A commit that the person has approved, as git showed it then.
pub(crate) struct Approved {
    pub(crate) task: String,
    pub(crate) changed_lines: String,
    pub(crate) own_files: String,
}

pub(crate) struct World {
    folder: tempfile::TempDir,
    pub(crate) clones: [PathBuf; 3],
    /// A clone with no taskflow, which stands for the host's buttons and for other tools.
    pub(crate) host: PathBuf,
    /// The remote, by a path that works even while the clones cannot reach it.
    pub(crate) remote: PathBuf,
    is_rough: AtomicBool,
    is_up: AtomicBool,
    pub(crate) approved: Mutex<Vec<Approved>>,
    /// Each merged task, with its commit, that has been looked for in the base.
    pub(crate) audited: Mutex<BTreeSet<String>>,
    counts: Mutex<BTreeMap<String, usize>>,
}

impl World {
    pub(crate) fn new(squashes: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().canonicalize().unwrap().join(name);
        let world = Self {
            clones: ["a", "b", "c"].map(path),
            host: path("host"),
            remote: path("remote.git"),
            is_rough: false.into(),
            is_up: false.into(),
            approved: Mutex::default(),
            audited: Mutex::default(),
            counts: Mutex::default(),
            folder,
        };
        let (top, host) = (world.folder.path(), &world.host);
        let settings = "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n\
                        [core]\nlogAllRefUpdates = always\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";
        write(&top.join(".gitconfig"), settings);
        world.git_ok(top, "init --bare remote.git");
        world.git_ok(top, "clone remote.git host");
        let config = json!({
            "version": 1, "harnesses": ["claude"], "install": ["flow:day"], "taskRemote": "origin",
            "land": if squashes { "squash" } else { "merge" }, "checks": {"test": CHECK},
        });
        for (path, text) in [
            (".taskflow/config.json", &*config.to_string()),
            (".taskflow/.gitignore", "/tasks/\n"),
            (".taskflow/flows/day.json", FLOW),
            (".taskflow/agents/builder.md", "Build.\n"),
            (".taskflow/agents/lander.md", "Land.\n"),
            ("work/start", "start\n"),
            ("shared.txt", "start\n"),
        ] {
            write(&host.join(path), text);
        }
        for line in ["add -A", "commit -m Start", "push origin main"] {
            world.git_ok(host, line);
        }
        world.begin_hour(false, true);
        for name in ["a", "b", "c"] {
            world.git_ok(top, &format!("clone reachable {name}"));
        }
        world
    }

    /// The clones know the remote by a link, which comes and goes.
    pub(crate) fn begin_hour(&self, is_rough: bool, is_up: bool) {
        let link = self.folder.path().join("reachable");
        self.is_rough.store(is_rough, Ordering::Relaxed);
        match (self.is_up.swap(is_up, Ordering::Relaxed), is_up) {
            (true, false) => fs_err::remove_file(link).map(|()| self.count("outages")).unwrap(),
            (false, true) => {
                std::os::unix::fs::symlink(&self.remote, link).unwrap();
                // In a real day, the minute for which a remote is left alone would pass.
                if self.clones[0].exists() {
                    self.sync_all();
                }
            }
            _ => {}
        }
    }

    pub(crate) fn is_rough(&self) -> bool {
        self.is_rough.load(Ordering::Relaxed)
    }

    pub(crate) fn is_up(&self) -> bool {
        self.is_up.load(Ordering::Relaxed)
    }

    pub(crate) fn sync_all(&self) {
        for clone in self.clones.iter().chain(&self.clones) {
            let synced = self.taskflow(clone, "task sync", None);
            assert!(synced["errors"].is_null(), "{synced:#}");
        }
    }

    pub(crate) fn list(&self, clone: usize, flags: &str) -> Vec<Value> {
        let board = self.taskflow(&self.clones[clone], &format!("task list {flags}"), None);
        board["tasks"].as_array().unwrap_or_else(|| panic!("{board:#}")).clone()
    }

    /// The JSON of a command. With an `agent`'s dice, it runs in an agent's shell, and in a rough hour
    /// may be killed at any point, which gives `null`.
    pub(crate) fn taskflow(&self, folder: &Path, line: &str, agent: Option<&mut Rng>) -> Value {
        let mut command = self.command(env!("CARGO_BIN_EXE_taskflow"), folder, line);
        command.arg("--json").envs(agent.is_some().then_some(("CODEX_SESSION_ID", "day")));
        let longest = if line.starts_with("land") { 3000 } else { 600 };
        let life = agent.and_then(|rng| (rng.usize(..12) == 0).then(|| rng.u64(..longest)));
        // What a killed command has started may hold a pipe open.
        let mut answer = tempfile::tempfile().unwrap();
        let mut child =
            command.stdout(answer.try_clone().unwrap()).stderr(Stdio::inherit()).spawn().unwrap();
        if let Some(life) = life.filter(|_| self.is_rough()) {
            let end = Instant::now() + Duration::from_millis(life);
            while Instant::now() < end && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(2));
            }
            child.kill().unwrap();
        }
        let Some(code) = child.wait().unwrap().code() else {
            self.count("kills");
            return Value::Null;
        };
        let mut text = String::new();
        answer.rewind().and_then(|()| answer.read_to_string(&mut text)).unwrap();
        let answer: Value =
            text.parse().unwrap_or_else(|_| panic!("`{line}` exits {code}: {text}"));
        let mut warnings = answer["warnings"].as_array().into_iter().flatten();
        let failure = warnings.find(|it| it["code"] == "unreachable" && self.is_up());
        assert!(failure.is_none(), "`{line}` gave up a remote that was up: {failure:#?}");
        for error in answer["errors"].as_array().into_iter().flatten() {
            self.count(&format!("refusals for `{}`", error["code"].as_str().unwrap()));
            let is_expected = code == 1 || !self.is_up() || error["code"] == "unknown-task";
            assert!(is_expected, "`{line}` broke in {}: {answer:#}", folder.display());
        }
        answer
    }

    /// Runs a harness's hook for `event`, unless the folder is gone.
    pub(crate) fn hook(&self, folder: &Path, session: u64, event: &str) {
        let input = json!({"hook_event_name": event, "session_id": session.to_string(), "tool_name": "Read"});
        let mut command = self.command(env!("CARGO_BIN_EXE_taskflow"), folder, "gate");
        if let Ok(mut hook) = command.stdin(Stdio::piped()).spawn() {
            write!(hook.stdin.take().unwrap(), "{input}").unwrap();
            assert!(hook.wait().unwrap().success());
        }
    }

    /// What git prints, if it succeeds.
    pub(crate) fn git(&self, folder: &Path, line: &str) -> Option<String> {
        let output = self.command("git", folder, line).output().ok()?;
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    #[track_caller]
    pub(crate) fn git_ok(&self, folder: &Path, line: &str) -> String {
        self.git(folder, line)
            .unwrap_or_else(|| panic!("`git {line}` failed in {}", folder.display()))
    }

    /// The lines that differ between two commits, with their files' names and without their numbers.
    pub(crate) fn changed_lines(&self, folder: &Path, range: &str) -> String {
        let diff = self.git_ok(folder, &format!("diff --unified=0 {range}"));
        diff.lines().filter(|line| line.starts_with(['+', '-'])).collect::<Vec<_>>().join("\n")
    }

    /// The files that only the task `id` writes, with their hashes in `commit`.
    pub(crate) fn own_files(&self, folder: &Path, id: &str, commit: &str) -> String {
        self.git_ok(folder, &format!("ls-tree -r {commit} -- work/{id} late/{id}"))
    }

    /// Whether the check would pass on `commit`.
    pub(crate) fn is_green(&self, folder: &Path, commit: &str) -> bool {
        let words = self.git_ok(folder, &format!("grep -h . {commit} -- work"));
        let distinct: BTreeSet<_> = words.lines().collect();
        distinct.len() == words.lines().count()
    }

    pub(crate) fn count(&self, what: &str) {
        *self.counts.lock().unwrap().entry(what.to_owned()).or_default() += 1;
    }

    pub(crate) fn summary(&self) -> String {
        let counts = self.counts.lock().unwrap();
        counts.iter().map(|(what, count)| format!("{count} {what}")).collect::<Vec<_>>().join(", ")
    }

    fn command(&self, program: &str, folder: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(line).unwrap()).current_dir(folder).stdin(Stdio::null());
        command.env_clear().env("HOME", self.folder.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }
}

pub(crate) fn write(path: &Path, text: &str) {
    fs_err::create_dir_all(path.parent().unwrap()).unwrap();
    fs_err::write(path, text).unwrap();
}
