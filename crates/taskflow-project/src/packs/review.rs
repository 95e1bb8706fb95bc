//! What a pack would run on the user's machine, for them to read before they install it.

use std::collections::BTreeMap;

use serde::Serialize;
use taskflow_schema::{Definition, ModuleId, ModuleKind, Value, secrets};

use super::vendored::Vendored;

/// A hook or MCP server that is new in a pack, or has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PackCommand {
    /// The module.
    pub module: ModuleId,
    /// `hook` or `mcp-server`.
    pub kind: &'static str,
    /// Whether the pack did not have it before.
    pub new: bool,
    /// When it runs and what, with secrets masked.
    pub runs: String,
    /// The text of a hook's script.
    pub script: Option<String>,
}

pub(super) fn changed_commands(old: Option<&Vendored>, new: &Vendored) -> Vec<PackCommand> {
    let before = old.map(runnable).unwrap_or_default();
    let changed = runnable(new).into_iter().filter(|(id, kind)| before.get(id) != Some(kind));
    let commands = changed.map(|(module, kind)| {
        let (runs, script) = describe(&kind);
        PackCommand {
            new: !before.contains_key(&module),
            module,
            kind: kind.name(),
            runs: secrets::mask(&runs),
            script: script.map(secrets::mask),
        }
    });
    commands.collect()
}

fn runnable(pack: &Vendored) -> BTreeMap<ModuleId, ModuleKind> {
    let modules =
        pack.tree.clone().into_definitions().found.into_iter().filter_map(|(definition, _)| {
            match definition {
                Definition::Module(module)
                    if matches!(module.kind, ModuleKind::Hook(_) | ModuleKind::McpServer(_)) =>
                {
                    Some((module.id, module.kind))
                }
                _ => None,
            }
        });
    modules.collect()
}

fn describe(kind: &ModuleKind) -> (String, Option<&str>) {
    match kind {
        ModuleKind::Hook(hook) => {
            let matcher =
                hook.matcher.as_ref().map(|matcher| format!("[{matcher}]")).unwrap_or_default();
            let command = hook
                .command
                .clone()
                .or_else(|| Some(hook.script.as_ref()?.path().to_string()))
                .unwrap_or_default();
            let extra = if hook.extra.is_empty() {
                String::new()
            } else {
                format!(" {}", Value::from(hook.extra.clone()))
            };
            (
                format!("on {}{matcher}: {command}{extra}", hook.event),
                hook.script.as_ref().and_then(|script| script.content.as_deref()),
            )
        }
        ModuleKind::McpServer(server) => {
            let mut rest = server.config.clone();
            let words = ["command", "args", "url"]
                .iter()
                .filter_map(|key| rest.shift_remove(*key))
                .flat_map(|value| match value {
                    Value::Array(items) => items,
                    one => vec![one],
                });
            let mut words: Vec<_> = words
                .map(|word| word.as_str().map_or_else(|| word.to_string(), str::to_owned))
                .collect();
            words.extend((!rest.is_empty()).then(|| Value::from(rest).to_string()));
            (format!("as `{}`: {}", server.name, words.join(" ")), None)
        }
        _ => Default::default(),
    }
}
