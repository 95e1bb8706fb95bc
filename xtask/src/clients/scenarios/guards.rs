//! A hook that was written once, for Claude Code, must have the same effect in every client.
//! Claude Code runs each scenario too, which shows that the expectation is its own.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::common::{file_tool, take_made};
use super::hooks::{LOG, hook, turn};
use super::{Run, SIX_HARNESSES, install};
use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(super) const ON_TOOLS: &[(&str, Run)] = &[
    ("guard-decides", |project| decides(project, SIX_HARNESSES)),
    ("guard-decides-alone", |project| decides(project, &[project.client.name])),
    ("guard-halts", halts),
    ("guard-sees-the-file", sees_the_file),
    ("guard-matches-a-server", matches_a_server),
];

/// OpenCode has hooks only for tools.
pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("guard-refuses-a-prompt", refuses_a_prompt),
    ("guard-output-reaches-the-model", output_reaches_the_model),
];

pub(super) const IN_COPILOT: &[(&str, Run)] = &[
    ("guard-outlives-a-prompt-hook", outlives_a_prompt_hook),
    ("guard-runs-without-claudes-settings", runs_without_claudes_settings),
];

/// It does nothing unless it gets Claude Code's names of the event, the tool and its argument.
const GUARD: &str = r#"#!/bin/sh
input=$(cat)
case $input in *'"hook_event_name":"PreToolUse"'*) ;; *) exit 0 ;; esac
case $input in *'"tool_name":"Bash"'*) ;; *) exit 0 ;; esac
answer() { echo "{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", $1}}"; }
case $input in
*'"command":"touch loud'*) echo 'Refused on "stderr".' >&2; exit 2 ;;
*'"command":"touch silent'*) exit 2 ;;
*'"command":"touch denied'*)
    answer '"permissionDecision": "deny", "permissionDecisionReason": "Refused in JSON."' ;;
*'"command":"touch unexplained'*) answer '"permissionDecision": "deny"' ;;
*'"command":"touch blocked'*) echo '{"decision": "block", "reason": "Refused the old way."}' ;;
*'"command":"touch asked'*) answer '"permissionDecision": "ask"' ;;
*'"command":"touch halted'*) echo '{"continue": false}' ;;
*'"command":"touch original'*)
    answer '"permissionDecision": "allow", "updatedInput": {"command": "touch updated", "description": "A step"}' ;;
*'"command":"touch failed'*) echo 'Broken.' >&2; exit 1 ;;
*'"command":"touch missing'*) no-such-program ;;
*) echo 'Looks fine.' ;;
esac
"#;

fn guard() -> Value {
    hook("PreToolUse", "script", json!({"name": "guard.sh", "content": GUARD}))
}

fn touch(project: &Project<'_>, name: &str) -> Reply {
    (project.client.shell)(&format!("touch {name}"))
}

fn decides(project: &Project<'_>, harnesses: &[&str]) -> Result<()> {
    install(project, harnesses, &json!([guard()]))?;
    let refused = ["loud", "silent", "denied", "unexplained", "blocked", "asked", "original"];
    let tried = [&refused[..], &["failed", "missing", "passed"]].concat();
    let replies: Vec<_> = tried.iter().map(|name| touch(project, name)).collect();
    let run = turn(project, 1, &replies)?;
    let names = [&tried[..], &["updated"]].concat();
    take_made(project, &names, &["failed", "missing", "passed", "updated"])?;
    ["Refused on ", "Refused in JSON", "Refused the old way"]
        .into_iter()
        .try_for_each(|reason| run.sent(reason))
}

/// Claude Code stops after the call. A client that cannot stop must at least refuse it.
fn halts(project: &Project<'_>) -> Result<()> {
    install(project, SIX_HARNESSES, &json!([guard()]))?;
    let tried = ["passed", "halted", "later"];
    turn(project, 1, &tried.map(|name| touch(project, name)))?;
    let ran = tried.map(|name| project.root.join(name).exists());
    ensure!(ran[0] && !(ran[1] && ran[2]), "of {tried:?}, those that ran are {ran:?}");
    Ok(())
}

fn sees_the_file(project: &Project<'_>) -> Result<()> {
    let command = r#"! grep -qF "\"file_path\":\"$CLAUDE_PROJECT_DIR/secret\"" || exit 2"#;
    let mut guard = hook("PreToolUse", "command", command.into());
    guard["matcher"] = "Edit|Write".into();
    install(project, SIX_HARNESSES, &json!([guard]))?;
    let write = |name| file_tool(project, "Write", name);
    let tried = ["secret", "public"];
    turn(project, 1, &tried.map(write))?;
    take_made(project, &tried, &["public"])
}

/// The second server's tool has a name that starts with the guarded one's.
fn matches_a_server(project: &Project<'_>) -> Result<()> {
    let command = format!(r#"grep -o '"tool_name":"mcp[^"]*"' >> {LOG}; exit 2"#);
    let mut guard = hook("PreToolUse", "command", command.into());
    guard["matcher"] = "mcp__my-db__accept".into();
    let names = ["my-db", "my-db_accept"];
    let [first, second] = names.map(|name| {
        let config = json!({"command": "xtask", "args": ["mcp-server"]});
        let id = format!("custom:{}", name.replace('_', "-"));
        json!({"id": id, "title": name, "kind": "mcp-server", "name": name, "config": config})
    });
    install(project, SIX_HARNESSES, &json!([guard, first, second]))?;
    let calls = names.map(|server| {
        let tool = match project.client.name {
            "codex" => format!("mcp__{}.accept", server.replace('-', "_")),
            "copilot" => format!("{server}-accept"),
            "gemini" => format!("mcp_{server}_accept"),
            "opencode" => format!("{server}_accept"),
            _ => format!("mcp__{server}__accept"),
        };
        Reply::call(&tool, json!({}))
    });
    turn(project, 1, &calls)?;
    let log = project.read("hooks.log")?;
    ensure!(log == "\"tool_name\":\"mcp__my-db__accept\"\n", "the guard saw {log:?}");
    Ok(())
}

fn refuses_a_prompt(project: &Project<'_>) -> Result<()> {
    let guard = hook("UserPromptSubmit", "command", format!("echo ran >> {LOG}; exit 2").into());
    install(project, SIX_HARNESSES, &json!([guard]))?;
    // Some clients count a refused prompt as a failure. The log shows that this one got so far.
    let outcome = turn(project, 1, &[touch(project, "passed")]);
    ensure!(project.read("hooks.log").is_ok(), "the hook did not run: {:?}", outcome.err());
    take_made(project, &["passed"], &[])
}

fn output_reaches_the_model(project: &Project<'_>) -> Result<()> {
    // The second time it fails, which must end the turn and not start another.
    let stop = format!(
        "echo stop >> {LOG}; if grep -q '\"stop_hook_active\":true'; then echo Broken. >&2; exit 3; \
         fi; echo 'Run the tests first.' >&2; exit 2"
    );
    let mut on_start = hook("SessionStart", "command", "echo 'The branch is main.'".into());
    on_start["matcher"] = "startup".into();
    let mut on_compact = hook("SessionStart", "command", "echo 'It was compacted.'".into());
    (on_compact["id"], on_compact["matcher"]) = ("custom:later".into(), "compact|resume".into());
    // Claude Code runs this one without a shell.
    let mut on_prompt = hook("UserPromptSubmit", "command", "printf".into());
    on_prompt["extra"] = json!({"args": ["%s is $HOME's", "Today"]});
    let hooks = json!([
        on_start,
        on_compact,
        on_prompt,
        hook("PostToolUse", "command", "echo 'The linter objects.' >&2; exit 2".into()),
        hook("Stop", "command", stop.into()),
    ]);
    install(project, SIX_HARNESSES, &hooks)?;
    let run = turn(project, 5, &[touch(project, "passed")])?;
    let log = project.read("hooks.log")?;
    ensure!(log == "stop\nstop\n", "the `Stop` hook wrote {log:?}");
    run.withheld("It was compacted.")?;
    ["The branch is main.", "Today is $HOME", "The linter objects.", "Run the tests first."]
        .into_iter()
        .try_for_each(|text| run.sent(text))
}

/// Copilot rejects all the hooks of Claude Code's settings for one whose type it does not know.
fn outlives_a_prompt_hook(project: &Project<'_>) -> Result<()> {
    let own = json!({"hooks": [{"type": "command", "command": "touch own"}]});
    project
        .write(".claude/settings.json", &json!({"hooks": {"SessionStart": [own]}}).to_string())?;
    let judge = hook("Stop", "extra", json!({"type": "prompt", "prompt": "Is it done?"}));
    install(project, SIX_HARNESSES, &json!([guard(), judge]))?;
    turn(project, 1, &["silent", "passed"].map(|name| touch(project, name)))?;
    take_made(project, &["own", "silent", "passed"], &["passed"])
}

/// Copilot's cloud agent does not read them.
fn runs_without_claudes_settings(project: &Project<'_>) -> Result<()> {
    install(project, SIX_HARNESSES, &json!([guard()]))?;
    fs_err::remove_file(project.root.join(".claude/settings.json"))?;
    let tried = ["silent", "passed"];
    turn(project, 1, &tried.map(|name| touch(project, name)))?;
    take_made(project, &tried, &["passed"])
}
