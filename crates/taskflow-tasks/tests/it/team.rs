//! Under random task commands and git commands, git never stops, no event is lost, and all who have
//! the same events agree. `PROPTEST_CASES` sets how many runs there are.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed};
use serde_json::{Value, json};
use taskflow_fs::Root;
use taskflow_resolve::Registry;
use taskflow_schema::Config;
use taskflow_tasks::{Advance, NewTask, Set, Start, TaskEdit, TaskError, TaskReport, Tasks};

use crate::clones::{CLONES, Clones, GitStep, TREES};

const STATUSES: [&str; 3] = ["draft", "ready", "implemented"];

#[derive(Debug, Clone)]
enum Step {
    /// Few titles are in use, so that clones open different tasks under one id.
    New(usize),
    /// The numbers pick a task, and then a move, a status or a text.
    Task(Verb, usize, usize),
    Sync,
    Git(GitStep),
}

#[derive(Debug, Clone, Copy)]
enum Verb {
    Advance,
    Approve,
    Reject,
    Set,
    Note,
    Doc,
    Edit,
    Start,
    Stop,
    Cancel,
    Reopen,
    Remove,
    Gather,
}

fn step() -> impl Strategy<Value = Step> {
    use Verb::*;

    let pick = || 0..60_usize;
    let common = [Advance, Advance, Advance, Approve, Reject, Set, Note, Doc, Edit, Start, Stop];
    let verb = prop_oneof![
        8 => prop::sample::select(common.to_vec()),
        1 => Just(Gather),
        1 => prop::sample::select(vec![Cancel, Cancel, Reopen, Reopen, Remove]),
    ];
    let stash = (any::<bool>(), prop::option::weighted(0.7, pick()));
    let git = prop_oneof![
        2 => Just(GitStep::Commit),
        3 => Just(GitStep::Publish),
        2 => pick().prop_map(GitStep::Switch),
        2 => stash.prop_map(|(staged, pop_on)| GitStep::Stash { staged, pop_on }),
        2 => pick().prop_map(GitStep::Merge),
        2 => pick().prop_map(GitStep::Squash),
        2 => pick().prop_map(GitStep::Rebase),
        2 => pick().prop_map(GitStep::CherryPick),
        1 => pick().prop_map(GitStep::ReplaceWorktree),
    ];
    prop_oneof![
        1 => (0..4_usize).prop_map(Step::New),
        8 => (verb, pick(), pick()).prop_map(|(verb, task, choice)| Step::Task(verb, task, choice)),
        1 => Just(Step::Sync),
        8 => git.prop_map(Step::Git),
    ]
}

/// An event, as its task's folder and its time. Each command has a second of its own.
type Mark = (String, String);

struct Team {
    clones: Clones,
    registry: Registry,
    now: SystemTime,
    /// What each clone must show, whatever git does: what it has written, or had at a sync.
    owed: [BTreeSet<Mark>; CLONES + 1],
    on_remote: BTreeSet<Mark>,
    /// The folders in which a task was removed, and its events with it.
    removed: BTreeSet<String>,
    /// The state that each set of events has given, in any worktree and at any time.
    states: BTreeMap<BTreeSet<Mark>, Value>,
}

impl Team {
    fn tasks<T>(&self, tree: usize, act: impl FnOnce(Tasks<'_>) -> T) -> T {
        let root = Root::open(self.clones.tree(tree)).unwrap();
        act(Tasks::new(&root, &self.registry, &Config::default()))
    }

    fn board(&self, tree: usize) -> Vec<TaskReport> {
        let board = self.tasks(tree, |tasks| tasks.list()).unwrap();
        assert!(board.warnings.is_empty(), "{:?}", board.warnings);
        board.tasks
    }

    fn take(&mut self, tree: usize, step: &Step) {
        self.now += Duration::from_secs(1);
        let (clone, now) = (tree / 2, self.now);
        let outcome = match *step {
            Step::Git(ref step) => return self.clones.take(tree, step),
            Step::Sync => return self.sync(tree),
            Step::New(title) => {
                self.tasks(tree, |tasks| tasks.create(&NewTask::new(&format!("t{title}")), now))
            }
            Step::Task(verb, task, choice) => {
                let Some(task) = self.board(tree).into_iter().cycle().nth(task) else { return };
                if matches!(verb, Verb::Remove) {
                    self.removed.insert(task.folder.clone());
                }
                self.tasks(tree, |tasks| verb.apply(tasks, &task, choice, now))
            }
        };
        match outcome {
            // It writes no event, so it makes the clone owe none that git may yet take away.
            Ok(_) if matches!(step, Step::Task(Verb::Gather, ..)) => {}
            Ok(report) => self.owed[clone].extend(marks(&report)),
            Err(TaskError::Refused(_)) => {}
            Err(error) => panic!("{step:?}: {error}"),
        }
    }

    fn sync(&mut self, tree: usize) {
        self.on_remote.extend(self.board(tree).iter().flat_map(marks));
        let synced = self.tasks(tree, |tasks| tasks.sync(Some("origin"))).unwrap();
        assert!(synced.warnings.is_empty(), "{:?}", synced.warnings);
        self.owed[tree / 2].extend(self.on_remote.iter().cloned());
    }

    /// Checks what `tree` shows against all that is known, and gives it.
    fn check(&mut self, tree: usize) -> Vec<Value> {
        let board = self.board(tree);
        let seen: BTreeSet<_> = board.iter().flat_map(marks).collect();
        let mut lost = self.owed[tree / 2].difference(&seen);
        assert_eq!(lost.find(|(folder, _)| !self.removed.contains(folder)), None, "lost in {tree}");
        for report in &board {
            let first = self.states.entry(marks(report)).or_insert_with(|| state(report));
            assert_eq!(*first, state(report), "the same events give another state in {tree}");
        }
        board.iter().map(|report| json!([report.task.id, state(report)])).collect()
    }
}

impl Verb {
    fn apply(
        self,
        tasks: Tasks<'_>,
        report: &TaskReport,
        choice: usize,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        let (id, text) = (report.task.id.as_str(), ["text-a", "text-b", "text-c"][choice % 3]);
        match self {
            Self::Advance => {
                let open = report.moves.iter().cycle().nth(choice);
                let request =
                    open.map(|open| Advance::by(open.agent.as_str()).to(open.to.as_str()));
                tasks.advance(id, &request.unwrap_or(Advance::by("taskmaster")), now)
            }
            Self::Approve => {
                let agent = report.next.iter().cycle().nth(choice).map(|next| next.agent.as_str());
                tasks.approve(id, agent, now)
            }
            Self::Reject => tasks.reject(id, text, now),
            Self::Set => tasks.set(id, &Set::to(STATUSES[choice % STATUSES.len()]), now),
            Self::Note => tasks.note(id, text, now),
            Self::Doc => tasks.store_doc(id, "spec", &format!("# Spec\n\n{text}\n"), now),
            Self::Edit => {
                let mut edit = TaskEdit::default();
                (edit.title, edit.priority) = (Some(text), Some((choice % 5) as u8));
                let has_label = report.task.labels.iter().any(|label| label == text);
                if has_label { &mut edit.remove } else { &mut edit.add }.labels.push(text);
                tasks.edit(id, &edit, now)
            }
            Self::Start => {
                let mut start = Start::default();
                (start.name, start.force) = (Some(text), choice < 20);
                tasks.start(id, &start, now)
            }
            Self::Stop => tasks.stop(id, choice < 30, now),
            Self::Cancel => tasks.cancel(id, None, now),
            Self::Reopen => tasks.reopen(id, None, now),
            Self::Remove => tasks.remove(id, now),
            Self::Gather => tasks.gather(id, now).and_then(|_| tasks.show(id)),
        }
    }
}

fn marks(report: &TaskReport) -> BTreeSet<Mark> {
    report.task.history.iter().map(|event| (report.folder.clone(), event.time.clone())).collect()
}

/// All of a report that depends neither on who reads it nor on other tasks.
fn state(report @ TaskReport { task, .. }: &TaskReport) -> Value {
    // A reader that lacks a task's title shows its id, and that depends on its namesakes.
    let title = Some(&task.title).filter(|title| title.starts_with("text"));
    json!({
        "status": task.status, "title": title,
        "priority": task.priority, "labels": task.labels, "docs": task.docs,
        "cancelled": task.cancelled, "history": task.history, "moves": report.moves,
        "claim": task.claim.as_ref().map(|claim| (&claim.name, &claim.since)),
        "gates": report.next.iter().map(|next| (&next.agent, next.awaits_gate)).collect::<Vec<_>>(),
        "warnings": report.warnings.iter().map(|warning| &warning.code).collect::<Vec<_>>(),
    })
}

proptest! {
    #![proptest_config(Cases {
        cases: 6,
        max_shrink_iters: 100,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..Cases::default()
    })]

    #[test]
    fn git_never_stops_no_event_is_lost_and_all_agree(
        ignores_tasks in prop::bool::weighted(0.15),
        steps in prop::collection::vec((0..TREES, step()), 0..140),
    ) {
        let mut team = Team {
            clones: Clones::new(ignores_tasks),
            registry: Registry::builder().build().unwrap(),
            now: SystemTime::UNIX_EPOCH,
            owed: Default::default(),
            on_remote: BTreeSet::new(),
            removed: BTreeSet::new(),
            states: BTreeMap::new(),
        };
        let opening = (0..TREES).map(|tree| (tree, Step::New(tree % 4)));
        for (tree, step) in opening.chain(steps) {
            team.take(tree, &step);
            assert_eq!(team.check(tree), team.check(tree ^ 1), "two worktrees of one clone differ");
        }

        // In the end everyone has everything, and so has a clone that joins only now.
        team.clones.add_clone(CLONES);
        (0..CLONES).chain(0..=CLONES).for_each(|clone| team.sync(2 * clone));
        let newcomer = team.check(TREES);
        assert!(!json!(newcomer).to_string().contains("incomplete-task"));
        (0..TREES).for_each(|tree| assert_eq!(team.check(tree), newcomer));
    }
}
