//! Copies of flows and agents, whose routing is all on a flow's edges.

use indexmap::IndexMap;
use taskflow_resolve::Registry;
use taskflow_schema::{
    Agent, AgentId, AgentPart, Code, Definition, DefinitionId, DefinitionKind, Definitions,
    Diagnostic, Flow, HarnessSet, Module, ModuleId, ModuleKind, Origin, Value,
};

use super::draft::{DefinitionDraft, custom_id};

/// A flow, with the agents to create for it.
pub(crate) struct OwnFlow {
    pub(crate) flow: Flow,
    pub(crate) agents: Vec<Agent>,
}

impl DefinitionDraft {
    /// A copy of this draft of a flow, called `name`, with agents of its own.
    pub fn copy_flow(&self, name: &str, registry: &Registry) -> Result<Self, Diagnostic> {
        let (flow, unsaved) = self.parsed()?;
        Ok(OwnFlow::copy(&flow, &unsaved, name, registry)?.into_draft(Vec::new()))
    }

    /// This draft with a copy in the place of each agent that brings moves or handovers.
    pub(super) fn with_own_agents(self, registry: &Registry) -> Result<Self, Diagnostic> {
        let (flow, unsaved) = self.parsed()?;
        let routes = registry.routes_of(&flow);
        let agents =
            routes.self_routing_agents().filter_map(|id| written_agent(registry, id)).collect();
        let own = OwnFlow::new(&flow, flow.clone(), agents, &unsaved, registry);
        Ok(own.into_draft(self.new_agents))
    }

    pub(super) fn parsed(&self) -> Result<(Flow, Vec<Agent>), Diagnostic> {
        let mut read = Definitions::default();
        read.read_value(DefinitionKind::Flow, &self.definition, Origin::default());
        for agent in &self.new_agents {
            read.read_value(DefinitionKind::Agent, agent, Origin::default());
        }
        let (mut flow, mut agents) = (None, Vec::new());
        for (definition, _) in read.found {
            match definition {
                Definition::Flow(found) => flow = Some(found),
                Definition::Agent(agent) => agents.push(agent),
                Definition::Module(_) => {}
            }
        }
        flow.filter(|_| read.problems.is_empty()).map(|flow| (flow, agents)).ok_or_else(|| {
            Diagnostic::error(Code::InvalidDefinition, "the draft has an error")
                .help("Fix the draft's errors first.")
        })
    }
}

impl OwnFlow {
    /// A copy of `original`, called `name`. `unsaved` are its agents that `registry` lacks.
    pub(crate) fn copy(
        original: &Flow,
        unsaved: &[Agent],
        name: &str,
        registry: &Registry,
    ) -> Result<Self, Diagnostic> {
        let mut flow = original.clone();
        flow.id = custom_id(name)?.parse().expect("a custom id fits every kind");
        flow.title = title_of(name);
        flow.statuses = registry.routes_of(original).statuses().cloned().collect();
        let find = |id: &AgentId| {
            written_agent(registry, id).or_else(|| unsaved.iter().find(|it| it.id == *id))
        };
        let agents = original.agents.iter().filter_map(find).collect();
        Ok(Self::new(original, flow, agents, unsaved, registry))
    }

    /// `flow`, which starts out like `original`, with a copy in the place of each of `replaced`.
    fn new(
        original: &Flow,
        mut flow: Flow,
        replaced: Vec<&Agent>,
        unsaved: &[Agent],
        registry: &Registry,
    ) -> Self {
        let routes = registry.routes_of(original);
        let mut ids: IndexMap<AgentId, AgentId> = IndexMap::new();
        for agent in &replaced {
            let last = agent.id.bare().rsplit('/').next().unwrap_or_default();
            let role = last.strip_prefix(&format!("{}-", original.id.bare())).unwrap_or(last);
            let is_free = |id: &AgentId| {
                registry.agent(id).is_none()
                    && !ids.values().chain(unsaved.iter().map(|it| &it.id)).any(|it| it == id)
            };
            let stem = format!("custom:{}-{role}", flow.id.bare().replace('/', "-"));
            let id = numbered(&stem).flat_map(|id| id.parse()).find(is_free);
            ids.insert(agent.id.clone(), id.expect("some number is free"));
        }
        let new = |id: &AgentId| ids.get(id).unwrap_or(id).clone();

        let agents = replaced.into_iter().map(|agent| {
            // No edge can stand for a handover that leads out of the flow.
            let handovers = routes.route(&agent.id).into_iter().flat_map(|route| &route.handovers);
            let outward = handovers.filter(|next| routes.route(&next.to).is_none());
            let kept: Vec<_> = outward.filter_map(|next| next.declared.module()).collect();
            let mut copy = without_routing(agent, new(&agent.id), &kept, registry);
            if flow.id != original.id {
                let is_entry = routes.entry_agents().contains(&agent.id);
                name_the_flow(&mut copy, original, &flow, is_entry);
            }
            name_the_agents(&mut copy, &ids, registry);
            copy
        });
        let agents = agents.collect();

        flow.edges = routes.as_edges(original);
        for edge in &mut flow.edges {
            edge.from = new(&edge.from);
            if let Some(to) = ids.get(&*edge.to) {
                edge.to = to.to_string();
            }
        }
        flow.agents.iter_mut().chain(&mut flow.entry_agents).for_each(|id| *id = new(id));
        flow.layout = flow.layout.iter().map(|(id, place)| (new(id), *place)).collect();
        Self { flow, agents }
    }

    /// The agents' secrets are masked, since a draft is shown.
    fn into_draft(self, mut new_agents: Vec<Value>) -> DefinitionDraft {
        let agents = self.agents.into_iter().map(|agent| Definition::from(agent).to_value());
        new_agents.extend(agents.map(|agent| agent.masked()));
        DefinitionDraft { definition: Definition::from(self.flow).to_value(), new_agents }
    }
}

/// `stem`, and then `stem-2`, `stem-3` and so on.
pub(super) fn numbered(stem: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { stem.to_owned() } else { format!("{stem}-{number}") })
}

pub(crate) fn title_of(name: &str) -> String {
    name.trim().trim_start_matches("custom:").to_owned()
}

/// The agent as its file has it, so that a template stays one.
pub(crate) fn written_agent<'r>(registry: &'r Registry, id: &AgentId) -> Option<&'r Agent> {
    match registry.entry(&DefinitionId::Agent(id.clone()))?.written() {
        Definition::Agent(agent) => Some(agent),
        _ => None,
    }
}

/// `agent` under a new `id`, with what `extend` gives it, and with no move or handover but `kept`.
pub(crate) fn without_routing(
    agent: &Agent,
    id: AgentId,
    kept: &[&ModuleId],
    registry: &Registry,
) -> Agent {
    let is_dropped = |module: &Module| {
        matches!(module.kind, ModuleKind::Transition(_) | ModuleKind::Handover(_))
            && !kept.contains(&&module.id)
    };
    let added = registry.extensions_of(&agent.id).iter().cloned().map(AgentPart::Module);
    let mut copy = agent.clone();
    (copy.id, copy.command.name, copy.modules) = (id, None, Vec::new());
    for part in agent.modules.iter().cloned().chain(added) {
        let members = match &part {
            AgentPart::Module(id) => registry.modules_in([id], HarnessSet::ALL),
            _ => Vec::new(),
        };
        let mut parts = vec![part];
        // A bundle that holds routing is replaced by its other members.
        if members.iter().any(|it| is_dropped(it)) {
            let rest = members.into_iter().filter(|it| !is_dropped(it));
            let rest = rest.filter(|it| !matches!(it.kind, ModuleKind::Bundle(_)));
            parts = rest.map(|it| AgentPart::Module(it.id.clone())).collect();
        }
        parts.retain(|part| !copy.modules.contains(part));
        copy.modules.extend(parts);
    }
    if copy.modules.is_empty() && copy.body.is_none() {
        copy.body = Some("Work on the task $ARGUMENTS.".to_owned());
    }
    copy
}

/// Has `agent` open its tasks in `flow`, where they would otherwise go to `original`.
fn name_the_flow(agent: &mut Agent, original: &Flow, flow: &Flow, is_entry: bool) {
    let [old, new] = [original, flow].map(|flow| format!("--flow {}`", flow.id));
    match &mut agent.body {
        Some(body) if body.contains(&old) => *body = body.replace(&old, &new),
        _ if is_entry => append(agent, &format!("Open every task with `{new}.")),
        _ => {}
    }
}

/// Has the text of `agent` name the copies of the agents that it speaks of.
fn name_the_agents(agent: &mut Agent, ids: &IndexMap<AgentId, AgentId>, registry: &Registry) {
    let listed = registry.parts(agent, HarnessSet::ALL);
    let texts = listed.iter().filter_map(|part| match part.kind()? {
        ModuleKind::Section(section) => section.body.as_deref(),
        _ => None,
    });
    let texts: Vec<_> = texts.collect();
    for (old, new) in ids {
        let [old, new] = [old, new].map(|id| format!("`{id}`"));
        agent.body = agent.body.as_ref().map(|body| body.replace(&old, &new));
        if texts.iter().any(|text| text.contains(&old)) {
            append(agent, &format!("In this flow, {new} stands for {old}."));
        }
    }
}

fn append(agent: &mut Agent, paragraph: &str) {
    match &mut agent.body {
        Some(body) => *body = format!("{}\n\n{paragraph}", body.trim_end()),
        None => {
            agent.body = Some(paragraph.to_owned());
            agent.modules.retain(|part| *part != AgentPart::Body);
            agent.modules.push(AgentPart::Body);
        }
    }
}
