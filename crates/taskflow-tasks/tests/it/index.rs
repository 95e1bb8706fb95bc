//! The index of a long history is only a cache: whatever git and people do, the open tasks are those
//! that a reading of every event finds, and a sync leaves nothing behind.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use camino::Utf8PathBuf;
use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed};
use serde_json::{Value, json};
use taskflow_fs::Root;
use taskflow_resolve::Registry;
use taskflow_schema::{Code, Config, Diagnostic, TaskId};
use taskflow_tasks::{Advance, AtRest, NewTask, Set, TaskEdit, TaskFilter, TaskReport, Tasks};

use crate::clones::{Clones, GitStep, git};

/// Enough for an index.
const FINISHED: usize = 50;

/// In an index: its mark, and `null,`.
const BYTES_PER_TASK: u64 = 13;

/// The steps keep to two clones and to a few tasks, so that they meet.
const TREES: usize = 4;
const IN_PLAY: usize = 4;

#[derive(Debug, Clone)]
enum Step {
    Set(usize, &'static str),
    /// Leaves the task at a gate, if it is a draft.
    Advance(usize),
    Sync,
    Git(GitStep),
    /// Takes the task files that another worktree has published, and moves neither HEAD nor the index.
    Restore(usize),
    /// Overwrites this share of each file of the index, or with nothing deletes it.
    Damage(Option<usize>),
}

fn step() -> impl Strategy<Value = Step> {
    let status = prop::sample::select(vec!["draft", "draft", "merged"]);
    prop_oneof![
        5 => (0..IN_PLAY, status).prop_map(|(task, status)| Step::Set(task, status)),
        3 => (0..IN_PLAY).prop_map(Step::Advance),
        2 => Just(Step::Sync),
        3 => Just(Step::Git(GitStep::Publish)),
        2 => (0..9_usize).prop_map(|pick| Step::Git(GitStep::Merge(pick))),
        1 => (0..9_usize).prop_map(|pick| Step::Git(GitStep::ReplaceWorktree(pick))),
        3 => (0..TREES).prop_map(Step::Restore),
        1 => prop::option::of(1..5_usize).prop_map(Step::Damage),
    ]
}

fn row(report @ TaskReport { task, .. }: &TaskReport) -> Value {
    json!([task.id, task.status, report.waits_for, report.blockers, report.subtasks])
}

struct Team {
    clones: Clones,
    registry: Registry,
    now: SystemTime,
    /// What a live view in each worktree has been given.
    views: RefCell<[(AtRest, BTreeMap<TaskId, Value>); TREES]>,
}

impl Team {
    fn new(ignores_tasks: bool) -> Self {
        let (clones, registry) = (Clones::new(ignores_tasks), Registry::builder().build().unwrap());
        let mut team =
            Self { clones, registry, now: SystemTime::UNIX_EPOCH, views: RefCell::default() };
        for number in 0..FINISHED {
            let id = format!("t{number}");
            team.tasks(0, |tasks| tasks.create(&NewTask::new(&id), team.now)).unwrap();
            team.take(0, &Step::Set(number, "merged"));
        }
        // Finished tasks whose reports change with one that is in play.
        for (task, after, parent) in [("t10", vec!["t0"], None), ("t11", vec![], Some(Some("t10")))]
        {
            let mut edit = TaskEdit::default();
            (edit.add.after, edit.parent) = (after, parent);
            team.tasks(0, |tasks| tasks.edit(task, &edit, team.now)).unwrap();
        }
        for tree in 0..TREES {
            team.take(tree, &Step::Git(GitStep::Publish));
            team.clones.take(tree, &GitStep::Commit);
            git(&team.clones.tree(tree), "merge --no-edit origin/from-0");
            team.take(tree, &Step::Sync);
        }
        team
    }

    fn tasks<T>(&self, tree: usize, act: impl FnOnce(Tasks<'_>) -> T) -> T {
        let root = Root::open(self.clones.tree(tree)).unwrap();
        act(Tasks::new(&root, &self.registry, &Config::default()))
    }

    fn index_files(&self, tree: usize) -> Vec<Utf8PathBuf> {
        let folder = self.clones.tree(tree & !1).join(".git/taskflow/top/.index");
        folder.read_dir_utf8().into_iter().flatten().map(|it| it.unwrap().into_path()).collect()
    }

    fn take(&mut self, tree: usize, step: &Step) {
        self.now += Duration::from_secs(1);
        let folder = &self.clones.tree(tree);
        match *step {
            Step::Set(task, status) => {
                let id = format!("t{task}");
                self.tasks(tree, |tasks| tasks.set(&id, &Set::to(status), self.now)).unwrap();
            }
            Step::Advance(task) => {
                let (id, by) = (format!("t{task}"), Advance::by("taskmaster"));
                let _ = self.tasks(tree, |tasks| tasks.advance(&id, &by, self.now));
            }
            Step::Sync => {
                let sync = || self.tasks(tree, |tasks| tasks.sync(Some("origin"))).unwrap();
                sync();
                let kept = self.index_files(tree).into_iter().map(|path| {
                    let bytes = fs_err::read(&path).unwrap();
                    fs_err::remove_file(&path).unwrap();
                    (path, bytes)
                });
                let (kept, whole) = (kept.collect::<Vec<_>>(), sync());
                assert_eq!((whole.sent, whole.received), (0, 0));
                kept.iter().for_each(|(path, bytes)| fs_err::write(path, bytes).unwrap());
            }
            Step::Git(ref step) => {
                self.clones.take(tree, &GitStep::Commit);
                self.clones.take(tree, step);
            }
            Step::Restore(other) => {
                let source = format!("origin/from-{other}");
                if git(folder, &format!("ls-tree {source} .taskflow/tasks")).contains("tasks") {
                    git(folder, &format!("restore --overlay --source {source} .taskflow/tasks"));
                }
            }
            Step::Damage(share) => {
                for path in self.index_files(tree) {
                    let mut bytes = fs_err::read(&path).unwrap();
                    fs_err::remove_file(&path).unwrap();
                    if let Some(share) = share {
                        bytes.splice(..bytes.len() / share, *b"<<<<<<< ");
                        fs_err::write(&path, bytes).unwrap();
                    }
                }
            }
        }
    }

    fn open(&self, tree: usize) -> taskflow_tasks::Board {
        let mut filter = TaskFilter::default();
        filter.open = true;
        self.tasks(tree, |tasks| tasks.list_matching(&filter)).unwrap()
    }

    fn check(&self, tree: usize) {
        let (open, mut all) = (self.open(tree), self.tasks(tree, |tasks| tasks.list()).unwrap());
        let mut filter = TaskFilter::default();
        filter.notable = true;
        let notable = self.tasks(tree, |tasks| tasks.list_matching(&filter)).unwrap().tasks;
        assert_eq!(
            json!(notable),
            json!(Vec::from_iter(all.tasks.iter().filter(|it| it.is_notable())))
        );
        let by_id = |report: &TaskReport| (report.task.id.clone(), json!(report));
        let (at_rest, view) = &mut self.views.borrow_mut()[tree];
        let news = self.tasks(tree, |tasks| tasks.list_news(at_rest)).unwrap();
        view.retain(|id, _| at_rest.contains(id));
        view.extend(news.tasks.iter().map(by_id));
        assert_eq!(*view, all.tasks.iter().map(by_id).collect());

        assert_eq!(self.rows(tree).0, Vec::from_iter(all.tasks.iter().map(row)));

        all.tasks.retain(TaskReport::is_open);
        assert_eq!(json!(open), json!(all));
    }

    fn rows(&self, tree: usize) -> (Vec<Value>, Vec<Diagnostic>) {
        self.tasks(tree, |tasks| tasks.list_rows(&TaskFilter::default(), row)).unwrap()
    }

    /// Looks until the index has the finished tasks, which it takes once their folders have rested.
    fn fill_index(&self, tree: usize) {
        let is_full = |path: &Utf8PathBuf| {
            path.as_str().contains("settled-")
                && path.metadata().unwrap().len() >= BYTES_PER_TASK * (FINISHED - IN_PLAY) as u64
        };
        for _ in 0..500 {
            std::thread::sleep(Duration::from_millis(60));
            self.check(tree);
            if self.index_files(tree).iter().any(is_full) {
                return;
            }
        }
        panic!("no index is written");
    }
}

#[test]
fn a_settled_task_is_not_read_until_its_flow_changes() {
    let mut team = Team::new(true);
    team.fill_index(0);
    let events = team.clones.tree(0).join(".taskflow/tasks/t0/events");
    let event = events.read_dir_utf8().unwrap().next().unwrap().unwrap().into_path();
    fs_err::write(event, "Damaged in place.").unwrap();
    assert!(team.open(0).warnings.is_empty());
    let news = team.tasks(0, |tasks| tasks.list_news(&mut team.views.borrow_mut()[0].0)).unwrap();
    assert!(news.tasks.is_empty() && news.warnings.is_empty());

    let mut flow = team.registry.flow(&"default".parse().unwrap()).unwrap().clone();
    flow.id = "custom:other".parse().unwrap();
    team.registry = Registry::builder().define(flow).build().unwrap();
    assert_eq!(team.open(0).warnings.len(), 1);
}

proptest! {
    #![proptest_config(Cases { cases: 4, rng_seed: RngSeed::Fixed(26), failure_persistence: None, max_shrink_iters: 0, ..Cases::default() })]

    #[test]
    fn the_index_changes_no_answer(
        ignores_tasks in prop::bool::weighted(0.25),
        steps in prop::collection::vec((0..TREES, step()), 25),
    ) {
        let mut team = Team::new(ignores_tasks);
        for (tree, step) in &steps {
            team.fill_index(*tree);
            team.take(*tree, step);
            team.check(*tree ^ 1);
        }
    }
}

#[test]
fn remembered_rows_do_not_hide_an_event_that_was_edited_in_place() {
    let team = Team::new(false);
    team.fill_index(0);
    let size = |path: &Utf8PathBuf| path.metadata().unwrap().len();
    let is_full = |path: &Utf8PathBuf| path.as_str().contains("rows-") && size(path) > 2000;
    assert!(team.index_files(0).iter().any(is_full) && team.rows(0).1.is_empty());

    let events = team.clones.tree(0).join(".taskflow/tasks/t20/events");
    let event = events.read_dir_utf8().unwrap().next().unwrap().unwrap();
    fs_err::write(event.path(), "edited").unwrap();
    std::thread::sleep(Duration::from_millis(60));
    assert_eq!(Vec::from_iter(team.rows(0).1.iter().map(|it| it.code)), [Code::DamagedEvent]);
}
