//! Places variables on a line, as close together as their constraints allow, by the network simplex
//! method. It gives both the ranks and the columns.
//!
//! A spanning tree of constraints that hold with no slack fixes every value. Each step finds a
//! subtree that would cost less further along, and slides it until another constraint stops it.

/// The most visits to variables and constraints. Every step satisfies all constraints, so stopping
/// early gives a valid result that is only less compact.
const WORK_LIMIT: usize = 40_000_000;
/// Limits the number of steps. A step may slide by zero, and such steps could repeat for ever.
const STEPS_PER_VARIABLE: usize = 20;

/// `high` is at least `gap` above `low`, and each unit between the two costs `weight`.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub(super) low: usize,
    pub(super) high: usize,
    pub(super) gap: i64,
    pub(super) weight: i64,
}

/// The cheapest values of `count` variables, none below zero. The constraints must form no cycle.
pub(super) fn solve(count: usize, constraints: Vec<Constraint>) -> Vec<i64> {
    let mut tree = Tree::new(count, constraints);
    for _ in 0..count * STEPS_PER_VARIABLE {
        if tree.work > WORK_LIMIT || tree.improve().is_none() {
            break;
        }
    }
    tree.values.truncate(count);
    tree.values
}

struct Tree {
    constraints: Vec<Constraint>,
    /// The constraints that name each variable.
    incident: Vec<Vec<usize>>,
    /// One more variable, which stays at zero and is below all the others.
    root: usize,
    values: Vec<i64>,
    /// The constraint that ties each variable to its parent.
    ties: Vec<usize>,
    /// What it would cost to raise each variable by one, together with its subtree.
    slopes: Vec<i64>,
    /// Which variables are being slid. All false between steps.
    is_sliding: Vec<bool>,
    work: usize,
}

impl Constraint {
    fn other_end(self, variable: usize) -> usize {
        if variable == self.low { self.high } else { self.low }
    }
}

impl Tree {
    /// Starts with each variable as low as it can be.
    fn new(count: usize, mut constraints: Vec<Constraint>) -> Self {
        let root = count;
        constraints.extend((0..count).map(|high| Constraint {
            low: root,
            high,
            gap: 0,
            weight: 0,
        }));
        let mut incident = vec![Vec::new(); count + 1];
        let (mut slopes, mut waiting) = (vec![0; count + 1], vec![0_usize; count + 1]);
        for (index, constraint) in constraints.iter().enumerate() {
            incident[constraint.low].push(index);
            incident[constraint.high].push(index);
            slopes[constraint.low] -= constraint.weight;
            slopes[constraint.high] += constraint.weight;
            waiting[constraint.high] += 1;
        }

        let (mut values, mut ties) = (vec![0; count + 1], vec![usize::MAX; count + 1]);
        let (mut ready, mut placed) = (vec![root], Vec::new());
        while let Some(low) = ready.pop() {
            placed.push(low);
            for &index in incident[low].iter().filter(|&&index| constraints[index].low == low) {
                let Constraint { high, gap, .. } = constraints[index];
                if values[low] + gap >= values[high] {
                    (values[high], ties[high]) = (values[low] + gap, index);
                }
                waiting[high] -= 1;
                if waiting[high] == 0 {
                    ready.push(high);
                }
            }
        }
        for &variable in placed[1..].iter().rev() {
            slopes[constraints[ties[variable]].low] += slopes[variable];
        }
        let is_sliding = vec![false; count + 1];
        Self { constraints, incident, root, values, ties, slopes, is_sliding, work: 0 }
    }

    /// Takes one step, unless the values are already the cheapest.
    fn improve(&mut self) -> Option<()> {
        self.work += self.root;
        let top = (0..self.root).min_by_key(|&top| self.slopes[top] * self.direction(top))?;
        let direction = self.direction(top);
        if self.slopes[top] * direction >= 0 {
            return None;
        }

        let subtree = self.subtree(top);
        subtree.iter().for_each(|&variable| self.is_sliding[variable] = true);
        let obstacles = subtree.iter().flat_map(|&variable| {
            let tree = &*self;
            tree.incident[variable].iter().filter_map(move |&index| {
                let Constraint { low, high, gap, .. } = tree.constraints[index];
                let ahead = if direction > 0 { high } else { low };
                let slack = || tree.values[high] - tree.values[low] - gap;
                (!tree.is_sliding[ahead]).then(|| (slack(), index, variable))
            })
        });
        let (slack, obstacle, stopped) = obstacles.min()?;
        for variable in subtree {
            self.values[variable] += slack * direction;
            self.is_sliding[variable] = false;
        }
        self.rehang(top, stopped, obstacle);
        Some(())
    }

    /// The direction in which the tie of `variable` lets it move: 1 for up, -1 for down.
    fn direction(&self, variable: usize) -> i64 {
        if self.constraints[self.ties[variable]].high == variable { 1 } else { -1 }
    }

    fn parent(&self, variable: usize) -> usize {
        self.constraints[self.ties[variable]].other_end(variable)
    }

    fn subtree(&mut self, top: usize) -> Vec<usize> {
        let (mut members, mut next) = (vec![top], 0);
        while let Some(&variable) = members.get(next) {
            next += 1;
            self.work += self.incident[variable].len();
            for &index in &self.incident[variable] {
                let other = self.constraints[index].other_end(variable);
                if self.ties[other] == index {
                    members.push(other);
                }
            }
        }
        members
    }

    /// Cuts the subtree of `top` off, and hangs it by its member `new_top` from the constraint `tie`.
    fn rehang(&mut self, top: usize, new_top: usize, mut tie: usize) {
        let total = self.slopes[top];
        self.add_to_ancestors(top, -total);
        // The path from the new top to the old one turns upside down.
        let (mut variable, mut slope) = (new_top, total);
        loop {
            let parent = self.parent(variable);
            tie = std::mem::replace(&mut self.ties[variable], tie);
            slope = total - std::mem::replace(&mut self.slopes[variable], slope);
            if variable == top {
                break;
            }
            variable = parent;
        }
        self.add_to_ancestors(new_top, total);
    }

    fn add_to_ancestors(&mut self, mut variable: usize, slope: i64) {
        while variable != self.root {
            variable = self.parent(variable);
            self.slopes[variable] += slope;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Constraint, solve};

    /// `None` if a constraint is broken.
    fn cost(constraints: &[Constraint], values: &[i64]) -> Option<i64> {
        let costs = constraints.iter().map(|&Constraint { low, high, gap, weight }| {
            let length = values[high] - values[low];
            (length >= gap).then_some(length * weight)
        });
        costs.sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn no_other_values_are_cheaper(
            pairs in prop::collection::vec((0..5_usize, 0..5_usize, 0..2_i64, 0..4_i64), 0..10),
        ) {
            let constraints: Vec<_> = pairs
                .into_iter()
                .filter(|(a, b, ..)| a != b)
                .map(|(a, b, gap, weight)| Constraint { low: a.min(b), high: a.max(b), gap, weight })
                .collect();
            let all = (0..5_i64.pow(5)).map(|n| [1, 5, 25, 125, 625].map(|unit| n / unit % 5));
            let cheapest = all.filter_map(|values| cost(&constraints, &values)).min();
            prop_assert_eq!(cost(&constraints, &solve(5, constraints.clone())), cheapest);
        }
    }
}
