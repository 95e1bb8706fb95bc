//! Gives each row its height, and leads each arrow from its node along its lane to the other node.

use super::grid::Grid;
use crate::Diagram;
use crate::layout::{Layout, Path, Rect, Sizes, Vector, vector};

/// The least room between two rows, in which arrows slant.
const ROW_GAP: f64 = 48.0;
/// A gap grows by this share of its widest slant, so that long slants can be told apart.
const GAP_PER_SLANT: f64 = 0.08;
const MAX_ROW_GAP: f64 = 240.0;
/// How far an arrow runs straight beyond a row.
const STUB: f64 = 10.0;
/// How far an arrow runs straight at its end, which leaves room for its head.
const HEAD_STUB: f64 = 20.0;
/// The distance between two arrows on one side of a node, where the node is wide enough.
const PORT_SPACING: f64 = 20.0;
/// The distance from the middle of a loop to each of its two legs.
const LOOP_RADIUS: f64 = 10.0;

/// The top and bottom of a row.
#[derive(Clone, Copy)]
struct Band {
    top: f64,
    bottom: f64,
}

/// Where an edge meets its two nodes.
#[derive(Clone, Copy, Default)]
struct Ports {
    start: Vector,
    end: Vector,
}

pub(super) fn draw(diagram: &Diagram, sizes: &Sizes, grid: &Grid, columns: &[f64]) -> Layout {
    let bands = bands(grid, columns);
    let centre = |item: usize| {
        let band = bands[grid.items[item].box_row];
        vector(columns[item], (band.top + band.bottom) / 2.0)
    };
    let nodes = sizes.nodes.iter().enumerate();
    let nodes: Vec<_> = nodes.map(|(node, &size)| Rect { centre: centre(node), size }).collect();
    let ports = ports(diagram, &nodes, &columns[grid.node_count..]);

    let edges = diagram.edges.iter().zip(ports).enumerate().map(|(index, (edge, ports))| {
        let lane = grid.node_count + index;
        let label = Rect { centre: centre(lane), size: sizes.labels[index] };
        let (x, item) = (columns[lane], &grid.items[lane]);
        let [from, to] = [edge.from, edge.to].map(|node| bands[grid.items[node].box_row]);
        let (top, bottom) = (bands[item.first_row].top - STUB, bands[item.last_row].bottom + STUB);
        let (leave, along, arrive) = if edge.from == edge.to {
            let (left, right, turn) = (x - LOOP_RADIUS, x + LOOP_RADIUS, label.centre.y);
            let along = vec![(left, top), (left, turn), (right, turn), (right, top)];
            (from.bottom + STUB, along, to.bottom + HEAD_STUB)
        } else if from.top < to.top {
            (from.bottom + STUB, vec![(x, top), (x, bottom)], to.top - HEAD_STUB)
        } else {
            (from.top - STUB, vec![(x, bottom), (x, top)], to.bottom + HEAD_STUB)
        };
        let mut points = vec![ports.start, vector(ports.start.x, leave)];
        points.extend(along.into_iter().map(|(x, y)| vector(x, y)));
        points.extend([vector(ports.end.x, arrive), ports.end]);
        Path { points, label }
    });
    Layout { edges: edges.collect(), nodes }
}

fn bands(grid: &Grid, columns: &[f64]) -> Vec<Band> {
    let mut heights = vec![0.0_f64; grid.rows.len()];
    // The widest slant below each row.
    let mut slants = heights.clone();
    for (index, item) in grid.items.iter().enumerate() {
        heights[item.box_row] = heights[item.box_row].max(item.size.y);
        for &other in &item.below {
            let slant = (columns[index] - columns[other]).abs();
            slants[item.last_row] = slants[item.last_row].max(slant);
        }
    }
    let mut top = 0.0;
    let bands = heights.into_iter().zip(slants).map(|(height, slant)| {
        let band = Band { top, bottom: top + height };
        top = band.bottom + (ROW_GAP + slant * GAP_PER_SLANT).min(MAX_ROW_GAP).round();
        band
    });
    bands.collect()
}

/// Gives each end of each edge a place of its own on the top or bottom of its node, in the order of
/// the lanes and as near to its lane as the others allow.
fn ports(diagram: &Diagram, nodes: &[Rect], lanes: &[f64]) -> Vec<Ports> {
    let mut faces = vec![[Vec::new(), Vec::new()]; nodes.len()];
    for (index, edge) in diagram.edges.iter().enumerate() {
        let spread = if edge.from == edge.to { LOOP_RADIUS } else { 0.0 };
        let ends = [(edge.from, edge.to, -spread, true), (edge.to, edge.from, spread, false)];
        for (node, other, offset, is_start) in ends {
            let is_bottom = nodes[other].centre.y >= nodes[node].centre.y;
            faces[node][usize::from(is_bottom)].push((lanes[index] + offset, index, is_start));
        }
    }

    let mut ports = vec![Ports::default(); diagram.edges.len()];
    for (node, faces) in nodes.iter().zip(faces) {
        let (low, high) = (node.top_left(), node.top_left() + node.size);
        for (y, mut ends) in [low.y, high.y].into_iter().zip(faces) {
            ends.sort_by(|a, b| a.0.total_cmp(&b.0));
            let count = ends.len();
            let step = PORT_SPACING.min(node.size.x / (count + 1) as f64);
            let mut x = low.x;
            for (place, (lane, index, is_start)) in ends.into_iter().enumerate() {
                x = lane.min(high.x - step * (count - place) as f64).max(x + step);
                let Ports { start, end } = &mut ports[index];
                *(if is_start { start } else { end }) = vector(x, y);
            }
        }
    }
    ports
}
