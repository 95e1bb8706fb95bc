//! The rows of a layered layout, and the nodes and lanes that stand in them.

use crate::Diagram;
use crate::layout::{Sizes, Vector, vector};

/// The least room in which a loop can turn, even one without a label.
const LOOP_SIZE: Vector = vector(36.0, 24.0);

pub(super) struct Grid {
    /// The diagram's nodes, then a lane for each of its edges.
    pub(super) items: Vec<Item>,
    pub(super) node_count: usize,
    /// The items of each row, from left to right. A long lane is in many rows, and two lanes
    /// have the same order in all the rows that they share.
    pub(super) rows: Vec<Vec<usize>>,
}

/// A node, or the lane of an edge.
pub(super) struct Item {
    pub(super) first_row: usize,
    pub(super) last_row: usize,
    /// The row of the item's box or label. The item has no width in its other rows.
    pub(super) box_row: usize,
    pub(super) size: Vector,
    /// The items that it is joined to in the row before its first.
    pub(super) above: Vec<usize>,
    /// The items that it is joined to in the row after its last.
    pub(super) below: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Above,
    Below,
}

impl Item {
    /// Whether this lane joins two nodes of neighbouring ranks.
    pub(super) fn is_short_edge(&self) -> bool {
        self.first_row == self.last_row && !self.below.is_empty()
    }

    fn in_one_row(row: usize, size: Vector) -> Self {
        let (above, below) = (Vec::new(), Vec::new());
        Self { first_row: row, last_row: row, box_row: row, size, above, below }
    }
}

impl Grid {
    pub(super) fn new(diagram: &Diagram, sizes: &Sizes, ranks: &[usize]) -> Self {
        let nodes = ranks.iter().zip(&sizes.nodes);
        let mut items: Vec<_> =
            nodes.map(|(rank, &size)| Item::in_one_row(rank * 2, size)).collect();
        for (edge, &size) in diagram.edges.iter().zip(&sizes.labels) {
            let (from_row, to_row) = (items[edge.from].box_row, items[edge.to].box_row);
            // A label stands next to the node that its arrow leaves.
            let (upper, lower, label_row) = if from_row <= to_row {
                (edge.from, edge.to, from_row + 1)
            } else {
                (edge.to, edge.from, from_row - 1)
            };
            let (index, mut lane) = (items.len(), Item::in_one_row(label_row, size));
            lane.above.push(upper);
            items[upper].below.push(index);
            if upper == lower {
                lane.size = vector(size.x.max(LOOP_SIZE.x), size.y.max(LOOP_SIZE.y));
            } else {
                lane.first_row = items[upper].box_row + 1;
                lane.last_row = items[lower].box_row - 1;
                lane.below.push(lower);
                items[lower].above.push(index);
            }
            items.push(lane);
        }

        let height = items.iter().map(|item| item.last_row + 1).max().unwrap_or(0);
        let mut rows = vec![Vec::new(); height];
        for (index, item) in items.iter().enumerate() {
            rows[item.first_row..=item.last_row].iter_mut().for_each(|row| row.push(index));
        }
        Self { items, node_count: ranks.len(), rows }
    }

    /// What `item` is joined to in the row on one `side` of `row`. A lane that goes on is joined to itself.
    pub(super) fn joined<'a>(&'a self, item: &'a usize, row: usize, side: Side) -> &'a [usize] {
        let Item { first_row, last_row, above, below, .. } = &self.items[*item];
        match side {
            Side::Above if row == *first_row => above,
            Side::Below if row == *last_row => below,
            _ => std::slice::from_ref(item),
        }
    }
}
