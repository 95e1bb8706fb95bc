//! Hooks for Cursor, which runs most of Claude Code's as well as its own.

use taskflow_schema::{Harness, HarnessSet, Hook, Object};

use super::command::{command_of, handler_type, has_args, shell_line};
use super::translation::{Scope, Translated, warn_of_options};
use crate::harness::cursor::HOOKS;
use crate::harness::dialect::object;
use crate::output::Output;

/// Cursor has these events, but does not take them from Claude Code's settings.
const NOT_IMPORTED: [&str; 2] = ["PostToolUseFailure", "SubagentStart"];

/// Writes the hook for Cursor. Returns true if Cursor got its own entry and also reads Claude
/// Code's, which must then be marked so that the hook does not run twice.
pub(super) fn register(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let is_imported = out.reaches(Harness::Claude)
        && out.wanted.placement.cursor_reads_claudes_files()
        && !NOT_IMPORTED.contains(&hook.event.as_str());
    let has_own_keys = HarnessSet::BOTH.iter().any(|one| hook.harness_keys.get(one).is_some());
    if is_imported && has_own_keys && (has_args(hook) || shell_line(hook).is_none()) {
        let loss = "it runs Claude Code's entry, with Claude Code's keys and without its own";
        out.loss("for", loss, "Write it as one `command`");
    }
    // An event in Cursor's own spelling marks a hook that was written for Cursor.
    if hook.event.starts_with(char::is_lowercase) && !out.reaches(Harness::Claude) {
        let members = [
            ("command", command_of(hook).map(|line| in_project(line, out)).into()),
            ("matcher", hook.matcher.clone().into()),
            ("timeout", hook.timeout.into()),
        ];
        HOOKS.add(hook, &hook.event, object(&members, &hook.extra), out);
    } else if handler_type(hook) == "prompt" {
        prompt(hook, is_imported, out);
    } else if is_imported && has_args(hook) && HOOKS.has_event(hook) {
        // No shell reads such a command, so it cannot be marked for Cursor to skip.
        let loss = "it may run the hook without its `args`, and gives it Cursor's own input";
        out.loss("extra/args", loss, "Write it as one `command`");
    } else if is_imported
        && !has_own_keys
        && hook.event != "PreToolUse"
        && shell_line(hook).is_some()
    {
        // Cursor understands Claude Code's answers here, so that entry stays as its author wrote it.
        if HOOKS.event(hook, out).is_some() {
            warn_of_options(hook, out);
            HOOKS.matcher(hook, out);
        }
    } else if let Some(Translated { event, matcher, command, timeout, .. }) =
        HOOKS.translate(hook, scope, out)
    {
        let members = [
            ("command", in_project(command, out).into()),
            ("matcher", matcher.into()),
            ("timeout", timeout.into()),
        ];
        HOOKS.add(hook, event, object(&members, &Object::new()), out);
        return is_imported;
    }
    false
}

/// Makes `command` start in the project. Cursor starts a user's own hooks in `~/.cursor`.
fn in_project(command: String, out: &Output<'_>) -> String {
    match out.wanted.placement.is_in_project() {
        true => command,
        false => format!(r#"cd "${{CURSOR_PROJECT_DIR:-${{CLAUDE_PROJECT_DIR:-.}}}}"; {command}"#),
    }
}

/// Writes a hook of the type `prompt`. Its `model` is left out, because that names a Claude model.
fn prompt(hook: &Hook, is_imported: bool, out: &mut Output<'_>) {
    let Some(event) = HOOKS.event(hook, out) else { return };
    warn_of_options(hook, out);
    let Some(matcher) = HOOKS.matcher(hook, out).filter(|_| !is_imported) else { return };
    let members = [
        ("type", "prompt".into()),
        ("prompt", hook.extra.get("prompt").cloned().unwrap_or_default()),
        ("matcher", matcher.into()),
        ("timeout", hook.timeout.into()),
    ];
    HOOKS.add(hook, event, object(&members, &Object::new()), out);
}
