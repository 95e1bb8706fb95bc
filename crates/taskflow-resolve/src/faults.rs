//! Works out which definitions an error affects, so that the rest of the registry can still be
//! used.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexSet;
use taskflow_schema::{DefinitionId, DefinitionKind, Diagnostic, ModuleKind};

use crate::{Entry, Registry};

/// The definitions that could not be read.
#[derive(Default)]
pub(crate) struct Unread {
    pub(crate) ids: IndexSet<DefinitionId>,
    /// The unread definitions whose kind cannot be or contain a move or a handover.
    pub(crate) routeless: HashSet<DefinitionId>,
}

impl Registry {
    /// Records the definitions that `errors` affect, and removes each flow whose moves and
    /// handovers may be wrong because of them.
    pub(crate) fn isolate_faults(mut self, unread: &Unread, errors: &[Diagnostic]) -> Self {
        let errors = errors.iter().filter(|problem| problem.is_error());
        let files: HashSet<_> =
            errors.filter_map(|error| Some(&*error.location.as_ref()?.file)).collect();
        let users = self.users();
        let has_error =
            |entry: &Entry| entry.origin.file().is_some_and(|file| files.contains(file));
        let invalid = self.entries.iter().filter(|(_, entry)| has_error(entry));
        let undefined = users.keys().filter(|id| !self.entries.contains_key(*id));
        let causes: IndexSet<_> =
            unread.ids.iter().chain(invalid.map(|(id, _)| id)).chain(undefined).collect();

        let spread = |causes: Vec<&DefinitionId>,
                      reaches: &dyn Fn(&DefinitionId, &DefinitionId) -> bool| {
            let mut pending: VecDeque<_> = causes.into_iter().map(|id| (id, id)).collect();
            let mut affected = HashMap::new();
            while let Some((id, cause)) = pending.pop_front() {
                if !affected.contains_key(id) {
                    affected.insert(id.clone(), cause.clone());
                    let reached =
                        users.get(id).into_iter().flatten().filter(|user| reaches(id, user));
                    pending.extend(reached.map(|user| (user, cause)));
                }
            }
            affected
        };
        let may_route = |id: &DefinitionId| match self.entries.get(id).and_then(Entry::module) {
            _ if unread.ids.contains(id) => !unread.routeless.contains(id),
            module => module.is_none_or(|module| !ModuleKind::is_routeless(module.kind.name())),
        };
        // A module in a flow's `install` list does not affect the flow's moves and handovers.
        let shapes_routes = |id: &DefinitionId, user: &DefinitionId| {
            may_route(user)
                && (id.kind(), user.kind()) != (DefinitionKind::Module, DefinitionKind::Flow)
        };
        let mut in_doubt =
            spread(causes.iter().copied().filter(|id| may_route(id)).collect(), &shapes_routes);
        in_doubt.retain(|id, _| id.kind() == DefinitionKind::Flow);
        let mut faults = spread(causes.into_iter().collect(), &|_, _| true);

        // If a flow's override is unreadable, the user does not mean the flow that it overrides.
        let is_left_out = |id: &DefinitionId| {
            in_doubt.contains_key(id)
                || (id.kind() == DefinitionKind::Flow && unread.ids.contains(id))
        };
        self.routes.retain(|flow, _| !is_left_out(&flow.clone().into()));
        self.entries.retain(|id, _| !is_left_out(id));
        self.bundles = crate::bundles::BundleGraph::new(&self.entries);
        faults.extend(in_doubt);
        Self { faults, has_faults: true, ..self }
    }
}
