//! The name by which a harness knows a definition.

use taskflow_schema::{CommandForm, Definition, Hook, KindRef, Value};

/// The kinds of definition that a harness names separately. A command and a rule may share a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Command,
    Rule,
    Skill,
    Subagent,
    Server,
    Hook,
    Permissions,
}

/// Returns the namespace and the name by which a harness knows `definition`.
pub(crate) fn identity(definition: &Definition) -> Option<(Namespace, String)> {
    match definition {
        Definition::Agent(agent) => {
            let namespace = match agent.command.form {
                CommandForm::Rule => Namespace::Rule,
                CommandForm::Skill => Namespace::Skill,
                _ => Namespace::Command,
            };
            Some((namespace, agent.command_name().ok()?.to_string()))
        }
        Definition::Module(module) => match module.kind.exhaustive() {
            KindRef::Skill(skill) => Some((Namespace::Skill, skill.name.to_string())),
            KindRef::Subagent(subagent) => Some((Namespace::Subagent, subagent.name.to_string())),
            KindRef::McpServer(server) => Some((Namespace::Server, server.name.clone())),
            KindRef::Hook(hook) => {
                let matcher = hook.matcher.as_deref().filter(|matcher| !Hook::matches_all(matcher));
                let runs = Hook::RUN_KEYS.map(|key| hook.extra.get(key));
                let name = Value::of(&(&hook.event, matcher, &hook.command, runs));
                Some((Namespace::Hook, name.to_string()))
            }
            KindRef::Permissions(it) => Some((Namespace::Permissions, Value::of(it).to_string())),
            KindRef::Section(_)
            | KindRef::Include(_)
            | KindRef::Bundle(_)
            | KindRef::Transition(_)
            | KindRef::Handover(_) => None,
        },
        Definition::Flow(_) => None,
    }
}
