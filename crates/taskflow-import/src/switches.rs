//! Settings that switch originals off. What is off in one harness must not be installed in others.

use taskflow_schema::{Definition, Module, ModuleKind, ProjectPath, Value};

use crate::candidate::Candidate;
use crate::identity::{Namespace, identity};
use crate::layout::{Layout, Off, Switch};
use crate::scan::Scan;

impl Off {
    fn covers(self, setting: &Value, name: &str) -> bool {
        let names = || setting.as_array().into_iter().flatten().filter_map(Value::as_str);
        match self {
            Self::Listed => names().any(|listed| listed.trim().eq_ignore_ascii_case(name)),
            Self::Unlisted => names().next().is_some() && names().all(|listed| listed != name),
            Self::NotEnabled => {
                setting.get(name).and_then(|own| own.get("enabled")) == Some(&false.into())
            }
            Self::AllIf(value) => *setting == value.into(),
        }
    }
}

impl Scan<'_> {
    /// Limits to `home`'s harness each of its candidates that its settings switch off.
    pub(crate) fn switches(&mut self, home: &Layout) {
        let (path, switches) = home.switches;
        for Switch { entry, namespace, off } in switches {
            let Some(setting) = self.setting(&ProjectPath::literal(path), entry) else {
                continue;
            };
            let own = self.candidates.iter_mut().filter(|new| new.home.folder == home.folder);
            for candidate in own {
                if name_of(candidate, *namespace).is_some_and(|name| off.covers(&setting, &name)) {
                    let reason = format!("`{entry}` in `{path}` switches it off");
                    limit_switched_off(candidate, &reason);
                }
            }
        }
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
