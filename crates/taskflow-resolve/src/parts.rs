//! What an agent is made of, once the baseline, its bundles and `extend` are applied.

use std::collections::HashSet;

use taskflow_schema::{
    Agent, AgentId, AgentPart, DefinitionId, HarnessSet, Module, ModuleId, ModuleKind, Subagent,
};

use crate::{Reason, Registry, Trail};

/// One module in its place in an agent or a list. A bundle stands just before its members.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Part<'r> {
    /// The module, or `None` for the agent's own body.
    pub module: Option<&'r Module>,
    /// Why the module is part of the agent or list.
    pub reason: Reason,
    /// The bundles that it came through.
    pub trail: Trail,
}

impl Part<'_> {
    /// What the module contributes, unless this is the agent's own body.
    pub fn kind(&self) -> Option<&ModuleKind> {
        self.module.map(|module| &module.kind)
    }
}

impl Registry {
    /// The parts of `agent` in prompt order, less those that target none of `audience`.
    pub fn parts(&self, agent: &Agent, audience: HarnessSet) -> Vec<Part<'_>> {
        let mut expansion = self.expansion(audience);
        let body = || Part { module: None, reason: Reason::Listed, trail: Trail::default() };
        let mut body = agent.body.is_some().then(body);
        let mut parts = Vec::new();
        if !agent.modules.contains(&AgentPart::Body) {
            parts.extend(body.take());
        }
        for listed in &agent.modules {
            match listed {
                AgentPart::Module(id) => parts.extend(expansion.parts([id], Reason::Listed)),
                _ => parts.extend(body.take()),
            }
        }

        let added = expansion.parts(self.added_to(agent), Reason::Extend);
        let routes = |part: &Part<'_>| {
            matches!(part.kind(), Some(ModuleKind::Transition(_) | ModuleKind::Handover(_)))
        };
        let at = parts.iter().position(routes).unwrap_or(parts.len());
        parts.splice(at..at, added);
        if agent.inherits_baseline() {
            parts.splice(0..0, expansion.parts(&self.baseline, Reason::Baseline));
        }
        parts
    }

    /// The modules that are installed with `agent`: its parts, and then its subagents.
    pub fn modules_of(&self, agent: &Agent, audience: HarnessSet) -> Vec<&Module> {
        let parts = [self.parts(agent, audience), self.expand(&agent.subagents, audience)];
        parts.iter().flatten().filter_map(|part| part.module).collect()
    }

    /// The parts that follow the `content` of `subagent`. Other kinds of module have none.
    pub fn subagent_parts(&self, subagent: &Module, audience: HarnessSet) -> Vec<Part<'_>> {
        let ModuleKind::Subagent(Subagent { modules, .. }) = &subagent.kind else {
            return Vec::new();
        };
        let mut expansion = self.expansion(audience);
        let mut parts = expansion.parts(modules, Reason::Listed);
        parts.extend(expansion.parts(self.added_to_subagent(subagent), Reason::Extend));
        parts
    }

    /// The modules that `extend` adds to the agent `id` by name.
    pub fn extensions_of(&self, id: &AgentId) -> &[ModuleId] {
        self.extend.get(id).map_or(&[], Vec::as_slice)
    }

    /// The modules that `extend` adds to `agent`: first those under `*`, then those under its id.
    pub fn added_to(&self, agent: &Agent) -> impl Iterator<Item = &ModuleId> {
        let to_every = self.extend.get("*").filter(|_| agent.inherits_baseline());
        to_every.into_iter().chain(self.extend.get(&agent.id)).flatten()
    }

    /// The modules that `extend` adds to `module`, if it is a subagent. If an agent has the same
    /// id, the agent gets them instead.
    pub(crate) fn added_to_subagent(&self, module: &Module) -> &[ModuleId] {
        match (&module.kind, self.extend.get_key_value(module.id.as_str())) {
            (ModuleKind::Subagent(_), Some((id, added))) if self.agent(id).is_none() => added,
            _ => &[],
        }
    }

    /// The modules that [`expand`](Self::expand) gives.
    pub fn modules_in<'a>(
        &self,
        modules: impl IntoIterator<Item = &'a ModuleId>,
        audience: HarnessSet,
    ) -> Vec<&Module> {
        self.expand(modules, audience).iter().filter_map(|part| part.module).collect()
    }

    /// Expands `modules` depth first. Of several occurrences of an id, the first wins.
    pub fn expand<'a>(
        &self,
        modules: impl IntoIterator<Item = &'a ModuleId>,
        audience: HarnessSet,
    ) -> Vec<Part<'_>> {
        self.expansion(audience).parts(modules, Reason::Listed)
    }

    fn expansion(&self, audience: HarnessSet) -> Expansion<'_> {
        Expansion { registry: self, audience, seen: HashSet::new() }
    }
}

/// Expands lists of modules, in linear time and without recursion. The first occurrence of an id
/// wins, across all calls.
struct Expansion<'r> {
    registry: &'r Registry,
    /// A module that targets none of these is left out, with its members.
    audience: HarnessSet,
    /// The indexes of the entries that have occurred.
    seen: HashSet<usize>,
}

impl<'r> Expansion<'r> {
    fn parts<'a>(
        &mut self,
        roots: impl IntoIterator<Item = &'a ModuleId>,
        reason: Reason,
    ) -> Vec<Part<'r>> {
        let mut parts = Vec::new();
        roots.into_iter().for_each(|root| self.add(root, reason, &mut parts));
        parts
    }

    /// Adds `root` and all that it holds, depth first, each bundle just before its members.
    fn add(&mut self, root: &ModuleId, reason: Reason, parts: &mut Vec<Part<'r>>) {
        let Registry { entries, bundles, .. } = self.registry;
        let root = entries.get_index_of(&DefinitionId::Module(root.clone()));
        let mut stack = Vec::from_iter(root.map(|index| (index, Trail::default())));
        while let Some((index, trail)) = stack.pop() {
            if let Some(module) = entries[index].module_read_by(self.audience)
                && module.target.overlaps(self.audience)
                && self.seen.insert(index)
            {
                if let ModuleKind::Bundle(_) = module.kind {
                    let inner = trail.through(&module.id);
                    stack.extend(bundles.members_reversed(index).map(|at| (at, inner.clone())));
                }
                parts.push(Part { module: Some(module), reason, trail });
            }
        }
    }
}
