//! `taskflow mcp`, spoken to line by line.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const HELLO: &str = r#"{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}
{"jsonrpc": "2.0", "method": "notifications/initialized"}
"#;

/// Each line that the server writes, which must be JSON-RPC.
fn answers(project: &Sandbox, input: &str) -> Vec<Value> {
    let run = Run::of(&mut project.command("mcp"), input);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let lines: Vec<Value> = run.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().all(|line| line["jsonrpc"] == "2.0"));
    lines
}

/// Whether the call failed, and its answer: parsed, unless it is plain text.
fn call(project: &Sandbox, tool: &str, arguments: Value) -> (bool, Value) {
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
    let result = &answers(project, &format!("{HELLO}{request}\n"))[1]["result"];
    let text = result["content"][0]["text"].as_str().unwrap();
    (result["isError"] == true, text.parse().unwrap_or(text.into()))
}

#[track_caller]
fn ok(project: &Sandbox, tool: &str, arguments: Value) -> Value {
    let (failed, answer) = call(project, tool, arguments);
    assert!(!failed, "{answer}");
    answer
}

#[test]
fn the_whole_listing_is_eight_tools_in_under_8_kb() {
    let listing = &answers(
        &Sandbox::empty(),
        &format!("{HELLO}{}", r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}"#),
    )[1];
    assert_eq!(listing["result"]["tools"].as_array().unwrap().len(), 8);
    assert!(listing.to_string().len() < 8000);
}

#[test]
fn each_malformed_message_gets_a_protocol_error_and_the_server_goes_on() {
    let cases = [
        ("{ oops", -32700, Value::Null),
        ("[1]", -32600, Value::Null),
        (r#"{"id": 5, "method": "ping"}"#, -32600, 5.into()),
        (r#"{"jsonrpc": "2.0", "id": {}, "method": "ping"}"#, -32600, Value::Null),
        (r#"{"jsonrpc": "2.0", "id": "a"}"#, -32600, "a".into()),
        (r#"{"jsonrpc": "2.0", "id": 6, "method": "nothing"}"#, -32601, 6.into()),
        (
            r#"{"jsonrpc": "2.0", "id": 5, "method": "ping", "params": {"a": 1, "a": 2}}"#,
            -32602,
            5.into(),
        ),
        (
            r#"{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "approve"}}"#,
            -32602,
            7.into(),
        ),
        (
            r#"{"jsonrpc": "2.0", "id": 8, "method": "tools/call", "params": {"arguments": 3}}"#,
            -32602,
            8.into(),
        ),
    ];
    let (project, ping) = (Sandbox::empty(), r#"{"jsonrpc": "2.0", "id": 9, "method": "ping"}"#);
    for (line, code, id) in cases {
        let lines = answers(&project, &format!("\u{feff}{HELLO}{line}\r\n\r\n{ping}\r\n"));
        let error = lines.iter().find(|line| line["error"].is_object()).unwrap();
        assert_eq!((&error["error"]["code"], &error["id"]), (&code.into(), &id), "{line}");
        assert!(lines.iter().any(|line| line["id"] == 9 && line["result"].is_object()));
    }
    assert!(answers(&project, &format!("oops\n{HELLO}"))[1]["result"].is_object());
}

#[test]
fn an_error_is_that_of_the_command_line() {
    let project = Sandbox::empty();
    assert_eq!(call(&project, "list", json!({})).1["errors"][0]["code"], "not-a-project");
    project.ok("init");
    assert_eq!(
        call(&project, "show", json!({"id": "task-reveiw"})),
        (true, project.json("show task-reveiw"))
    );
    assert_eq!(
        ok(&project, "show", json!({"id": "task-review", "flow": null})),
        project.json("show task-review")
    );
    assert_eq!(call(&project, "show", json!({"idd": "x"})).1["errors"][0]["code"], "unknown-key");
}

#[test]
fn the_example_of_the_guide_is_a_sound_flow_that_takes_a_task_to_its_end() {
    let project = Sandbox::with_config(
        r#""harnesses": ["claude", "cursor", "codex", "gemini", "copilot", "opencode"]"#,
    );
    let guide = ok(&project, "guide", json!({}));
    let example = guide.as_str().unwrap().split("```").nth(1).unwrap().trim_start_matches("json");
    assert_eq!(ok(&project, "edit", example.parse().unwrap())["warnings"], json!([]));
    ok(&project, "install", json!({"items": ["docs"]}));
    project.write(
        ".taskflow/config.json",
        &project.read(".taskflow/config.json").replace(r#""cursor","#, ""),
    );
    assert_eq!(ok(&project, "check", json!({}))["clean"], false);
    project.ok("install");
    assert_eq!(ok(&project, "check", json!({}))["clean"], true);
    project.ok("check --strict");
    assert_eq!(
        ok(&project, "list", json!({"kind": "flow", "search": "DOCS"}))["definitions"][0]["installed"],
        true
    );
    assert!(
        ok(&project, "show", json!({"id": "writer", "flow": "docs"}))
            .as_str()
            .unwrap()
            .contains("## Handover")
    );

    ok(&project, "task", json!({"action": "new", "title": "Intro", "labels": ["docs"]}));
    assert_eq!(
        ok(&project, "task", json!({"action": "start", "as": "model"}))["claim"]["name"],
        "model"
    );
    ok(&project, "task", json!({"action": "doc", "id": "intro", "doc": "draft", "text": "Hello."}));
    assert_eq!(ok(&project, "tasks", json!({"id": "intro", "doc": "draft"})), "Hello.");
    ok(&project, "task", json!({"action": "advance", "id": "intro", "agent": "writer"}));
    assert_eq!(ok(&project, "tasks", json!({"label": "docs"}))["tasks"][0]["status"], "drafted");
    ok(
        &project,
        "task",
        json!({"action": "advance", "id": "intro", "agent": "critic", "to": "done"}),
    );
    assert_eq!(ok(&project, "tasks", json!({}))["tasks"], json!([]));
}

#[test]
fn what_is_for_people_is_answered_with_their_command() {
    let project = Sandbox::with_config(
        r#""enforceGates": true, "install": ["flow:default"], "accept": [{"code": "auto-cycle", "id": "mine"}]"#,
    );
    project.write(".taskflow/agents/mine.md", "Mine.\n");
    project.ok("install");
    project.ok("task new Fix");
    project.ok("advance fix --agent taskmaster");
    let before = (project.read(".taskflow/config.json"), project.json("task show fix"));
    let off = json!([{"op": "replace", "path": "/enforceGates", "value": false}]);
    for (tool, arguments, help) in [
        ("task", json!({"action": "approve", "id": "fix"}), "`taskflow approve fix`"),
        (
            "task",
            json!({"action": "set", "id": "fix", "to": "merged"}),
            "`taskflow task set fix STATUS`",
        ),
        ("task", json!({"action": "verify", "id": "fix"}), "`taskflow verify fix`"),
        ("task", json!({"action": "start", "id": "fix", "force": true}), "--force`"),
        (
            "edit",
            json!({"edits": [{"action": "patch", "id": "config", "patch": off}]}),
            ".taskflow/config.json",
        ),
        ("edit", json!({"edits": [{"action": "rename", "id": "mine", "to": "other"}]}), "`rename`"),
        ("install", json!({"items": ["testing"]}), "`taskflow install testing`"),
    ] {
        let (failed, answer) = call(&project, tool, arguments);
        let error = &answer["errors"][0];
        assert!(
            failed
                && error["code"] == "for-people"
                && error["help"].as_str().unwrap().contains(help),
            "{answer}"
        );
    }
    assert_eq!((project.read(".taskflow/config.json"), project.json("task show fix")), before);
}

#[test]
fn a_long_backlog_comes_in_pages_with_the_most_urgent_first() {
    let project = Sandbox::with_config(r#""install": ["flow:default"]"#);
    (0..51).for_each(|number| drop(project.ok(&format!("task new t{number}"))));
    project.ok("task new urgent --priority 0");
    let first = ok(&project, "tasks", json!({}));
    assert_eq!((&first["total"], &first["tasks"][0]["id"]), (&json!(52), &json!("urgent")));
    assert_eq!(first["tasks"].as_array().unwrap().len(), 50);
    let rest = ok(&project, "tasks", json!({"offset": first["nextOffset"]}));
    assert_eq!((rest["tasks"].as_array().unwrap().len(), &rest["nextOffset"]), (2, &Value::Null));
}

#[test]
fn only_edit_is_marked_as_destructive() {
    let list = r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}"#;
    let listing = &answers(&Sandbox::empty(), &format!("{HELLO}{list}"))[1]["result"]["tools"];
    for tool in
        listing.as_array().unwrap().iter().filter(|it| it["annotations"]["readOnlyHint"] == false)
    {
        assert_eq!(tool["annotations"]["destructiveHint"], tool["name"] == "edit", "{tool}");
    }
}

#[test]
fn a_batch_gets_one_line_of_answers_in_the_protocol_that_has_batches() {
    let project = Sandbox::with_config(r#""install": ["flow:default"]"#);
    let call = |id, name, arguments| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
    let quiet = json!({"jsonrpc": "2.0", "method": "notifications/roots/list_changed"});
    let batch = json!([
        call(1, "task", json!({"action": "new", "title": "t"})),
        quiet,
        7,
        {"jsonrpc": "2.0", "id": 2, "method": "ping"},
        call(3, "tasks", json!({"id": "t"})),
    ]);
    let input =
        format!("{}{}\n{batch}\n[]\n", HELLO.replace("2025-06-18", "2025-03-26"), json!([quiet]));
    let run = Run::of(&mut project.command("mcp"), &input);
    let lines: Vec<Value> = run.stdout.lines().map(|line| line.parse().unwrap()).collect();
    let ids: Vec<_> = lines[1].as_array().unwrap().iter().map(|answer| &answer["id"]).collect();
    assert_eq!(json!(ids), json!([1, null, 2, 3]));
    assert_eq!(lines[1][3]["result"]["isError"], false);
    assert_eq!((lines.len(), &lines[2]["error"]["code"]), (3, &json!(-32600)));
}
