//! Finds mistakes in a flow before anyone runs it, and the path that leads to each.

mod clashes;
mod finding;
mod handovers;
mod loops;
mod reach;
mod walk;

use std::collections::HashSet;

use taskflow_schema::{AgentId, Code, Diagnostic};

pub(crate) use self::clashes::offer_own_agent;
pub use self::finding::Finding;
use self::finding::PathStep;
use self::walk::Walk;
use crate::{Layer, Registry, Routes, Selection};

impl Registry {
    /// The warnings of every flow that is installed or the project's own, and of the installed
    /// agents that are in no flow.
    pub fn analyze(&self, installed: &Selection) -> Vec<Diagnostic> {
        let flows = self.all_routes().filter(|routes| {
            let entry = self.entry(&routes.flow().clone().into());
            installed.flows.contains(routes.flow())
                || entry.is_some_and(|it| it.layer == Layer::Project)
        });
        let mut warnings: Vec<_> =
            flows.flat_map(|routes| self.analyze_flow(routes, installed)).collect();

        let alone = installed.agents.iter().filter(|(_, flows)| flows.is_empty());
        let alone = alone.filter_map(|(id, _)| self.agent(id));
        let routes: Vec<_> = alone.map(|agent| (&agent.id, self.own_route(agent))).collect();
        for (agent, route) in &routes {
            let missing =
                route.handovers.iter().filter(|next| !installed.agents.contains_key(&next.to));
            warnings.extend(missing.map(|next| handovers::missing_agent(self, agent, next)));
            warnings.extend(handovers::ambiguous(self, agent, route).into_iter().map(warning_of));
        }
        warnings.extend(loops::outside_flows(self, &routes).into_iter().map(warning_of));
        warnings.extend(self.unused_baseline(installed));
        warnings
    }

    /// The warnings of one flow. Each mistake gets one warning, and its consequences get none.
    pub fn analyze_flow(&self, routes: &Routes, installed: &Selection) -> Vec<Diagnostic> {
        self.findings(routes, installed).into_iter().map(warning_of).collect()
    }

    /// Like [`analyze_flow`](Self::analyze_flow), with the part of the flow behind each warning.
    pub fn findings(&self, routes: &Routes, installed: &Selection) -> Vec<Finding> {
        let flow = Walk::new(self, routes);
        let (mut findings, unreachable) = flow.unreachable_agents();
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
                let warning = warning.or_else(|| flow.skippable_step(next));
                faulty.extend(warning.as_ref().map(|_| &next.to));
                let step = || [PathStep::handover(agent, next)];
                findings.extend(warning.map(|warning| Finding::along(warning, step())));
            }
            findings.extend(handovers::ambiguous(self, agent, route));
            findings.extend(flow.undeclared_handovers(agent, route, &faulty));
        }
        findings.extend(flow.auto_cycles());
        let undefined = self.demands.undefined_checks(routes, &flow.origin).into_iter();
        findings.extend(undefined.map(|warning| Finding::along(warning, [])));

        // A missing or unreachable agent causes dead ends, which need no warning of their own.
        let mut codes = findings.iter().map(|found| found.warning.code);
        let explained =
            codes.any(|code| matches!(code, Code::MissingAgent | Code::UnreachableAgent));
        findings.extend(dead_ends.into_iter().filter(|_| !explained));
        for finding in &mut findings {
            clashes::blame_starts(routes, finding);
            clashes::blame_flow(self, routes, finding);
            let warning = &mut finding.warning;
            warning.message.insert_str(0, &format!("in the flow `{}`, ", routes.flow()));
            warning.id = Some(routes.flow().clone().into());
        }
        findings
    }

    /// Warns of each module that a pack adds to the baseline, if every installed agent opts out of
    /// the baseline.
    pub fn unused_baseline(&self, installed: &Selection) -> Vec<Diagnostic> {
        let mut agents = installed.agents.keys().filter_map(|id| self.agent(id)).peekable();
        if agents.peek().is_none() || agents.any(|agent| agent.inherits_baseline()) {
            return Vec::new();
        }
        let reached = self.installed(installed, taskflow_schema::HarnessSet::ALL);
        let entries = self.baseline.iter().filter_map(|id| self.entry(&id.clone().into()));
        let warnings = entries.filter(|entry| entry.layer != Layer::BuiltIn).filter_map(|entry| {
            let id = Some(entry.definition.id()).filter(|id| !reached.contains(id))?;
            let message = format!(
                "a pack adds `{}` to every agent's baseline, but it reaches no prompt: each \
                 installed agent is a rule or has `baseline: false`, as imported commands do",
                id.as_str()
            );
            let help = "Remove `baseline: false` from the agents that should have it, or list the \
                        module in a rule, which the pack's `install` can bring.";
            let warning = Diagnostic::warning(Code::UnusedBaseline, message);
            Some(warning.at(entry.origin.locate("id")).about(id).help(help))
        });
        warnings.collect()
    }
}

fn warning_of(finding: Finding) -> Diagnostic {
    finding.warning
}
