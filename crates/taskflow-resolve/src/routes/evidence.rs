//! The evidence that each move needs: what the flow requires, plus what the config requires.

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    CONFIG_PATH, CheckName, Code, Config, Diagnostic, Evidence, FlowId, Origin, StatusId,
    did_you_mean,
};

use super::Routes;

/// The checks that a project's config defines, and the evidence that it requires.
#[derive(Debug, Clone, Default)]
pub(crate) struct ConfigEvidence {
    /// The names of the config's checks.
    checks: Vec<CheckName>,
    by_status: IndexMap<StatusId, Evidence>,
}

impl ConfigEvidence {
    pub(crate) fn of(config: &Config) -> Self {
        Self { checks: config.checks.keys().cloned().collect(), by_status: config.evidence.clone() }
    }

    /// The evidence that the flow and the config require for `status`, with `allChecks` expanded to
    /// names.
    pub(super) fn for_status(&self, routes: Option<&Routes>, status: &StatusId) -> Evidence {
        let in_flow = |name: &StatusId| routes?.status(name);
        let means_status =
            |name: &StatusId| in_flow(name).map_or(name, |named| &named.id) == status;
        let configured = self.by_status.iter().filter(|(name, _)| means_status(name));
        let own = in_flow(status).map(|status| &status.evidence);
        let (mut checks, mut docs) = (IndexSet::new(), IndexSet::new());
        let mut evidence = Evidence::default();
        for demand in own.into_iter().chain(configured.map(|(_, demand)| demand)) {
            checks.extend(&demand.checks);
            checks.extend(self.checks.iter().filter(|_| demand.all_checks));
            docs.extend(&demand.docs);
            evidence.branch = evidence.branch.max(demand.branch);
            evidence.approval |= demand.approval;
        }
        evidence.checks = checks.into_iter().cloned().collect();
        evidence.docs = docs.into_iter().cloned().collect();
        evidence
    }

    fn undefined<'a>(
        &self,
        evidence: &'a Evidence,
    ) -> impl Iterator<Item = (usize, &'a CheckName)> {
        evidence.checks.iter().enumerate().filter(|(_, check)| !self.checks.contains(check))
    }

    fn how_to_define(&self, check: &CheckName) -> String {
        let define = format!("Add `\"checks\": {{\"{check}\": \"COMMAND\"}}` to `{CONFIG_PATH}`.");
        did_you_mean(check.as_str(), &self.checks, define)
    }

    /// Reports unknown statuses and checks in the config's `evidence`. A misspelt status would
    /// require nothing, and a misspelt check could never pass.
    pub(crate) fn check(
        &self,
        flows: &IndexMap<FlowId, Routes>,
        config: &Origin,
    ) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for (status, evidence) in &self.by_status {
            if flows.values().all(|routes| routes.status(status).is_none()) {
                let known = flows.values().flat_map(Routes::statuses).map(|status| &status.id);
                let message = format!("`evidence` names `{status}`, a status that no flow has");
                let help = did_you_mean(status.as_str(), known, "Remove the entry.");
                let warning = Diagnostic::warning(Code::UnknownStatus, message).help(help);
                problems.push(warning.at(config.locate_key(&format!("evidence/{status}"))));
            }
            problems.extend(self.undefined(evidence).map(|(index, check)| {
                let message = format!("`evidence` names the check `{check}`, which is not defined");
                Diagnostic::error(Code::UnknownCheck, message)
                    .at(config.locate(&format!("evidence/{status}/checks/{index}")))
                    .help(self.how_to_define(check))
            }));
        }
        problems
    }

    /// Warns of each check that a flow needs and the config does not define. This is not an error,
    /// because the flow may come from a pack and never be used.
    pub(crate) fn undefined_checks(&self, routes: &Routes, origin: &Origin) -> Vec<Diagnostic> {
        let warnings = routes.statuses().enumerate().flat_map(|(place, status)| {
            self.undefined(&status.evidence).map(move |(index, check)| {
                let message = format!(
                    "no task can reach `{}`: it needs the check `{check}`, which the config does \
                     not define",
                    status.id
                );
                Diagnostic::warning(Code::UnknownCheck, message)
                    .at(origin.locate(&format!("statuses/{place}/evidence/checks/{index}")))
                    .help(self.how_to_define(check))
            })
        });
        warnings.collect()
    }
}
