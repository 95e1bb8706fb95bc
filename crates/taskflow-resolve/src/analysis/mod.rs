//! Proves a flow sound before anyone runs it, or shows the path on which it is not.

mod baseline;
mod handovers;
mod loops;
mod reach;
mod walk;

use std::collections::HashSet;

use taskflow_schema::{AgentId, Diagnostic};

use self::walk::Walk;
use crate::{Layer, Registry, Routes, Selection};

impl Registry {
    /// The warnings of every flow that is installed or the project's own, and of the installed
    /// agents that are in no flow.
    pub fn analyze(&self, installed: &Selection) -> Vec<Diagnostic> {
        let is_own = |routes: &Routes| {
            self.entry(&routes.flow().clone().into())
                .is_some_and(|entry| entry.layer == Layer::Project)
        };
        let flows = self
            .all_routes()
            .filter(|routes| installed.flows.contains(routes.flow()) || is_own(routes));
        let mut warnings: Vec<_> =
            flows.flat_map(|routes| self.analyze_flow(routes, installed)).collect();

        let alone = installed
            .agents
            .iter()
            .filter(|(_, flows)| flows.is_empty())
            .filter_map(|(id, _)| self.agent(id));
        let routes: Vec<_> = alone.map(|agent| (&agent.id, self.own_route(agent))).collect();
        for (agent, route) in &routes {
            let missing =
                route.handovers.iter().filter(|next| !installed.agents.contains_key(&next.to));
            warnings.extend(missing.map(|next| handovers::missing_agent(self, agent, next)));
            warnings.extend(handovers::ambiguous(self, agent, route));
        }
        warnings.extend(loops::outside_flows(self, &routes));
        warnings.extend(self.unused_baseline(installed));
        warnings
    }

    /// The warnings of one flow. Each mistake gets one: what merely follows from it is left out.
    pub fn analyze_flow(&self, routes: &Routes, installed: &Selection) -> Vec<Diagnostic> {
        let flow = Analysis { registry: self, routes, walk: Walk::new(routes) };
        let (mut warnings, unreachable) = flow.unreachable_agents();
        let dead_ends = flow.dead_ends();
        for (agent, route) in routes.agents().filter(|(agent, _)| !unreachable.contains(agent)) {
            let is_installed = |other: &AgentId| {
                routes.route(other).is_some() || installed.agents.contains_key(other)
            };
            let mut faulty = HashSet::new();
            for next in &route.handovers {
                let warning = flow.dead_handover(agent, next, dead_ends.is_empty()).or_else(|| {
                    (!is_installed(&next.to)).then(|| handovers::missing_agent(self, agent, next))
                });
                faulty.extend(warning.as_ref().map(|_| &next.to));
                warnings.extend(warning);
            }
            warnings.extend(handovers::ambiguous(self, agent, route));
            warnings.extend(flow.undeclared_handovers(agent, route, &faulty));
        }
        warnings.extend(flow.auto_cycles());
        warnings.extend(self.undefined_checks(routes));

        // A task that is stuck because an agent is absent or cut off has been explained already.
        let explained = warnings
            .iter()
            .any(|warning| matches!(warning.code, "missing-agent" | "unreachable-agent"));
        warnings.extend(dead_ends.into_iter().filter(|_| !explained));
        for warning in &mut warnings {
            warning.message.insert_str(0, &format!("in the flow `{}`, ", routes.flow()));
            warning.id = Some(routes.flow().clone().into());
        }
        warnings
    }
}

struct Analysis<'a> {
    registry: &'a Registry,
    routes: &'a Routes,
    walk: Walk,
}

impl Analysis<'_> {
    fn locate(&self, pointer: &str) -> Option<taskflow_schema::Location> {
        self.registry.origin(self.routes.flow().clone()).locate(pointer)
    }
}
