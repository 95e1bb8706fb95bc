//! An original in Claude Code's dialect, and the steps that several harnesses take to get one.

use taskflow_install::spelling;
use taskflow_schema::{Harness, Object, Value, quoted_list};

use crate::Obstacle;
use crate::keys::{DISABLE_MODEL_INVOCATION, command_keys, take, take_text};

/// An original in Claude Code's dialect.
#[derive(Debug, Default)]
pub(crate) struct Translation {
    /// The keys of its definition.
    pub(crate) keys: Object,
    /// The keys that only its own harness knows.
    pub(crate) own: Object,
    /// Why the definition must target only its own harness, if it must.
    pub(crate) limited_because: Option<String>,
    /// What is different in other harnesses.
    pub(crate) losses: Vec<String>,
    /// Why its harness goes on reading the original.
    pub(crate) stays_because: Option<String>,
    /// Whether only Claude Code is to get the definition.
    pub(crate) is_for_claude: bool,
}

/// Why an original gets no definition.
#[derive(Debug)]
pub(crate) struct Refusal(pub(crate) Obstacle, pub(crate) String);

pub(crate) type Translated = Result<Translation, Refusal>;

impl Translation {
    pub(crate) fn new(keys: Value) -> Self {
        Self { keys: keys.into_object(), ..Self::default() }
    }

    pub(super) fn subagent(name: &str, description: String, content: String) -> Self {
        Self::new(Value::object([
            ("kind", "subagent".into()),
            ("description", description.into()),
            ("name", name.into()),
            ("content", content.into()),
        ]))
    }

    /// Makes a command that only a person can start, as is true of commands outside Claude Code.
    pub(super) fn command(name: &str, keys: &mut Object, body: String, mut extra: Object) -> Self {
        extra.insert(DISABLE_MODEL_INVOCATION.to_owned(), true.into());
        let description = take_text(keys, "description");
        let runs_a_command = body.contains("!`");
        let mut command = Self::new(command_keys(name, description, body, extra));
        if runs_a_command {
            let loss = "Claude Code stops at a shell command in it that no permission allows";
            command.losses.push(loss.to_owned());
        }
        command
    }

    pub(super) fn server(config: Value) -> Self {
        Self::new(Value::object([("config", config)]))
    }

    /// Gives Claude Code's `maxTurns` the limit of turns at `key`, which the harness keeps too.
    pub(super) fn limit_turns(&mut self, keys: &mut Object, key: &str) {
        if let Some(turns) = keys.shift_remove(key) {
            self.set("extra", Value::object([("maxTurns", turns.clone())]));
            self.own.insert(key.to_owned(), turns);
        }
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.keys.insert(key.to_owned(), value.into());
    }

    /// Puts `rest` under `for`. A key that is not `harmless` may be a restriction, so it limits the
    /// definition to its own harness.
    pub(super) fn keep(&mut self, rest: Object, harmless: fn(&str, &Value) -> bool) {
        let limits: Vec<_> =
            rest.iter().filter(|(key, value)| !harmless(key, value)).map(|(key, _)| key).collect();
        if !limits.is_empty() {
            let limits = quoted_list(limits, "and");
            self.limit_to_source_because(format!("other harnesses would ignore {limits}"));
        } else if !rest.is_empty() {
            self.losses.push(format!("it lacks {}", quoted_list(rest.keys(), "or")));
        }
        self.own.extend(rest);
    }

    pub(super) fn limit_to_source_because(&mut self, reason: impl Into<String>) {
        self.limited_because.get_or_insert(reason.into());
    }

    /// Grants `tools` in other harnesses, and records the tools that it is `without` there as a
    /// loss.
    pub(super) fn grant(&mut self, tools: Vec<String>, without: &[String]) {
        if tools.is_empty() {
            return self.limit_to_source_because("none of its tools has a name in Claude Code");
        }
        if !without.is_empty() {
            self.losses.push(format!("it does not get {}", quoted_list(without, "and")));
        }
        self.set("tools", Value::from_iter(tools));
    }
}

pub(crate) fn invalid(reason: impl Into<String>) -> Refusal {
    Refusal(Obstacle::Invalid, reason.into())
}

/// Removes and returns the text at `key`, which the harness requires in order to load the original.
pub(super) fn take_required(keys: &mut Object, key: &str) -> Result<String, Refusal> {
    take_text(keys, key)
        .ok_or_else(|| invalid(format!("it has no `{key}`; add one, and import again")))
}

/// Removes and returns the names at `key`, which are a list or one text with commas.
pub(super) fn take_names(keys: &mut Object, key: &str) -> Result<Option<Vec<String>>, Refusal> {
    let names: Option<Vec<_>> = match take(keys, key) {
        Value::Null => return Ok(None),
        Value::String(text) => Some(text.split(',').map(|name| name.trim().to_owned()).collect()),
        Value::Array(items) => items.iter().map(|item| item.as_str().map(Into::into)).collect(),
        _ => None,
    };
    names.map(Some).ok_or_else(|| invalid(format!("its `{key}` is not a list of names")))
}

/// Replaces each `open…}` in `text` with `spell`'s result for the inside, unless that is `None`.
pub(super) fn respell(
    text: &str,
    open: &str,
    mut spell: impl FnMut(&str) -> Option<String>,
) -> String {
    spelling::respell_after(text, open, &mut |stretch| {
        let (inside, rest) = stretch.split_once('}')?;
        Some(spell(inside)? + rest)
    })
}

/// Replaces each `$NAME` with `${NAME}`, because Claude Code expands only the form with braces.
pub(super) fn with_braces(text: &str) -> String {
    spelling::respell_after(text, "$", &mut |stretch| {
        let rest = stretch.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &stretch[..stretch.len() - rest.len()];
        name.starts_with(|c: char| !c.is_ascii_digit()).then(|| format!("${{{name}}}{rest}"))
    })
}

/// Refuses a server with a `${NAME}` under `keys`, if that is plain text in its `harness`.
pub(super) fn refuse_literal_variables(
    entry: &Object,
    keys: &[&str],
    harness: Harness,
) -> Result<(), Refusal> {
    let has_variable = |value: &Value| value.texts().iter().any(|it| spelling::has_variable(it));
    keys.iter().find(|key| entry.get(**key).is_some_and(has_variable)).map_or(Ok(()), |key| {
        Err(invalid(format!(
            "{} takes the `${{…}}` in its `{key}` as text, and a definition would fill it in; \
             remove it, and import again",
            harness.title()
        )))
    })
}

/// Guesses `sse` or `http` from a server's URL. Other harnesses try both transports, but Claude
/// Code must be told which.
pub(super) fn remote_transport(url: &Value) -> Value {
    let path = url.as_str().and_then(|url| url.split('?').next()).unwrap_or_default();
    if path.trim_end_matches('/').ends_with("/sse") { "sse" } else { "http" }.into()
}

/// Gives a server that has a `url` but no `type` the transport that the URL suggests.
pub(super) fn add_missing_transport(entry: &mut Object) {
    if let Some(transport) = entry.get("url").map(remote_transport) {
        entry.entry("type".to_owned()).or_insert(transport);
    }
}

/// Removes and returns the server keys that Claude Code has too.
pub(super) fn take_common_server_keys(entry: &mut Object) -> Value {
    let keys = ["type", "command", "args", "env", "url", "headers"];
    Value::object(keys.map(|key| (key, take(entry, key))))
}

/// Whether a server's `cwd` is where Claude Code starts it too.
pub(super) fn is_default_folder(key: &str, value: &Value) -> bool {
    key == "cwd" && matches!(value.as_str(), Some("." | "./" | "${workspaceFolder}"))
}
