//! The other tasks that one waits for: those that it comes after, and its subtasks.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use serde::Serialize;
use taskflow_schema::TaskId;

use super::history::History;
use crate::event::TaskKey;

/// The tasks that a task's events name.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Ties {
    pub(crate) after: Vec<TaskKey>,
    pub(crate) parent: Option<TaskKey>,
    /// Each task that has ever been its subtask. Only its own `parent` says whether it still is.
    pub(crate) children: BTreeSet<TaskKey>,
}

/// A task as another one sees it.
#[derive(Debug, Clone)]
pub(crate) struct Relative {
    pub(crate) id: TaskId,
    /// Whether a task that waits for it must still do so.
    pub(crate) blocks: bool,
    /// Whether it is finished, and blocks only until a person lands it.
    pub(crate) awaits_landing: bool,
    pub(crate) ties: Ties,
}

/// Gives a task, unless that has been removed.
pub(crate) type Lookup<'a> = &'a dyn Fn(&TaskKey) -> Option<Rc<Relative>>;

/// A part of a task.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Subtask {
    /// Its id.
    pub id: TaskId,
    /// Whether it is cancelled, or finished with any change landed.
    pub done: bool,
}

/// A task's relatives, as far as they have not been removed.
#[derive(Debug, Default)]
pub(crate) struct Family {
    pub(crate) after: Vec<TaskId>,
    pub(crate) parent: Option<TaskId>,
    pub(crate) subtasks: Vec<Subtask>,
    /// What it waits for: its open subtasks, and what it or a task above it comes after.
    pub(crate) blockers: Vec<Rc<Relative>>,
}

impl History {
    pub(crate) fn ties(&self) -> Ties {
        let mut parents = self.descriptions().rev().filter(|it| it.parent.is_some() || it.detached);
        Ties {
            after: self.after(),
            parent: parents.next().and_then(|description| description.parent.clone()),
            children: self.descriptions().flat_map(|it| it.children.iter().cloned()).collect(),
        }
    }
}

impl Family {
    pub(crate) fn of(key: &TaskKey, ties: &Ties, lookup: Lookup<'_>) -> Self {
        let after: Vec<_> = ties.after.iter().filter_map(lookup).collect();
        let children: Vec<_> = children(key, ties, lookup).map(|(_, child)| child).collect();
        // Edits in two clones can make a task its own ancestor.
        let mut seen = BTreeSet::from([key.clone()]);
        let mut above =
            |ties: &Ties| lookup(ties.parent.as_ref().filter(|it| seen.insert((*it).clone()))?);
        let ancestors: Vec<_> = std::iter::successors(above(ties), |it| above(&it.ties)).collect();
        let inherited = ancestors.iter().flat_map(|it| &it.ties.after).filter_map(lookup);
        let all = after.iter().chain(&children).cloned().chain(inherited);
        let mut subtasks: Vec<_> =
            children.iter().map(|it| Subtask { id: it.id.clone(), done: !it.blocks }).collect();
        subtasks.sort_by(|one, other| one.id.cmp(&other.id));
        Self {
            after: after.iter().map(|it| it.id.clone()).collect(),
            parent: ancestors.first().map(|it| it.id.clone()),
            subtasks,
            blockers: all.filter(|it| it.blocks).collect(),
        }
    }
}

fn children<'a>(
    key: &'a TaskKey,
    ties: &'a Ties,
    lookup: Lookup<'a>,
) -> impl Iterator<Item = (&'a TaskKey, Rc<Relative>)> {
    let known = ties.children.iter().filter_map(move |child| Some((child, lookup(child)?)));
    known.filter(move |(_, child)| child.ties.parent.as_ref() == Some(key))
}

/// A task cannot start before its parent can, and cannot end before its subtasks have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Point {
    Start,
    End,
}

/// The points that must be reached before this one.
fn waits_for((key, point): &(TaskKey, Point), lookup: Lookup<'_>) -> Vec<(TaskKey, Point)> {
    let Some(task) = lookup(key) else { return Vec::new() };
    let (ends, start): (Vec<_>, _) = match point {
        Point::Start => (task.ties.after.iter().collect(), task.ties.parent.as_ref()),
        Point::End => (children(key, &task.ties, lookup).map(|it| it.0).collect(), Some(key)),
    };
    let ends = ends.into_iter().map(|key| (key.clone(), Point::End));
    ends.chain(start.map(|key| (key.clone(), Point::Start))).collect()
}

/// Those that have a [`cycle`], among `tasks` and what they wait for. It looks at each tie once.
pub(crate) fn in_cycles(tasks: &[&TaskKey], lookup: Lookup<'_>) -> BTreeSet<TaskKey> {
    let (mut graph, mut nodes) = (DiGraph::<_, ()>::new(), BTreeMap::new());
    let mut pending = Vec::from_iter(tasks.iter().map(|key| (None, ((*key).clone(), Point::End))));
    while let Some((waiter, point)) = pending.pop() {
        let node = *nodes.entry(point).or_insert_with_key(|point| {
            let node = graph.add_node(point.0.clone());
            pending.extend(waits_for(point, lookup).into_iter().map(|it| (Some(node), it)));
            node
        });
        waiter.map(|waiter| graph.add_edge(waiter, node, ()));
    }
    let circles = kosaraju_scc(&graph).into_iter();
    let circles = circles.filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0]));
    circles.flatten().map(|node| graph[node].clone()).collect()
}

/// The tasks by way of which `key` waits for itself, from it to it, if it does.
pub(crate) fn cycle(key: &TaskKey, lookup: Lookup<'_>) -> Option<Vec<TaskKey>> {
    [Point::Start, Point::End].into_iter().find_map(|point| {
        let origin = (key.clone(), point);
        // Each point that was reached, with the one that waits for it.
        let (mut waiter, mut pending) = (BTreeMap::new(), VecDeque::from([origin.clone()]));
        while !waiter.contains_key(&origin) {
            let present = pending.pop_front()?;
            for earlier in waits_for(&present, lookup) {
                waiter.entry(earlier).or_insert_with_key(|earlier: &(TaskKey, Point)| {
                    pending.push_back(earlier.clone());
                    present.clone()
                });
            }
        }
        let back = std::iter::successors(waiter.get(&origin), |it| waiter.get(it));
        let between = back.take_while(|it| **it != origin).map(|(other, _)| other.clone());
        let mut path: Vec<_> = between.filter(|other| other != key).collect();
        path.dedup();
        Some([key.clone()].into_iter().chain(path.into_iter().rev()).chain([key.clone()]).collect())
    })
}

/// A cycle as text, such as `a -> b -> a`.
pub(crate) fn spelled(cycle: &[TaskKey]) -> String {
    cycle.iter().map(|key| key.task.as_str()).collect::<Vec<_>>().join(" -> ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::event::Hash;

    fn key(name: &str) -> TaskKey {
        TaskKey { task: name.parse().unwrap(), root: Hash::of(b"") }
    }

    /// `a>b` says that `a` comes after `b`, and `a^b` that `b` is its parent. Only `z` is done.
    fn lookup(edges: &str) -> impl Fn(&TaskKey) -> Option<Rc<Relative>> {
        move |task| {
            let (name, mut ties) = (task.task.as_str(), Ties::default());
            for edge in edges.split(' ') {
                match (&edge[..1], &edge[1..2], &edge[2..]) {
                    (from, ">", to) if from == name => ties.after.push(key(to)),
                    (from, "^", to) if from == name => ties.parent = Some(key(to)),
                    _ => {}
                }
                ties.children.extend(edge.strip_suffix(&format!("^{name}")).map(key));
            }
            let (id, blocks) = (task.task.clone(), name != "z");
            Some(Rc::new(Relative { id, blocks, awaits_landing: false, ties }))
        }
    }

    #[test]
    fn a_task_waits_for_its_parts_and_for_what_its_parent_comes_after() {
        for (edges, blockers, path) in [
            ("a>z", "", None),
            ("b^a z^a", "b", None),
            ("b^a b^c", "", None),
            ("a^b b^c c>d", "d", None),
            ("a^c b^c a>b", "b", None),
            ("a>a", "a", Some("a -> a")),
            ("a>b b>c c>a", "b", Some("a -> b -> c -> a")),
            ("a^b a>b", "b", Some("a -> b -> a")),
            ("a^b b>a", "a", Some("a -> b -> a")),
            ("a^b b^a", "b", Some("a -> b -> a")),
            ("a^b b>c c>a", "c", Some("a -> b -> c -> a")),
        ] {
            let (lookup, own) = (&lookup(edges), &key("a"));
            let family = Family::of(own, &lookup(own).unwrap().ties, lookup);
            let found: String = family.blockers.iter().map(|it| it.id.as_str()).collect();
            let cycle = cycle(own, lookup).map(|it| spelled(&it));
            assert_eq!((found.as_str(), cycle.as_deref()), (blockers, path), "{edges}");
            assert_eq!(in_cycles(&[own], lookup).contains(own), path.is_some(), "{edges}");
        }
    }
}
