//! Checks that each id in a definition or the config names a definition of the right kind.

use indexmap::IndexSet;
use taskflow_schema::{
    Agent, AgentId, Code, CommandForm, Config, Definition, DefinitionId, Diagnostic, Flow,
    HarnessSet, Item, Module, ModuleId, ModuleKind, Origin, StatusId, Transition, did_you_mean,
    quoted_list,
};

use crate::{Entry, LinkEnd, LookupError, Registry, Routes, lookup};

/// Each suggestion searches the whole registry, so only this many errors get one.
const MAX_SUGGESTIONS: usize = 100;

pub(crate) struct References<'a> {
    registry: &'a Registry,
    broken: &'a IndexSet<DefinitionId>,
    problems: Vec<Diagnostic>,
}

impl<'a> References<'a> {
    pub(crate) fn new(registry: &'a Registry, broken: &'a IndexSet<DefinitionId>) -> Self {
        Self { registry, broken, problems: Vec::new() }
    }

    pub(crate) fn into_problems(self) -> Vec<Diagnostic> {
        self.problems
    }

    pub(crate) fn check_entries(&mut self) {
        for (id, entry) in &self.registry.entries {
            let user = format_args!("{} `{}`", id.kind(), id.as_str());
            for ((key, index), listed) in entry.listed() {
                self.require(&listed, user, &entry.origin, format_args!("{key}/{index}"));
            }
            match &entry.definition {
                Definition::Module(module) => match &module.kind {
                    ModuleKind::Handover(handover) => {
                        self.require(&handover.to.clone().into(), user, &entry.origin, "to");
                    }
                    ModuleKind::Transition(transition) => {
                        self.require(
                            &transition.agent.clone().into(),
                            user,
                            &entry.origin,
                            "agent",
                        );
                    }
                    ModuleKind::Subagent(subagent) => {
                        self.require_text_modules(&subagent.modules, &entry.origin, "modules");
                    }
                    _ => {}
                },
                Definition::Agent(agent) => self.agent(entry, agent),
                Definition::Flow(flow) => self.flow(entry, flow, &self.registry.routes[&flow.id]),
            }
        }
    }

    pub(crate) fn check_config(&mut self, config: &Config, origin: &Origin) {
        for (agent, modules) in &config.extend {
            let pointer = format!("extend/{agent}");
            self.check_extend_key(agent, modules, origin, &pointer);
            self.check_modules(modules, "`extend`", origin, &pointer);
        }
        for (index, item) in config.install.iter().enumerate() {
            let Item::One(name) = item else { continue };
            let is_broken =
                lookup::candidates(name.as_str(), None).any(|id| self.broken.contains(&id));
            if self.problems.len() < MAX_SUGGESTIONS
                && !is_broken
                && let Err(error) = self.registry.find(name.as_str())
            {
                let mut problem = error.diagnostic().at(origin.locate(&format!("install/{index}")));
                if matches!(error, LookupError::Unknown { .. }) {
                    let gone = format!("If it is gone, run `taskflow uninstall {name}`.");
                    problem = problem.help(format!("{} {gone}", error.help()));
                }
                self.problems.push(problem);
            }
        }
    }

    pub(crate) fn check_modules(
        &mut self,
        modules: &[ModuleId],
        user: &str,
        origin: &Origin,
        pointer: &str,
    ) {
        for (index, module) in modules.iter().enumerate() {
            self.require(&module.clone().into(), user, origin, format_args!("{pointer}/{index}"));
        }
    }

    fn require(
        &mut self,
        id: &DefinitionId,
        user: impl std::fmt::Display,
        origin: &Origin,
        pointer: impl std::fmt::Display,
    ) {
        if self.registry.entries.contains_key(id) || self.broken.contains(id) {
            return;
        }
        let kind = id.kind();
        let searched = if self.problems.len() < MAX_SUGGESTIONS { usize::MAX } else { 0 };
        let known =
            self.registry.entries.keys().take(searched).filter(|other| other.kind() == kind);
        let define =
            format!("Define it under `.taskflow/{}/`, or remove the reference.", kind.folder());
        let help = did_you_mean(id.as_str(), known.map(DefinitionId::as_str), define);
        let message = format!("{user} refers to the unknown {kind} `{}`", id.as_str());
        self.refuse(Code::UnknownId, origin, &pointer.to_string(), message, help);
    }

    /// Checks that the key `id` of `extend` names an agent or a subagent that can take `modules`.
    fn check_extend_key(
        &mut self,
        id: &AgentId,
        modules: &[ModuleId],
        origin: &Origin,
        pointer: &str,
    ) {
        let registry = self.registry;
        if *id == AgentId::every() {
            let parts = registry.expand(modules, HarnessSet::ALL);
            for module in parts.iter().filter_map(|part| part.module) {
                if let ModuleKind::Transition(Transition { agent, .. }) = &module.kind {
                    let message = format!(
                        "`extend` gives every agent the transition `{}`, which belongs to `{agent}`",
                        module.id
                    );
                    let help = format!("List it under `{agent}`.");
                    self.refuse(Code::ForeignTransition, origin, pointer, message, help);
                }
            }
            return;
        }
        let as_module = id.as_str().parse().ok().map(DefinitionId::Module);
        let is_broken = |id: &DefinitionId| self.broken.contains(id);
        if registry.agent(id).is_some()
            || is_broken(&id.clone().into())
            || as_module.as_ref().is_some_and(is_broken)
        {
            return;
        }
        let is_subagent = |module: &Module| matches!(module.kind, ModuleKind::Subagent(_));
        match as_module.and_then(|id| registry.entry(&id)?.module()) {
            Some(module) if is_subagent(module) => {
                self.require_text_modules(modules, origin, pointer)
            }
            Some(module) => {
                let message = format!("`extend` adds to `{id}`, which is a {}", module.kind.name());
                self.refuse(
                    Code::WrongKind,
                    origin,
                    pointer,
                    message,
                    "Name an agent or a subagent.",
                );
            }
            None => {
                let known = registry.entries.iter().filter(|(_, entry)| {
                    entry.agent().is_some() || entry.module().is_some_and(is_subagent)
                });
                let define = "Define it under `.taskflow/agents/`, or remove the reference.";
                let help = did_you_mean(id.as_str(), known.map(|(id, _)| id.as_str()), define);
                let message = format!("`extend` refers to the unknown agent `{id}`");
                self.refuse(Code::UnknownId, origin, pointer, message, help);
            }
        }
    }

    fn require_text_modules(&mut self, modules: &[ModuleId], origin: &Origin, pointer: &str) {
        for module in
            self.registry.expand(modules, HarnessSet::ALL).iter().filter_map(|part| part.module)
        {
            if !matches!(
                module.kind,
                ModuleKind::Section(_) | ModuleKind::Include(_) | ModuleKind::Bundle(_)
            ) {
                let message = format!(
                    "a subagent holds only text, and `{}` is a {}",
                    module.id,
                    module.kind.name()
                );
                self.refuse(
                    Code::WrongKind,
                    origin,
                    pointer,
                    message,
                    "List it in an agent, or install it alone.",
                );
            }
        }
    }

    fn agent(&mut self, entry: &Entry, agent: &Agent) {
        for (index, id) in agent.subagents.iter().enumerate() {
            if let Some(module) = self.registry.module(id)
                && !matches!(module.kind, ModuleKind::Subagent(_))
            {
                let message = format!("`{id}` is a {}, not a subagent", module.kind.name());
                self.refuse(
                    Code::WrongKind,
                    &entry.origin,
                    &format!("subagents/{index}"),
                    message,
                    "List it under `modules`.",
                );
            }
        }
        let registry = self.registry;
        // A transition that `extend` gives to every agent is reported once, at the config.
        let is_given_to_all = |module: &Module| {
            let parts =
                registry.expand(registry.extend.get("*").into_iter().flatten(), HarnessSet::ALL);
            parts.iter().filter_map(|part| part.module).any(|given| given.id == module.id)
        };
        for module in registry.parts(agent, HarnessSet::ALL).iter().filter_map(|part| part.module) {
            if let ModuleKind::Transition(transition) = &module.kind
                && transition.agent != agent.id
                && registry.agent(&transition.agent).is_some()
                && !is_given_to_all(module)
            {
                let message = format!(
                    "`{}` has the transition `{}`, which belongs to `{}`",
                    agent.id, module.id, transition.agent
                );
                let help = format!("Write a transition whose `agent` is `{}`.", agent.id);
                self.refuse(Code::ForeignTransition, &entry.origin, "modules", message, help);
            }
        }
    }

    fn flow(&mut self, entry: &Entry, flow: &Flow, routes: &Routes) {
        let origin = &entry.origin;
        for agent in flow.agents.iter().filter_map(|id| self.registry.agent(id)) {
            let (pointer, fault) = match agent.command.form {
                CommandForm::Rule => ("command/as", "is a rule"),
                _ if !agent.baseline => ("baseline", "opts out of the baseline"),
                _ => continue,
            };
            let message =
                format!("agent `{}` {fault}, but belongs to the flow `{}`", agent.id, flow.id);
            let help = "Remove this key, or take the agent out of the flow.";
            self.refuse(
                Code::InvalidFlow,
                &self.registry.origin(agent.id.clone()),
                pointer,
                message,
                help,
            );
        }
        for (index, agent) in flow.entry_agents.iter().enumerate() {
            self.require_flow_agent(
                routes,
                agent.as_str(),
                origin,
                &format!("entryAgents/{index}"),
            );
        }
        for agent in flow.layout.keys() {
            if routes.status(agent.as_str()).is_none() {
                self.require_flow_agent(routes, agent.as_str(), origin, &format!("layout/{agent}"));
            }
        }
        for (index, state) in flow.states.iter().enumerate() {
            if routes.statuses().any(|status| status.id == state.id) {
                let message = format!("`{}` is both a status and a state", state.id);
                self.refuse(
                    Code::InvalidFlow,
                    origin,
                    &format!("states/{index}/id"),
                    message,
                    "Rename the state.",
                );
            } else if routes.status(&state.id).is_none() {
                self.unknown_status(
                    routes,
                    &state.maps_to,
                    origin,
                    &format!("states/{index}/mapsTo"),
                );
            }
        }
        for (index, edge) in flow.edges.iter().enumerate() {
            let at = |key: &str| format!("flow/{index}/{key}");
            self.require_flow_agent(routes, edge.from.as_str(), origin, &at("from"));
            if let Some(on) = edge.on.as_ref().filter(|on| routes.status(on).is_none()) {
                self.unknown_status(routes, on, origin, &at("on"));
            }
            match routes.end(&edge.to) {
                Some(LinkEnd::Status(status)) if edge.handover.is_some() => {
                    let message =
                        format!("an edge to the status `{status}` has nobody to hand over to");
                    self.refuse(
                        Code::InvalidFlow,
                        origin,
                        &at("handover"),
                        message,
                        "Remove `handover`.",
                    );
                }
                Some(_) => {}
                None if routes.status(&edge.to).is_some() => {
                    let message =
                        format!("an edge ends at the status `{}`, which is not terminal", edge.to);
                    let help =
                        "Lead the edge to an agent, or give the status `\"terminal\": true`.";
                    self.refuse(Code::InvalidFlow, origin, &at("to"), message, help);
                }
                None => self.require_flow_agent(routes, &edge.to, origin, &at("to")),
            }
        }
    }

    fn require_flow_agent(&mut self, routes: &Routes, agent: &str, origin: &Origin, pointer: &str) {
        if routes.route(agent).is_none() {
            let ends =
                routes.statuses().filter(|status| status.terminal).map(|status| status.id.as_str());
            let known = routes.agents().map(|(id, _)| id.as_str()).chain(ends);
            let help = did_you_mean(agent, known, "Add it to the flow's `agents`.");
            let message = format!(
                "`{}` is not an agent of the flow `{}`",
                agent.escape_debug(),
                routes.flow()
            );
            self.refuse(Code::InvalidFlow, origin, pointer, message, help);
        }
    }

    fn unknown_status(
        &mut self,
        routes: &Routes,
        status: &StatusId,
        origin: &Origin,
        pointer: &str,
    ) {
        let known = || routes.statuses().map(|status| &status.id);
        let all = format!("Add it to `statuses`, or use {}.", quoted_list(known().take(20), "or"));
        let message = format!("`{status}` is not a status of the flow `{}`", routes.flow());
        self.refuse(
            Code::InvalidFlow,
            origin,
            pointer,
            message,
            did_you_mean(status.as_str(), known(), all),
        );
    }

    fn refuse(
        &mut self,
        code: Code,
        origin: &Origin,
        pointer: &str,
        message: String,
        help: impl Into<taskflow_schema::Hint>,
    ) {
        self.problems.push(Diagnostic::error(code, message).at(origin.locate(pointer)).help(help));
    }
}
