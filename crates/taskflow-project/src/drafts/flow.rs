//! The changes of a flow's draft that make an id, or that concern keys which refer to each other.

use serde::Deserialize;
use taskflow_resolve::Registry;
use taskflow_schema::{Code, DefinitionId, Diagnostic, Object, Value, secrets, slug};

use super::draft::{DefinitionDraft, capitalised, custom_id};

/// One change of a flow's draft.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum FlowChange {
    /// Adds an agent. One that the project lacks is created with the flow.
    AddAgent {
        /// An agent's id, or a few words.
        name: String,
    },
    /// Adds an agent on an edge, and on every other edge by which a task could get round it.
    InsertStep {
        /// An agent's id, or a few words.
        name: String,
        /// The index of an edge between two agents.
        edge: usize,
    },
    /// Replaces each agent that brings moves or handovers with a copy, and puts those on the edges.
    OwnAgents,
    /// Removes an agent with its edges.
    RemoveAgent {
        /// The agent.
        id: String,
    },
    /// Adds a status before the terminal ones, unless the flow has it.
    AddStatus {
        /// A few words.
        name: String,
        /// The index of an edge to put on the status.
        edge: Option<usize>,
    },
    /// Gives a status another id, in every key that names it.
    RenameStatus {
        /// The status.
        id: String,
        /// A few words.
        name: String,
    },
    /// Removes a status with its aliases and the edges that end at it.
    RemoveStatus {
        /// The status.
        id: String,
    },
}

impl DefinitionDraft {
    /// This draft of a flow after `change`. `registry` has the agents and the default statuses.
    pub fn change_flow(self, change: &FlowChange, registry: &Registry) -> Result<Self, Diagnostic> {
        let (mut flow, mut new_agents) = (Keys(self.definition.into_object()), self.new_agents);
        match change {
            FlowChange::AddAgent { name } => new_agents.extend(flow.add_agent(name, registry)?),
            FlowChange::InsertStep { name, edge } => {
                new_agents.extend(flow.add_agent(name, registry)?);
                return Self { definition: flow.0.into(), new_agents }.with_step(*edge, registry);
            }
            FlowChange::OwnAgents => {
                return Self { definition: flow.0.into(), new_agents }.with_own_agents(registry);
            }
            FlowChange::RemoveAgent { id } => {
                new_agents.retain(|agent| !has(agent, "id", id));
                flow.remove_box(id);
                for key in ["agents", "entryAgents"] {
                    flow.retain(key, &|agent| agent.as_str() != Some(id));
                }
            }
            FlowChange::AddStatus { name, edge } => flow.add_status(name, *edge, registry)?,
            FlowChange::RenameStatus { id, name } => flow.rename_status(id, name, registry)?,
            FlowChange::RemoveStatus { id } => {
                flow.set("statuses", flow.statuses(registry));
                flow.remove_box(id);
                flow.retain("statuses", &|status| !has(status, "id", id));
                flow.retain("states", &|alias| !has(alias, "mapsTo", id));
                for edge in flow.objects("flow") {
                    if edge.get("on").and_then(Value::as_str) == Some(id) {
                        edge.shift_remove("at");
                    } else if let Some(Value::Array(starts)) = edge.get_mut("at") {
                        starts.retain(|status| status.as_str() != Some(id));
                    }
                }
                for (list, naming) in [("flow", "on"), ("statuses", "rejectTo")] {
                    for item in flow.objects(list) {
                        item.retain(|key, value| key != naming || value.as_str() != Some(id));
                    }
                }
            }
        }
        Ok(Self { definition: flow.0.into(), new_agents })
    }
}

/// The keys of a flow's draft.
struct Keys(Object);

impl Keys {
    /// Returns the agent's definition if the project lacks it.
    fn add_agent(&mut self, name: &str, registry: &Registry) -> Result<Option<Value>, Diagnostic> {
        let exists = |id: &str| {
            id.parse().is_ok_and(|id| registry.entry(&DefinitionId::Agent(id)).is_some())
        };
        let id = if exists(name) { name.to_owned() } else { custom_id(name)? };
        if self.list("agents").iter().any(|agent| agent.as_str() == Some(&id)) {
            return Err(Diagnostic::error(Code::Exists, format!("the flow has {id} already")));
        }
        self.set("agents", [self.list("agents"), &[id.as_str().into()]].concat());
        if exists(&id) {
            return Ok(None);
        }
        let title = capitalised(name.trim_start_matches("custom:"));
        let blank = DefinitionDraft::blank("agent".parse()?, &id)?.definition.into_object();
        let mut agent = Value::object([("id", id.into()), ("title", title.into())]).into_object();
        agent.extend(blank.into_iter().filter(|(key, _)| key != "title"));
        Ok(Some(agent.into()))
    }

    fn add_status(
        &mut self,
        name: &str,
        edge: Option<usize>,
        registry: &Registry,
    ) -> Result<(), Diagnostic> {
        let (id, mut statuses) = (status_id(name)?, self.statuses(registry));
        if !statuses.iter().any(|status| has(status, "id", &id)) {
            let end = statuses.iter().position(|it| it.get("terminal") == Some(&true.into()));
            // A task starts at the first status, so that one stays first.
            let at = end.filter(|at| *at > 0).unwrap_or(statuses.len());
            let keys = [("id", id.as_str().into()), ("title", capitalised(name).into())];
            statuses.insert(at, Value::object(keys));
            self.set("statuses", statuses);
        }
        if let Some(edge) = edge.and_then(|at| self.objects("flow").nth(at)) {
            edge.insert("on".to_owned(), id.into());
        }
        Ok(())
    }

    fn rename_status(
        &mut self,
        old: &str,
        name: &str,
        registry: &Registry,
    ) -> Result<(), Diagnostic> {
        let (new, statuses) = (status_id(name)?, self.statuses(registry));
        if new == old {
            return Ok(());
        }
        if statuses.iter().any(|status| has(status, "id", &new)) {
            let problem = Diagnostic::error(Code::Exists, format!("the flow has {new} already"));
            return Err(problem.help("Choose an id that no other status has."));
        }
        self.set("statuses", statuses);
        for (list, key) in [
            ("statuses", "id"),
            ("statuses", "rejectTo"),
            ("flow", "to"),
            ("flow", "on"),
            ("flow", "at"),
            ("states", "mapsTo"),
        ] {
            let values = self.objects(list).filter_map(|item| item.get_mut(key));
            values.for_each(|it| {
                *it = it.map_text(&mut |id| if id == old { &new } else { id }.to_owned())
            });
        }
        if let Some(Value::Object(layout)) = self.0.get_mut("layout") {
            let renamed = |(id, place)| (if id == old { new.clone() } else { id }, place);
            *layout = std::mem::take(layout).into_iter().map(renamed).collect();
        }
        Ok(())
    }

    /// Removes the edges and the place of an agent or a terminal status.
    fn remove_box(&mut self, id: &str) {
        self.retain("flow", &|edge| !has(edge, "from", id) && !has(edge, "to", id));
        if let Some(Value::Object(layout)) = self.0.get_mut("layout") {
            layout.shift_remove(id);
            if layout.is_empty() {
                self.0.shift_remove("layout");
            }
        }
    }

    /// The flow's own statuses, or else those that it borrows from the default flow.
    fn statuses(&self, registry: &Registry) -> Vec<Value> {
        if !self.list("statuses").is_empty() {
            return self.list("statuses").to_vec();
        }
        let borrowed = registry.find_routes("default").into_iter().flat_map(|it| it.statuses());
        borrowed.map(|status| Value::of(status).map_text(&mut secrets::mask)).collect()
    }

    fn list(&self, key: &str) -> &[Value] {
        self.0.get(key).and_then(Value::as_array).unwrap_or_default()
    }

    fn objects(&mut self, key: &str) -> impl Iterator<Item = &mut Object> {
        let items = match self.0.get_mut(key) {
            Some(Value::Array(all)) => &mut all[..],
            _ => &mut [],
        };
        items.iter_mut().filter_map(|it| if let Value::Object(it) = it { Some(it) } else { None })
    }

    fn retain(&mut self, key: &str, keeps: &dyn Fn(&Value) -> bool) {
        self.set(key, self.list(key).iter().filter(|item| keeps(item)).cloned().collect());
    }

    /// An empty list is left out, unless the format requires its key.
    fn set(&mut self, key: &str, items: Vec<Value>) {
        if items.is_empty() && !["agents", "flow"].contains(&key) {
            self.0.shift_remove(key);
        } else {
            self.0.insert(key.to_owned(), Value::Array(items));
        }
    }
}

fn has(item: &Value, key: &str, text: &str) -> bool {
    item.get(key).and_then(Value::as_str) == Some(text)
}

fn status_id(name: &str) -> Result<String, Diagnostic> {
    Some(slug(name)).filter(|id| !id.is_empty()).ok_or_else(|| {
        Diagnostic::error(Code::InvalidValue, "no id can be made of this name")
            .help("Use some letters or digits in the status's name.")
    })
}

#[cfg(test)]
mod tests {
    use super::FlowChange::{AddAgent, AddStatus, RemoveAgent, RemoveStatus, RenameStatus};
    use super::*;
    use crate::drafts::json;

    const FLOW: &str = "{'agents': ['a', 'custom:b'], 'entryAgents': ['a'], 'layout': {'end': 1}, \
        'statuses': [{'id': 'go'}, {'id': 'end', 'terminal': true}], 'states': [{'mapsTo': 'end'}], \
        'flow': [{'from': 'a', 'to': 'custom:b', 'on': 'go'}, {'from': 'a', 'to': 'end', 'on': 'end'}]}";

    fn changed(flow: &str, change: &FlowChange) -> Result<DefinitionDraft, Code> {
        let registry = Registry::builder().build().expect("the catalog loads");
        let draft = DefinitionDraft { definition: json(flow), new_agents: Vec::new() };
        draft.change_flow(change, &registry).map_err(|problem| problem.code)
    }

    #[test]
    fn each_change_keeps_the_keys_in_step() {
        let rename = |name: &str| RenameStatus { id: "end".into(), name: name.into() };
        let added = FLOW.replace("{'id': 'end'", "{'id': 'obzor', 'title': 'Обзор'}, {'id': 'end'");
        let (before_edges, _) = FLOW.split_once("'flow'").expect("it has edges");
        let no_a = before_edges.replace("'a', ", "").replace("'entryAgents': ['a'],", "");
        for (change, expected) in [
            (rename("Straße"), Ok(FLOW.replace("'end'", "'strasse'"))),
            (rename("End"), Ok(FLOW.into())),
            (rename("Go"), Err(Code::Exists)),
            (rename("?"), Err(Code::InvalidValue)),
            (
                AddStatus { name: "обзор".into(), edge: Some(0) },
                Ok(added.replace("n': 'go", "n': 'obzor")),
            ),
            (AddStatus { name: "Go".into(), edge: Some(9) }, Ok(FLOW.into())),
            (
                RemoveStatus { id: "go".into() },
                Ok(FLOW.replace("{'id': 'go'},", "").replace(", 'on': 'go'", "")),
            ),
            (RemoveAgent { id: "a".into() }, Ok(no_a + "'flow': []}")),
            (AddAgent { name: "task-git".into() }, Ok(FLOW.replace("b']", "b', 'task-git']"))),
            (AddAgent { name: "B".into() }, Err(Code::Exists)),
        ] {
            let found = changed(FLOW, &change).map(|draft| draft.definition);
            assert_eq!(found, expected.map(|text| json(&text)), "{change:?}");
        }
    }

    #[test]
    fn a_bare_flow_gains_new_agents_and_the_borrowed_statuses() {
        let draft = changed("{}", &AddAgent { name: "straße".into() }).expect("it has an id");
        let agent =
            "{'id': 'custom:strasse', 'title': 'Straße', 'body': 'Work on the task $ARGUMENTS.'}";
        assert_eq!(draft.new_agents, [json(agent)]);

        let draft = changed("{}", &RenameStatus { id: "draft".into(), name: "Idea".into() });
        let statuses = Keys(draft.expect("the id is free").definition.into_object());
        assert!(statuses.list("statuses").iter().any(|status| has(status, "id", "idea")));
    }
}
