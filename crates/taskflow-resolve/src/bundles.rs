//! Which bundle holds which modules, and the bundles that hold themselves.

use petgraph::graph::NodeIndex;
use taskflow_schema::{Code, DefinitionId, Diagnostic, ModuleKind};

use crate::entry::{Entries, Entry};
use crate::graph::{Graph, cycles, graph};

/// An edge from each bundle to each member. A node's index is that of its registry entry.
#[derive(Debug, Clone)]
pub(crate) struct BundleGraph(Graph);

impl BundleGraph {
    pub(crate) fn new(entries: &Entries) -> Self {
        let bundles = entries.values().enumerate().filter(|(_, entry)| is_bundle(entry));
        let mut edges = bundles.flat_map(|(bundle, entry)| {
            entry.listed().filter_map(move |(_, id)| Some((bundle, entries.get_index_of(&id)?)))
        });
        Self(graph(entries.len(), &mut edges))
    }

    /// The members of the entry at `index`, the last one first. Only a bundle has any.
    pub(crate) fn members_reversed(&self, index: usize) -> impl Iterator<Item = usize> {
        // petgraph lists the newest edge first.
        self.0.neighbors(NodeIndex::new(index)).map(NodeIndex::index)
    }

    /// One error for each group of bundles that hold one another.
    pub(crate) fn check(&self, entries: &Entries) -> Vec<Diagnostic> {
        let errors = cycles(&self.0).into_iter().map(|cycle| {
            let ids: Vec<_> =
                cycle.iter().map(|node| entries[node.index()].definition.id()).collect();
            let first = &entries[cycle[0].index()];
            let index = first.listed().position(|(_, member)| member == ids[1]).unwrap_or(0);
            let path: Vec<_> = ids.iter().map(DefinitionId::as_str).collect();
            let message = format!("a bundle holds itself: {}", path.join(" -> "));
            Diagnostic::error(Code::BundleCycle, message)
                .at(first.origin.locate(&format!("modules/{index}")))
                .help("Remove one of these bundles from the `modules` of the bundle that lists it.")
        });
        errors.collect()
    }
}

fn is_bundle(entry: &Entry) -> bool {
    entry.module().is_some_and(|module| matches!(module.kind, ModuleKind::Bundle(_)))
}
