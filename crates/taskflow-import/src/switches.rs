//! Settings that switch originals off or limit them. What is off in one harness must not come on in
//! another.

use taskflow_schema::{Definition, Harness, Module, ModuleKind, ProjectPath, Value};

use crate::Obstacle;
use crate::candidate::Candidate;
use crate::identity::{Namespace, identity};
use crate::layout::{Dialect, Layout, Off, Switch};
use crate::scan::Scan;
use crate::wildcard::fits;

/// An original, as settings refer to it.
struct Subject<'a> {
    candidate: &'a Candidate,
    name: String,
    /// The absolute path of its file.
    path: String,
}

impl Off {
    fn covers(self, setting: &Value, Subject { candidate, name, path }: &Subject<'_>) -> bool {
        let items = || setting.as_array().into_iter().flatten();
        let names = || items().filter_map(Value::as_str);
        let is_named = |item: &Value| item.get("serverName").unwrap_or(item).as_str() == Some(name);
        let reached_by = || items().filter_map(|item| reaches(item, &candidate.definition));
        let is_disabled = |own: &Value| own.get("enabled") == Some(&false.into());
        match self {
            Self::Listed => names().any(|listed| listed.trim().eq_ignore_ascii_case(name)),
            Self::Unlisted => names().next().is_some() && names().all(|listed| listed != name),
            Self::ServerListed => items().any(is_named) || reached_by().any(|fits| fits),
            // Where the list has addresses or commands, a name does not suffice.
            Self::ServerUnlisted => !reached_by()
                .reduce(|one, other| one || other)
                .unwrap_or_else(|| items().any(is_named)),
            Self::Overridden(limits) => setting.get(name).is_some_and(|own| {
                is_disabled(own) || limits.iter().any(|key| own.get(key).is_some())
            }),
            Self::NotOn => setting.get(name).is_some_and(|state| state.as_str() != Some("on")),
            Self::DisabledInList => items().filter(|item| is_disabled(item)).any(|item| {
                let text = |key| item.get(key).and_then(Value::as_str);
                let is_its_path =
                    |listed: &str| listed.split('/').rev().take(2).any(|it| it == name);
                text("name") == Some(name) || text("path").is_some_and(is_its_path)
            }),
            Self::Denied => {
                let mut rules = setting.as_object().into_iter().flatten();
                let last = rules.rfind(|(pattern, _)| fits(&pattern.replace('/', "-"), name));
                last.map_or(setting, |(_, effect)| effect).as_str() == Some("deny")
            }
            Self::PathListed => names().any(|glob| fits(&glob.replace("**/", "*"), path)),
            Self::AllIf(value) => *setting == value.into(),
            Self::WithShellIf(value) => {
                let keys = candidate.definition.to_value().to_string();
                *setting == value.into() && (keys.contains("!`") || keys.contains("```!"))
            }
        }
    }
}

/// Whether the address or command in `item` is that of `server`. `None` if it has none of that sort.
fn reaches(item: &Value, server: &Definition) -> Option<bool> {
    let Definition::Module(Module { kind: ModuleKind::McpServer(server), .. }) = server else {
        return None;
    };
    if let Some(url) = server.config.get("url").and_then(Value::as_str) {
        return Some(fits(&item.get("serverUrl")?.as_str()?.to_lowercase(), &url.to_lowercase()));
    }
    let args = server.config.get("args").and_then(Value::as_array).into_iter().flatten();
    let line = server.config.get("command").into_iter().chain(args);
    Some(line.eq(item.get("serverCommand")?.as_array()?))
}

impl Scan<'_> {
    /// Keeps from other harnesses each candidate that is off or limited in `home`'s harness.
    pub(crate) fn switches(&mut self, home: &Layout) {
        let (paths, switches) = home.switches;
        for path in paths.iter().map(|path| ProjectPath::literal(path)) {
            for Switch { entry, namespace, off } in switches {
                let Some(setting) = self.setting(&path, entry) else { continue };
                let (root, reason) = (
                    self.root.path(),
                    format!("`{entry}` in `{path}` switches it off or limits it"),
                );
                self.switch_off(&reason, |candidate| {
                    let is_read = candidate.home.readers().contains(home.harness);
                    name_of(candidate, *namespace).filter(|_| is_read).is_some_and(|name| {
                        let path = format!("{root}/{}", candidate.from.0).replace('\\', "/");
                        off.covers(&setting, &Subject { candidate, name, path })
                    })
                });
            }
        }
        let hooks = home.hooks.iter().filter(|file| !file.is_folder).map(|file| file.path);
        for path in hooks.chain(home.servers.iter().map(|file| file.path)) {
            let path = ProjectPath::literal(path);
            if let Some(flaw) = taskflow_install::rejected_syntax(&self.reader, &path, home.harness)
            {
                let title = home.harness.title();
                let reason = format!("{title} ignores all of `{path}`, because it has {flaw}");
                // A rule that restricts does no harm where it comes on.
                self.switch_off(&reason, |candidate| {
                    candidate.from.0 == path && name_of(candidate, Namespace::Permissions).is_none()
                });
            }
        }
    }

    fn switch_off(&mut self, reason: &str, is_off: impl Fn(&Candidate) -> bool) {
        self.candidates.retain_mut(|candidate| {
            if !is_off(candidate) {
                return true;
            }
            if installs_where_others_read(candidate) {
                let reason = format!("{reason}, and other harnesses would find it once installed");
                self.left.push(candidate.left_alone(Obstacle::Unrelated, reason));
                return false;
            }
            limit_switched_off(candidate, reason);
            true
        });
    }
}

/// Whether `target` cannot keep the definition from other harnesses: a skill would move to the
/// folder that they share, and a server of Copilot's may move to Claude Code's `.mcp.json`.
fn installs_where_others_read(Candidate { definition, home, .. }: &Candidate) -> bool {
    match identity(definition) {
        Some((Namespace::Skill, _)) => home.dialect == Dialect::Translated && !home.is_shared(),
        Some((Namespace::Server, _)) => home.harness == Harness::Copilot,
        _ => false,
    }
}

/// Returns the name by which settings refer to `candidate`, if it is in `namespace`.
fn name_of(candidate: &Candidate, namespace: Namespace) -> Option<String> {
    let (_, name) = identity(&candidate.definition).filter(|(own, _)| *own == namespace)?;
    let Some(hook) = candidate.hooks.first() else { return Some(name) };
    let name = ["name", "command"].into_iter().find_map(|key| hook.handler.get(key)?.as_str());
    Some(name.unwrap_or_default().to_owned())
}

fn limit_switched_off(candidate: &mut Candidate, reason: &str) {
    // The setting may refer to a hook by its command, so the command stays as it was written.
    if let Definition::Module(Module { kind: ModuleKind::Hook(hook), .. }) =
        &mut candidate.definition
        && let Some(found) = candidate.hooks.first()
        && let Some(command) = found.handler.get("command").and_then(Value::as_str)
    {
        hook.command = Some(command.to_owned());
    }
    candidate.is_harness_specific = true;
    if candidate.limit_to_source() {
        candidate.warn_of_limited_target(reason, "To use it in other harnesses, remove `target`.");
    }
}
