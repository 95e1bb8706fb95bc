//! What a pack would run or permit on the user's machine, for them to read before they install it.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;
use serde::Serialize;
use taskflow_resolve::{Layer, Registry};
use taskflow_schema::secrets::FileKind;
use taskflow_schema::{
    Code, Definition, DefinitionId, Diagnostic, Harness, HarnessSet, Hook, KindRef, Markdown,
    McpServer, Object, PackName, Subcommand, Value, hint,
};

use crate::pack_copy::PackCopy;

/// The frontmatter keys through which a prompt brings its own hooks, servers and permissions.
const RUNNING_KEYS: [&str; 4] = ["hooks", "mcpServers", "allowed-tools", "permissionMode"];

/// Something that a pack would run or permit, and that is new or has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PackCommand {
    /// The hook, MCP server or permissions, or the prompt whose frontmatter or `for` may have some.
    pub id: DefinitionId,
    /// `agent`, or the module's kind.
    pub kind: &'static str,
    /// Whether it ran nothing before.
    pub new: bool,
    /// When it runs and what, for people. Secrets are masked.
    pub runs: String,
    /// The text of a hook's script.
    pub script: Option<String>,
}

/// A pack's definitions before and after it was fetched.
pub(super) struct Review {
    before: HashMap<DefinitionId, Definition>,
    after: BTreeMap<DefinitionId, Definition>,
}

impl Review {
    pub(super) fn new(old: Option<&PackCopy>, new: &PackCopy) -> Self {
        let definitions = |pack: &PackCopy| {
            let found = pack.tree.clone().into_definitions().found;
            found.into_iter().map(|(definition, _)| (definition.id(), definition))
        };
        let before = old.into_iter().flat_map(definitions).collect();
        Self { before, after: definitions(new).collect() }
    }

    /// What the pack `name` runs in the registry `now`, and did not in the `earlier` one.
    pub(super) fn commands(
        &self,
        name: &PackName,
        earlier: &Registry,
        now: &Registry,
    ) -> Vec<PackCommand> {
        let commands = self.after.iter().flat_map(|(id, definition)| {
            let reviewed = match self.before.contains_key(id) {
                true => variants(earlier, name, id),
                false => Vec::new(),
            };
            let new = reviewed.is_empty();
            let changed = variants(now, name, id).into_iter();
            changed.filter(move |one| !reviewed.contains(one)).map(move |one| PackCommand {
                id: id.clone(),
                kind: match definition {
                    Definition::Module(module) => module.kind.name(),
                    _ => "agent",
                },
                new,
                runs: one.shown,
                script: one.script.map(|script| FileKind::SCRIPT.read(script).shown()),
            })
        });
        commands.collect()
    }

    /// A warning for each change that the project will not see, because it has its own copy.
    pub(super) fn hidden_changes(&self, name: &PackName, registry: &Registry) -> Vec<Diagnostic> {
        let changed = self.after.iter().filter(|(id, now)| self.before.get(*id) != Some(now));
        let warnings = changed.filter_map(|(id, _)| {
            let entry = registry.entry(id).filter(|entry| entry.layer == Layer::Project)?;
            let message =
                format!("the pack `{name}` brings a new `{id}`, which this project overrides");
            let compare = Subcommand::Eject.with(format!("{id} --diff"));
            let help = hint!["Yours stays in force. Compare the two with ", compare, "."];
            let place = entry.origin.locate("");
            Some(Diagnostic::warning(Code::Overridden, message).at(place).help(help))
        });
        warnings.collect()
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Runnable<'a> {
    /// With its secrets, so that a change to one of them counts.
    runs: String,
    shown: String,
    script: Option<&'a str>,
}

/// What the pack's definition `id` runs once it is rendered. There may be several variants, since a
/// template can differ by harness.
fn variants<'a>(registry: &'a Registry, pack: &PackName, id: &DefinitionId) -> Vec<Runnable<'a>> {
    let mut versions = std::iter::successors(registry.entry(id), |entry| entry.replaces.as_deref());
    let Some(entry) = versions.find(|entry| entry.layer == Layer::Pack(pack.clone())) else {
        return Vec::new();
    };
    let rendered = |harness: Harness| entry.read_by(harness.into()).unwrap_or(entry.written());
    let distinct: IndexSet<_> = HarnessSet::ALL.iter().map(rendered).filter_map(runnable).collect();
    distinct.into_iter().collect()
}

fn runnable(definition: &Definition) -> Option<Runnable<'_>> {
    let script = match definition {
        Definition::Module(module) if let KindRef::Hook(hook) = module.kind.exhaustive() => {
            hook.script.as_ref().and_then(|script| script.content.as_deref())
        }
        _ => None,
    };
    let keys = definition.to_value();
    let shown = describe(definition, &keys.masked())?;
    Some(Runnable { runs: describe(definition, &keys)?, shown, script })
}

/// What `definition` runs. All that may hold a secret is taken from `keys`, which are its own,
/// masked or not.
fn describe(definition: &Definition, keys: &Value) -> Option<String> {
    match definition {
        Definition::Agent(_) => in_frontmatter(keys.get("command")?),
        Definition::Module(module) => match module.kind.exhaustive() {
            KindRef::Hook(hook) => Some(describe_hook(hook, keys)),
            KindRef::McpServer(server) => Some(describe_server(server, keys)),
            KindRef::Permissions(_) => Some(describe_permissions(keys)),
            KindRef::Subagent(_) => in_frontmatter(keys),
            KindRef::Skill(_) => {
                // Claude Code also accepts frontmatter that is not valid YAML, so the text is shown
                // as it was typed.
                let (frontmatter, _) = Markdown::split(keys.get("content")?.as_str()?)?;
                RUNNING_KEYS.iter().find(|key| frontmatter.contains(**key))?;
                Some(format!("from its frontmatter:\n{}", frontmatter.trim_end()))
            }
            KindRef::Section(_)
            | KindRef::Include(_)
            | KindRef::Bundle(_)
            | KindRef::Transition(_)
            | KindRef::Handover(_) => None,
        },
        Definition::Flow(_) => None,
    }
}

fn members(keys: &Value, key: &str) -> Object {
    keys.get(key).cloned().unwrap_or_default().into_object()
}

fn in_frontmatter(keys: &Value) -> Option<String> {
    let mut running = members(keys, "extra");
    running.retain(|key, _| RUNNING_KEYS.contains(&key.as_str()));
    let shown = match running.is_empty() {
        true => String::new(),
        false => format!(" {}", Value::from(running)),
    } + &describe_keys(keys);
    (!shown.is_empty()).then(|| format!("from its frontmatter:{shown}"))
}

/// Describes the harness-specific keys, one line for each harness. Any key may run or permit
/// something, so all are shown.
fn describe_keys(keys: &Value) -> String {
    let line = |(harness, keys)| format!("\nfor {harness}: {keys}");
    members(keys, "for").into_iter().map(line).collect()
}

fn describe_permissions(keys: &Value) -> String {
    let lines = ["allow", "ask", "deny"].into_iter().flat_map(|key| {
        let rules = keys.get(key).map(Value::texts).unwrap_or_default();
        rules.into_iter().map(move |rule| format!("\n{key} {rule}"))
    });
    format!("with these rules:{}{}", lines.collect::<String>(), describe_keys(keys))
}

fn describe_hook(hook: &Hook, keys: &Value) -> String {
    let text = |key| keys.get(key).map(Value::to_text);
    let matcher = text("matcher").map(|matcher| format!("[{matcher}]")).unwrap_or_default();
    let command = text("command").or_else(|| Some(hook.script.as_ref()?.path().to_string()));
    let words: Vec<_> = command.into_iter().chain(text("extra")).collect();
    let windows = text("windows").map(|line| format!("\non Windows: {line}")).unwrap_or_default();
    format!("on {}{matcher}: {}{windows}{}", hook.event, words.join(" "), describe_keys(keys))
}

fn describe_server(server: &McpServer, keys: &Value) -> String {
    let mut rest = members(keys, "config");
    let values = ["command", "args", "url"].iter().filter_map(|key| rest.shift_remove(*key));
    let words = values.flat_map(|value| match value {
        Value::Array(items) => items,
        one => vec![one],
    });
    let is_one_word = |text: &&str| !text.is_empty() && !text.contains(char::is_whitespace);
    let shown =
        |word: Value| word.as_str().filter(is_one_word).map_or(word.to_string(), str::to_owned);
    let mut words: Vec<_> = words.map(shown).collect();
    words.extend((!rest.is_empty()).then(|| Value::from(rest).to_string()));
    format!("as `{}`: {}{}", server.name, words.join(" "), describe_keys(keys))
}
