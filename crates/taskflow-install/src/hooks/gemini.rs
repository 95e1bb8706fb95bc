//! Hooks for Gemini CLI.

use taskflow_schema::{Hook, Value};

use super::Scope;
use super::translation::{Translated, alternatives, is_about_a_tool};
use crate::harness::gemini::HOOKS;
use crate::output::Output;
use crate::shared::Shape;

pub(super) fn register(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let Some(Translated { event, matcher, command, timeout, is_native }) =
        HOOKS.translate(hook, scope, out)
    else {
        return false;
    };
    // Gemini CLI substitutes `$NAME` and `${NAME}` before the shell sees them, whatever the quotes.
    // A hook for Gemini CLI alone may rely on that. In the adapter's command every `$` is in single
    // quotes, so an inserted `''` prevents the substitution and changes nothing else.
    let command = match (is_native, &hook.command) {
        (false, _) => command.replace('$', "$''"),
        (true, Some(_)) => command,
        (true, None) => command.replace("$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}"),
    };
    let handler = Value::object([
        ("type", "command".into()),
        ("command", command.into()),
        ("timeout", timeout.map(|seconds| u64::from(seconds) * 1000).into()),
    ]);
    // Gemini CLI matches a tool's name as an unanchored pattern, and other values by equality.
    let matchers = match matcher {
        Some(tools) if is_about_a_tool(hook) => vec![Some(format!("^({tools})$"))],
        Some(list) => alternatives(&list).map(|name| Some(name.to_owned())).collect(),
        None => vec![None],
    };
    for matcher in matchers {
        out.handler(
            hook,
            (HOOKS.file, Shape::GroupedHook),
            event,
            matcher.as_deref(),
            handler.clone(),
        );
    }
    true
}
