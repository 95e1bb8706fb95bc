//! The three-way merge of a draft with a file that has changed under it.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;
use taskflow_schema::Value;
use taskflow_syntax::rewrite::is_same;

/// The keys by which two items of a list are the same item, surest first. No key means the whole
/// value. An item that lacks a row's first key is not matched by that row.
const IDENTITIES: [&[&str]; 6] =
    [&[], &["id"], &["name"], &["from", "to", "on"], &["from", "to"], &["title"]];

/// The later rows find an edge on another status, or a renamed status. They do not apply to items
/// that both sides added, which may well be two.
const SURE_IDENTITIES: usize = 4;

/// `base` with the changes of both `mine` and `theirs`.
///
/// Objects are merged by key, and lists by the identity of their items. Where both sides changed
/// one text or number, or one removed what the other changed, `mine` wins.
pub fn merge(base: &Value, mine: &Value, theirs: &Value) -> Value {
    member(Some(base), Some(mine), Some(theirs)).unwrap_or_default()
}

/// `None` stands for a key or an item that is absent.
fn member(base: Option<&Value>, mine: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
    match (mine, theirs) {
        _ if base.zip(mine).map_or(base == mine, |(base, mine)| is_same(base, mine)) => {
            theirs.cloned()
        }
        (Some(Value::Object(mine)), Some(Value::Object(theirs))) => {
            let keys = mine.keys().chain(theirs.keys().filter(|key| !mine.contains_key(*key)));
            let members = keys.filter_map(|key| {
                let old = base.and_then(|base| base.get(key));
                Some((key.clone(), member(old, mine.get(key), theirs.get(key))?))
            });
            Some(Value::Object(members.collect()))
        }
        (Some(Value::Array(mine)), Some(Value::Array(theirs))) => {
            Some(list(base.and_then(Value::as_array).unwrap_or_default(), mine, theirs))
        }
        _ => mine.cloned(),
    }
}

fn list(base: &[Value], mine: &[Value], theirs: &[Value]) -> Value {
    // An item has one number in all three lists. Those of `base` have their index.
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
    let other = numbered(theirs, &other, base.len() + mine.len());

    // Their order holds unless I changed it. Any other item follows the one that it followed.
    let has_my_order = !own.keys().filter(|number| **number < base.len()).is_sorted();
    let (leading, rest) = if has_my_order { (&own, &other) } else { (&other, &own) };
    let (mut order, mut at): (Vec<_>, _) = (leading.keys().collect(), 0);
    for number in rest.keys() {
        at = 1 + order.iter().position(|known| *known == number).unwrap_or_else(|| {
            order.insert(at, number);
            at
        });
    }
    let item = |at: &usize| member(base.get(*at), own.get(at).copied(), other.get(at).copied());
    order.into_iter().filter_map(item).collect()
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
