//! People and agents act at random in two clones of two branches each, while the flow is edited and
//! renamed. No task passes a gate without a person's approval of the spec that it then has.
//!
//! The test keeps its own account of gates and approvals, by the time of each event.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed, TestRunner};
use taskflow_project::tasks::{Actor, Advance, Event, EventKind, NewTask, Set, TaskReport};
use taskflow_project::{Edit, Editor, Workspace};

const ROLES: [&str; 3] = ["writer", "checker", "shipper"];
const STATUSES: [&str; 4] = ["open", "written", "checked", "shipped"];
const FLOW: &str = ".taskflow/flows/f.json";

/// Each clone's main checkout, and then its worktree on a side branch.
const TREES: [&str; 4] = ["a", "a-side", "b", "b-side"];

#[derive(Debug, Clone, Copy)]
enum Step {
    /// The agent whose turn it should be moves the task on.
    Onward,
    /// Any agent tries its move.
    Move(usize),
    Spec(u8),
    Approve,
    /// The spec changes between an approval and the move, which single steps seldom bring about.
    Swap,
    Reject,
    Set(usize),
    Sync,
    /// The branch takes in the newest flow that it can reach.
    Merge,
    /// A person makes the handover on a status gated or `auto`.
    Toggle(usize),
    Rename {
        role: usize,
        by_hand: bool,
    },
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        9 => Just(Step::Onward),
        2 => (0..3_usize).prop_map(Step::Move),
        4 => (0..3_u8).prop_map(Step::Spec),
        6 => Just(Step::Approve),
        2 => Just(Step::Swap),
        1 => Just(Step::Reject),
        1 => (0..2_usize).prop_map(Step::Set),
        4 => Just(Step::Sync),
        4 => Just(Step::Merge),
        1 => (1..3_usize).prop_map(Step::Toggle),
        1 => (0..3_usize, any::<bool>()).prop_map(|(role, by_hand)| Step::Rename { role, by_hand }),
    ]
}

struct Team {
    _guard: tempfile::TempDir,
    folder: Utf8PathBuf,
    seconds: u64,
    /// The time of each move that led to a gate.
    gated: Vec<String>,
    /// By the time of each approval, the spec that it was for, if a new one was there.
    approved: BTreeMap<String, Option<String>>,
    /// How many gates were passed, and how many moves a gate stopped.
    counts: [usize; 2],
}

fn git(folder: &Utf8Path, line: &str) {
    let mut git = Command::new("git");
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").current_dir(folder);
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(line.split(' '));
    let output = git.output().unwrap();
    assert!(output.status.success(), "git {line}: {output:?}");
}

fn handover(status: &str, mode: &str) -> String {
    format!(r#""on": "{status}", "handover": {{"mode": "{mode}"}}"#)
}

impl Team {
    fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        let folder = Utf8PathBuf::try_from(guard.path().canonicalize().unwrap()).unwrap();
        let statuses = STATUSES.map(|id| {
            format!(r#"{{"id": "{id}", "title": "{id}", "terminal": {}}}"#, id == "shipped")
        });
        let flow = format!(
            r#"{{"id": "custom:f", "title": "F", "statuses": [{}],
            "agents": ["custom:writer", "custom:checker", "custom:shipper"], "flow": [
            {{"from": "custom:writer", "to": "custom:checker", {}}},
            {{"from": "custom:checker", "to": "custom:shipper", {}}},
            {{"from": "custom:shipper", "to": "shipped"}}]}}"#,
            statuses.join(", "),
            handover("written", "gated"),
            handover("checked", "auto"),
        );
        let agents = ROLES.map(|role| (format!(".taskflow/agents/{role}.md"), "Work.\n"));
        let files = [
            (".taskflow/config.json".to_owned(), r#"{"version": 1}"#),
            (".gitignore".to_owned(), ".taskflow/tasks/\n"),
            (FLOW.to_owned(), &flow),
        ];
        for (path, text) in files.into_iter().chain(agents) {
            let path = folder.join("a").join(path);
            fs_err::create_dir_all(path.parent().unwrap()).unwrap();
            fs_err::write(path, text).unwrap();
        }
        for line in ["init -b main", "add .", "commit -m Start", "worktree add -b side ../a-side"] {
            git(&folder.join("a"), line);
        }
        for line in ["init --bare remote", "clone a b", "-C b worktree add -b side ../b-side"] {
            git(&folder, line);
        }
        let (gated, approved, counts) = Default::default();
        Self { _guard: guard, folder, seconds: 0, gated, approved, counts }
    }

    fn flow(&self, tree: usize) -> String {
        fs_err::read_to_string(self.folder.join(TREES[tree]).join(FLOW)).unwrap()
    }

    fn take(&mut self, tree: usize, step: Step) {
        self.seconds += 2;
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(self.seconds);
        let root = self.folder.join(TREES[tree]);
        let workspace = Workspace::open(&root).unwrap();
        let person = workspace.tasks();
        let agent = person.acting_as(Actor::McpAgent);
        let open = person.list().unwrap().tasks.into_iter().find(TaskReport::is_open);
        let before = open.unwrap_or_else(|| {
            let mut new = NewTask::new("t");
            (new.flow, new.id) = (Some("f"), format!("t{}", self.seconds).parse().ok());
            person.create(&new, now - Duration::from_secs(1)).unwrap()
        });
        let (id, history) = (before.task.id.as_str(), &before.task.history);
        let place = STATUSES.iter().position(|status| before.task.status == *status).unwrap();
        let role = match step {
            Step::Onward => place,
            Step::Move(role) => role,
            Step::Spec(text) => return drop(agent.store_doc(id, "spec", &text.to_string(), now)),
            Step::Swap => {
                let steps = [Step::Spec(0), Step::Approve, Step::Spec(1), Step::Onward];
                return steps.into_iter().for_each(|step| self.take(tree, step));
            }
            Step::Reject => return drop(person.reject(id, "No.", now)),
            Step::Set(status) => return drop(person.set(id, &Set::to(STATUSES[status]), now)),
            Step::Sync => return drop(person.sync(Some("../remote")).unwrap()),
            Step::Merge if TREES[tree] == "a" => return,
            Step::Merge if TREES[tree] == "b" => return git(&root, "pull --ff-only"),
            Step::Merge => return git(&root, "merge --ff-only main"),
            Step::Toggle(_) | Step::Rename { .. } => return self.edit_flow(step),
            Step::Approve => {
                assert!(agent.approve(id, None, now).is_err());
                let Ok(after) = person.approve(id, None, now) else { return };
                let is_earlier = |it: &&Event| {
                    it.kind == EventKind::Moved && it.to.as_ref() != Some(&before.task.status)
                };
                let mut recent = history.iter().rev().take_while(|event| !is_earlier(event));
                let has_spec = recent.any(|event| event.kind == EventKind::Documented);
                let spec = person.doc(id, "spec").ok().filter(|_| has_spec);
                let new = after.task.history.get(history.len());
                return self.approved.extend(new.map(|event| (event.time.clone(), spec)));
            }
        };

        let routes = workspace.routes(Some("f")).unwrap();
        let (name, _) = routes.agents().nth(role).unwrap();
        let after = match agent.advance(id, &Advance::by(name.as_str()), now) {
            Ok(after) => after,
            Err(error) => {
                self.counts[1] += usize::from(error.diagnostics()[0].code == "gate-closed");
                return;
            }
        };
        let gate = handover(after.task.status.as_str(), "gated");
        let main = tree - tree % 2;
        if self.flow(tree).contains(&gate) || self.flow(main).contains(&gate) {
            self.gated.push(after.task.history.last().unwrap().time.clone());
        }
        let is_here = |event: &Event| event.to.as_ref() == Some(&before.task.status);
        let asked = history.iter().rposition(is_here).unwrap();
        if role >= place && self.gated.contains(&history[asked].time) {
            let spec = person.doc(id, "spec").ok();
            let mut approvals =
                history[asked..].iter().filter_map(|it| self.approved.get(&it.time));
            assert!(approvals.any(|text| text.is_none() || *text == spec), "{:#?}", after.task);
            self.counts[0] += 1;
        }
    }

    /// Changes the flow in the first clone's main checkout, from which the others take it.
    fn edit_flow(&self, step: Step) {
        let (root, flow) = (self.folder.join("a"), self.flow(0));
        let write = |text: String| fs_err::write(root.join(FLOW), text).unwrap();
        if let Step::Toggle(status) = step {
            let [gated, auto] = ["gated", "auto"].map(|mode| handover(STATUSES[status], mode));
            let (old, new) = if flow.contains(&gated) { (gated, auto) } else { (auto, gated) };
            write(flow.replace(&old, &new));
        } else if let Step::Rename { role, by_hand } = step {
            let workspace = Workspace::open(&root).unwrap();
            let (old, _) = workspace.routes(Some("f")).unwrap().agents().nth(role).unwrap();
            let (old, new) = (old.bare(), format!("{}-{}", ROLES[role], self.seconds));
            if by_hand {
                git(&root.join(".taskflow/agents"), &format!("mv {old}.md {new}.md"));
                write(flow.replace(&format!("custom:{old}\""), &format!("custom:{new}\"")));
            } else {
                Editor::open(&root).unwrap().edit(&[Edit::rename(old, new)]).unwrap();
            }
        }
        git(&root, "add .");
        git(&root, "commit -m Edit");
    }
}

#[test]
fn no_task_passes_a_gate_without_an_approval_of_its_content() {
    let cases = Cases {
        cases: std::env::var("PROPTEST_CASES").map_or(4, |count| count.parse().unwrap()),
        max_shrink_iters: 60,
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        ..Cases::default()
    };
    let totals = std::cell::Cell::new([0, 0]);
    let steps = prop::collection::vec((0..TREES.len(), step()), 0..240);
    let outcome = TestRunner::new(cases).run(&steps, |steps| {
        let mut team = Team::new();
        steps.into_iter().for_each(|(tree, step)| team.take(tree, step));
        totals.set([0, 1].map(|index| totals.get()[index] + team.counts[index]));
        Ok(())
    });
    outcome.unwrap();
    assert!(totals.get().iter().all(|count| *count >= 5), "too few gates were met: {totals:?}");
}
