//! MCP servers: their transports, keys and variables.

use taskflow_schema::{McpServer, Object, Value};

use crate::output::Output;
use crate::variables::{Piece, braced};

/// The keys that every harness has in some form.
const COMMON_KEYS: [&str; 6] = ["type", "command", "args", "env", "url", "headers"];

/// Keys that say something to people and nothing to a harness.
const COMMENT_KEYS: [&str; 2] = ["description", "$comment"];

/// The remedy for a variable that a harness cannot expand.
pub(crate) const GIVE_VALUE_IN_CONFIG: &str =
    "Declare the input with `\"secret\": false` and give its value in the config";

/// How an MCP server is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transport {
    Stdio,
    Http,
    Sse,
}

impl Transport {
    pub(crate) const ALL: &[Self] = &[Self::Stdio, Self::Http, Self::Sse];

    /// Returns the transport of `server` if it is `supported`. Otherwise warns and returns `None`.
    pub(crate) fn of(server: &McpServer, supported: &[Self], out: &mut Output<'_>) -> Option<Self> {
        let implied = if server.config.contains_key("url") { Self::Http } else { Self::Stdio };
        let name = match server.config.get("type").and_then(Value::as_str) {
            Some("streamable-http") => Self::Http.as_str(),
            name => name.unwrap_or(implied.as_str()),
        };
        let transport = supported.iter().copied().find(|transport| transport.as_str() == name);
        if transport.is_none() {
            let loss = format!("there is no `{name}` transport, so the server is left out");
            out.loss("config/type", &loss, "Use `http` or `stdio`");
        }
        transport
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::Http => "http",
            Self::Sse => "sse",
        }
    }
}

/// Returns the server's common keys and the harness's `own`, with variables written by `spell`. Any
/// other key is dropped with a warning, since it may be a restriction.
pub(crate) fn config(
    server: &McpServer,
    own: &[&str],
    out: &mut Output<'_>,
    spell: fn(&str, Option<&str>, &mut Output<'_>) -> String,
) -> Object {
    let mut config = out.server_config(server, &|piece, out| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Input { name, default } => spell(name.as_str(), default, out),
        Piece::ProjectFolder(_) => ".".to_owned(),
        Piece::OfHarness(spelling) => {
            out.loss("config", &format!("`{spelling}` stays as it is"), "Use a plain variable");
            spelling.to_owned()
        }
    });
    config.retain(|key, value| {
        let is_known = COMMON_KEYS.contains(&key.as_str()) || own.contains(&key.as_str());
        if !is_known && !COMMENT_KEYS.contains(&key.as_str()) {
            out.loss(&format!("config/{key}"), &format!("`{key}` is dropped"), "Remove the key");
        }
        is_known && *value != Value::Null
    });
    config
}

/// Spells a variable as Claude Code does.
pub(crate) fn in_braces(name: &str, default: Option<&str>, _: &mut Output<'_>) -> String {
    braced(name, default)
}

/// Warns that a variable's default is dropped, for a harness that does not support defaults.
pub(crate) fn drop_default(name: &str, default: Option<&str>, out: &mut Output<'_>) {
    if default.is_some_and(|default| !default.is_empty()) {
        out.loss("config", &format!("the default of `{name}` is dropped"), GIVE_VALUE_IN_CONFIG);
    }
}

/// Takes the program and its arguments out of `config`.
pub(crate) fn take_command_line(config: &mut Object) -> Vec<String> {
    let [command, args] = ["command", "args"].map(|key| config.shift_remove(key));
    let args = args.iter().filter_map(Value::as_array).flatten();
    command.iter().chain(args).map(Value::to_text).collect()
}

/// Takes the object at `key` out of `config`, with each of its values as text. People write
/// `"PORT": 8080`, but a strict harness takes only strings.
pub(crate) fn take_pairs(config: &mut Object, key: &str) -> Vec<(String, String)> {
    let pairs = config.shift_remove(key).unwrap_or_default().into_object();
    pairs.into_iter().map(|(name, value)| (name, value.to_text())).collect()
}

/// An object of `pairs`, or `null` if there are none.
pub(crate) fn from_pairs(pairs: impl IntoIterator<Item = (String, String)>) -> Value {
    let members: Object = pairs.into_iter().map(|(name, text)| (name, text.into())).collect();
    (!members.is_empty()).then_some(members).into()
}
