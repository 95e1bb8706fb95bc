//! MCP servers.

use taskflow_schema::{ProjectPath, Value, slug};

use crate::Obstacle;
use crate::layout::{Layout, ServerFile};
use crate::scan::{Original, SERVERS, Scan};
use crate::scripts::HOLDS_A_SECRET;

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
            self.leave_entry(&path, key, Obstacle::Unrelated, format!("it is not under `{list}`"));
        }
        for (name, config) in self.object(&path, Some(list), servers) {
            let from = (path.clone(), Some(format!("{list}.{name}")));
            if layout.translate.is_none() && config.holds_secret() {
                let reason =
                    format!("{HOLDS_A_SECRET}; write `${{NAME}}` in its place, and import again");
                self.leave_at(&from, Obstacle::Secret, reason);
                continue;
            }

            let keys = Value::object([
                ("kind", "mcp-server".into()),
                ("title", name.as_str().into()),
                ("name", name.as_str().into()),
                ("config", config.clone()),
            ]);
            let original = Original { home, from, shelf: SERVERS, stem: slug(&name), keys };
            match layout.translate {
                Some(translate) => {
                    self.propose_translated(original, translate(config.into_object()))
                }
                None => self.propose(original),
            };
        }
    }
}
