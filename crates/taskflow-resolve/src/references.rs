//! Checks that each id in a definition or the config names a definition of the right kind.

use std::fmt::Display;

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    Agent, AgentId, Code, CommandForm, Config, Definition, DefinitionId, Diagnostic, Edge, Flow,
    HarnessSet, Item, Module, ModuleId, ModuleKind, Origin, PackManifest, StatusId, Subcommand,
    Transition, did_you_mean, hint, quoted_list,
};

use crate::analysis::offer_own_agent;
use crate::{Entry, LinkEnd, LookupError, Registry, Routes, lookup};

/// Each suggestion searches the whole registry, so only this many errors get one.
const MAX_SUGGESTIONS: usize = 100;

/// The faulty references in `registry`, in the config, and in each pack's manifest. A reference to
/// a definition in `broken` is not one, since that definition has been reported.
pub(crate) fn check<'a>(
    registry: &'a Registry,
    broken: &'a IndexSet<DefinitionId>,
    (config, origin): (&Config, &'a Origin),
    manifests: impl Iterator<Item = (&'a PackManifest, &'a Origin)>,
) -> Vec<Diagnostic> {
    let mut references = References { registry, broken, origin, problems: Vec::new() };
    for (id, entry) in &registry.entries {
        references.origin = &entry.origin;
        references.entry(id, entry);
    }
    references.origin = origin;
    references.config(config);
    for (manifest, origin) in manifests {
        references.origin = origin;
        references.modules(&manifest.baseline, "the pack's baseline", "baseline");
        references.extend(&manifest.extend);
    }
    references.problems
}

struct References<'a> {
    registry: &'a Registry,
    broken: &'a IndexSet<DefinitionId>,
    /// The definition or file that is being checked.
    origin: &'a Origin,
    problems: Vec<Diagnostic>,
}

impl References<'_> {
    fn entry(&mut self, id: &DefinitionId, entry: &Entry) {
        let user = format_args!("{} `{}`", id.kind(), id.as_str());
        for ((key, index), listed) in entry.listed() {
            self.require(&listed, &user, &format_args!("{key}/{index}"));
        }
        match &entry.definition {
            Definition::Module(module) => match &module.kind {
                ModuleKind::Handover(next) => self.require(&next.to.clone().into(), &user, &"to"),
                ModuleKind::Transition(transition) => {
                    self.require(&transition.agent.clone().into(), &user, &"agent");
                }
                ModuleKind::Subagent(subagent) => self.require_text(&subagent.modules, "modules"),
                _ => {}
            },
            Definition::Agent(agent) => self.agent(agent),
            Definition::Flow(flow) => self.flow(flow, &self.registry.routes[&flow.id]),
        }
    }

    fn extend(&mut self, extend: &IndexMap<AgentId, Vec<ModuleId>>) {
        for (agent, modules) in extend {
            let pointer = format!("extend/{agent}");
            self.extend_key(agent, modules, &pointer);
            self.modules(modules, "`extend`", &pointer);
        }
    }

    fn config(&mut self, config: &Config) {
        self.extend(&config.extend);
        for (index, item) in config.install.iter().enumerate() {
            let Item::One(name) = item else { continue };
            let is_broken =
                lookup::candidates(name.as_str(), None).any(|id| self.broken.contains(&id));
            if self.problems.len() < MAX_SUGGESTIONS
                && !is_broken
                && let Err(error) = self.registry.find(name.as_str())
            {
                let mut problem = error.diagnostic();
                if matches!(error, LookupError::Unknown { .. }) {
                    let remove = Subcommand::Uninstall.with(name.as_str());
                    problem.help = Some(hint![error.help(), " If it is gone, run ", remove, "."]);
                }
                self.problems.push(problem.at(self.origin.locate(&format!("install/{index}"))));
            }
        }
    }

    fn modules(&mut self, modules: &[ModuleId], user: &str, pointer: &str) {
        for (index, module) in modules.iter().enumerate() {
            self.require(&module.clone().into(), &user, &format_args!("{pointer}/{index}"));
        }
    }

    fn require(&mut self, id: &DefinitionId, user: &dyn Display, pointer: &dyn Display) {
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
        self.refuse(Code::UnknownId, &pointer.to_string(), message, &help);
    }

    /// Checks that the key `id` of `extend` names an agent or a subagent that can take `modules`.
    fn extend_key(&mut self, id: &AgentId, modules: &[ModuleId], pointer: &str) {
        let registry = self.registry;
        if *id == AgentId::every() {
            for module in registry.modules_in(modules, HarnessSet::ALL) {
                if let ModuleKind::Transition(Transition { agent, .. }) = &module.kind {
                    let message = format!(
                        "`extend` gives every agent the transition `{}`, which belongs to `{agent}`",
                        module.id
                    );
                    let help = format!("List it under `{agent}`.");
                    self.refuse(Code::ForeignTransition, pointer, message, &help);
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
        match as_module.and_then(|id| registry.entry(&id)?.module()) {
            Some(module) if is_subagent(module) => self.require_text(modules, pointer),
            Some(module) => {
                let message = format!("`extend` adds to `{id}`, which is a {}", module.kind.name());
                self.refuse(Code::WrongKind, pointer, message, "Name an agent or a subagent.");
            }
            None => {
                let known = registry.entries.iter().filter(|(_, entry)| {
                    entry.agent().is_some() || entry.module().is_some_and(is_subagent)
                });
                let define = "Define it under `.taskflow/agents/`, or remove the reference.";
                let help = did_you_mean(id.as_str(), known.map(|(id, _)| id.as_str()), define);
                let message = format!("`extend` refers to the unknown agent `{id}`");
                self.refuse(Code::UnknownId, pointer, message, &help);
            }
        }
    }

    /// Checks that `modules`, which a subagent gets, hold only text.
    fn require_text(&mut self, modules: &[ModuleId], pointer: &str) {
        use ModuleKind::{Bundle, Include, Section};
        for Module { id, kind, .. } in self.registry.modules_in(modules, HarnessSet::ALL) {
            if !matches!(kind, Section(_) | Include(_) | Bundle(_)) {
                let message =
                    format!("a subagent holds only text, and `{id}` is a {}", kind.name());
                let help = "List it in an agent, or install it alone.";
                self.refuse(Code::WrongKind, pointer, message, help);
            }
        }
    }

    fn agent(&mut self, agent: &Agent) {
        let registry = self.registry;
        for (index, id) in agent.subagents.iter().enumerate() {
            if let Some(module) = registry.module(id).filter(|module| !is_subagent(module)) {
                let message = format!("`{id}` is a {}, not a subagent", module.kind.name());
                let pointer = format!("subagents/{index}");
                self.refuse(Code::WrongKind, &pointer, message, "List it under `modules`.");
            }
        }
        // A transition that `extend` gives to every agent is reported once, at the config.
        let for_all =
            || registry.modules_in(registry.extend.get("*").into_iter().flatten(), HarnessSet::ALL);
        for module in registry.parts(agent, HarnessSet::ALL).iter().filter_map(|part| part.module) {
            if let ModuleKind::Transition(transition) = &module.kind
                && transition.agent != agent.id
                && registry.agent(&transition.agent).is_some()
                && for_all().iter().all(|given| given.id != module.id)
            {
                let message = format!(
                    "`{}` has the transition `{}`, which belongs to `{}`",
                    agent.id, module.id, transition.agent
                );
                let help = format!("Write a transition whose `agent` is `{}`.", agent.id);
                self.refuse(Code::ForeignTransition, "modules", message, &help);
            }
        }
    }

    fn flow(&mut self, flow: &Flow, routes: &Routes) {
        for agent in flow.agents.iter().filter_map(|id| self.registry.agent(id)) {
            let (pointer, fault) = match agent.command.form {
                CommandForm::Rule => ("command/as", "is a rule"),
                _ if !agent.baseline => ("baseline", "opts out of the baseline"),
                _ => continue,
            };
            let message =
                format!("agent `{}` {fault}, but belongs to the flow `{}`", agent.id, flow.id);
            let error = Diagnostic::error(Code::InvalidFlow, message)
                .at(self.registry.origin(agent.id.clone()).locate(pointer))
                .help("Remove this key, or take the agent out of the flow.");
            self.problems.push(error);
        }
        for (index, agent) in flow.entry_agents.iter().enumerate() {
            self.require_flow_agent(routes, agent.as_str(), &format!("entryAgents/{index}"));
        }
        for agent in flow.layout.keys().filter(|name| routes.status(name).is_none()) {
            self.require_flow_agent(routes, agent.as_str(), &format!("layout/{agent}"));
        }
        for (index, status) in flow.statuses.iter().enumerate() {
            let (Some(back), at) = (&status.reject_to, format!("statuses/{index}/rejectTo")) else {
                continue;
            };
            match routes.status(back) {
                None => self.unknown_status(routes, back, &at),
                Some(back) if back.id == status.id => {
                    let message = format!("`rejectTo` leads from `{}` to itself", status.id);
                    let help = "Name the status at which the work is mended, or remove the key.";
                    self.refuse(Code::InvalidFlow, &at, message, help);
                }
                Some(_) => {}
            }
        }
        for (index, state) in flow.states.iter().enumerate() {
            let at = |key: &str| format!("states/{index}/{key}");
            if routes.statuses().any(|status| status.id == state.id) {
                let message = format!("`{}` is both a status and a state", state.id);
                self.refuse(Code::InvalidFlow, &at("id"), message, "Rename the state.");
            } else if routes.status(&state.id).is_none() {
                self.unknown_status(routes, &state.maps_to, &at("mapsTo"));
            }
        }
        for (index, edge) in flow.edges.iter().enumerate() {
            let at = |key: &str| format!("flow/{index}/{key}");
            self.require_flow_agent(routes, edge.from.as_str(), &at("from"));
            if let Some(on) = edge.on.as_ref().filter(|on| routes.status(on).is_none()) {
                self.unknown_status(routes, on, &at("on"));
            }
            self.edge_starts(routes, edge, &at("at"));
            match routes.end(&edge.to) {
                Some(LinkEnd::Status(status)) if edge.handover.is_some() => {
                    let message =
                        format!("an edge to the status `{status}` has nobody to hand over to");
                    self.refuse(Code::InvalidFlow, &at("handover"), message, "Remove `handover`.");
                }
                Some(_) => {}
                None if routes.status(&edge.to).is_some() => {
                    let message =
                        format!("an edge ends at the status `{}`, which is not terminal", edge.to);
                    let help =
                        "Lead the edge to an agent, or give the status `\"terminal\": true`.";
                    self.refuse(Code::InvalidFlow, &at("to"), message, help);
                }
                None => self.require_flow_agent(routes, &edge.to, &at("to")),
            }
        }
    }

    /// Checks that the `at` of `edge` names statuses, and can take effect.
    fn edge_starts(&mut self, routes: &Routes, edge: &Edge, pointer: &str) {
        let Some(starts) = &edge.at else { return };
        for (index, status) in starts.iter().enumerate() {
            if routes.status(status).is_none() {
                self.unknown_status(routes, status, &format!("{pointer}/{index}"));
            }
        }
        if edge.on.is_none() && matches!(routes.end(&edge.to), Some(LinkEnd::Agent(_))) {
            let message = "the edge has `at`, but gives no move".to_owned();
            self.refuse(Code::InvalidFlow, pointer, message, "Add `on`, or remove `at`.");
        }
        let sets = routes.status(edge.on.as_ref().map_or(&*edge.to, StatusId::as_str));
        let moves = routes.route(&edge.from).into_iter().flat_map(|route| &route.moves);
        let mut same = moves.filter(|step| sets.is_some_and(|status| status.id == step.to));
        if let Some(module) = same.find_map(|step| step.declared.module()) {
            let message = format!("`at` cannot change the move that `{module}` gives");
            let help = hint!["Remove `at`. ", offer_own_agent(&edge.from)];
            let error = Diagnostic::error(Code::InvalidFlow, message).help(help);
            self.problems.push(error.at(self.origin.locate(pointer)));
        }
    }

    fn require_flow_agent(&mut self, routes: &Routes, agent: &str, pointer: &str) {
        if routes.route(agent).is_none() {
            let ends =
                routes.statuses().filter(|status| status.terminal).map(|status| status.id.as_str());
            let known = routes.agents().map(|(id, _)| id.as_str()).chain(ends);
            let help = did_you_mean(agent, known, "Add it to the flow's `agents`.");
            let (agent, flow) = (agent.escape_debug(), routes.flow());
            let message = format!("`{agent}` is not an agent of the flow `{flow}`");
            self.refuse(Code::InvalidFlow, pointer, message, &help);
        }
    }

    fn unknown_status(&mut self, routes: &Routes, status: &StatusId, pointer: &str) {
        let known = || routes.statuses().map(|status| &status.id);
        let all = format!("Add it to `statuses`, or use {}.", quoted_list(known().take(20), "or"));
        let message = format!("`{status}` is not a status of the flow `{}`", routes.flow());
        let help = did_you_mean(status.as_str(), known(), all);
        self.refuse(Code::InvalidFlow, pointer, message, &help);
    }

    fn refuse(&mut self, code: Code, pointer: &str, message: String, help: &str) {
        let location = self.origin.locate(pointer);
        self.problems.push(Diagnostic::error(code, message).at(location).help(help));
    }
}

fn is_subagent(module: &Module) -> bool {
    matches!(module.kind, ModuleKind::Subagent(_))
}
