//! Tasks, the setter and the gate.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Run, Sandbox};

fn project(enforce: bool) -> Sandbox {
    let project =
        Sandbox::with_config(&format!("\"install\": [\"default\"], \"enforceGates\": {enforce}"));
    project.ok("install");
    assert_eq!(project.ok("task new 'Fix it'"), "fix-it\n");
    project
}

/// The command that the agent's installed prompt gives for `status`, as arguments.
fn printed_command(project: &Sandbox, agent: &str, status: &str) -> String {
    let prompt = project.read(&format!(".claude/commands/{agent}.md"));
    // Outside git there is nothing to land.
    if prompt.contains(&format!("`taskflow land TASK`, which makes the move to `{status}`")) {
        return format!("advance fix-it --agent {agent} --to {status}");
    }
    let command = prompt.split('`').find(|span| {
        span.starts_with("taskflow advance") && span.ends_with(&format!("--to {status}"))
    });
    command.unwrap().replace("TASK", "fix-it").replace("taskflow ", "")
}

fn gate(project: &Sandbox, event: &serde_json::Value) -> Option<String> {
    let run = Run::of(&mut project.command("gate"), &event.to_string());
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let output: serde_json::Value =
        serde_json::from_str(Some(&run.stdout).filter(|text| !text.is_empty())?).unwrap();
    output["hookSpecificOutput"]["permissionDecision"].as_str().map(str::to_owned)
}

fn skill(event: &str, name: &str, args: &str) -> serde_json::Value {
    json!({"hook_event_name": event, "tool_name": "Skill", "tool_input": {"skill": name, "args": args}})
}

#[test]
fn a_task_walks_the_whole_lifecycle_by_the_commands_in_the_prompts() {
    let steps = [
        ("taskmaster", "ready", false),
        ("task-implement", "implemented", true),
        ("task-git", "pushed", false),
        ("task-review", "fix-needed", true),
        ("task-review-fix", "fixed", true),
        ("task-review", "approved", true),
        ("task-human-review", "approved", true),
        ("task-git", "merged", false),
        ("task-human-review", "done", false),
        ("task-request-changes", "changes-requested", true),
        ("task-implement", "changes-implemented", true),
        ("task-git", "pushed", false),
    ];
    for enforce in [false, true] {
        let project = project(enforce);
        for (agent, status, gated) in steps {
            let command = printed_command(&project, agent, status);
            if enforce && gated {
                assert_eq!(project.json(&command)["errors"][0]["code"], "gate-closed", "{command}");
                project.ok("approve fix-it");
            }
            let report = project.json(&command);
            let codes = report["warnings"].as_array().unwrap().iter().map(|it| &it["code"]);
            let codes = codes.filter(|code| *code != "no-checks");
            let expected = Vec::from_iter((gated && !enforce).then_some("gate-closed"));
            assert_eq!(report["status"], status);
            assert_eq!(Vec::from_iter(codes), expected, "{report}");
        }
    }
}

#[test]
fn a_refusal_changes_nothing_and_lists_the_open_moves() {
    let project = project(true);
    project.ok("task set fix-it implemented");
    project.ok("advance fix-it --agent task-git");
    let before = project.json("task show fix-it");
    let refusals = [
        "advance fix-it --agent task-git --to merged",
        "advance fix-it --agent task-review",
        "advance fix-it --agent task-review --to approved",
        "advance fix-it --agent task-reveiw",
        "advance fix-ti --agent task-review",
        "approve fix-it --agent task-git",
    ];
    assert_snapshot!(refusals.map(|line| format!("$ {line}\n{}", project.run(line))).concat());
    assert_eq!(project.json("task show fix-it"), before);
}

#[test]
fn a_move_out_of_turn_warns_or_is_refused() {
    for (enforce, list) in [(false, "warnings"), (true, "errors")] {
        let project = project(enforce);
        project.ok("task set fix-it pushed");
        project.ok("advance fix-it --agent task-review --to approved");
        assert_eq!(project.json("advance fix-it --agent task-git")[list][0]["code"], "out-of-turn");
    }
}

#[test]
fn the_gate_asks_unless_the_task_was_handed_over_freely() {
    let project = project(true);
    let ask = Some("ask".to_owned());
    project.ok("task set fix-it ready");
    project.ok("advance fix-it --agent task-implement");
    assert_eq!(gate(&project, &skill("PreToolUse", "task-git", "fix-it")), None);
    assert_eq!(gate(&project, &skill("PreToolUse", "task-git", "other")), ask);
    assert_eq!(gate(&project, &skill("PreToolUse", "taskmaster", "fix-it")), ask);
    assert_eq!(gate(&project, &skill("PreToolUse", "unrelated", "fix-it")), None);

    let typed = json!({"hook_event_name": "UserPromptExpansion", "command_name": "task-review", "command_args": "fix-it now"});
    for opening in [typed, skill("PostToolUse", "task-review", "fix-it")] {
        project.ok("task set fix-it implemented");
        project.ok("advance fix-it --agent task-git");
        assert_eq!(gate(&project, &skill("PreToolUse", "task-review", "fix-it")), ask);
        assert_eq!(gate(&project, &opening), None);
        assert_eq!(gate(&project, &skill("PreToolUse", "task-review", "fix-it")), None);
        project.ok("advance fix-it --agent task-review --to approved");
    }
}

#[test]
fn a_flow_of_two_built_in_agents_runs_to_its_end() {
    for [first, second, last] in [["todo", "built", "shipped"], ["ready", "implemented", "pushed"]]
    {
        let project = Sandbox::with_config("\"install\": [\"quick\"], \"enforceGates\": true");
        let flow = json!({
            "id": "custom:quick", "title": "Quick", "agents": ["task-implement", "task-git"],
            "statuses": [{"id": first, "title": "A"}, {"id": second, "title": "B"}, {"id": last, "title": "C", "terminal": true}],
            "flow": [{"from": "task-implement", "to": "task-git", "on": second, "handover": {"mode": "auto"}}, {"from": "task-git", "to": last}],
        });
        project.write(".taskflow/flows/quick.json", &flow.to_string());
        project.ok("install");
        project.ok("check --strict");
        project.ok("task new 'Fix it'");
        project.ok(&printed_command(&project, "task-implement", second));
        assert!(
            project
                .ok(&printed_command(&project, "task-git", last))
                .ends_with("The task is finished.\n")
        );
        for path in [
            ".claude/commands/task-git.md",
            ".agents/skills/task-git/SKILL.md",
            ".agents/skills/task-implement/SKILL.md",
        ] {
            assert!(!project.read(path).contains("task-review"));
        }
    }
}

#[test]
fn damaged_and_stale_tasks_are_named_and_can_be_repaired() {
    let project = project(false);
    for title in ["Починить вход", "Fix it", "!!!"] {
        project.ok(&format!("task new '{title}'"));
    }
    project.write(".taskflow/tasks/fix-it-2/task.json", "{\n<<<<<<< HEAD\n");
    let lost = r#"{"version": 1, "id": "lost", "title": "lost", "flow": "custom:gone", "x-ticket": 7,
        "status": "draft", "history": [{"event": "created", "time": "2026-01-01T00:00:00Z", "to": "draft"}]}"#;
    project.write(".taskflow/tasks/lost/task.json", lost);
    assert_snapshot!(project.run("task list"));

    assert_eq!(project.json("advance lost --agent taskmaster")["errors"][0]["code"], "stale-task");
    let repaired = project.ok("task set lost draft --flow default");
    assert!(repaired.starts_with("lost: draft -> draft in the flow default, by a person\n"));
    project.ok("advance lost --agent taskmaster");
    assert_eq!(project.read(".taskflow/tasks/lost/task.json"), lost);
}

#[test]
fn a_new_task_takes_no_folder_that_is_in_use_or_that_windows_lacks() {
    let project = project(false);
    project.write(".taskflow/tasks/left-behind/spec.md", "Of another branch.");
    for (arguments, id) in [
        ("'Left behind'", "left-behind-2\n"),
        ("Mine --id left-behind", "left-behind\n"),
        ("Aux", "aux-2\n"),
        ("COM1", "com1-2\n"),
        ("Console", "console\n"),
    ] {
        assert_eq!(project.ok(&format!("task new {arguments}")), id);
    }
    assert_eq!(project.json("task new x --id nul")["errors"][0]["code"], "invalid-value");
}

#[test]
fn a_note_of_several_lines_cannot_pass_for_history() {
    let project = project(false);
    project.ok("advance fix-it --agent taskmaster --note 'one\r\n  2026  gate opened'");
    assert!(project.ok("task show fix-it").contains("(one\n        2026  gate opened)\n"));
}

#[test]
fn simultaneous_moves_lose_no_history() {
    let project = project(false);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| project.ok("advance fix-it --agent taskmaster-change"));
        }
    });
    assert_eq!(project.json("task show fix-it")["history"].as_array().unwrap().len(), 9);
}
