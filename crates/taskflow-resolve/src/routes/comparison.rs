//! Whether two versions of a flow let tasks do the same.

use std::collections::BTreeSet;

use taskflow_schema::AgentId;

use super::{LinkEnd, Routes};

impl Routes {
    /// Whether `other` has the same statuses, evidence, moves and handovers. `renamed` gives the id
    /// that each agent of this flow has there. Titles, colours and conditions are only text.
    pub fn has_rules_of(&self, other: &Self, renamed: &dyn Fn(&AgentId) -> AgentId) -> bool {
        self.rules(renamed) == other.rules(&AgentId::clone)
    }

    /// A line for each rule, so that their order in the definitions does not count.
    fn rules(&self, id: &dyn Fn(&AgentId) -> AgentId) -> BTreeSet<String> {
        let mut rules = BTreeSet::from([format!("first {}", self.first_status().id)]);
        rules.extend(
            self.statuses().map(|it| {
                format!("status {:?}", (&it.id, it.terminal, &it.evidence, &it.reject_to))
            }),
        );
        rules.extend(self.states().map(|it| format!("state {} {}", it.id, it.maps_to)));
        rules.extend(self.entry_agents().iter().map(|agent| format!("entry {}", id(agent))));
        rules.extend(self.links().iter().map(|link| match &link.to {
            LinkEnd::Agent(to) => format!("edge {} {} {:?}", id(&link.from), id(to), link.on),
            LinkEnd::Status(to) => format!("end {} {to}", id(&link.from)),
        }));
        for (agent, route) in self.agents().map(|(agent, route)| (id(agent), route)) {
            rules.extend(route.moves.iter().map(|it| {
                format!("move {agent} {:?}", (BTreeSet::from_iter(&it.from), &it.to, &it.needs))
            }));
            rules.extend(route.handovers.iter().map(|it| {
                format!("handover {agent} {:?}", (id(&it.to), &it.on, it.mode, it.limit))
            }));
        }
        rules
    }
}
