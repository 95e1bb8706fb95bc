//! The graph of bundles: its cycles, and its expansion in linear time without recursion.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use petgraph::graph::{DiGraph, NodeIndex};
use taskflow_schema::{Code, DefinitionId, Diagnostic, HarnessSet, Module, ModuleId, ModuleKind};

use crate::cycles::cycles;
use crate::{Entry, Registry};

/// The most bundles of a trail to show. With whole trails, output would grow with the square of the
/// nesting depth.
const MAX_SHOWN_BUNDLES: usize = 16;

/// An edge from each bundle to each member. A node's index is that of its registry entry.
#[derive(Debug, Clone)]
pub(crate) struct BundleGraph(DiGraph<(), ()>);

impl BundleGraph {
    pub(crate) fn new(entries: &IndexMap<DefinitionId, Entry>) -> Self {
        let mut graph = DiGraph::with_capacity(entries.len(), 0);
        for _ in entries {
            graph.add_node(());
        }
        for (bundle, entry) in entries.values().enumerate().filter(|(_, entry)| is_bundle(entry)) {
            for member in entry.listed().filter_map(|(_, id)| entries.get_index_of(&id)) {
                graph.add_edge(NodeIndex::new(bundle), NodeIndex::new(member), ());
            }
        }
        Self(graph)
    }
}

fn is_bundle(entry: &Entry) -> bool {
    entry.module().is_some_and(|module| matches!(module.kind, ModuleKind::Bundle(_)))
}

impl Registry {
    /// One error for each group of bundles that hold one another.
    pub(crate) fn cycles(&self) -> Vec<Diagnostic> {
        cycles(&self.bundles.0)
            .into_iter()
            .map(|cycle| {
                let ids: Vec<_> =
                    cycle.iter().map(|node| self.entries[node.index()].definition.id()).collect();
                let first = &self.entries[cycle[0].index()];
                let index = first.listed().position(|(_, member)| member == ids[1]).unwrap_or(0);
                let path: Vec<_> = ids.iter().map(DefinitionId::as_str).collect();
                Diagnostic::error(
                    Code::BundleCycle,
                    format!("a bundle holds itself: {}", path.join(" -> ")),
                )
                .at(first.origin.locate(&format!("modules/{index}")))
                .help("Remove one of these bundles from the `modules` of the bundle that lists it.")
            })
            .collect()
    }
}

/// Expands lists of modules. The first occurrence of an id wins, across all calls.
pub(crate) struct Expansion<'r> {
    registry: &'r Registry,
    audience: HarnessSet,
    seen: HashSet<NodeIndex>,
}

impl<'r> Expansion<'r> {
    /// An expansion that leaves out each module, with its members, that targets none of `audience`.
    pub(crate) fn new(registry: &'r Registry, audience: HarnessSet) -> Self {
        Self { registry, audience, seen: HashSet::new() }
    }

    /// Visits `root` and all that it holds, depth first, each bundle just before its members.
    pub(crate) fn visit(&mut self, root: &ModuleId, mut each: impl FnMut(&'r Module, Trail)) {
        let Some(index) = self.registry.entries.get_index_of(&DefinitionId::Module(root.clone()))
        else {
            return;
        };
        let mut stack = vec![(NodeIndex::new(index), Trail::default())];
        while let Some((node, trail)) = stack.pop() {
            let module = self.registry.entries[node.index()].module_read_by(self.audience);
            let Some(module) = module.filter(|module| module.target.overlaps(self.audience)) else {
                continue;
            };
            if !self.seen.insert(node) {
                continue;
            }
            if let ModuleKind::Bundle(_) = module.kind {
                let inner = trail.through(&module.id);
                // petgraph lists the newest edge first, so the first member ends up on top of the
                // stack.
                stack.extend(
                    self.registry.bundles.0.neighbors(node).map(|member| (member, inner.clone())),
                );
            }
            each(module, trail);
        }
    }
}

/// The bundles that a module came through. Modules share the outer part of their trails.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<Link>>);

struct Link {
    bundle: ModuleId,
    outer: Trail,
    /// How many bundles the trail has, with this one.
    depth: usize,
}

impl Trail {
    /// The bundles, outermost first.
    pub fn bundles(&self) -> Vec<ModuleId> {
        self.innermost(usize::MAX)
    }

    /// The bundles to show, outermost first, and how many further out are left off.
    pub fn abridged(&self) -> (Vec<ModuleId>, usize) {
        (self.innermost(MAX_SHOWN_BUNDLES), self.depth().saturating_sub(MAX_SHOWN_BUNDLES))
    }

    fn through(&self, bundle: &ModuleId) -> Self {
        let link = Link { bundle: bundle.clone(), outer: self.clone(), depth: self.depth() + 1 };
        Self(Some(Arc::new(link)))
    }

    fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.depth)
    }

    fn innermost(&self, count: usize) -> Vec<ModuleId> {
        let links = std::iter::successors(self.0.as_deref(), |link| link.outer.0.as_deref());
        let mut bundles: Vec<_> = links.take(count).map(|link| link.bundle.clone()).collect();
        bundles.reverse();
        bundles
    }
}

/// Drops the chain in a loop. The default drop would recurse once for each bundle, and could
/// overflow the stack.
impl Drop for Trail {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.outer.0.take();
        }
    }
}

impl fmt::Debug for Trail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bundles().fmt(f)
    }
}

impl serde::Serialize for Trail {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bundles().serialize(serializer)
    }
}
