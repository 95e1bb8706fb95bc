//! How a module came to be part of an agent: for which reason, and through which bundles.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use taskflow_schema::ModuleId;

/// The most bundles of a trail to show. With whole trails, output would grow with the square of the
/// nesting depth.
const MAX_SHOWN_BUNDLES: usize = 16;

/// Why something is part of an agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The agent's own definition lists it.
    Listed,
    /// It is in the baseline, which every agent gets unless it opts out.
    Baseline,
    /// The config's `extend` adds it.
    Extend,
    /// An edge of a flow adds it.
    FlowEdge,
    /// A template includes it.
    Included,
}

/// The bundles that a module came through. Modules share the outer part of their trails.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<TrailLink>>);

struct TrailLink {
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

    pub(crate) fn through(&self, bundle: &ModuleId) -> Self {
        let link =
            TrailLink { bundle: bundle.clone(), outer: self.clone(), depth: self.depth() + 1 };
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

impl Serialize for Trail {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bundles().serialize(serializer)
    }
}
