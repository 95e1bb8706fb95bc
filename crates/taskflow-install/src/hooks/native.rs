//! A hook whose `for` names a harness's own `event`. That harness runs the command as it stands.

use taskflow_schema::{Code, Harness, Hook, Name, Object, Value};

use super::command::command_of;
use crate::harness::dialect::hooks::HookFacts;
use crate::harness::dialect::{merge, object};
use crate::harness::{codex, copilot, gemini};
use crate::output::Output;
use crate::shared::Shape;

/// The facts about `harness`'s hooks, if it can run one as it stands.
pub(crate) fn facts(harness: Harness) -> Option<&'static HookFacts> {
    [&codex::HOOKS, &gemini::HOOKS, &copilot::HOOKS]
        .into_iter()
        .find(|facts| facts.harness == harness)
}

/// Writes the entry for `harness` if the hook's `for` gives it an `event`. Returns whether it does.
pub(super) fn register(hook: &Hook, harness: Harness, out: &mut Output<'_>) -> bool {
    let mut own = hook.harness_keys.get(harness).cloned().unwrap_or_default();
    let Some(event) = own.shift_remove("event") else { return false };
    if let Err((key, help)) = write(hook, harness, &event, own, out) {
        let problem = format!("cannot have this `{key}` for {}", harness.title());
        out.error(Code::InvalidValue, &format!("for/{harness}/{key}"), &problem, help);
    }
    true
}

/// Writes the entry. An error holds the invalid key and the help text.
fn write(
    hook: &Hook,
    harness: Harness,
    event: &Value,
    mut own: Object,
    out: &mut Output<'_>,
) -> Result<(), (&'static str, &'static str)> {
    let facts = facts(harness)
        .ok_or(("event", "Remove it: only Codex, Gemini CLI and Copilot take one here."))?;
    let is_word = |event: &&str| !event.is_empty() && event.chars().all(char::is_alphanumeric);
    let event = event.as_str().filter(is_word);
    let event = event.ok_or(("event", "Give the harness's own name of an event."))?;
    let path = match own.shift_remove("file") {
        None => facts.file.to_owned(),
        Some(file) => {
            let name = file.as_str().filter(|name| name.ends_with(".json"));
            let place = facts.folder.zip(name.and_then(|name| name.parse::<Name>().ok()));
            let help = "Only Copilot takes one: the name of a `.json` file in `.github/hooks/`.";
            let (folder, name) = place.ok_or(("file", help))?;
            format!("{folder}/{name}")
        }
    };

    let command = command_of(hook).map(|line| match harness == Harness::Gemini {
        // Gemini CLI replaces the form without braces with a quoted path, even inside quotes.
        true => line.replace(r#""$CLAUDE_PROJECT_DIR"#, r#""${CLAUDE_PROJECT_DIR}"#),
        false => line,
    });
    let [command, windows, timeout] = facts.members(hook, command, hook.timeout);
    let mut handler =
        object(&[("type", "command".into()), command, timeout, windows], &Object::new());
    merge(&mut handler, &own);
    if facts.shape == Shape::GroupedHook {
        handler.shift_remove("matcher");
    }
    let matcher = own.get("matcher").and_then(Value::as_str);
    out.hook(&path, facts.shape, event, matcher, handler.into());
    Ok(())
}
