//! Who may decide: a person, in a terminal or through a harness's hooks, and never an agent.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const CLAUDE_HOOK: &str = "CLAUDECODE=1 CLAUDE_CODE_CHILD_SESSION=1 CLAUDE_CODE_SESSION_ID=s \
                           AI_AGENT=claude-code_2_harness";
const CLAUDE_SHELL: &str = "CLAUDECODE=1 CLAUDE_CODE_CHILD_SESSION=1 CLAUDE_CODE_SESSION_ID=s \
                            AI_AGENT=claude-code_2_agent";
const SHELLS: [&str; 6] = [
    CLAUDE_SHELL,
    "CURSOR_AGENT=1",
    "CODEX_SESSION_ID=s CODEX_THREAD_ID=s",
    "GEMINI_CLI=1 GEMINI_CLI_IN_SHELL=1",
    "COPILOT_CLI=1 COPILOT_AGENT_SESSION_ID=s",
    "OPENCODE=1 OPENCODE_PID=1 AGENT=1",
];
const REVIEW: &str = "taskflow advance t --agent task-review --to approved";

/// A project for six harnesses, whose task `t` waits at the gate of `task-review`.
struct Waiting(Sandbox);

impl Waiting {
    fn new(enforce: bool) -> Self {
        let project = Self(Sandbox::with_config(&format!(
            r#""harnesses": ["claude", "cursor", "codex", "gemini", "copilot", "opencode"],
               "install": ["flow:default"], "enforceGates": {enforce}"#
        )));
        fs_err::create_dir(project.0.path("bin")).unwrap();
        symlink(env!("CARGO_BIN_EXE_taskflow"), project.0.path("bin/taskflow")).unwrap();
        project.0.ok("task new t");
        project.wait_again();
        project
    }

    fn wait_again(&self) {
        self.0.ok("task set t implemented");
        self.0.ok("advance t --agent task-git");
    }

    fn shell(&self, variables: &str, line: &str, input: &str) -> Run {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]).current_dir(self.0.root()).env_clear();
        shell.envs(variables.split_whitespace().map(|pair| pair.split_once('=').unwrap()));
        Run::of(shell.env("PATH", self.0.path("bin")), input)
    }

    /// What `gate` decides on `event`, or null.
    fn hook(&self, variables: &str, event: &Value) -> Value {
        let run = self.shell(variables, "taskflow gate", &event.to_string());
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{event}");
        run.stdout.parse::<Value>().unwrap_or_default()["hookSpecificOutput"].clone()
    }

    /// The line that Claude Code would run after a yes, if it asks about `line`.
    fn asked(&self, line: &str) -> Option<String> {
        let answer = self.hook(CLAUDE_HOOK, &tool("PreToolUse", "Bash", json!({"command": line})));
        let line = answer["updatedInput"]["command"].as_str()?;
        assert_eq!(answer["permissionDecision"], "ask");
        Some(line.to_owned())
    }

    /// The note of the last event, if that opened a gate.
    fn opened(&self) -> Option<String> {
        let task = self.0.json("task show t");
        let last = task["history"].as_array().unwrap().last().unwrap();
        (last["event"] == "gate-opened").then(|| last["note"].as_str().unwrap().to_owned())
    }

    #[track_caller]
    fn refuses(&self, variables: &str, line: &str) -> String {
        let run = self.shell(variables, line, "");
        assert!(run.code == 1 && run.stderr.contains("error[for-people]"), "{line}: {run}");
        run.stderr
    }
}

fn tool(event: &str, name: &str, input: Value) -> Value {
    json!({
        "hook_event_name": event, "session_id": "s", "tool_name": name, "tool_input": input,
        "tool_use_id": "call",
    })
}

fn prompt(event: &str, mark: &str, text: &str) -> Value {
    json!({"hook_event_name": event, "session_id": "s", mark: "1", "prompt": text})
}

/// Each harness's name, the variables of its hooks, and the event of a typed `task-review t`.
fn typed_commands() -> [(&'static str, &'static str, Value); 6] {
    let named = |event| {
        json!({
            "hook_event_name": event, "session_id": "s",
            "command_name": "task-review", "command_args": "t now",
        })
    };
    let expanded = "Review.\n\n\n/task-review t";
    [
        ("Claude Code", CLAUDE_HOOK, named("UserPromptExpansion")),
        ("Cursor", "", prompt("beforeSubmitPrompt", "cursor_version", "/task-review t")),
        ("Codex", "", prompt("UserPromptSubmit", "turn_id", "$task-review t")),
        ("Gemini CLI", "GEMINI_SESSION_ID=s", prompt("BeforeAgent", "timestamp", expanded)),
        (
            "GitHub Copilot",
            "COPILOT_CLI=1",
            prompt("UserPromptSubmit", "timestamp", "/task-review t"),
        ),
        ("OpenCode", "", named("command.execute.before")),
    ]
}

#[test]
fn no_agents_shell_runs_a_command_for_people() {
    for enforce in [true, false] {
        let project = Waiting::new(enforce);
        let before = project.0.json("task show t");
        for shell in SHELLS {
            let refusal = project.refuses(shell, "taskflow approve t");
            assert!(
                refusal.contains("`taskflow approve t` in a terminal of their own"),
                "{refusal}"
            );
        }
        let others = ["reject t --note no", "task set t done", "task cancel t", "task reopen t"];
        for line in
            others.iter().chain(&["task remove t", "task start t --force", "task stop t --force"])
        {
            project.refuses(CLAUDE_SHELL, &format!("taskflow {line}"));
        }
        if cfg!(feature = "ui") {
            project.refuses(CLAUDE_SHELL, "taskflow ui --no-open --port 0");
        }
        assert_eq!(project.0.json("task show t"), before);
        assert_eq!(project.shell(CLAUDE_SHELL, "taskflow task note t Seen", "").code, 0);
        // An editor's own terminal.
        assert_eq!(project.shell("CLAUDECODE=1", "taskflow approve t", "").code, 0);
    }
}

#[test]
fn another_spelling_is_not_asked_about_and_is_refused() {
    let project = Waiting::new(true);
    symlink(env!("CARGO_BIN_EXE_taskflow"), project.0.path("bin/taskflow.cmd")).unwrap();
    project.0.write("run.sh", "taskflow approve t\n");
    for line in [
        "npx taskflow@latest approve t",
        "taskflow.cmd approve t",
        "/bin/sh run.sh",
        "verb=approve; taskflow $verb t",
        "cd . && taskflow approve t",
        "taskflow approve t --permit=0",
    ] {
        assert_eq!(project.asked(line), None, "{line}");
        let npx = r#"npx() { shift; taskflow "$@"; }"#;
        let refusal = project.refuses(CLAUDE_SHELL, &format!("{npx}; {line}"));
        assert!(refusal.contains("Claude Code then asks them"), "{refusal}");
    }
    assert_eq!(project.opened(), None);
}

#[test]
fn only_a_valid_command_for_people_is_asked_about() {
    let project = Waiting::new(false);
    for (line, is_asked) in [
        ("approve t", true),
        ("--json -C 'my dir' reject t --note \"Too slow; use a map\"", true),
        ("task -C . set t done", true),
        ("task start t --force", true),
        ("task remove t", true),
        ("-C dir task new \"Remove dead code\"", false),
        ("-C approve task list", false),
        ("task note t approve", false),
        ("task start t", false),
        ("remove my-module", false),
        ("install --force", false),
        ("approve --help", false),
        ("ui", false),
    ] {
        assert_eq!(project.asked(&format!("taskflow {line}")).is_some(), is_asked, "{line}");
    }
}

#[test]
fn a_yes_covers_one_call_with_those_arguments() {
    let project = Waiting::new(true);
    let permitted = project.asked("taskflow approve t").unwrap();
    project.refuses(CLAUDE_SHELL, "taskflow approve t");
    project.refuses(CLAUDE_SHELL, &permitted.replace("approve t", "task cancel t"));
    assert_eq!(project.shell(CLAUDE_SHELL, &permitted, "").code, 0);
    assert_eq!(project.opened().unwrap(), "taskflow approve");

    project.wait_again();
    project.refuses(CLAUDE_SHELL, &permitted);
}

#[test]
fn a_no_leaves_nothing_for_the_next_call() {
    let project = Waiting::new(true);
    let declined = project.asked("taskflow approve t").unwrap();
    assert_eq!(project.asked("sh script.sh"), None);
    project.refuses(CLAUDE_SHELL, &declined);
}

#[test]
fn an_invocation_opens_a_gate_only_after_a_question() {
    let [before, after] = ["PreToolUse", "PostToolUse"]
        .map(|event| tool(event, "Skill", json!({"skill": "task-review", "args": "t"})));
    for enforce in [true, false] {
        let project = Waiting::new(enforce);
        project.hook(CLAUDE_HOOK, &after);
        assert_eq!(project.opened(), None);
        assert_eq!(project.hook(CLAUDE_HOOK, &before)["permissionDecision"] == "ask", enforce);
        project.hook(CLAUDE_SHELL, &after);
        assert_eq!(project.opened(), None);
        project.hook(CLAUDE_HOOK, &after);
        assert_eq!(project.opened().as_deref(), enforce.then_some("accepted in Claude Code"));
    }
}

#[test]
fn a_typed_command_opens_its_gate_unless_an_agent_sent_it() {
    let project = Waiting::new(true);
    for (harness, variables, event) in typed_commands() {
        project.wait_again();
        for (session, shell) in SHELLS.iter().enumerate() {
            let mut piped = event.clone();
            piped["session_id"] = session.to_string().into();
            project.hook(&format!("{variables} {shell}"), &piped);
        }
        let mut of_subagent = event.clone();
        of_subagent["agent_id"] = "child".into();
        project.hook(variables, &of_subagent);
        assert_eq!(project.opened(), None, "{harness}");

        project.hook(variables, &event);
        assert_eq!(project.opened(), Some(format!("typed in {harness}")));
    }
}

#[test]
fn a_prompt_that_a_loop_sends_again_opens_nothing() {
    let project = Waiting::new(true);
    let [.., (_, _, typed), _, _] = typed_commands();
    project.hook("", &typed);
    project.wait_again();
    project.hook("", &typed);
    assert_eq!(project.opened(), None);

    project.hook("", &prompt("BeforeAgent", "timestamp", "Thanks."));
    project.hook("", &typed);
    assert!(project.opened().is_some());
}

#[test]
fn copilots_transcript_tells_a_person_from_a_forced_continuation() {
    let project = Waiting::new(true);
    let [.., (_, _, typed), _] = typed_commands();
    let mut stop = prompt("Stop", "timestamp", "");
    stop["transcript_path"] = project.0.path("events.jsonl").to_str().into();
    let end = |output| {
        format!(
            "{}\n",
            json!({"type": "hook.end", "data": {"hookType": "agentStop", "output": output}})
        )
    };
    let (free, forced) = (end(Value::Null), end(json!({"decision": "block"})));
    for (added, opens) in [("", false), (forced.as_str(), false), (free.as_str(), true)] {
        project.0.write("events.jsonl", &free);
        project.hook("", &stop);
        project.0.write("events.jsonl", &format!("{free}{added}"));
        // A global flow and the project's each bring the hook.
        project.hook("", &typed);
        project.hook("", &typed);
        assert_eq!(project.opened().is_some(), opens, "{added}");
    }
}

#[test]
fn a_closed_gate_says_how_to_trust_hooks_that_have_not_seen_the_session() {
    let project = Waiting::new(true);
    let advises = |variables: &str| {
        let run = project.shell(variables, REVIEW, "");
        assert!(run.code == 1 && run.stderr.contains("error[gate-closed]"), "{run}");
        run.stderr.contains("No hook has seen this session")
    };
    assert!(!advises(""));
    for ((harness, variables, event), shell) in typed_commands().into_iter().zip(SHELLS) {
        assert!(advises(shell), "{harness}");
        project.hook(variables, &event.to_string().replace("review", "git").parse().unwrap());
        let from_plugin = if harness == "OpenCode" { "TASKFLOW_OPENCODE_SESSION=s" } else { "" };
        assert!(!advises(&format!("{shell} {from_plugin}")), "{harness}");
    }
    assert!(advises("CODEX_SESSION_ID=another"));
}

#[test]
fn bad_input_stops_no_call() {
    let project = Waiting::new(true);
    let huge = tool("PreToolUse", "Bash", json!({"command": "x".repeat(9 << 20)})).to_string();
    let odd = [tool("Eclipse", "Bash", json!({})), tool("PreToolUse", "Bash", json!([1]))];
    for input in ["", "{", "[]", "{}", &huge, &odd[0].to_string(), &odd[1].to_string()] {
        assert_eq!(project.shell("", "taskflow gate", input).to_string(), "exit 0\n");
    }
}

#[test]
fn each_installed_hook_runs_the_gate_once_and_is_silent_without_it() {
    let project = Waiting::new(false);
    project.0.ok("install");
    let line = |file: &str, pointer: &str| {
        let hooks: Value = project.0.read(file).parse().unwrap();
        hooks["hooks"].pointer(pointer).unwrap().as_str().unwrap().to_owned()
    };
    let claudes =
        |key| line(".claude/settings.json", &format!("/UserPromptExpansion/0/hooks/0/{key}"));
    let lines = [
        claudes("command"),
        line(".cursor/hooks.json", "/beforeSubmitPrompt/0/command"),
        line(".codex/hooks.json", "/UserPromptSubmit/0/hooks/0/command"),
        line(".gemini/settings.json", "/BeforeAgent/0/hooks/0/command"),
        line(".github/hooks/taskflow.json", "/UserPromptSubmit/0/bash"),
    ];
    // Cursor and Copilot skip Claude Code's entries.
    let typed = typed_commands()[0].2.to_string();
    let fed = |line: &str, event: &str| {
        project.0.write("event.json", event);
        format!("exec <event.json; {line}")
    };
    project.shell("CURSOR_VERSION=1", &fed(&lines[0], &typed), "");
    project.shell("", &fed(&claudes("bash"), &typed), "");
    assert_eq!(project.opened(), None);

    for (line, (harness, variables, event)) in lines.iter().zip(typed_commands()) {
        let line = fed(line, &event.to_string());
        let quiet = if harness == "Cursor" { "exit 0\n[stdout]\n{}\n" } else { "exit 0\n" };
        project.wait_again();
        assert_eq!(project.shell(variables, &format!("PATH=/none; {line}"), "").to_string(), quiet);
        assert_eq!(project.shell(variables, &line, "").to_string(), quiet);
        assert_eq!(project.opened(), Some(format!("typed in {harness}")));
    }
}
