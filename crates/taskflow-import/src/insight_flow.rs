//! insight-flow's definitions, which have the same shapes as taskflow's.

use std::collections::HashSet;

use taskflow_resolve::Registry;
use taskflow_schema::{DefinitionId, DefinitionKind, Object, ProjectPath, Value};

use crate::Obstacle;
use crate::harnesses::CLAUDE;
use crate::layout::INSIGHT_FLOW;
use crate::scan::{Original, Scan, Shelf};

const FOLDERS: [(&str, DefinitionKind); 3] = [
    ("modules", DefinitionKind::Module),
    ("agents", DefinitionKind::Agent),
    ("projects", DefinitionKind::Flow),
];

impl Scan<'_> {
    pub(crate) fn insight_flow(&mut self, registry: &Registry) {
        let mut found = Vec::new();
        for (folder, kind) in FOLDERS {
            for (_, listed) in self.walk(&ProjectPath::literal(INSIGHT_FLOW), folder) {
                let path = listed.path.clone();
                if !path.as_path().extension().is_some_and(|end| end.eq_ignore_ascii_case("json")) {
                    self.leave(&path, Obstacle::Unrelated, "it is not a `.json` file");
                    continue;
                }
                let Some(source) = self.read_text(listed) else { continue };
                let values = match source.json() {
                    Ok(Value::Array(values)) => values,
                    Ok(value) => vec![value],
                    Err(error) => {
                        self.leave_malformed(&path, &error);
                        continue;
                    }
                };
                found.extend(values.into_iter().map(|it| (kind, path.clone(), it.into_object())));
            }
        }

        // A bundle that loses all its members is dropped too, and so are the references to it. That
        // can empty another bundle, so repeat until nothing changes.
        let mut emptied = HashSet::new();
        loop {
            let before = emptied.len();
            for (_, path, keys) in &mut found {
                let dropped = drop_unshipped(keys, registry, &emptied);
                let is_emptied = !dropped.is_empty()
                    && keys.get("kind").and_then(Value::as_str) == Some("bundle")
                    && keys.get("modules").and_then(Value::as_array).is_some_and(<[_]>::is_empty);
                let id = keys.get("id").and_then(Value::as_str);
                emptied.extend(id.filter(|_| is_emptied).map(str::to_owned));
                for id in dropped {
                    let reason = "this reference was dropped: taskflow has no such definition";
                    self.leave_entry(path, &id, Obstacle::Unshipped, reason);
                }
            }
            if emptied.len() == before {
                break;
            }
        }
        for (kind, path, keys) in found {
            self.insight_definition(kind, &path, keys);
        }
    }

    fn insight_definition(&mut self, kind: DefinitionKind, path: &ProjectPath, mut keys: Object) {
        let Some(id) = keys.get("id").and_then(Value::as_str).map(str::to_owned) else {
            return self.leave(path, Obstacle::Invalid, "it has no `id`");
        };
        let bare = id.trim_start_matches("custom:");
        if kind == DefinitionKind::Agent
            && let Value::Object(command) =
                keys.entry("command".to_owned()).or_insert(Object::new().into())
        {
            let name = command.get("name").and_then(Value::as_str).unwrap_or(bare);
            if !name.starts_with("task") {
                command.insert("name".to_owned(), format!("task-{name}").into());
            }
        }
        // insight-flow installs for Claude Code.
        let (home, from) = (&CLAUDE, (path.clone(), None));
        let (shelf, stem) = (Shelf(kind, kind.folder()), bare.replace('/', "-"));
        let original = Original { home, from, shelf, stem, keys: keys.into() };
        if let Some(candidate) = self.propose(original) {
            // A module is installed with the agents and flows that list it.
            candidate.goes_on_install_list = kind != DefinitionKind::Module;
        }
    }
}

/// Removes the references to built-ins that `registry` lacks and to `emptied` bundles. Returns the
/// removed ids.
fn drop_unshipped(
    keys: &mut Object,
    registry: &Registry,
    emptied: &HashSet<String>,
) -> Vec<String> {
    let mut dropped = Vec::new();
    let lists = ["modules", "subagents", "install"].map(|key| (key, DefinitionKind::Module));
    let agents = ["agents", "entryAgents"].map(|key| (key, DefinitionKind::Agent));
    for (key, kind) in lists.into_iter().chain(agents) {
        let Some(Value::Array(ids)) = keys.get_mut(key) else { continue };
        let is_unshipped = |id: &str| {
            if id.starts_with("custom:") {
                kind == DefinitionKind::Module && emptied.contains(id)
            } else {
                !DefinitionId::new(kind, id).is_ok_and(|id| registry.entry(&id).is_some())
            }
        };
        let removed = ids.extract_if(.., |id| id.as_str().is_some_and(is_unshipped));
        dropped.extend(removed.filter_map(|id| id.as_str().map(str::to_owned)));
    }
    let is_dropped = |id: &str| dropped.iter().any(|gone| gone == id);
    if let Some(Value::Array(edges)) = keys.get_mut("flow") {
        edges.retain(|edge| {
            !["from", "to"].iter().filter_map(|end| edge.get(end)?.as_str()).any(is_dropped)
        });
    }
    if let Some(Value::Object(layout)) = keys.get_mut("layout") {
        layout.retain(|agent, _| !is_dropped(agent));
    }
    dropped
}
