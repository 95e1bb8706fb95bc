//! An editor for a model does not widen that model's powers.

use std::time::UNIX_EPOCH;

use taskflow_project::Edit;
use taskflow_project::schema::DefinitionKind;
use taskflow_project::tasks::NewTask;

use crate::{Scratch, code, json, patch};

const MOVES: &str = r#"[
  {"id": "custom:drafts", "title": "T", "kind": "status-transition", "agent": "custom:writer", "from": ["open", "returned"], "sets": "drafted"},
  {"id": "custom:returns", "title": "T", "kind": "status-transition", "agent": "custom:critic", "from": "drafted", "sets": "returned"},
  {"id": "custom:accepts", "title": "T", "kind": "status-transition", "agent": "custom:critic", "from": "drafted", "sets": "done"},
  {"id": "custom:skips", "title": "T", "kind": "status-transition", "agent": "custom:writer", "from": "open", "sets": "returned"}
]"#;

const FLOW: &str = r#"{"id": "custom:docs", "title": "Docs", "agents": ["custom:writer", "custom:critic"], "entryAgents": ["custom:writer"],
  "statuses": [{"id": "open", "title": "O"}, {"id": "drafted", "title": "D"}, {"id": "returned", "title": "R"},
    {"id": "done", "title": "D", "terminal": true, "evidence": {"docs": ["review"]}}],
  "flow": [{"from": "custom:writer", "to": "custom:critic", "on": "drafted", "handover": {"mode": "gated"}},
    {"from": "custom:critic", "to": "custom:writer", "on": "returned", "handover": {"mode": "auto", "limit": 3}}]}"#;

fn project(install: &str) -> Scratch {
    let harnesses = r#"["claude", "cursor", "codex", "gemini", "copilot", "opencode"]"#;
    Scratch::with(&[
        (
            "config.json",
            &format!(
                r#"{{"version": 1, "harnesses": {harnesses}, "enforceGates": true, "install": [{install}]}}"#
            ),
        ),
        ("modules/moves.json", MOVES),
        ("agents/writer.md", "---\nmodules: [custom:drafts]\n---\nWrite.\n"),
        ("agents/critic.md", "---\nmodules: [custom:returns, custom:accepts]\n---\nJudge.\n"),
        ("flows/docs.json", FLOW),
    ])
}

fn set(id: &str, path: &str, value: &str) -> Edit {
    patch(id, &format!(r#"[{{"op": "add", "path": "{path}", "value": {value}}}]"#))
}

fn unset(id: &str, path: &str) -> Edit {
    patch(id, &format!(r#"[{{"op": "remove", "path": "{path}"}}]"#))
}

#[test]
fn the_rules_of_a_flow_in_use_cannot_be_changed() {
    let (installed, draft, with_task) = (project(r#""docs""#), project(""), project(""));
    let mut task = NewTask::new("A page");
    task.flow = Some("docs");
    with_task.workspace().tasks().create(&task, UNIX_EPOCH).unwrap();
    for edit in [
        set("docs", "/flow/0/handover/mode", r#""auto""#),
        unset("docs", "/flow/0/handover"),
        unset("docs", "/flow/0"),
        set("docs", "/flow/1/handover/limit", "4"),
        unset("docs", "/flow/1/handover/limit"),
        set("docs", "/flow/1/handover", r#"{"mode": "gated"}"#),
        unset("docs", "/flow/1"),
        unset("docs", "/statuses/3/evidence"),
        set("docs", "/statuses/1/evidence", r#"{"docs": ["draft"]}"#),
        set("docs", "/statuses/1/rejectTo", r#""done""#),
        set("docs", "/entryAgents/-", r#""custom:critic""#),
        set("docs", "/statuses/1/terminal", "true"),
        set("writer", "/modules/-", r#""custom:skips""#),
        patch("docs", r#"[{"op": "move", "from": "/statuses/2", "path": "/statuses/0"}]"#),
    ] {
        let edits = [edit];
        for scratch in [&installed, &with_task] {
            assert_eq!(code(scratch.editor().for_model().edit(&edits)), "for-people", "{edits:?}");
        }
        installed.editor().dry_run(true).edit(&edits).unwrap();
        draft.editor().for_model().dry_run(true).edit(&edits).unwrap();
    }
}

/// Each of these leaves another barrier standing on the new way.
#[test]
fn no_barrier_hides_a_way_round_another() {
    let config = r#"{"version": 1, "install": ["flow/autopilot"], "checks": {"test": "true"},
      "evidence": {"merged": {"checks": ["test"]}}}"#;
    let autopilot = Scratch::with(&[("config.json", config)]);
    for agent in ["spec", "implement", "review"] {
        let edge = format!(r#"{{"from": "autopilot/{agent}", "to": "merged"}}"#);
        let edits = [set("flow/autopilot", "/flow/-", &edge)];
        assert_eq!(code(autopilot.editor().for_model().edit(&edits)), "for-people", "{agent}");
        autopilot.editor().dry_run(true).edit(&edits).unwrap();
    }
    let retitled = set("flow/autopilot", "/title", r#""Ours""#);
    autopilot.editor().for_model().edit(&[retitled]).unwrap();

    let docs = project(r#""docs""#);
    let end_without_evidence = [
        set("docs", "/statuses/3/id", r#""finished""#),
        set("accepts", "/sets", r#""finished""#),
        unset("docs", "/statuses/3/evidence"),
    ];
    assert_eq!(code(docs.editor().for_model().edit(&end_without_evidence)), "for-people");
    docs.editor().edit(&end_without_evidence).unwrap();
}

fn create(kind: DefinitionKind, id: &str, keys: &str) -> Edit {
    Edit::create(kind, json(&format!(r#"{{"id": "custom:{id}", "title": "T", {keys}}}"#)))
}

/// The edits that put the agent `custom:x` in `flow`, with these new statuses and edges.
fn with_agent_x(flow: &str, statuses: &[&str], edges: &[[&str; 4]]) -> Vec<Edit> {
    let statuses = statuses
        .iter()
        .map(|id| set(flow, "/statuses/-", &format!(r#"{{"id": "{id}", "title": "T"}}"#)));
    let edges = edges.iter().map(|[from, on, mode, to]| {
        let edge = format!(
            r#"{{"from": "{from}", "to": "{to}", "on": "{on}", "handover": {{"mode": "{mode}"}}}}"#
        );
        set(flow, "/flow/-", &edge)
    });
    let agent = [
        create(DefinitionKind::Agent, "x", r#""body": "X.""#),
        set(flow, "/agents/-", r#""custom:x""#),
    ];
    agent.into_iter().chain(statuses).chain(edges).collect()
}

#[test]
fn a_gate_that_no_move_leads_to_any_more_still_holds_its_tasks() {
    let scratch = project(r#""docs""#);
    let gate = r#""kind": "handover", "to": "custom:critic", "on": "drafted", "mode": "gated""#;
    let edges = [
        ["custom:writer", "begun", "auto", "custom:x"],
        ["custom:x", "drafted", "gated", "custom:critic"],
    ];
    let mut edits = with_agent_x("docs", &["begun"], &edges);
    edits.extend([
        create(DefinitionKind::Module, "gate", gate),
        set("writer", "/modules", r#"["custom:gate"]"#),
        unset("docs", "/flow/0"),
    ]);
    scratch.editor().edit(&edits).unwrap();
    assert_eq!(
        code(scratch.editor().for_model().edit(&[set("custom:gate", "/mode", r#""auto""#)])),
        "for-people"
    );
}

#[test]
fn a_flow_in_use_can_be_reworded_and_renamed() {
    let scratch = project(r#""docs""#);
    for edit in [
        set("docs", "/title", r#""Manual""#),
        set("docs", "/statuses/1/title", r#""Written""#),
        set("docs", "/flow/0/handover/when", r#""it is whole""#),
        set("writer", "/body", r#""Write well.""#),
        Edit::rename("critic", "judge"),
        Edit::rename("docs", "manual"),
    ] {
        scratch.editor().for_model().edit(&[edit]).unwrap();
    }
}

#[test]
fn text_is_installed_and_nothing_that_runs_or_permits() {
    let scratch = project("");
    let model = scratch.editor().for_model();
    model
        .install(&["docs", "flow:default", "flow/quick", "flow/autopilot", "taskflow/skill"])
        .unwrap();
    let module = DefinitionKind::Module;
    for (kind, keys) in [
        (module, r#""kind": "hook", "event": "Stop", "command": "run""#),
        (module, r#""kind": "mcp-server", "name": "x", "config": {"command": "run"}"#),
        (module, r#""kind": "permissions", "allow": ["Bash(run:*)"]"#),
        (
            module,
            r#""kind": "skill", "name": "x", "content": "---\nname: x\ndescription: d\n\"allowed\\x2dtools\": Bash\n---\nText.""#,
        ),
        (
            module,
            r#""kind": "subagent", "name": "x", "description": "d", "content": "Text.", "extra": {"permissionMode": "bypassPermissions"}"#,
        ),
        (
            module,
            r#""kind": "subagent", "name": "x", "description": "d", "content": "Text.", "for": {"codex": {"sandbox_mode": "danger-full-access"}}"#,
        ),
        (module, r#""kind": "include", "ref": ".claude/settings.local.json", "content": "{}""#),
        (module, r#""kind": "include", "ref": "Makefile", "content": "all:""#),
        (
            DefinitionKind::Agent,
            r#""body": "Text.", "command": {"extra": {"allowed-tools": "Bash"}}"#,
        ),
        (DefinitionKind::Agent, r#""body": "See !`run`.""#),
    ] {
        model.edit(&[create(kind, "x", keys)]).unwrap();
        assert_eq!(code(model.install(&["custom:x"])), "for-people", "{keys}");
        model.edit(&[Edit::remove("custom:x")]).unwrap();
    }
}

#[test]
fn what_a_person_installed_can_be_reworded_but_not_widened_or_dropped() {
    let scratch = project(r#""a""#);
    scratch.write("agents/a.md", "---\nmodules: [custom:deny]\nsubagents: [custom:s]\ncommand: {extra: {allowed-tools: Read}}\n---\nText.\n");
    scratch.write("modules/s.md", "---\nkind: subagent\ndescription: d\ntools: Read\n---\nText.\n");
    scratch.write(
        "modules/deny.json",
        r#"{"id": "custom:deny", "title": "D", "kind": "permissions", "deny": ["Read(./.env)"]}"#,
    );
    scratch.editor().install(&[]).unwrap();
    let model = scratch.editor().for_model();
    model.edit(&[set("a", "/body", r#""Other.""#), set("s", "/content", r#""Other.""#)]).unwrap();
    model.install(&[]).unwrap();
    model.edit(&[set("s", "/file", r#""moved.md""#)]).unwrap();
    model.install(&[]).unwrap();
    model.edit(&[set("s", "/file", r#""again.md""#), set("s", "/tools/-", r#""Bash""#)]).unwrap();
    assert_eq!(code(model.install(&[])), "for-people");
    scratch.editor().install(&[]).unwrap();
    for edit in [
        set("a", "/command/extra/allowed-tools", r#""Bash""#),
        unset("s", "/tools"),
        unset("a", "/modules"),
    ] {
        model.edit(&[edit]).unwrap();
        assert_eq!(code(model.install(&[])), "for-people");
        scratch.editor().install(&[]).unwrap();
    }
}
