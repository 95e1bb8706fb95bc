//! Orders each row so that few arrows cross.
//!
//! A sweep sorts each row by where its items' neighbours stand in the row before. Sweeps settle on
//! an order that depends on their start, so several starts are tried and the best result is kept.

use super::grid::{Grid, Side};

const MAX_STARTS: usize = 24;
const SWEEPS_PER_START: usize = 6;
/// How many places in rows all sweeps together may visit, so that a large flow gets fewer starts.
const WORK_LIMIT: usize = 600_000;
/// Fractions of a place in a row, in which a mean is taken without floating point.
const PRECISION: u64 = 1024;

pub(super) fn reduce_crossings(grid: &mut Grid) {
    let places: usize = grid.rows.iter().map(Vec::len).sum();
    let sweeps = (WORK_LIMIT / places.max(1)).clamp(2, MAX_STARTS * SWEEPS_PER_START);
    let mut sorter = Sorter::new(grid);
    let (mut fewest, mut best) = (usize::MAX, Vec::new());
    for sweep in 0..sweeps {
        if sweep > 0 && sweep % SWEEPS_PER_START == 0 {
            sorter.shuffle(sweep);
        }
        sorter.sweep(if sweep % 2 == 0 { Side::Above } else { Side::Below });
        sorter.swap_neighbours();
        let crossings = sorter.crossings();
        if crossings < fewest {
            (fewest, best) = (crossings, sorter.rows.clone());
        }
        if fewest == 0 {
            break;
        }
    }
    grid.rows = best;
}

struct Sorter<'a> {
    grid: &'a Grid,
    rows: Vec<Vec<usize>>,
    /// Where each item stands in each of its rows, from its first.
    places: Vec<Vec<usize>>,
}

impl<'a> Sorter<'a> {
    fn new(grid: &'a Grid) -> Self {
        let places = grid.items.iter().map(|item| vec![0; item.last_row - item.first_row + 1]);
        let mut sorter = Self { grid, rows: grid.rows.clone(), places: places.collect() };
        (0..grid.rows.len()).for_each(|row| sorter.note_places(row));
        sorter
    }

    fn note_places(&mut self, row: usize) {
        for (place, &item) in self.rows[row].iter().enumerate() {
            self.places[item][row - self.grid.items[item].first_row] = place;
        }
    }

    /// The places of what `item` is joined to, on one `side` of `row`.
    fn neighbours<'s>(
        &'s self,
        item: &'s usize,
        row: usize,
        side: Side,
    ) -> impl Iterator<Item = usize> {
        self.grid.joined(item, row, side).iter().map(move |&other| {
            let next_row = if side == Side::Above { row - 1 } else { row + 1 };
            self.places[other][next_row - self.grid.items[other].first_row]
        })
    }

    /// Gives the items an arbitrary order, which depends on `seed` alone.
    fn shuffle(&mut self, seed: usize) {
        let scramble = |n: u64| (n ^ (n >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        for row in 0..self.rows.len() {
            self.rows[row].sort_by_key(|&item| scramble(scramble(item as u64 + 1) ^ seed as u64));
            self.note_places(row);
        }
    }

    /// Sorts each row by the one on its `side`. An item with no neighbour there keeps its place.
    fn sweep(&mut self, side: Side) {
        let height = self.rows.len();
        for step in 1..height {
            let row = if side == Side::Above { step } else { height - 1 - step };
            let (mut slots, mut movers) = (Vec::new(), Vec::new());
            for (place, item) in self.rows[row].iter().enumerate() {
                let sum: usize = self.neighbours(item, row, side).sum();
                let count = self.grid.joined(item, row, side).len();
                if let Some(mean) = (sum as u64 * PRECISION).checked_div(count as u64) {
                    slots.push(place);
                    movers.push((mean, *item));
                }
            }
            movers.sort_by_key(|&(mean, _)| mean);
            for (place, (_, item)) in slots.into_iter().zip(movers) {
                self.rows[row][place] = item;
            }
            self.note_places(row);
        }
    }

    /// Swaps two items that stand side by side wherever that saves a crossing.
    fn swap_neighbours(&mut self) {
        for row in 0..self.rows.len() {
            for place in 1..self.rows[row].len() {
                let pair = [self.rows[row][place - 1], self.rows[row][place]];
                let [left, right] = pair.map(|item| &self.grid.items[item]);
                let share_one_row =
                    left.first_row.max(right.first_row) == left.last_row.min(right.last_row);
                if share_one_row && self.saving(pair, row) > 0 {
                    self.rows[row].swap(place - 1, place);
                    self.places[pair[0]][row - left.first_row] = place;
                    self.places[pair[1]][row - right.first_row] = place - 1;
                }
            }
        }
    }

    /// How many fewer crossings there would be with `right` before `left`.
    fn saving(&self, [left, right]: [usize; 2], row: usize) -> i64 {
        let mut saving = 0;
        for side in [Side::Above, Side::Below] {
            for a in self.neighbours(&left, row, side) {
                saving += self.neighbours(&right, row, side).map(|b| a.cmp(&b) as i64).sum::<i64>();
            }
        }
        saving
    }

    fn crossings(&self) -> usize {
        let mut crossings = 0;
        for (row, items) in self.rows.iter().enumerate() {
            // The lower ends of the lines that start further left, in order.
            let mut ends: Vec<usize> = Vec::new();
            for item in items {
                for end in self.neighbours(item, row, Side::Below) {
                    crossings += ends.len() - ends.partition_point(|&other| other <= end);
                }
                for end in self.neighbours(item, row, Side::Below) {
                    ends.insert(ends.partition_point(|&other| other <= end), end);
                }
            }
        }
        crossings
    }
}
