//! The flows that taskflow ships, and the commands in their prompts.

use std::collections::BTreeSet;

use serde_json::json;

use crate::sandbox::Sandbox;

const FLOWS: &str = r#""install": ["flow:default", "flow:flow/quick", "flow:flow/autopilot"]"#;
const REVIEW: &str = "advance x --agent autopilot/review --to fix-needed";
const FIX: &str = "advance x --agent autopilot/fix";

#[test]
fn all_three_flows_are_clean_together_on_six_harnesses() {
    let project = Sandbox::empty();
    project.ok("init --harness claude,cursor,codex,gemini,copilot,opencode \
                --flow default --flow flow/quick --flow flow/autopilot");
    assert!(!project.read(".taskflow/config.json").contains("accept"));
    let run = project.run("check --strict");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{run}");
    for agent in ["taskmaster", "quick/change", "autopilot/spec"] {
        assert!(project.path(&format!(".claude/commands/{agent}.md")).exists(), "{agent}");
    }
}

#[test]
fn init_installs_only_the_flow_that_it_is_given_and_tasks_open_in_it() {
    for (flow, command, status) in
        [("flow/quick", "/quick:change", "open"), ("flow/autopilot", "/autopilot:spec", "draft")]
    {
        let project = Sandbox::empty();
        let said = project.ok(&format!("init --harness claude --flow {flow}"));
        assert!(said.contains(&format!("`{command}`")), "{said}");
        assert!(!project.path(".claude/commands/taskmaster.md").exists());
        project.ok("check --strict");
        let task = project.json("task new x");
        assert_eq!((&task["flow"], &task["status"]), (&json!(flow), &json!(status)));
    }
}

#[test]
fn each_flows_prompts_stay_within_their_budget() {
    for (flow, folder, budget) in
        [("default", "", 31_683), ("autopilot", "autopilot", 19_260), ("quick", "quick", 3_775)]
    {
        let project = Sandbox::empty();
        project.ok(&format!("init --harness claude --flow {flow}"));
        let files = fs_err::read_dir(project.path(&format!(".claude/commands/{folder}"))).unwrap();
        let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        assert!(bytes <= budget, "{flow} has {bytes} bytes");
    }
}

#[test]
fn autopilot_stops_for_a_person_after_three_rounds_of_fixes() {
    let project = Sandbox::with_config(FLOWS);
    project.write("text.md", "Text.\n");
    project.ok("task new x --flow flow/autopilot");
    project.ok("task doc x spec --set text.md");
    project.ok("advance x --agent autopilot/spec");
    project.ok("approve x");
    project.ok("advance x --agent autopilot/implement");
    let ask_for_fixes = || {
        project.ok("task doc x review --set text.md");
        project.ok(REVIEW)
    };
    for _ in 0..3 {
        assert!(ask_for_fixes().contains("(auto: invoke it now)"));
        project.ok(FIX);
    }
    assert!(ask_for_fixes().contains("(gated: stop"));
    let refused = project.run(FIX);
    assert_eq!(refused.code, 1, "{refused}");
    assert!(refused.stderr.contains("its limit of 3"), "{refused}");

    project.ok("approve x");
    project.ok(FIX);
    assert!(ask_for_fixes().contains("(auto: invoke it now)"));
}

#[test]
fn every_taskflow_command_in_a_prompt_parses_and_is_preapproved() {
    let keys = format!(
        r#"{FLOWS}, "taskRemote": "origin", "preapprove": true, "checks": {{"test": "true"}}"#
    );
    let project = Sandbox::with_config(&keys);
    project.ok("install");
    let mut commands = BTreeSet::new();
    for folder in ["commands", "commands/quick", "commands/autopilot", "agents"] {
        for entry in fs_err::read_dir(project.path(&format!(".claude/{folder}"))).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                commands.extend(commands_in(&fs_err::read_to_string(path).unwrap()));
            }
        }
    }
    for expected in ["task sync", "verify TASK test", "task files TASK"] {
        assert!(commands.contains(expected), "{expected} is not among {commands:#?}");
    }

    let allowed = project.read(".claude/settings.json");
    for command in &commands {
        let length = if command.starts_with("task ") { 2 } else { 1 };
        let name = command.split(' ').take(length).collect::<Vec<_>>().join(" ");
        let is_allowed =
            [":*)", ")"].iter().any(|end| allowed.contains(&format!("(taskflow {name}{end}")));
        let must_ask = ["verify", "land", "approve", "task cancel"].contains(&&*name);
        assert_eq!(is_allowed, !must_ask, "{name}");
    }

    // With no project, a command that parses stops at once, and for another reason.
    let nowhere = Sandbox::empty();
    let is_usage_error = |line: &str| nowhere.run(line).stderr.contains("--help'");
    assert!(is_usage_error("task note TASK") && is_usage_error("task list --no-such-flag"));
    for command in commands {
        // A bare verb is the command's name in a sentence, not a line to run.
        if command.chars().all(|c| c.is_ascii_lowercase() || c == ' ') {
            nowhere.ok(&format!("{command} --help"));
        } else {
            assert!(!is_usage_error(&command), "taskflow {command}\n{}", nowhere.run(&command));
        }
    }
}

/// What follows `taskflow` in each code span.
fn commands_in(prompt: &str) -> Vec<String> {
    let spans = prompt.split('`').skip(1).step_by(2);
    spans.filter_map(|code| code.strip_prefix("taskflow ")).map(String::from).collect()
}
