//! Another harness's hook goes on running there as it stands, and reaches Claude Code if it can.

use crate::other_harnesses::for_claude;
use crate::scratch::{SETTINGS, Scratch, warns};
use crate::set_up::{files, json};

const GEMINI: &str = ".gemini/settings.json";
const COPILOT: &str = ".github/hooks/ours.json";

fn grouped(event: &str, matcher: &str, keys: &str) -> String {
    let group = format!(r#"{{"matcher": "{matcher}", "hooks": [{{"type": "command", {keys}}}]}}"#);
    format!(r#"{{"hooks": {{"{event}": [{group}]}}}}"#)
}

fn flat(event: &str, keys: &str) -> String {
    format!(r#"{{"version": 1, "hooks": {{"{event}": [{{"type": "command", {keys}}}]}}}}"#)
}

#[test]
fn its_event_matcher_and_timeout_are_translated() {
    for (path, text) in [
        (
            ".codex/hooks.json",
            grouped("PostToolUse", "^(Bash|Edit)$", r#""command": "lint", "timeout": 5"#),
        ),
        (
            GEMINI,
            grouped(
                "AfterTool",
                "run_shell_command|replace",
                r#""name": "n", "command": "lint", "timeout": 5000"#,
            ),
        ),
        (
            COPILOT,
            flat("postToolUse", r#""matcher": "bash|edit", "bash": "lint", "timeoutSec": 5"#),
        ),
    ] {
        let (scratch, _) = for_claude(&[(path, &text)]);
        assert_eq!(scratch.text(path), text);
        let settings = scratch.json(SETTINGS);
        let group =
            &settings.get("hooks").unwrap().get("PostToolUse").unwrap().as_array().unwrap()[0];
        let handler = &group.get("hooks").unwrap().as_array().unwrap()[0];
        assert_eq!(
            [group.get("matcher"), handler.get("command"), handler.get("timeout")],
            [Some(&"Bash|Edit".into()), Some(&"lint".into()), Some(&json("5"))]
        );

        let definition = scratch.files_with(r#""kind": "hook""#).remove(0);
        scratch.edit(&definition, "lint", "format");
        scratch.install();
        assert!(scratch.text(path).contains("format") && !scratch.text(path).contains("lint"));
    }
}

#[test]
fn one_that_needs_its_own_harness_stays_there_and_says_why() {
    let command = r#""command": "sh hooks/guard.sh""#;
    for (path, text, cause) in [
        (GEMINI, grouped("BeforeModel", "*", r#""command": "a""#), "`BeforeModel`"),
        (GEMINI, grouped("BeforeTool", "write_.*", r#""command": "a""#), "`write_.*`"),
        (GEMINI, grouped("BeforeTool", "replace", command), "`decision`"),
        (COPILOT, flat("preToolUse", r#""bash": "grep toolArgs""#), "`toolArgs`"),
        (COPILOT, flat("agentStop", r#""bash": "a", "cwd": "web""#), "`cwd`"),
    ] {
        let guard = ("hooks/guard.sh", "echo '{\"decision\": \"deny\"}'\n");
        let (scratch, import) = for_claude(&[(path, &text), guard]);
        let warning = &import.outcome.warnings[0];
        assert!(
            warning.code == "kept-to-harness" && warning.message.contains(cause),
            "{warning:?}"
        );
        assert_eq!((scratch.text(path), scratch.read(SETTINGS)), (text, None));
    }
}

#[test]
fn one_that_claude_code_has_too_runs_once_in_each() {
    let keys = r#""command": "lint""#;
    let originals =
        [(SETTINGS, &*grouped("Stop", "", keys)), (GEMINI, &grouped("AfterAgent", "", keys))];
    let (scratch, import) = for_claude(&originals);
    assert_eq!(files(&import), ["modules/hooks/stop.json"]);
    originals.iter().for_each(|(path, text)| assert_eq!(scratch.text(path), *text));
}

#[test]
fn a_port_does_not_run_beside_its_model() {
    let ours = grouped("Stop", "", r#""command": "sh .claude/hooks/lint.sh""#);
    let theirs = grouped("AfterAgent", "", r#""command": "sh .gemini/hooks/lint.sh""#);
    let (scratch, import) = for_claude(&[
        (SETTINGS, &ours),
        (GEMINI, &theirs),
        (".claude/hooks/lint.sh", "a\n"),
        (".gemini/hooks/lint.sh", "b\n"),
    ]);
    assert!(warns(&import.outcome, "kept-to-harness"));
    assert_eq!([scratch.text(SETTINGS), scratch.text(GEMINI)], [ours, theirs]);
}

#[test]
fn an_event_or_file_that_its_harness_cannot_take_is_refused() {
    for (keys, problem) in [
        (r#""claude": {"event": "Stop"}"#, "this `event` for Claude Code"),
        (r#""copilot": {"event": 1}"#, "this `event` for GitHub Copilot"),
        (r#""copilot": {"event": "agentStop", "file": "../a.json"}"#, "this `file`"),
    ] {
        let scratch = Scratch::with_harnesses(&["claude", "copilot"]);
        let rest = format!(r#""kind": "hook", "event": "Stop", "command": "a", "for": {{{keys}}}"#);
        scratch.module("h", &rest);
        assert!(scratch.refused().contains(problem), "{}", scratch.refused());
    }
}
