//! What a picture of a flow shows, whatever the notation: its boxes and arrows.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;

use indexmap::IndexMap;
use serde::Serialize;
use taskflow_resolve::{LinkEnd, Next, Registry, Routes};
use taskflow_schema::{
    AgentId, Evidence, FlowId, HandoverMode, ModuleId, Point, StatusId, secrets,
};

/// A flow as boxes and arrows, drawn from its moves and handovers.
#[derive(Debug, Clone, Serialize)]
pub struct Diagram {
    pub(crate) flow: FlowId,
    pub(crate) title: String,
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Node {
    pub(crate) id: String,
    pub(crate) kind: NodeKind,
    pub(crate) title: String,
    /// Its top left corner, where the flow's `layout` gives one.
    #[serde(skip)]
    pub(crate) pinned: Option<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum NodeKind {
    Entry,
    Agent,
    /// An agent that a handover leads to, but that is not in the flow.
    Outside,
    Terminal,
}

/// An arrow. `from` and `to` are indices of nodes.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) kind: EdgeKind,
    pub(crate) on: Option<StatusId>,
    pub(crate) when: Option<String>,
    pub(crate) label: Option<String>,
    /// How many times a task may take this `auto` handover before it waits for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) limit: Option<NonZeroU32>,
    /// The evidence that the move to the edge's status needs.
    #[serde(skip_serializing_if = "Evidence::is_empty")]
    pub(crate) needs: Evidence,
    /// Whether another handover holds on the same status, so that the agent takes only one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) choice: bool,
    /// The module that it comes from, unless the flow itself has it.
    #[serde(skip)]
    pub(crate) module: Option<ModuleId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum EdgeKind {
    Auto,
    Gated,
    /// An edge with no handover.
    Plain,
}

impl Diagram {
    /// The diagram of the flow that `routes` belongs to.
    pub fn new(registry: &Registry, routes: &Routes) -> Self {
        let mut builder =
            DiagramBuilder { registry, routes, nodes: IndexMap::new(), edges: Vec::new() };
        for (agent, _) in routes.agents() {
            builder.node(LinkEnd::Agent(agent.clone()));
        }
        for (agent, route) in routes.agents() {
            let is_choice = choices(&route.handovers);
            for next in &route.handovers {
                let edge = builder.edge(agent, LinkEnd::Agent(next.to.clone()), next.on.as_ref());
                (edge.kind, edge.limit) = (next.mode.into(), next.limit);
                (edge.choice, edge.module) = (is_choice(next), next.declared.module().cloned());
                [edge.when, edge.label] =
                    [&next.when, &next.label].map(|text| text.as_deref().map(one_line));
            }
        }
        builder.plain_edges();

        let title = registry.flow(routes.flow()).map(|flow| one_line(&flow.title));
        let (nodes, edges) = (builder.nodes.into_values().collect(), builder.edges);
        Self { flow: routes.flow().clone(), title: title.unwrap_or_default(), nodes, edges }
    }
}

/// Returns a test for whether a handover shares its status with another of `handovers`. A handover
/// with no status applies at every status.
fn choices(handovers: &[Next]) -> impl Fn(&Next) -> bool {
    let mut counts: HashMap<_, usize> = HashMap::new();
    for next in handovers {
        *counts.entry(next.on.as_ref()).or_default() += 1;
    }
    move |next| match &next.on {
        None => handovers.len() > 1,
        Some(on) => counts[&Some(on)] > 1 || counts.contains_key(&None),
    }
}

struct DiagramBuilder<'a> {
    registry: &'a Registry,
    routes: &'a Routes,
    nodes: IndexMap<LinkEnd, Node>,
    edges: Vec<Edge>,
}

impl DiagramBuilder<'_> {
    /// Adds the flow's edges that have no handover, then each move to a terminal status that has no
    /// arrow yet.
    fn plain_edges(&mut self) {
        let routes = self.routes;
        let mut drawn: HashSet<_> =
            self.edges.iter().map(|edge| (edge.from, edge.to, edge.on.clone())).collect();
        let mut joined: HashSet<_> = self.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        for link in routes.links() {
            let (from, to) =
                (self.node(LinkEnd::Agent(link.from.clone())), self.node(link.to.clone()));
            let is_new = joined.insert((from, to)) || link.on.is_some();
            if is_new && drawn.insert((from, to, link.on.clone())) {
                self.edge(&link.from, link.to.clone(), link.on.as_ref());
            }
        }
        for (agent, route) in routes.agents() {
            for step in route.moves.iter().filter(|step| routes.is_terminal(&step.to)) {
                let end = LinkEnd::Status(step.to.clone());
                if joined.insert((self.node(LinkEnd::Agent(agent.clone())), self.node(end.clone())))
                {
                    self.edge(agent, end, Some(&step.to)).module = step.declared.module().cloned();
                }
            }
        }
    }

    /// Adds a plain edge.
    fn edge(&mut self, from: &AgentId, to: LinkEnd, on: Option<&StatusId>) -> &mut Edge {
        let status = match &to {
            LinkEnd::Status(end) => Some(end),
            LinkEnd::Agent(_) => on,
        };
        let mut moves = self.routes.route(from).into_iter().flat_map(|route| &route.moves);
        let needs = moves.find(|step| Some(&step.to) == status).map(|step| step.needs.clone());
        let edge = Edge {
            from: self.node(LinkEnd::Agent(from.clone())),
            to: self.node(to),
            kind: EdgeKind::Plain,
            on: on.cloned(),
            when: None,
            label: None,
            limit: None,
            needs: needs.unwrap_or_default(),
            choice: false,
            module: None,
        };
        self.edges.push_mut(edge)
    }

    /// The index of a node, which is added if it is new.
    fn node(&mut self, end: LinkEnd) -> usize {
        if let Some(index) = self.nodes.get_index_of(&end) {
            return index;
        }
        let (id, kind, title) = match &end {
            LinkEnd::Status(id) => {
                let title = self.routes.status(id).map(|status| &status.title);
                (id.as_str(), NodeKind::Terminal, title)
            }
            LinkEnd::Agent(id) => {
                let kind = match self.routes.route(id) {
                    None => NodeKind::Outside,
                    Some(_) if self.routes.entry_agents().contains(id) => NodeKind::Entry,
                    Some(_) => NodeKind::Agent,
                };
                (id.as_str(), kind, self.registry.agent(id).map(|agent| &agent.title))
            }
        };
        let title = title.map(|title| one_line(title)).unwrap_or_default();
        let flow = self.registry.flow(self.routes.flow());
        let pinned = flow.and_then(|flow| flow.layout.get(id).copied());
        let node = Node { id: id.to_owned(), kind, title, pinned };
        self.nodes.insert_full(end, node).0
    }
}

impl Node {
    /// The node's id without `custom:`.
    pub(crate) fn name(&self) -> &str {
        self.id.strip_prefix("custom:").unwrap_or(&self.id)
    }
}

impl NodeKind {
    /// The word that marks a node of this kind.
    pub(crate) fn mark(self) -> Option<&'static str> {
        match self {
            Self::Entry => Some("entry"),
            Self::Agent => None,
            Self::Outside => Some("not in this flow"),
            Self::Terminal => Some("terminal"),
        }
    }
}

impl Edge {
    /// Its status and mode, as in "on ready (gated)".
    pub(crate) fn headline(&self) -> Option<String> {
        match (&self.on, self.kind) {
            (None, EdgeKind::Plain) => None,
            (None, kind) => Some(kind.as_str().to_owned()),
            (Some(on), EdgeKind::Plain) => Some(format!("on {on}")),
            (Some(on), kind) => Some(format!("on {on} ({})", kind.as_str())),
        }
    }

    /// The remarks for the edge's label: choice, limit and evidence, then its caption and its
    /// `when`.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = String> {
        let remarks = [
            self.choice.then(|| "a choice: only one is taken".to_owned()),
            self.limit.map(|limit| format!("limit {limit}, then gated")),
            needed("check", &self.needs.checks),
            needed("document", &self.needs.docs),
            self.needs.branch.map(|stage| format!("needs the branch {stage}")),
            self.needs.approval.then(|| "needs approval".to_owned()),
            self.label.clone(),
            self.when.as_ref().map(|when| format!("when {when}")),
        ];
        remarks.into_iter().flatten()
    }
}

/// A remark such as "needs checks test + lint". Names are joined by `+`, because a comma would read
/// as the start of the next remark.
fn needed(noun: &str, names: &[impl ToString]) -> Option<String> {
    let plural = if names.len() > 1 { "s" } else { "" };
    let names: Vec<_> = names.iter().map(ToString::to_string).collect();
    (!names.is_empty()).then(|| format!("needs {noun}{plural} {}", names.join(" + ")))
}

impl EdgeKind {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gated => "gated",
            Self::Plain => "plain",
        }
    }
}

impl From<HandoverMode> for EdgeKind {
    fn from(mode: HandoverMode) -> Self {
        if mode == HandoverMode::Auto { Self::Auto } else { Self::Gated }
    }
}

/// Masks the secrets in a user's text, and replaces line breaks and other characters that would
/// break XML or a terminal.
fn one_line(text: &str) -> String {
    let is_gap =
        |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let masked = secrets::mask(text);
    masked.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
