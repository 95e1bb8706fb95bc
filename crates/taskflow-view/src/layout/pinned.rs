//! Layout for a flow that places its agents itself. Each arrow bends just enough to be readable.

use super::{Layout, Path, Rect, Sizes, Vector, vector};
use crate::Diagram;

/// Further out than any screen, and near enough for exact arithmetic.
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
        let best = paths.min_by_key(|path| layout.clashes(path, [edge.from, edge.to]));
        layout.edges.extend(best);
    }
    layout
}

/// The nodes that have no place stand in a row below the others.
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
    placed
        .iter()
        .zip(&sizes.nodes)
        .map(|(rect, &size)| rect.unwrap_or_else(|| next_free(size)))
        .collect()
}

/// A path whose middle stands `bend` to the side of the straight line.
fn path(from: Rect, to: Rect, bend: f64, size: Vector) -> Path {
    let (along, distance) = ((to.centre - from.centre).unit(), (to.centre - from.centre).length());
    let middle = from.exit(to.centre).toward(to.exit(from.centre), 0.5);
    let centre = if distance < 1.0 { from.centre } else { middle } + along.across() * bend;
    // A loop needs two sides.
    let spread = along * if distance < 1.0 { BEND_STEP } else { distance / 10.0 };
    let [before, after] = [centre - spread, centre + spread];
    Path {
        points: vec![from.exit(before), before, after, to.exit(after)],
        label: Rect { centre, size },
    }
}

impl Layout {
    /// How much `path` would hide or be hidden, a covered label counting most.
    fn clashes(&self, path: &Path, ends: [usize; 2]) -> (usize, usize) {
        let labels = || self.edges.iter().map(|other| other.label.grown(1.0));
        let room = path.label.grown(CLEARANCE);
        let covered = self.nodes.iter().copied().chain(labels()).filter(|rect| rect.overlaps(room));

        let others = self.nodes.iter().enumerate().filter(|(index, _)| !ends.contains(index));
        let obstacles = others.map(|(_, rect)| rect.grown(CLEARANCE / 2.0)).chain(labels());
        let crossed = obstacles.filter(|rect| path.crosses(*rect)).count();
        (covered.count(), crossed + self.edges.iter().filter(|other| other.crosses(room)).count())
    }
}

impl Path {
    fn crosses(&self, rect: Rect) -> bool {
        self.points.windows(2).any(|ends| {
            let across = (ends[1] - ends[0]).across();
            let offset = rect.centre - ends[0];
            let reach = (across.x.abs() * rect.size.x + across.y.abs() * rect.size.y) / 2.0;
            Rect::point(ends[0]).union(Rect::point(ends[1])).overlaps(rect)
                && (across.x * offset.x + across.y * offset.y).abs() < reach
        })
    }
}
