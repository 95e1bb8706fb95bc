//! Translates the hooks of Codex, Gemini CLI and Copilot.
//!
//! The original harness keeps running an imported hook unchanged, from the `event` under `for`.
//! Other harnesses get the hook only if nothing shows that it depends on the original harness's
//! input or output format, because a guard that looks for the wrong field lets everything through.

use indexmap::IndexSet;
use taskflow_install::spelling;
use taskflow_install::spelling::{Names, TOOL_EVENTS};
use taskflow_schema::{Harness, Object, Value};

use super::tools::reversible_rows;
use super::translation::{Translated, Translation, invalid, is_default_folder};
use crate::keys::take;

/// The other events whose matchers have the same words in every harness.
const COMMON_MATCHERS: [&str; 3] = ["SessionStart", "PreCompact", "PostCompact"];

/// Keys of a handler that change nothing about what it does.
const LABELS: [&str; 4] = ["name", "description", "comment", "statusMessage"];

/// How a hook of Gemini CLI's or Copilot's behaves differently in Claude Code.
pub(super) const USUAL_DIFFERENCE: &str = "it gets Claude Code's input, starts in the agent's \
                                           current folder, and refuses only by exit code 2";

/// How a harness spells its hooks, beyond the tables by which they are installed.
#[derive(Debug)]
pub(crate) struct HookDialect {
    pub(super) harness: Harness,
    /// Translates one handler, by calling [`handler`].
    pub(crate) read: fn(Object) -> Translated,
    /// Pairs of Claude Code's name of an event or tool, and an additional name in this harness.
    pub(super) aliases: Names,
    /// The variable that `CLAUDE_PROJECT_DIR` can stand for in a command.
    pub(super) project_variable: Option<&'static str>,
    /// Words which show that a command or script depends on this harness's input or output format.
    pub(super) specific_words: &'static [&'static str],
    /// How a hook behaves differently in Claude Code, for the warning.
    pub(super) difference: &'static str,
}

/// Where a handler was found.
pub(crate) struct Found<'a> {
    pub(crate) event: &'a str,
    pub(crate) matcher: Option<&'a str>,
    /// The name of the handler's file, if the harness reads several.
    pub(crate) file: Option<&'a str>,
    /// Whether its group runs its handlers one after another.
    pub(crate) is_sequential: bool,
    /// The text of the script that it runs.
    pub(crate) script: Option<&'a str>,
}

/// Translates a handler that runs `command`. `rest` holds its keys other than command and timeout.
pub(super) fn handler(command: Value, seconds: Value, mut rest: Object) -> Translated {
    let kind = take(&mut rest, "type");
    if command.as_str().is_none() || kind.as_str().is_some_and(|kind| kind != "command") {
        return Err(invalid("only a hook that runs a command in `sh` can be imported"));
    }
    let seconds = seconds.canonical();
    if !matches!(seconds, Value::Null | Value::Integer(1..)) {
        return Err(invalid("its timeout is not a whole number above zero"));
    }
    let keys = Value::object([("command", command), ("timeout", seconds)]);
    Ok(Translation { own: rest, ..Translation::new(keys) })
}

impl HookDialect {
    /// Gives `hook` its event and matcher, for its own harness and for the others.
    pub(crate) fn place(&self, hook: &mut Translation, found: &Found<'_>) {
        let event = self.event(found.event);
        let pattern = found.matcher.filter(|matcher| *matcher != ".*");
        let matcher = pattern.map(|pattern| self.matcher(event, pattern).ok_or(pattern));
        let mut command =
            hook.keys.get("command").and_then(Value::as_str).unwrap_or_default().to_owned();
        if let Some(variable) = self.project_variable {
            command = with_claudes_variable(&command, variable);
        }

        let option = hook.own.iter().find(|(key, value)| !is_harmless(key, value));
        let option = option.map(|(key, _)| key.as_str());
        let limit = if event.is_none() {
            Some(format!("Claude Code has no event like `{}`", found.event))
        } else if let Some(Err(pattern)) = &matcher {
            Some(format!("Claude Code has no equivalent of the matcher `{pattern}`"))
        } else if let Some(key) = option.or(found.is_sequential.then_some("sequential")) {
            Some(format!("other harnesses would ignore `{key}`"))
        } else {
            let word = self.specific_word(&command, found.script);
            word.map(|word| {
                format!("`{word}` shows that it depends on that harness's input or output format")
            })
        };
        if let Some(reason) = limit {
            hook.limit_to_source_because(reason);
        } else {
            hook.set("command", command);
            hook.losses.push(self.difference.to_owned());
        }

        hook.set("event", event.unwrap_or(found.event));
        hook.set("matcher", matcher.map(|ours| ours.unwrap_or_else(str::to_owned)));
        let place = Value::object([
            ("event", found.event.into()),
            ("matcher", found.matcher.into()),
            ("file", found.file.into()),
        ]);
        let options = std::mem::replace(&mut hook.own, place.into_object());
        hook.own.extend(options);
    }

    fn event(&self, theirs: &str) -> Option<&'static str> {
        let mut events = spelling::hook_events(self.harness).iter().chain(self.aliases);
        events.find(|(_, name)| name.eq_ignore_ascii_case(theirs)).map(|(ours, _)| *ours)
    }

    fn matcher(&self, event: Option<&str>, pattern: &str) -> Option<String> {
        if !TOOL_EVENTS.contains(&event?) {
            return COMMON_MATCHERS.contains(&event?).then(|| pattern.to_owned());
        }
        let mut tools = IndexSet::new();
        for name in pattern.split('|').map(|name| name.trim_matches(['^', '(', ')', '$'])) {
            let known = reversible_rows(spelling::hook_tools(self.harness)).chain(self.aliases);
            let same = known.filter(|(_, names)| names.split('|').any(|theirs| theirs == name));
            let mut ours: Vec<_> = same.map(|(ours, _)| *ours).collect();
            ours.extend(name.starts_with("mcp__").then_some(name));
            if ours.is_empty() {
                return None;
            }
            tools.extend(ours);
        }
        Some(Vec::from_iter(tools).join("|"))
    }

    fn specific_word(&self, command: &str, script: Option<&str>) -> Option<&'static str> {
        let is_used =
            |word: &&str| command.contains(word) || script.is_some_and(|text| text.contains(word));
        self.specific_words.iter().copied().find(is_used)
    }
}

fn is_harmless(key: &str, value: &Value) -> bool {
    LABELS.contains(&key)
        || ["timeout", "powershell", "commandWindows"].contains(&key)
        || is_default_folder(key, value)
}

/// Replaces `variable` with `CLAUDE_PROJECT_DIR`, and quotes it where it had no quotes. Gemini CLI
/// quotes the path of a bare `$VARIABLE` itself, but a shell does not.
fn with_claudes_variable(command: &str, variable: &str) -> String {
    let bare = format!("${variable}");
    let mut pieces = command.split(&bare);
    let mut line = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_in_quotes = shlex::split(&line).is_none();
        line += if is_in_quotes { "$CLAUDE_PROJECT_DIR" } else { r#""$CLAUDE_PROJECT_DIR""# };
        line += piece;
    }
    line.replace(variable, "CLAUDE_PROJECT_DIR")
}
