//! MCP servers.

use taskflow_schema::{DefinitionKind, Object, ProjectPath, Value, slug};

use crate::Obstacle;
use crate::layout::{Layout, ServerFile};
use crate::scan::{Original, Scan};

impl Scan<'_> {
    pub(crate) fn servers(&mut self, home: &'static Layout) {
        home.servers.iter().for_each(|file| self.server_file(home, file));
    }

    fn server_file(&mut self, home: &'static Layout, layout: &ServerFile) {
        let (path, list) = (ProjectPath::literal(layout.path), layout.key);
        let mut file = self.shared_file(&path);
        let servers = file.shift_remove(list).unwrap_or_default();
        // In a file that has nothing but servers, another object is a server in the wrong place.
        let is_all_servers = layout.path.ends_with("mcp.json");
        for (key, _) in
            file.iter().filter(|(_, value)| is_all_servers && value.as_object().is_some())
        {
            self.leave_entry(
                &path,
                Some(key),
                Obstacle::Unrelated,
                format!("it is not under `{list}`"),
            );
        }
        for (name, config) in self.object(&path, Some(list), servers) {
            let entry = format!("{list}.{name}");
            if layout.translate.is_none() && config.holds_secret() {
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
                ("name", name.as_str().into()),
                ("config", config.clone()),
            ]);
            let original = Original {
                home,
                path: path.clone(),
                entry: Some(entry),
                folder: "modules/mcp",
                stem,
                keys,
            };
            let Some(translate) = layout.translate else {
                self.propose(DefinitionKind::Module, original);
                continue;
            };
            let translated = translate(config.into_object());
            self.propose_translated(DefinitionKind::Module, original, translated);
        }
    }
}

/// Returns `config` without the keys that only spell out a default, so that two harnesses' entries
/// can be compared.
pub(crate) fn without_defaults(config: &Object) -> Object {
    let implied: &[&str] =
        if config.contains_key("url") { &["http", "streamable-http"] } else { &["stdio"] };
    let mut config = config.clone();
    config.retain(|key, value| match value {
        Value::String(transport) if key == "type" => !implied.contains(&transport.as_str()),
        Value::Array(items) if key == "args" => !items.is_empty(),
        Value::Object(members) if key == "env" || key == "headers" => !members.is_empty(),
        other => *other != Value::Null,
    });
    config
}
