//! Tasks that release 0.1.0 wrote, and scripts that were written for it.

use std::path::Path;

use serde_json::{Value, json};

use super::each;
use crate::sandbox::Sandbox;

const TASK: &str = ".taskflow/tasks/ship-1-0/task.json";
const HISTORY: &str = "created moved moved gate-opened set";

/// A repository with the `.taskflow/` of a fixture, less what is local, in its one commit.
fn stored(fixture: &str) -> Sandbox {
    let project = Sandbox::repository();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(fixture);
    let mut pending = vec![(fixture.join("dot-taskflow"), ".taskflow".to_owned())];
    while let Some((from, to)) = pending.pop() {
        if from.is_file() {
            project.write(&to, &fs_err::read_to_string(from).unwrap());
        } else if !from.ends_with("local") {
            let entries = fs_err::read_dir(from).unwrap().map(Result::unwrap);
            pending.extend(
                entries
                    .map(|entry| (entry.path(), format!("{to}/{}", entry.file_name().display()))),
            );
        }
    }
    project.commit();
    project
}

/// Moves the task as 0.1.0 did, by rewriting its file.
fn move_in_place(project: &Sandbox, to: &str) {
    let mut task: Value = serde_json::from_str(&project.read(TASK)).unwrap();
    let time = "2027-01-01T00:00:00Z";
    let entry = json!({
        "event": "moved", "time": time, "agent": "custom:announcer", "from": "packaged", "to": to,
    });
    task["history"].as_array_mut().unwrap().push(entry);
    task["status"] = to.into();
    project.write(TASK, &format!("{task:#}\n"));
}

#[test]
fn its_task_shows_its_whole_history_and_moves_on_in_every_clone() {
    let main = stored("release-0.1");
    let (before, clone) = (main.read(TASK), Sandbox::empty());
    clone.git_ok(&format!("clone -c core.autocrlf=true {} .", main.quoted()));
    let file: Value = serde_json::from_str(&before).unwrap();
    assert_eq!(clone.json("task show ship-1-0")["history"], file["history"]);

    clone.ok("advance ship-1-0 --agent announcer --to announced");
    clone.commit();
    main.pull_from(&clone);
    assert_eq!(main.story("ship-1-0"), format!("announced: {HISTORY} documented moved"));
    assert_eq!(main.read(TASK), before);
}

#[test]
fn copies_that_differ_between_worktrees_are_all_read() {
    let main = stored("release-0.1");
    let (ahead, apart) = (main.new_worktree("ahead"), main.new_worktree("apart"));
    move_in_place(&ahead, "broken");
    assert_eq!(main.story("ship-1-0"), format!("broken: {HISTORY} moved"));

    move_in_place(&apart, "announced");
    let story = main.story("ship-1-0");
    assert!(story.ends_with(&format!("{HISTORY} moved moved [diverged]")), "{story}");
    assert_eq!([ahead.story("ship-1-0"), apart.story("ship-1-0")], [story.as_str(); 2]);

    main.ok("task set ship-1-0 packaged");
    [ahead, apart].iter().for_each(|worktree| main.drop_worktree(worktree));
    let clone = main.clone_repository();
    main.ok("task sync .");
    clone.ok("task sync origin");
    let settled = format!("packaged: {HISTORY} moved moved documented set");
    assert_eq!([main.story("ship-1-0"), clone.story("ship-1-0")], [settled.as_str(); 2]);
}

#[test]
fn its_ejected_agents_and_flow_take_a_task_to_the_end() {
    let project = stored("release-0.1-ejected");
    project.ok("install");
    project.ok("check --strict");
    let prompt = project.read(".claude/commands/task-implement.md");
    assert!(prompt.contains("`.taskflow/tasks/TASK/implementation.md`"), "{prompt}");

    project.write(".taskflow/tasks/fix-login/implementation.md", "Built.\n");
    for (agent, to) in [
        ("task-implement", "implemented"),
        ("task-git", "pushed"),
        ("task-review", "approved"),
        ("task-human-review", "approved"),
        ("task-git", "merged"),
    ] {
        if project.json("task show fix-login")["waiting"] == true {
            project.ok("approve fix-login");
        }
        let moved = project.run(&format!("advance fix-login --agent {agent} --to {to}"));
        assert!(moved.code == 0 && moved.stderr.is_empty(), "{moved}");
    }
    let task = project.json("task show fix-login");
    assert_eq!([&task["terminal"], &task["docs"]], [&json!(true), &json!(["implementation"])]);
    assert_eq!(each(&task["history"], "event")[..3], ["created", "moved", "documented"]);
}

#[test]
fn a_script_sees_the_status_and_keys_that_it_saw_before() {
    // As release 0.1.0 prints them for this script.
    const KEYS: &str = "version id title flow status terminal anyoneInTurn warnings \
        history/0/event history/0/time history/0/to \
        next/0/agent next/0/mode next/0/when next/0/awaitsGate next/0/command \
        moves/0/agent moves/0/to moves/0/awaitsGate";
    const KEYS_OF_A_MOVE: [&str; 6] = ["event", "time", "agent", "from", "to", "note"];

    let project = Sandbox::repository();
    project.ok("init --commit-tasks");
    assert_eq!(project.ok("task new 'Fix login'"), "fix-login\n");
    let moved = project.json("advance fix-login --agent taskmaster --note Done");
    project.commit();
    let clone = project.clone_repository();
    let board = clone.json("task list");
    assert_eq!(board["warnings"], json!([]));
    for task in [&moved, &clone.json("task show fix-login"), &board["tasks"][0]] {
        assert_eq!([&task["status"], &task["version"]], [&json!("ready"), &json!(1)]);
        let of_move = KEYS_OF_A_MOVE.map(|key| format!("history/1/{key}"));
        for key in KEYS.split(' ').chain(of_move.iter().map(String::as_str)) {
            assert!(task.pointer(&format!("/{key}")).is_some(), "no {key} in {task:#}");
        }
    }
}
