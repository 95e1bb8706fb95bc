//! Matches the entries of a changed list or object to the old entries that they came from.

use std::collections::{HashMap, VecDeque};

use taskflow_schema::{Object, Value};

/// How many old items an altered one is compared with, so that the work stays linear.
const CANDIDATES: usize = 64;

/// Whether two values are equal, however their numbers are spelt.
pub fn is_same(one: &Value, other: &Value) -> bool {
    one == other || one.canonical() == other.canonical()
}

/// For each item of `new`, the index of the item of `old` that it is a kept, moved or altered
/// version of, if any.
pub fn continued_items(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mut continued = equal_items(old, new);
    let mut is_free = vec![true; old.len()];
    continued.iter().flatten().for_each(|index| is_free[*index] = false);
    let free: Vec<_> = (0..old.len()).filter(|index| is_free[*index]).collect();
    let open: Vec<_> = (0..new.len()).filter(|index| continued[*index].is_none()).collect();

    // Match altered objects by the members that they share, the most similar pairs first.
    let mut pairs = Vec::new();
    for (rank, &at) in open.iter().enumerate() {
        let near = free.iter().skip(rank.saturating_sub(CANDIDATES / 2)).take(CANDIDATES);
        let scored = near.filter_map(|&from| Some((differences(&old[from], &new[at])?, from)));
        pairs.extend(scored.map(|(differences, from)| (differences, from.abs_diff(at), from, at)));
    }
    pairs.sort_unstable();
    for (_, _, from, at) in pairs {
        if is_free[from] && continued[at].is_none() {
            (is_free[from], continued[at]) = (false, Some(from));
        }
    }

    // Match each remaining item to the old item whose place it took.
    for at in open {
        let place = at.checked_sub(1).map_or(Some(0), |before| Some(continued[before]? + 1));
        if let Some(from) = place.filter(|from| is_free.get(*from) == Some(&true))
            && continued[at].is_none()
        {
            (is_free[from], continued[at]) = (false, Some(from));
        }
    }
    continued
}

/// For each item of `new`, the index of an equal item of `old`. Equal runs at the start and the end
/// are matched by position, which tells duplicates apart.
fn equal_items(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let agree = |(old, new): &(&Value, &Value)| is_same(old, new);
    let head = old.iter().zip(new).take_while(agree).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(agree).count();
    let is_in_place = |index: usize| old.len() == new.len() && is_same(&old[index], &new[index]);
    let mut unplaced: HashMap<_, VecDeque<_>> = HashMap::new();
    for index in (head..old.len() - tail).filter(|index| !is_in_place(*index)) {
        unplaced.entry(old[index].canonical().to_string()).or_default().push_back(index);
    }
    let continued = (0..new.len()).map(|index| match new.len() - index {
        from_end if from_end <= tail => Some(old.len() - from_end),
        _ if index < head || is_in_place(index) => Some(index),
        _ => unplaced.get_mut(&new[index].canonical().to_string())?.pop_front(),
    });
    continued.collect()
}

/// How many keys differ between two objects, unless they differ in more than half.
fn differences(old: &Value, new: &Value) -> Option<usize> {
    let (old, new) = (old.as_object()?, new.as_object()?);
    let keys = old.len() + new.keys().filter(|key| !old.contains_key(*key)).count();
    let kept =
        old.iter().filter(|(key, value)| new.get(*key).is_some_and(|new| is_same(value, new)));
    let kept = kept.count();
    (kept * 2 >= keys).then_some(keys - kept)
}

/// The keys of `new` in the order to write them, each with the index of its old member. Old members
/// keep their order, and a renamed key keeps its place.
pub(super) fn continued_members<'a>(
    old: &Object,
    new: &'a Object,
) -> Vec<(&'a str, Option<usize>)> {
    let mut added: Vec<_> = new.iter().filter(|(key, _)| !old.contains_key(*key)).collect();
    let mut members = Vec::with_capacity(new.len());
    for (index, (key, value)) in old.iter().enumerate() {
        let key = new.get_key_value(key).or_else(|| {
            let renamed = added.iter().take(CANDIDATES).position(|(_, new)| is_same(value, new))?;
            Some(added.remove(renamed))
        });
        members.extend(key.map(|(key, _)| (key.as_str(), Some(index))));
    }
    members.extend(added.into_iter().map(|(key, _)| (key.as_str(), None)));
    members
}
