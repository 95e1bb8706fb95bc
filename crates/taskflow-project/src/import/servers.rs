//! MCP servers.

use taskflow_schema::{DefinitionKind, Harness, Object, ProjectPath, Value, secrets, slug};

use super::Obstacle;
use super::scan::{Original, Scan};

impl Scan<'_> {
    pub(super) fn servers(&mut self, home: Harness) {
        let path = ProjectPath::literal(if home == Harness::Claude {
            ".mcp.json"
        } else {
            ".cursor/mcp.json"
        });
        let mut file = self.shared_file(&path);
        let servers = file.shift_remove("mcpServers").unwrap_or_default();
        for (key, _) in file.iter().filter(|(_, value)| value.as_object().is_some()) {
            self.leave_entry(&path, Some(key), Obstacle::Unrelated, "it is not under `mcpServers`");
        }
        for (name, config) in self.object(&path, Some("mcpServers"), servers) {
            let entry = format!("mcpServers.{name}");
            if config.as_object().is_some_and(has_literal_secret) {
                self.leave_entry(
                    &path,
                    Some(&entry),
                    Obstacle::Secret,
                    "it holds what looks like a literal secret; write `${NAME}` in its place, and \
                     import again",
                );
                continue;
            }
            let stem = slug(&name);
            let keys = Value::object([
                ("kind", "mcp-server".into()),
                ("title", name.as_str().into()),
                ("name", name.into()),
                ("config", config),
            ]);
            self.propose(
                DefinitionKind::Module,
                Original {
                    home,
                    path: path.clone(),
                    entry: Some(entry),
                    folder: "modules/mcp",
                    stem,
                    keys,
                },
            );
        }
    }
}

/// Whether `config` has a known kind of token, or a real value under a name that says "secret".
pub(super) fn has_literal_secret(config: &Object) -> bool {
    let is_secret = |name: &str, value: &Value| {
        secrets::is_secret_name(name) && value.as_str().is_some_and(is_real)
    };
    config.iter().any(|(key, value)| match value {
        Value::Object(inner) => has_literal_secret(inner),
        Value::Array(items) => {
            let flagged = items.windows(2).any(|pair| {
                pair[0]
                    .as_str()
                    .is_some_and(|flag| flag.starts_with("--") && is_secret(flag, &pair[1]))
            });
            let joined = items
                .iter()
                .filter_map(|item| item.as_str()?.split_once('='))
                .any(|(name, value)| is_secret(name, &value.into()));
            flagged || joined || secrets::find_token(&value.to_string()).is_some()
        }
        _ => is_secret(key, value) || value.as_str().and_then(secrets::find_token).is_some(),
    })
}

/// Not a variable, a placeholder, a switch or a path.
fn is_real(value: &str) -> bool {
    let lower = value.to_lowercase();
    value.contains(char::is_alphanumeric)
        && !["${", "<", "your", "xxx"].iter().any(|mark| lower.contains(mark))
        && !["$", "~/", "./", "../"].iter().any(|start| value.starts_with(start))
        && !matches!(lower.as_str(), "true" | "false" | "0" | "1")
}
