//! Layout for a flow that places its agents itself. Each arrow bends just enough to be readable.

use super::{Layout, Path, Rect, Sizes, Vector, vector};
use crate::Diagram;

/// The limit for a position in `layout`: larger than any screen, and small enough for exact
/// arithmetic.
const MAX_COORDINATE: f64 = 100_000.0;
const ROW_GAP: f64 = 110.0;
const CLEARANCE: f64 = 14.0;
const BEND_STEP: f64 = 30.0;
const MAX_BENDS: u8 = 12;

pub(super) fn layout(diagram: &Diagram, sizes: &Sizes) -> Layout {
    let nodes = place_nodes(diagram, sizes);
    let mut layout = Layout { nodes, edges: Vec::new() };
    for (edge, &size) in diagram.edges.iter().zip(&sizes.labels) {
        let (from, to) = (layout.nodes[edge.from], layout.nodes[edge.to]);
        let bends = (0..=MAX_BENDS).map(|step| f64::from(step) * BEND_STEP);
        let paths = bends.flat_map(|bend| [-bend, bend]).map(|bend| path(from, to, bend, size));
        let best = layout.clearest(paths, [edge.from, edge.to]);
        layout.edges.extend(best);
    }
    layout
}

/// Places each node where the flow's `layout` says. Nodes with no position go in a row below the
/// others.
fn place_nodes(diagram: &Diagram, sizes: &Sizes) -> Vec<Rect> {
    let placed = diagram.nodes.iter().zip(&sizes.nodes).map(|(node, &size)| {
        let corner = node.pinned.as_ref()?;
        let [x, y] = [corner.x, corner.y].map(|at| at.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        Some(Rect { centre: vector(x, y) + size * 0.5, size })
    });
    let placed: Vec<_> = placed.collect();
    let bounds = placed.iter().flatten().copied().reduce(Rect::union).unwrap_or_default();
    let mut free = bounds.top_left() + vector(0.0, bounds.size.y + ROW_GAP);
    let mut next_free = |size: Vector| {
        let centre = free + size * 0.5;
        free.x += size.x + ROW_GAP;
        Rect { centre, size }
    };
    let nodes = placed.iter().zip(&sizes.nodes);
    nodes.map(|(rect, &size)| rect.unwrap_or_else(|| next_free(size))).collect()
}

/// A path whose middle stands `bend` to the side of the straight line.
fn path(from: Rect, to: Rect, bend: f64, size: Vector) -> Path {
    let (along, distance) = ((to.centre - from.centre).unit(), (to.centre - from.centre).length());
    let middle = from.exit(to.centre).toward(to.exit(from.centre), 0.5);
    let centre = if distance < 1.0 { from.centre } else { middle } + along.across() * bend;
    // A loop needs two sides.
    let spread = along * if distance < 1.0 { BEND_STEP } else { distance / 10.0 };
    let [before, after] = [centre - spread, centre + spread];
    let points = vec![from.exit(before), before, after, to.exit(after)];
    Path { points, label: Rect { centre, size } }
}

impl Layout {
    /// Picks the path whose label covers the fewest boxes, then the one with the fewest crossings,
    /// then the first.
    fn clearest(&self, paths: impl Iterator<Item = Path>, ends: [usize; 2]) -> Option<Path> {
        let (mut best, mut least_covered, mut least_crossed) = (None, usize::MAX, usize::MAX);
        // Stop counting once a path is worse than the best so far, since a crowded flow has much to
        // count.
        for path in paths {
            let covered = self.covered(&path).take(least_covered.saturating_add(1)).count();
            if covered > least_covered {
                continue;
            }
            let to_beat = if covered < least_covered { usize::MAX } else { least_crossed };
            let crossed = self.crossed(&path, ends).take(to_beat).count();
            if crossed < to_beat {
                (best, least_covered, least_crossed) = (Some(path), covered, crossed);
            }
        }
        best
    }

    fn labels(&self) -> impl Iterator<Item = Rect> {
        self.edges.iter().map(|path| path.label.grown(1.0))
    }

    /// The nodes and labels that the label of `path` would cover.
    fn covered(&self, path: &Path) -> impl Iterator<Item = Rect> {
        let room = path.label.grown(CLEARANCE);
        self.nodes.iter().copied().chain(self.labels()).filter(move |rect| rect.overlaps(room))
    }

    /// The nodes and labels that `path` would run through, and its own label once for each arrow
    /// that runs through that.
    fn crossed(&self, path: &Path, ends: [usize; 2]) -> impl Iterator<Item = Rect> {
        let others = self.nodes.iter().enumerate().filter(move |(index, _)| !ends.contains(index));
        let obstacles = others.map(|(_, rect)| rect.grown(CLEARANCE / 2.0)).chain(self.labels());
        let room = path.label.grown(CLEARANCE);
        let through_label = self.edges.iter().filter(move |other| other.crosses(room));
        obstacles.filter(|rect| path.crosses(*rect)).chain(through_label.map(move |_| room))
    }
}

impl Path {
    fn crosses(&self, rect: Rect) -> bool {
        self.points.windows(2).any(|ends| {
            let across = (ends[1] - ends[0]).across();
            let offset = rect.centre - ends[0];
            let reach = (across.x.abs() * rect.size.x + across.y.abs() * rect.size.y) / 2.0;
            (across.x * offset.x + across.y * offset.y).abs() < reach
                && Rect::point(ends[0]).union(Rect::point(ends[1])).overlaps(rect)
        })
    }
}
