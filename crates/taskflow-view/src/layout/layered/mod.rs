//! Top-down layout in rows. Rows of nodes alternate with rows of labels.
//!
//! Each edge gets one vertical lane through all the rows between its ends, and its label sits on
//! that lane. So an arrow has the same few corners however long it is, and it slants only in the
//! gaps between rows, where there is nothing to cut.
//!
//! The steps that search count their work and stop at a fixed amount. They read no clock, so the
//! picture is the same on every machine.

mod arrows;
mod columns;
mod grid;
mod order;
mod ranks;
mod simplex;

use self::grid::Grid;
use super::{Layout, Sizes};
use crate::Diagram;

pub(super) fn layout(diagram: &Diagram, sizes: &Sizes) -> Layout {
    let mut grid = Grid::new(diagram, sizes, &ranks::assign(diagram));
    order::reduce_crossings(&mut grid);
    arrows::draw(diagram, sizes, &grid, &columns::assign(&grid))
}
