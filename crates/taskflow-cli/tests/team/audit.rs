//! What must be true after the day. The facts come from the remote's git objects.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::world::{Approved, World};

/// Each commit that `land` made, with its task.
fn landings(world: &World) -> BTreeMap<String, String> {
    let format = "--format=%H %(trailers:key=Task,valueonly,separator=%x20)";
    let log = world.git_ok(&world.remote, &format!("log --first-parent '{format}' main"));
    let commits =
        log.lines().filter_map(|line| line.split_once(' ')).filter(|(_, task)| !task.is_empty());
    commits.map(|(commit, task)| (commit.to_owned(), task.to_owned())).collect()
}

pub(crate) fn what_landed_was_approved(world: &World) {
    let (approved, mut landed) = (world.approved.lock().unwrap(), BTreeSet::new());
    for (commit, task) in landings(world) {
        let lines = world.changed_lines(&world.remote, &format!("{commit}^ {commit}"));
        let files = world.own_files(&world.remote, &task, &commit);
        // The host may have squashed a part of the change before.
        let covers_it = |yes: &Approved| {
            yes.task == task
                && yes.own_files == files
                && lines.lines().all(|line| yes.changed_lines.lines().any(|seen| seen == line))
        };
        assert!(approved.iter().any(covers_it), "nobody approved this of {task}:\n{lines}");
        assert!(landed.insert(task.clone()), "{task} has landed twice");
    }
    assert!(!landed.is_empty(), "nothing has landed, so the day shows nothing");
    let files = world.git_ok(&world.remote, "ls-tree -r --name-only main -- .taskflow/tasks");
    assert_eq!(files, "", "the base has task files");
}

pub(crate) fn each_landing_was_green(world: &World) {
    let landings = landings(world);
    for tip in world.git_ok(&world.remote, "rev-list --walk-reflogs main").lines() {
        let task = landings.get(tip);
        assert!(
            task.is_none() || world.is_green(&world.remote, tip),
            "the base was red after {task:?}"
        );
    }
}

pub(crate) fn merged_tasks_are_on_the_base(world: &World, clone: usize) {
    let merged = world.list(clone, "--status merged");
    for task in merged {
        let (id, commit) = (task["id"].as_str().unwrap(), task["commit"].as_str().unwrap());
        if world.audited.lock().unwrap().insert(format!("{id} {commit}")) {
            let [own, base] = [commit, "main"].map(|it| world.own_files(&world.remote, id, it));
            assert!(
                !own.is_empty() && own.lines().all(|file| base.contains(file)),
                "{id} is merged, and the base lacks {own}"
            );
        }
    }
}

/// Between any two claims that were made while the remote was up, the first must have ended.
pub(crate) fn no_task_had_two_claims(world: &World) {
    let listing = world.git_ok(&world.remote, "grep --null --max-count 1 . refs/taskflow/tasks");
    let mut tasks: BTreeMap<String, BTreeMap<&str, Value>> = BTreeMap::new();
    for (path, line) in listing.lines().filter_map(|line| line.split_once('\0')) {
        // A document has its event in a comment on its first line.
        let event: Value =
            line.trim_start_matches("<!-- ").trim_end_matches(" -->").parse().unwrap();
        let hash = path.rsplit(['-', '.']).nth(1).unwrap();
        tasks.entry(event["task"].to_string()).or_default().insert(hash, event);
    }
    let mut claims_seen = 0;
    for (task, events) in &tasks {
        let is_claim = |event: &Value| event["event"] == "started" && event["pushed"] == true;
        let mut claims: Vec<_> = events.iter().filter(|(_, event)| is_claim(event)).collect();
        claims.sort_by_key(|(_, event)| event["depth"].as_u64());
        claims_seen += claims.len();
        for [(first, held), (second, taken)] in claims.array_windows() {
            let ends_first = |hash: &&str| {
                let event = &events[hash];
                (event["event"] == "stopped" || event["endsClaim"] == true)
                    && past(events, hash).contains(*first)
            };
            let is_fine =
                held["name"] == taken["name"] || past(events, second).iter().any(ends_first);
            let story =
                || events.iter().map(|(hash, it)| format!("{hash} {it}\n")).collect::<String>();
            assert!(is_fine, "{task} was claimed in {first} and in {second}:\n{}", story());
        }
    }
    assert!(claims_seen > 0, "the remote has no claim, so the day shows nothing");
}

/// The events that the writer of the one with `hash` knew.
fn past<'a>(events: &'a BTreeMap<&str, Value>, hash: &'a str) -> BTreeSet<&'a str> {
    let (mut known, mut pending) = (BTreeSet::new(), vec![hash]);
    while let Some(hash) = pending.pop() {
        let follows =
            events.get(hash).filter(|_| known.insert(hash)).and_then(|it| it["follows"].as_array());
        pending.extend(follows.into_iter().flatten().filter_map(Value::as_str));
    }
    known
}

pub(crate) fn all_is_finished_or_waits(world: &World, clone: usize, count: usize) {
    let tasks = world.list(clone, "");
    assert_eq!(tasks.len(), count);
    let is_finished = |id: &Value| tasks.iter().any(|it| it["id"] == *id && it["terminal"] == true);
    for task in &tasks {
        assert!(task["terminal"] == true || task["waiting"] == true, "this is stuck: {task:#}");
        let mut parts = task["subtasks"].as_array().into_iter().flatten();
        assert!(
            task["branch"].is_null() || parts.all(|part| is_finished(&part["id"])),
            "this began before its parts ended: {task:#}"
        );
    }
}
