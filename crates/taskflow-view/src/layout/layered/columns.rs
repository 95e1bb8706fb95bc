//! Chooses how far right each node and lane stands, so that arrows slant as little as they can.

use super::grid::Grid;
use super::simplex::{self, Constraint};

/// The room that a node keeps free on each side.
const NODE_MARGIN: f64 = 16.0;
const LABEL_MARGIN: f64 = 12.0;
const LINE_MARGIN: f64 = 8.0;
/// An arrow between neighbouring ranks is the main line of a flow, and is kept straight first.
const SHORT_EDGE_WEIGHT: i64 = 4;
const CENTRING_ROUNDS: usize = 4;

/// The x of each item's centre.
pub(super) fn assign(grid: &Grid) -> Vec<f64> {
    let separations = separations(grid);
    let (mut constraints, mut count) = (separations.clone(), grid.items.len());
    for (lane, item) in grid.items.iter().enumerate().skip(grid.node_count) {
        let weight = if item.is_short_edge() { SHORT_EDGE_WEIGHT } else { 1 };
        for &node in item.above.iter().chain(&item.below) {
            // Add a helper variable that is left of both and is pulled toward both. Its cheapest
            // position costs the distance between the lane and the node.
            let low = count;
            constraints.extend([lane, node].map(|high| Constraint { low, high, gap: 0, weight }));
            count += 1;
        }
    }
    let mut columns = simplex::solve(count, constraints);
    columns.truncate(grid.items.len());
    centre_nodes(grid, &separations, &mut columns);
    columns.into_iter().map(|x| x as f64).collect()
}

/// The least distance between each two items that stand side by side in some row.
fn separations(grid: &Grid) -> Vec<Constraint> {
    let reach = |index: usize, row: usize| {
        let item = &grid.items[index];
        if row != item.box_row || item.size.x == 0.0 {
            LINE_MARGIN
        } else {
            item.size.x / 2.0 + if index < grid.node_count { NODE_MARGIN } else { LABEL_MARGIN }
        }
    };
    let mut separations: Vec<Constraint> = Vec::new();
    // Two lanes run side by side for many rows, and need one constraint for all of them.
    let mut latest: Vec<Option<usize>> = vec![None; grid.items.len()];
    for (row, items) in grid.rows.iter().enumerate() {
        for &[low, high] in items.array_windows() {
            let gap = (reach(low, row) + reach(high, row)).ceil() as i64;
            match latest[low].filter(|&index| separations[index].high == high) {
                Some(index) => separations[index].gap = separations[index].gap.max(gap),
                None => {
                    latest[low] = Some(separations.len());
                    separations.push(Constraint { low, high, gap, weight: 0 });
                }
            }
        }
    }
    separations
}

/// Moves each node halfway between its two middle lanes. Any position between them costs the same,
/// and halfway looks best.
fn centre_nodes(grid: &Grid, separations: &[Constraint], columns: &mut [i64]) {
    let mut beside = vec![Vec::new(); columns.len()];
    for separation in separations {
        beside[separation.low].push(separation);
        beside[separation.high].push(separation);
    }
    for node in (0..CENTRING_ROUNDS).flat_map(|_| 0..grid.node_count) {
        let item = &grid.items[node];
        let lanes = item.above.iter().chain(&item.below);
        let short = lanes.filter(|&&lane| grid.items[lane].is_short_edge());
        let mut lanes: Vec<_> = short.map(|&lane| columns[lane]).collect();
        lanes.sort_unstable();
        let Some(upper_middle) = lanes.get(lanes.len() / 2) else { continue };
        let mut x = lanes[(lanes.len() - 1) / 2].midpoint(*upper_middle);
        for &&Constraint { low, high, gap, .. } in &beside[node] {
            x = if low == node { x.min(columns[high] - gap) } else { x.max(columns[low] + gap) };
        }
        columns[node] = x;
    }
}
