//! Orders rows by their ties and finds cycles, in linear time and without recursion.

use crate::field::Site;

/// A tie to the row `to`, and where it is written.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge<'a> {
    pub(crate) to: usize,
    pub(crate) site: &'a Site,
}

/// The rows that must exist before one row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Ties<'a> {
    pub(crate) parent: Option<Edge<'a>>,
    pub(crate) after: Vec<Edge<'a>>,
}

/// The rows in their own order, except that each is preceded by those it is tied to. The error is
/// the edges of a cycle, each to the row that is waited for.
pub(crate) fn sorted<'a>(ties: &[Ties<'a>]) -> Result<Vec<usize>, Vec<Edge<'a>>> {
    // Waiting runs both ways between a parent and a child, so each row has a start and an end.
    let (start, end) = (|row: usize| 2 * row, |row: usize| 2 * row + 1);
    let mut waits = vec![Vec::new(); 2 * ties.len()];
    for (row, ties) in ties.iter().enumerate() {
        waits[end(row)].push((start(row), None));
        waits[start(row)].extend(ties.after.iter().map(|edge| (end(edge.to), Some(*edge))));
        if let Some(parent) = ties.parent {
            waits[start(row)].push((start(parent.to), Some(parent)));
            waits[end(parent.to)].push((end(row), Some(Edge { to: row, ..parent })));
        }
    }
    post_order(&waits)?;

    let needs = ties.iter().map(|ties| {
        ties.parent.iter().chain(&ties.after).map(|edge| (edge.to, Some(*edge))).collect()
    });
    post_order(&needs.collect::<Vec<_>>())
}

/// A node that is waited for, and the tie that says so, if one does.
type Step<'a> = (usize, Option<Edge<'a>>);

fn post_order<'a>(graph: &[Vec<Step<'a>>]) -> Result<Vec<usize>, Vec<Edge<'a>>> {
    #[derive(Clone, Copy)]
    enum Mark {
        New,
        OnPath(usize),
        Done,
    }
    let mut marks = vec![Mark::New; graph.len()];
    let mut order = Vec::with_capacity(graph.len());
    // Each node on the path, with how many of its steps have been taken.
    let mut path = Vec::new();
    for root in 0..graph.len() {
        if let Mark::New = marks[root] {
            marks[root] = Mark::OnPath(0);
            path.push((root, 0));
        }
        while let Some((node, taken)) = path.last_mut() {
            let Some(&(next, _)) = graph[*node].get(*taken) else {
                marks[*node] = Mark::Done;
                order.push(*node);
                path.pop();
                continue;
            };
            *taken += 1;
            match marks[next] {
                Mark::New => {
                    marks[next] = Mark::OnPath(path.len());
                    path.push((next, 0));
                }
                Mark::OnPath(depth) => {
                    let steps = path[depth..].iter().map(|(node, taken)| graph[*node][taken - 1]);
                    return Err(steps.filter_map(|(_, edge)| edge).collect());
                }
                Mark::Done => {}
            }
        }
    }
    Ok(order)
}

/// Who descends from whom. A walk of the parents' tree gives each row a span of time, which holds
/// the spans of its descendants. A row in or below a cycle of parents gets an empty one.
#[derive(Debug)]
pub(crate) struct Family(Vec<(usize, usize)>);

impl Family {
    pub(crate) fn of(ties: &[Ties<'_>]) -> Self {
        let mut children = vec![Vec::new(); ties.len()];
        let mut pending = Vec::new();
        for (row, ties) in ties.iter().enumerate() {
            match ties.parent {
                Some(parent) => children[parent.to].push(row),
                None => pending.push(row),
            }
        }
        let mut spans = vec![(0, 0); ties.len()];
        let mut clock = 0;
        while let Some(row) = pending.pop() {
            clock += 1;
            if spans[row].0 == 0 {
                spans[row].0 = clock;
                pending.push(row);
                pending.extend(&children[row]);
            } else {
                spans[row].1 = clock;
            }
        }
        Self(spans)
    }

    pub(crate) fn is_above(&self, ancestor: usize, row: usize) -> bool {
        let (outer, inner) = (self.0[ancestor], self.0[row]);
        outer.0 < inner.0 && inner.1 < outer.1
    }
}
