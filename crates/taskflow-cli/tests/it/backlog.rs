//! The backlog: order, claims, documents, and a person's decisions.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

fn project(keys: &str) -> Sandbox {
    let sandbox = Sandbox::repository();
    let config = format!(r#"{{"version": 1, "install": ["flow:default"]{keys}}}"#);
    sandbox.write(".taskflow/config.json", &config);
    sandbox
}

impl Sandbox {
    /// The code of the error with which `line` exits with `code`.
    #[track_caller]
    pub(crate) fn refusal(&self, line: &str, code: i32) -> String {
        let run = self.run(&format!("--json {line}"));
        assert_eq!(run.code, code, "taskflow {line}\n{run}");
        let value: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        value["errors"][0]["code"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub(crate) fn store_doc(&self, task: &str, name: &str, text: &str) {
        let run = Run::of(&mut self.command(&format!("task doc {task} {name} --set -")), text);
        assert_eq!(run.code, 0, "{run}");
    }

    fn listed(&self, flags: &str) -> Vec<String> {
        let board = self.json(&format!("task list {flags}"));
        let tasks = board["tasks"].as_array().unwrap().iter();
        tasks.map(|task| task["id"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn next_is_the_most_urgent_then_oldest_task_that_can_start() {
    let project = project("");
    for line in ["old", "new", "urgent --priority 0", "late --priority 0 --after old", "gated"] {
        project.ok(&format!("task new {line}"));
    }
    project.ok("advance gated --agent taskmaster");
    let take = |name| project.json(&format!("task next --start --as {name}"));
    let first = take("robot");
    assert_eq!((&first["id"], &first["command"]), (&json!("urgent"), &json!("/taskmaster urgent")));
    assert_eq!(first["claim"]["name"], "robot");
    assert_eq!(["robot", "b", "c"].map(|name| take(name)["id"].clone()), ["urgent", "old", "new"]);
    assert_eq!(project.refusal("task next", 1), "no-task");

    project.ok("approve gated");
    project.ok("task cancel old");
    assert_eq!(project.json("task next --agent task-implement")["id"], "gated");
    assert_eq!(project.json("task next")["id"], "late");
    project.ok("task reopen old");
    assert_eq!(project.json("task show late")["blocked"], true);
    project.ok("task set old merged");
    assert_eq!(project.json("task show late")["blocked"], false);
}

#[test]
fn an_edit_changes_what_it_names_and_its_opposite_undoes_that() {
    let project = project("");
    project.ok("task new a");
    project.ok("task new b --label bug --link https://example.com/1");
    let edited =
        project.json("task edit b --title 'B: new' --owner Ada --priority 1 --label ui --after a");
    let facts = |task: &serde_json::Value| {
        json!(["title", "owner", "priority", "labels", "after", "links"].map(|key| &task[key]))
    };
    assert_eq!(
        facts(&edited),
        json!(["B: new", "Ada", 1, ["bug", "ui"], ["a"], ["https://example.com/1"]])
    );
    project.ok("task edit b --no-owner --no-priority --no-label bug --no-after a --no-link https://example.com/1");
    assert_eq!(facts(&project.json("task show b")), json!(["B: new", null, 2, ["ui"], [], []]));

    let before = project.json("task list");
    for flags in ["--priority 5", "--title ' '", "--label ''", "--link word", "--no-label bug"] {
        assert_eq!(project.refusal(&format!("task edit b {flags}"), 2), "invalid-value");
    }
    assert_eq!(project.refusal("task new c --after nothing", 2), "unknown-task");
    assert_eq!(project.json("task list"), before);
}

#[test]
fn a_cycle_is_refused_with_its_path() {
    let project = project("");
    for line in ["a", "b --after a", "c --after b"] {
        project.ok(&format!("task new {line}"));
    }
    for (other, path) in [("c", ": a -> c -> b -> a\n"), ("a", ": a -> a\n")] {
        let run = project.run(&format!("task edit a --after {other}"));
        assert!(run.code == 1 && run.stderr.contains(path), "{run}");
    }
}

#[test]
fn the_list_is_filtered() {
    let project = project("");
    for line in
        ["one --label Bug --label ui", "two --label bug", "three", "four", "five --flow flow/quick"]
    {
        project.ok(&format!("task new {line}"));
    }
    project.ok("advance one --agent taskmaster");
    project.ok("task edit two --owner Ada");
    project.ok("task note two 'Seen on Tuesday'");
    project.store_doc("three", "spec", "Due on TUESDAY.\n");
    project.ok("task set three merged");
    project.ok("task cancel four");
    for (flags, expected) in [
        ("--open", &["two", "one", "five"][..]),
        ("--waiting", &["one"]),
        ("--status ready --status merged", &["one", "three"]),
        ("--flow flow/quick", &["five"]),
        ("--label bug", &["two", "one"]),
        ("--label bug --label ui", &["one"]),
        ("--owner ada", &["two"]),
        ("--search tuesday", &["two", "three"]),
        ("--search 'tuesday due three'", &["three"]),
    ] {
        assert_eq!(project.listed(flags), expected, "{flags}");
    }
    assert_eq!(project.refusal("task list --status redy", 2), "unknown-status");
}

#[test]
fn a_claim_holds_in_every_worktree_until_a_gate() {
    let main = project(r#", "enforceGates": false"#);
    main.ok("task new a");
    main.ok("advance a --agent taskmaster");
    main.commit();
    let other = Sandbox::empty();
    main.git_ok(&format!("worktree add -b work {}", other.quoted()));

    other.ok("task start a --as Ada");
    assert_eq!(main.listed("--waiting"), [""; 0]);
    let second = main.run("task start a");
    let place = format!("Ada in the worktree `{}` on the branch `work`, since 20", other.quoted());
    assert!(second.code == 1 && second.stderr.contains(&place), "{second}");
    assert_eq!(main.refusal("task stop a", 1), "claimed");
    assert_eq!(main.json("task start a --force --as Bo")["claim"]["here"], true);
    main.ok("task stop a");

    other.ok("task start a");
    assert_eq!(other.json("advance a --agent task-implement")["claim"]["here"], true);
    assert_eq!(other.json("advance a --agent task-git")["claim"], json!(null));
    assert_eq!(main.listed("--waiting"), ["a"]);
}

#[test]
fn under_enforced_gates_a_task_behind_one_cannot_be_claimed() {
    let project = project(r#", "enforceGates": true"#);
    project.ok("task new a");
    project.ok("advance a --agent taskmaster");
    assert_eq!(project.refusal("task start a", 1), "gate-closed");
    project.ok("approve a");
    project.ok("task start a");
}

#[test]
fn a_rejection_returns_the_task_to_the_agent_that_asked() {
    let project = project(r#", "enforceGates": true"#);
    project.ok("task new a");
    assert_eq!(project.refusal("reject a --note No", 1), "no-gate");
    project.ok("advance a --agent taskmaster");
    assert_eq!(project.refusal("reject a --note ' '", 2), "invalid-value");

    let rejected = project.json("reject a --note 'Say what it costs'");
    assert_eq!(rejected["status"], "draft");
    assert_eq!(rejected["next"][0]["command"], "/taskmaster a");
    assert!(
        project
            .ok("task show a")
            .ends_with("said:\n      Say what it costs\nNext:\n  /taskmaster a\n")
    );
    project.ok("advance a --agent taskmaster");
    assert_eq!(project.refusal("advance a --agent task-implement", 1), "gate-closed");
}

#[test]
fn a_cancelled_task_makes_no_move_until_it_is_reopened() {
    let project = project("");
    project.ok("task new a");
    project.ok("task start a");
    let cancelled = project.json("task cancel a --note 'Not needed'");
    assert_eq!(
        json!([cancelled["cancelled"], cancelled["claim"], cancelled["next"]]),
        json!([true, null, []])
    );
    for line in ["advance a --agent taskmaster", "task start a", "approve a"] {
        assert_eq!(project.refusal(line, 1), "cancelled");
    }
    project.ok("task reopen a");
    assert_eq!(project.refusal("task reopen a", 1), "not-cancelled");
    project.ok("advance a --agent taskmaster");
}

#[test]
fn a_document_comes_back_as_it_was_stored() {
    let project = project("");
    project.write("body.txt", "\u{feff}One.\r\nTwo -->\r\n");
    project.ok("task new a --body body.txt");
    assert_eq!(project.ok("task doc a body"), "One.\nTwo -->\n");
    project.store_doc("a", "Spec.md", "First");
    project.store_doc("a", "spec", "Second");
    assert_eq!(project.ok("task doc a spec"), "Second");
    assert_eq!(project.json("task show a")["docs"], json!(["body", "spec"]));

    project.write("big.md", &"x".repeat(4 << 20));
    project.ok("task doc a big --set big.md");
    assert_eq!(project.ok("task doc a big").len(), 4 << 20);
    project.write("big.md", &"x".repeat((4 << 20) + 1));
    project.write("empty.md", "\n");
    for (line, code) in [
        ("task doc a big --set big.md", "limit"),
        ("task doc a spec --set empty.md", "invalid-value"),
        ("task doc a ../spec --set body.txt", "invalid-value"),
        ("task doc a sepc", "unknown-doc"),
    ] {
        assert_eq!(project.refusal(line, 2), code);
    }
}

#[test]
fn a_loose_file_is_a_document_and_never_hides_a_later_version() {
    let project = project("");
    project.ok("task new a");
    project.write(".taskflow/tasks/a/spec.md", "Loose.\r\n");
    project.write(".taskflow/tasks/a/notes.md", "Old.\n");
    assert_eq!(project.ok("task doc a spec"), "Loose.\n");
    project.store_doc("a", "notes", "New.\n");
    project.ok("advance a --agent taskmaster");
    assert_eq!(project.ok("task doc a notes"), "New.\n");

    fs_err::remove_file(project.path(".taskflow/tasks/a/spec.md")).unwrap();
    assert_eq!(project.ok("task doc a spec"), "Loose.\n");
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let project = project("");
    let text = "'x\u{1b}[2J\u{202e}\nNext:'";
    project.ok(&format!("task new {text} --id a"));
    project.ok(&format!("task note a {text}"));
    project.ok("advance a --agent taskmaster");
    for line in [&format!("reject a --note {text}"), "task show a", "task list", "task next"] {
        let mut command = project.command(line);
        let shown = Run::of(command.env("CLICOLOR_FORCE", "1"), "").stdout;
        assert!(shown.contains("[2J") && !shown.contains("\u{1b}[2J"), "{line}");
        assert!(!shown.contains('\u{202e}') && shown.matches("\nNext").count() <= 1, "{shown}");
    }
}

#[test]
fn stats_count_stays_gates_rounds_and_weeks() {
    let project = project("");
    let steps = [
        ("taskmaster", "draft", "ready", "01T01"),
        ("task-implement", "ready", "implemented", "01T04"),
        ("task-git", "implemented", "pushed", "01T05"),
        ("task-review", "pushed", "fix-needed", "01T06"),
        ("task-review-fix", "fix-needed", "fixed", "01T07"),
        ("task-review", "fixed", "approved", "01T08"),
        ("task-git", "approved", "merged", "09T00"),
    ];
    let time = |time: &str| format!("2026-01-{time}:00:00Z");
    let mut history = vec![json!({"event": "created", "time": time("01T00"), "to": "draft"})];
    history.extend(steps.map(|(agent, from, to, at)| {
        json!({"event": "moved", "time": time(at), "agent": agent, "from": from, "to": to})
    }));
    history.insert(
        2,
        json!({"event": "gate-opened", "time": time("01T03"), "agent": "task-implement"}),
    );
    let task = json!({"version": 1, "id": "a", "title": "A", "flow": "default", "status": "merged", "history": history});
    project.write(".taskflow/tasks/a/task.json", &task.to_string());

    let stats = project.json("task stats");
    let row = |list: &str, key: &str, name: &str| {
        stats[list].as_array().unwrap().iter().find(|row| row[key] == name).unwrap().clone()
    };
    assert_eq!(row("statuses", "status", "ready")["totalSeconds"], 3 * 3600);
    assert_eq!(row("gates", "agent", "task-implement")["totalSeconds"], 2 * 3600);
    assert_eq!(row("gates", "agent", "task-review")["count"], 2);
    assert_eq!(row("reviewRounds", "agent", "task-review")["rounds"], 2);
    assert_eq!(stats["finishedByWeek"], json!({"2026-W02": 1}));
    assert!(project.ok("task stats").contains("7d 16h"));
}

#[test]
fn after_a_person_sets_a_status_the_task_goes_to_the_agent_for_it() {
    let project = project("");
    project.ok("task new a");
    for (flow, status, agent) in [
        ("default", "ready", "task-implement"),
        ("default", "pushed", "task-review"),
        ("default", "approved", "task-human-review"),
        ("flow/autopilot", "fix-needed", "autopilot/fix"),
        ("flow/autopilot", "draft", "autopilot/spec"),
    ] {
        project.ok(&format!("task set a {status} --flow {flow}"));
        assert_eq!(project.json("task next")["agent"], agent, "{status}");
    }
}
