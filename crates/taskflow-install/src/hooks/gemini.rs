//! Hooks for Gemini CLI.

use taskflow_schema::{Hook, Value};

use super::translated::{self, Translated};
use crate::harness::dialect::{Names, shell_word};
use crate::harness::gemini::{SETTINGS, TOOLS};
use crate::output::Output;
use crate::shared::Shape;

const EVENTS: Names = &[
    ("SessionStart", "SessionStart"),
    ("SessionEnd", "SessionEnd"),
    ("UserPromptSubmit", "BeforeAgent"),
    ("Stop", "AfterAgent"),
    ("PreToolUse", "BeforeTool"),
    ("PostToolUse", "AfterTool"),
    ("PreCompact", "PreCompress"),
    ("Notification", "Notification"),
];

pub(super) fn register(hook: &Hook, out: &mut Output<'_>) {
    let Some(Translated { event, matcher, command }) = Translated::new(hook, EVENTS, &TOOLS, out)
    else {
        return;
    };
    // A hook for Gemini CLI alone may count on the variables that it pastes in.
    let command = if out.reaches_no_other() && hook.command.is_some() {
        command
    } else {
        for_the_shell_alone(&command)
    };
    let handler = Value::object([
        ("type", "command".into()),
        ("command", command.into()),
        ("timeout", hook.timeout.map(|seconds| u64::from(seconds) * 1000).into()),
    ]);
    // Only a tool's name is matched as a pattern. Anything else must be equal.
    let matchers = match matcher.as_deref() {
        Some(list) if !translated::is_about_a_tool(hook) => {
            translated::alternatives(list).map(Some).collect()
        }
        whole => vec![whole],
    };
    for matcher in matchers {
        out.hook(SETTINGS, Shape::GroupedHook, event, matcher, handler.clone());
    }
}

/// Gemini CLI pastes values over `$NAME` and `${NAME}` before the shell sees them, whatever the
/// quotes. Through `eval`, each `$` is parted from its name until then.
fn for_the_shell_alone(command: &str) -> String {
    let starts_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_the_project = |after: &str| {
        after.strip_prefix("CLAUDE_PROJECT_DIR").is_some_and(|rest| !rest.starts_with(starts_name))
    };
    let mut variables = command.split('$').skip(1);
    if variables
        .any(|after| after.starts_with(|c| starts_name(c) || c == '{') && !is_the_project(after))
    {
        format!("eval {}", shell_word(command).replace('$', "$''"))
    } else {
        // In braces it is left to the shell, as Gemini CLI sets it only for the hook.
        command.replace("$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}")
    }
}
