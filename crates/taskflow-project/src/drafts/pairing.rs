//! Finds the same item in three versions of a list, and the order that both sides' moves give.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;
use taskflow_schema::Value;

/// The keys by which two items of a list are the same item, surest first. No key means the whole
/// value. An item that lacks a row's first key is not matched by that row.
const IDENTITIES: [&[&str]; 9] = [
    &[],
    &["id"],
    &["name"],
    &["from", "to", "on"],
    &["from", "to"],
    &["from", "on"],
    &["from", "at"],
    &["from"],
    &["title"],
];

/// The later rows find an edge that has been led elsewhere, or a renamed status. They do not apply to
/// items that both sides added, which may well be two.
const SURE_IDENTITIES: usize = 4;

/// One side's items in its order. An item has one number on both sides, and those of the base have
/// their index there.
pub(super) type Numbered<'a> = IndexMap<usize, &'a Value>;

pub(super) fn pair<'a>(
    base: &[Value],
    mine: &'a [Value],
    theirs: &'a [Value],
) -> [Numbered<'a>; 2] {
    let old: Vec<_> = base.iter().enumerate().collect();
    let [own, mut other] = [mine, theirs].map(|side| {
        let mut numbers = vec![None; side.len()];
        identify(side, &mut numbers, &old, &IDENTITIES);
        numbers
    });
    let own = numbered(mine, &own, base.len());
    let added = own.iter().map(|(number, item)| (*number, *item));
    let added: Vec<_> = added.filter(|(number, _)| *number >= base.len()).collect();
    identify(theirs, &mut other, &added, &IDENTITIES[..SURE_IDENTITIES]);
    [own, numbered(theirs, &other, base.len() + mine.len())]
}

/// The `kept` items, with each two of them swapped that either side swapped. `None` if no order
/// has all those swaps.
pub(super) fn joint_order(kept: &[usize], sides: [&Numbered<'_>; 2]) -> Option<Vec<usize>> {
    let places = kept.iter().map(|number| (*number, sides.map(|side| side.get_index_of(number))));
    let places: Vec<_> = places.collect();
    let mut order = vec![None; kept.len()];
    for (number, [mine, theirs]) in &places {
        let earlier = places.iter().filter(|(other, [own, their])| match other < number {
            true => own < mine && their < theirs,
            false => own < mine || their < theirs,
        });
        *order.get_mut(earlier.count())? = Some(*number);
    }
    order.into_iter().collect()
}

/// Puts each item of `side` that `order` lacks after the one that it follows in `side`.
pub(super) fn weave(order: &mut Vec<usize>, side: &Numbered<'_>) {
    let mut at = 0;
    for number in side.keys() {
        at = 1 + order.iter().position(|known| known == number).unwrap_or_else(|| {
            order.insert(at, *number);
            at
        });
    }
}

/// Gives each item that has no number yet the number of the same item among `known`.
fn identify(
    items: &[Value],
    numbers: &mut [Option<usize>],
    known: &[(usize, &Value)],
    identities: &[&[&str]],
) {
    for keys in identities {
        let mut free = BTreeMap::<_, VecDeque<_>>::new();
        for (number, item) in known.iter().filter(|(number, _)| !numbers.contains(&Some(*number))) {
            free.entry(identity(item, keys)).or_default().push_back(*number);
        }
        free.remove(&None);
        for (item, number) in items.iter().zip(&mut *numbers) {
            *number = number.or_else(|| free.get_mut(&identity(item, keys))?.pop_front());
        }
    }
}

fn identity(item: &Value, keys: &[&str]) -> Option<String> {
    let Some(first) = keys.first() else { return Some(item.canonical().to_string()) };
    item.get(first)?;
    Some(keys.iter().map(|key| item.get(key).cloned()).collect::<Value>().to_string())
}

/// The items by their numbers. Those that have none get new ones, from `first` on.
fn numbered<'a>(
    items: &'a [Value],
    numbers: &[Option<usize>],
    first: usize,
) -> IndexMap<usize, &'a Value> {
    numbers.iter().zip(first..).map(|(number, new)| number.unwrap_or(new)).zip(items).collect()
}
