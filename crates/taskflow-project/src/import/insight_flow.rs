//! insight-flow's definitions, which have the same shapes as taskflow's.

use taskflow_resolve::Registry;
use taskflow_schema::{DefinitionId, DefinitionKind, Harness, Object, ProjectPath, Value};

use super::Obstacle;
use super::scan::{Original, Scan};

const FOLDERS: [(&str, DefinitionKind); 3] = [
    ("modules", DefinitionKind::Module),
    ("agents", DefinitionKind::Agent),
    ("projects", DefinitionKind::Flow),
];

impl Scan<'_> {
    pub(super) fn insight_flow(&mut self, registry: &Registry) {
        for (folder, kind) in FOLDERS {
            for (_, listed) in self.walk(&ProjectPath::literal("insightFlow"), folder) {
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
                values.into_iter().for_each(|value| {
                    self.insight_definition(kind, &path, value.into_object(), registry)
                });
            }
        }
    }

    fn insight_definition(
        &mut self,
        kind: DefinitionKind,
        path: &ProjectPath,
        mut keys: Object,
        registry: &Registry,
    ) {
        let Some(id) = keys.get("id").and_then(Value::as_str).map(str::to_owned) else {
            return self.leave(path, Obstacle::Invalid, "it has no `id`");
        };
        for dropped in drop_unshipped(&mut keys, registry) {
            self.leave_entry(path, Some(&dropped), Obstacle::Unshipped, "this reference was dropped: it names a built-in of insight-flow that taskflow does not ship");
        }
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
        let original = Original {
            home: Harness::Claude,
            path: path.clone(),
            entry: None,
            folder: kind.folder(),
            stem: bare.replace('/', "-"),
            keys: keys.into(),
        };
        if let Some(candidate) = self.propose(kind, original) {
            // A module is installed with the agents and flows that list it.
            candidate.is_item = kind != DefinitionKind::Module;
        }
    }
}

/// Removes the references to built-ins that `registry` lacks, and gives their ids.
fn drop_unshipped(keys: &mut Object, registry: &Registry) -> Vec<String> {
    let mut dropped = Vec::new();
    let lists = ["modules", "subagents", "install"].map(|key| (key, DefinitionKind::Module));
    for (key, kind) in lists
        .into_iter()
        .chain([("agents", DefinitionKind::Agent), ("entryAgents", DefinitionKind::Agent)])
    {
        let Some(Value::Array(ids)) = keys.get_mut(key) else { continue };
        let is_unshipped = |id: &str| {
            !id.starts_with("custom:")
                && !DefinitionId::new(kind, id).is_ok_and(|id| registry.entry(&id).is_some())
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
