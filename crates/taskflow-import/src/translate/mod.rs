//! Translates what was written for another harness into Claude Code's dialect, which is taskflow's.
//!
//! Each harness has one file, with its layout and its translations. Keys that Claude Code lacks go
//! under `for`. If such a key may be a restriction, the definition targets only its own harness.

pub(crate) mod codex;
pub(crate) mod copilot;
pub(crate) mod gemini;
pub(crate) mod hooks;
pub(crate) mod opencode;
mod prompts;
pub(crate) mod restrictions;
mod tools;

use taskflow_install::spelling;
use taskflow_schema::{Code, DefinitionKind, Diagnostic, Harness, Object, Value, quoted_list};

use crate::Obstacle;
use crate::candidate::Candidate;
use crate::scan::{Original, Scan};

/// The key by which only a person can start a command.
pub(crate) const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";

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

    fn subagent(name: &str, description: String, content: String) -> Self {
        Self::new(Value::object([
            ("kind", "subagent".into()),
            ("description", description.into()),
            ("name", name.into()),
            ("content", content.into()),
        ]))
    }

    /// Makes a command that only a person can start, as is true of commands outside Claude Code.
    fn command(name: &str, keys: &mut Object, body: String, mut extra: Object) -> Self {
        extra.insert(DISABLE_MODEL_INVOCATION.to_owned(), true.into());
        let description = crate::prompts::take_text(keys, "description");
        let runs_a_command = body.contains("!`");
        let mut command = Self::new(crate::prompts::command_keys(name, description, body, extra));
        if runs_a_command {
            let loss = "Claude Code stops at a shell command in it that no permission allows";
            command.losses.push(loss.to_owned());
        }
        command
    }

    fn server(config: Value) -> Self {
        Self::new(Value::object([("config", config)]))
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.keys.insert(key.to_owned(), value.into());
    }

    /// Puts `rest` under `for`. A key that is not `harmless` may be a restriction, so it limits the
    /// definition to its own harness.
    fn keep(&mut self, rest: Object, harmless: impl Fn(&str, &Value) -> bool) {
        let limits: Vec<_> =
            rest.iter().filter(|(key, value)| !harmless(key, value)).map(|(key, _)| key).collect();
        if !limits.is_empty() {
            self.limit_to_source_because(format!(
                "other harnesses would ignore {}",
                quoted_list(limits, "and")
            ));
        } else if !rest.is_empty() {
            self.losses.push(format!("it lacks {}", quoted_list(rest.keys(), "or")));
        }
        self.own.extend(rest);
    }

    fn limit_to_source_because(&mut self, reason: impl Into<String>) {
        self.limited_because.get_or_insert(reason.into());
    }

    /// Grants `tools` in other harnesses, and records the tools that it is `without` there as a
    /// loss.
    fn grant(&mut self, tools: Vec<String>, without: &[String]) {
        if tools.is_empty() {
            return self.limit_to_source_because("none of its tools has a name in Claude Code");
        }
        if !without.is_empty() {
            self.losses.push(format!("it does not get {}", quoted_list(without, "and")));
        }
        self.set("tools", Value::from_iter(tools));
    }
}

impl Scan<'_> {
    /// Adds a candidate whose keys are those of `original` and of its translation.
    pub(crate) fn propose_translated(
        &mut self,
        kind: DefinitionKind,
        mut original: Original,
        translated: Translated,
    ) -> Option<&mut Candidate> {
        let (harness, path, entry) =
            (original.home.harness, original.path.clone(), original.entry.clone());
        let Translation { keys, own, limited_because, losses, stays_because, is_for_claude } =
            match translated.and_then(without_secret) {
                Ok(translation) => translation,
                Err(Refusal(obstacle, reason)) => {
                    self.leave_entry(&path, entry.as_deref(), obstacle, reason);
                    return None;
                }
            };
        let mut all = original.keys.into_object();
        all.extend(keys);
        if !own.is_empty() {
            let own = Value::object([(harness.as_str(), own.into())]);
            match all.get_mut("command") {
                Some(Value::Object(command)) => command.insert("for".to_owned(), own),
                _ => all.insert("for".to_owned(), own),
            };
        }
        original.keys = all.into();
        self.propose(kind, original)?;
        if let Some(reason) = &stays_because {
            self.leave_entry(&path, entry.as_deref(), Obstacle::NotAdopted, reason);
        }

        let candidate = self.candidates.last_mut()?;
        let (subject, title) = (candidate.subject(), harness.title());
        if stays_because.is_some() {
            candidate.originals.clear();
        }
        if is_for_claude {
            candidate.source_harnesses = Harness::Claude.into();
            candidate.limit_to_source();
        }
        if let Some(reason) = limited_because {
            candidate.is_harness_specific = true;
            candidate.limit_to_source_because(&reason);
        } else if !losses.is_empty() {
            let message =
                format!("{subject} is different in other harnesses: {}", losses.join("; "));
            let help = format!(
                "It stays the same in {title}. Read its definition before you use it elsewhere."
            );
            candidate.warnings.push(Diagnostic::warning(Code::LostInImport, message).help(help));
        }
        Some(candidate)
    }
}

/// Refuses a translation with a literal secret. The keys under `for` are checked too, because they
/// may hold whole servers, with their variables and headers.
fn without_secret(translation: Translation) -> Translated {
    let own = Value::from(translation.own.clone()).map_text(&mut opencode::with_variables);
    let config = translation.keys.get("config");
    if own.holds_secret() || config.is_some_and(Value::holds_secret) {
        let reason = "it holds what looks like a literal secret; take that from an environment \
                      variable, and import again";
        return Err(Refusal(Obstacle::Secret, reason.to_owned()));
    }
    Ok(translation)
}

fn invalid(reason: impl Into<String>) -> Refusal {
    Refusal(Obstacle::Invalid, reason.into())
}

fn take(keys: &mut Object, key: &str) -> Value {
    keys.shift_remove(key).unwrap_or_default()
}

/// Removes and returns the text at `key`, which the harness requires in order to load the original.
fn take_required(keys: &mut Object, key: &str) -> Result<String, Refusal> {
    crate::prompts::take_text(keys, key)
        .ok_or_else(|| invalid(format!("it has no `{key}`; add one, and import again")))
}

/// Removes and returns the names at `key`, which are a list or one text with commas.
fn take_names(keys: &mut Object, key: &str) -> Result<Option<Vec<String>>, Refusal> {
    let names: Option<Vec<_>> = match take(keys, key) {
        Value::Null => return Ok(None),
        Value::String(text) => Some(text.split(',').map(|name| name.trim().to_owned()).collect()),
        Value::Array(items) => items.iter().map(|item| item.as_str().map(Into::into)).collect(),
        _ => None,
    };
    names.map(Some).ok_or_else(|| invalid(format!("its `{key}` is not a list of names")))
}

/// Replaces each `open…}` in `text` with `spell`'s result for the inside, unless that is `None`.
fn respell(text: &str, open: &str, mut spell: impl FnMut(&str) -> Option<String>) -> String {
    let mut stretches = text.split(open);
    let mut respelled = stretches.next().unwrap_or_default().to_owned();
    for stretch in stretches {
        match stretch.split_once('}').and_then(|(inside, rest)| Some((spell(inside)?, rest))) {
            Some((spelling, rest)) => respelled.extend([&spelling, rest]),
            None => respelled.extend([open, stretch]),
        }
    }
    respelled
}

/// Replaces each `$NAME` with `${NAME}`, because Claude Code expands only the form with braces.
fn with_braces(text: &str) -> String {
    let mut stretches = text.split('$');
    let mut braced = stretches.next().unwrap_or_default().to_owned();
    for stretch in stretches {
        let rest = stretch.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        match &stretch[..stretch.len() - rest.len()] {
            name if name.starts_with(|c: char| !c.is_ascii_digit()) => {
                braced.extend(["${", name, "}", rest]);
            }
            _ => braced.extend(["$", stretch]),
        }
    }
    braced
}

/// Refuses a server with a `${NAME}` under `keys`, if that is plain text in its `harness`.
fn refuse_literal_variables(
    entry: &Object,
    keys: &[&str],
    harness: Harness,
) -> Result<(), Refusal> {
    let has_variable = |value: &Value| {
        let mut is_found = false;
        _ = value.map_text(&mut |text| {
            is_found |= spelling::has_variable(text);
            String::new()
        });
        is_found
    };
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
fn remote_transport(url: &Value) -> Value {
    let path = url.as_str().and_then(|url| url.split('?').next()).unwrap_or_default();
    if path.trim_end_matches('/').ends_with("/sse") { "sse" } else { "http" }.into()
}

/// Gives a server that has a `url` but no `type` the transport that the URL suggests.
fn add_missing_transport(entry: &mut Object) {
    if let Some(transport) = entry.get("url").map(remote_transport) {
        entry.entry("type".to_owned()).or_insert(transport);
    }
}

/// Removes and returns the server keys that Claude Code has too.
fn take_common_server_keys(entry: &mut Object) -> Value {
    Value::object(
        ["type", "command", "args", "env", "url", "headers"].map(|key| (key, take(entry, key))),
    )
}

/// Whether a server's `cwd` is where Claude Code starts it too.
fn is_default_folder(key: &str, value: &Value) -> bool {
    key == "cwd" && matches!(value.as_str(), Some("." | "./" | "${workspaceFolder}"))
}
