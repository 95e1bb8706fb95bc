//! The installed adapter, started by each harness's own entry and given sample events.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

pub(crate) const ADAPTER: &str = ".agents/hooks/taskflow.sh";
const OTHERS: [&str; 4] = ["codex", "gemini", "copilot", "cursor"];

/// A project that has installed one hook with `keys`.
pub(crate) fn installed(harnesses: &[&str], keys: Value) -> Sandbox {
    let config = format!(r#""harnesses": {}, "install": ["module:*"]"#, json!(harnesses));
    let project = Sandbox::with_config(&config);
    let mut hook = json!({"id": "custom:guard", "title": "Guard", "kind": "hook"});
    hook.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    project.write(".taskflow/modules/guard.json", &hook.to_string());
    project.ok("install");
    project
}

/// The matcher and the handler of the only hook in the harness's file.
pub(crate) fn entry(project: &Sandbox, harness: &str) -> (Value, Value) {
    let file = match harness {
        "claude" | "gemini" => format!(".{harness}/settings.json"),
        "copilot" => ".github/hooks/taskflow.json".to_owned(),
        _ => format!(".{harness}/hooks.json"),
    };
    let file: Value = project.read(&file).parse().unwrap();
    let lists = file["hooks"].as_object().unwrap().values();
    let groups: Vec<_> = lists.flat_map(|list| list.as_array().unwrap()).collect();
    let [group] = groups[..] else { panic!("{harness} has not one hook: {file:#}") };
    (group["matcher"].clone(), group.pointer("/hooks/0").unwrap_or(group).clone())
}

pub(crate) fn start(project: &Sandbox, harness: &str, event: &Value) -> Run {
    let handler = entry(project, harness).1;
    let line = handler.get("command").unwrap_or(&handler["bash"]).as_str().unwrap();
    project.write("event.json", &format!("{event:#}"));
    let line = format!("exec <event.json; {line}");
    Run::of(Command::new("sh").args(["-c", &line]).current_dir(project.root()), "")
}

/// The adapter's last line.
fn answer(project: &Sandbox, harness: &str, event: &Value) -> Value {
    let run = start(project, harness, event);
    assert_eq!(run.code, 0, "{harness}: {run}");
    run.stdout.lines().last().unwrap().parse().unwrap_or_else(|_| panic!("{harness}: {run}"))
}

/// The reason, if the harness would take the answer as a refusal of a tool's call.
fn refusal(project: &Sandbox, harness: &str) -> Option<String> {
    let (decision, reason) = match harness {
        "codex" => (
            "/hookSpecificOutput/permissionDecision",
            "/hookSpecificOutput/permissionDecisionReason",
        ),
        "gemini" => ("/decision", "/reason"),
        "copilot" => ("/permissionDecision", "/permissionDecisionReason"),
        _ => ("/permission", "/agent_message"),
    };
    let answer = answer(project, harness, &json!({"tool_name": "Bash", "tool_input": {}}));
    let reason = || answer.pointer(reason).unwrap().as_str().unwrap().to_owned();
    (answer.pointer(decision)? == "deny").then(reason)
}

/// A project whose hook at `event` runs the file `hook.sh`.
fn scripted(event: &str) -> Sandbox {
    installed(&OTHERS, json!({"event": event, "command": "sh hook.sh"}))
}

/// What the hook is given for `event`, in each of its runs.
fn inputs(harness: &str, keys: Value, event: &Value) -> Vec<Value> {
    let mut keys = keys;
    keys["command"] = "cat >> inputs".into();
    let project = installed(&[harness], keys);
    project.write("inputs", "");
    answer(&project, harness, event);
    project.read("inputs").lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn every_way_to_refuse_is_a_refusal_and_nothing_else_is() {
    let project = scripted("PreToolUse");
    let no_reason = Some("A hook blocked this, and gave no reason.");
    let deny = r#"{"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "No \"x\"."}}"#;
    for (script, reason) in [
        (r#"printf '%s\n\t%s\n' 'a "b" \c\\' 'é' >&2; exit 2"#, Some("a \"b\" \\c\\\\\n\té")),
        ("exit 2", no_reason),
        ("echo Checking; echo ' ' >&2; exit 2", no_reason),
        (&format!("printf '%s' '{deny}'"), Some("No \"x\".")),
        (&format!("printf '\\357\\273\\277%s\\r\\n' '{deny}'; exit 1"), Some("No \"x\".")),
        (r#"echo '{"decision": "block", "reason": " "}'"#, no_reason),
        (r#"printf '%s' '{"decision": "block", "reason": "a\.b"}'"#, Some(r"a\.b")),
        (r#"echo '{"continue": false, "stopReason": "Over."}'"#, Some("Over.")),
        (r#"echo '{"note": {"decision": "block"}, "text": "\"decision\":\"block\""}'"#, None),
        ("echo 'Looks fine.'", None),
        ("echo Broken >&2; exit 1", None),
        ("no-such-program", None),
    ] {
        project.write("hook.sh", script);
        for harness in OTHERS {
            assert_eq!(refusal(&project, harness).as_deref(), reason, "{harness}: {script}");
        }
    }
}

#[test]
fn a_question_that_cannot_be_asked_is_a_refusal() {
    let project = scripted("PreToolUse");
    project.write("hook.sh", r#"echo '{"hookSpecificOutput": {"permissionDecision": "ask"}}'"#);
    for harness in ["codex", "gemini", "cursor"] {
        assert!(refusal(&project, harness).unwrap().contains("cannot ask"), "{harness}");
    }
    assert_eq!(answer(&project, "copilot", &json!({}))["permissionDecision"], "ask");
}

#[test]
fn a_hook_that_fails_is_reported() {
    let project = scripted("Stop");
    project.write("hook.sh", "echo 'No jq.' >&2; exit 3");
    for harness in OTHERS {
        let run = start(&project, harness, &json!({}));
        assert!(run.to_string().contains("exit code 3. No jq."), "{harness}: {run}");
        let answer = answer(&project, harness, &json!({}));
        assert_eq!(answer.get("decision").or(answer.get("followup_message")), None);
    }
}

#[test]
fn cursor_gets_its_own_keys_and_never_plain_text() {
    for (event, script, expected) in [
        ("PreToolUse", "echo Fine.", json!({})),
        ("SessionStart", "echo Hello.", json!({"additional_context": "Hello."})),
        ("Stop", "echo More. >&2; exit 2", json!({"followup_message": "More."})),
        (
            "UserPromptSubmit",
            "echo No. >&2; exit 2",
            json!({"continue": false, "user_message": "No."}),
        ),
    ] {
        let project = scripted(event);
        project.write("hook.sh", script);
        assert_eq!(answer(&project, "cursor", &json!({})), expected);
    }
}

#[test]
fn a_denied_permission_request_is_denied() {
    let project = scripted("PermissionRequest");
    let deny = json!({"behavior": "deny", "message": "No."});
    project
        .write("hook.sh", &format!("echo '{}'", json!({"hookSpecificOutput": {"decision": deny}})));
    assert_eq!(answer(&project, "copilot", &json!({})), deny);
    assert_eq!(answer(&project, "codex", &json!({}))["hookSpecificOutput"]["decision"], deny);
}

#[test]
fn a_hook_gets_claude_codes_names() {
    let text = "a \"quoted\" \\ {brace},\n é\\";
    for (harness, tool, input, name, key, value) in [
        ("gemini", "run_shell_command", json!({"command": text}), "Bash", "command", text),
        ("cursor", "Shell", json!({"command": text}), "Bash", "command", text),
        ("gemini", "replace", json!({"file_path": "a/../.env"}), "Edit", "file_path", "/p/.env"),
        (
            "gemini",
            "web_fetch",
            json!({"prompt": "Get http://a/b\nnow"}),
            "WebFetch",
            "url",
            "http://a/b",
        ),
        ("copilot", "Read", json!({"path": "/p/.env"}), "Read", "file_path", "/p/.env"),
        ("copilot", "Write", json!({"path": "/p/a", "file_text": text}), "Write", "content", text),
        ("copilot", "skill", json!({"skill": "ship"}), "Skill", "skill", "ship"),
    ] {
        let event = json!({"cwd": "/p", "tool_name": tool, "tool_input": input});
        let given = &inputs(harness, json!({"event": "PreToolUse"}), &event)[0];
        assert_eq!(given["hook_event_name"], "PreToolUse");
        assert_eq!((&given["tool_name"], &given["tool_input"][key]), (&name.into(), &value.into()));
    }
}

#[test]
fn a_patch_is_one_call_for_each_file() {
    let patch = "*** Begin Patch\n*** Add File: new\n+a\\n\n*** Update File: old\n*** Move to: ../far\n\
                 @@\n-b\n+c\n*** Delete File: /gone\n*** End Patch";
    for (harness, tool, input) in
        [("codex", "apply_patch", json!({"command": patch})), ("copilot", "Edit", json!(patch))]
    {
        let event = json!({"cwd": "/p", "tool_name": tool, "tool_input": input});
        let calls = |matcher| {
            let given = inputs(harness, json!({"event": "PreToolUse", "matcher": matcher}), &event);
            let call =
                |given: &Value| json!([given["tool_name"], given["tool_input"]["file_path"]]);
            (given.iter().map(call).collect::<Value>(), given[0]["tool_input"]["content"].clone())
        };
        let all =
            json!([["Write", "/p/new"], ["Edit", "/p/old"], ["Write", "/far"], ["Edit", "/gone"]]);
        assert_eq!(calls("Edit|Write"), (all, "a\\n\n".into()));
        assert_eq!(calls("Edit").0, json!([["Edit", "/p/old"], ["Edit", "/gone"]]));
    }
}

#[test]
fn a_matcher_that_copilot_ignores_still_holds() {
    for (event, matcher, fields, runs) in [
        ("SessionStart", "startup", json!({"source": "new"}), 1),
        ("SessionStart", "compact|resume", json!({"source": "new"}), 0),
        ("SubagentStop", "^rev", json!({"agent_type": "reviewer"}), 1),
        ("SubagentStop", "rev", json!({"agent_type": "reviewer"}), 0),
        ("Stop", "", json!({"parent_agent_id": "1"}), 0),
    ] {
        let given = inputs("copilot", json!({"event": event, "matcher": matcher}), &fields);
        assert_eq!(given.len(), runs, "{event} {matcher}");
    }
}

#[test]
fn it_runs_with_crlf_and_without_an_executable_bit() {
    let project = scripted("PreToolUse");
    project.write("hook.sh", "echo No. >&2; exit 2");
    let text = project.read(ADAPTER);
    fs_err::remove_file(project.path(ADAPTER)).unwrap();
    project.write(ADAPTER, &text.replace('\n', "\r\n"));
    for harness in OTHERS {
        assert_eq!(refusal(&project, harness).as_deref(), Some("No."), "{harness}");
    }
}

#[test]
fn without_the_adapter_or_an_event_a_guarded_call_is_refused_aloud() {
    let project = scripted("PreToolUse");
    let is_refused = |event: Value| {
        for harness in OTHERS {
            let run = start(&project, harness, &event);
            assert!(run.code == 2 && run.stderr.contains("taskflow"), "{harness}: {run}");
        }
    };
    is_refused(json!("no event"));
    fs_err::remove_file(project.path(ADAPTER)).unwrap();
    is_refused(json!({}));
}
