//! Random pairs of edits to a definition: each side's change is in the merge, or in a conflict.

use std::collections::BTreeMap;

use taskflow_project::drafts::{Keep, merge};
use taskflow_project::schema::{Object, Value};

use crate::handwritten::Dice;
use crate::json;

const LISTS: [&str; 4] = ["agents", "statuses", "flow", "body"];

/// A flow's lists and an agent's text. The text is edited as a list of lines.
const BASE: &str = r#"{
    "title": "T", "description": "D", "agents": ["a1", "a2", "a3", "a4"],
    "statuses": [{"id": "s1", "title": "S1"}, {"id": "s2", "title": "S2", "color": "c"},
        {"id": "s3", "title": "S3"}, {"id": "s4", "title": "S4"}],
    "flow": [{"from": "e1", "to": "x", "on": "s1"}, {"from": "e2", "to": "x", "on": "s2"},
        {"from": "e3", "to": "x", "title": "E3"}],
    "body": ["l1", "l2", "l3", "l4", "l5", "l6"]
}"#;

/// Makes a few edits. Whatever it writes is a word that occurs nowhere else.
fn edited(dice: &mut Dice, side: &str) -> Object {
    let mut keys = json(BASE).into_object();
    for step in 0..=dice.below(4) {
        let word = Value::from(format!("{side}{step}"));
        let name = LISTS[dice.below(LISTS.len())];
        let Value::Array(list) = &mut keys[name] else { unreachable!() };
        if list.is_empty() {
            continue;
        }
        let at = dice.below(list.len());
        match (dice.below(7), &mut list[at]) {
            (0, _) => _ = list.remove(at),
            (1, _) if name != "body" => {
                let item = list.remove(at);
                list.insert(dice.below(list.len() + 1), item);
            }
            (2, _) => _ = keys.insert(["title", "description"][dice.below(2)].to_owned(), word),
            (3, Value::Object(item)) => _ = item.shift_remove("color"),
            (4 | 5, Value::Object(item)) => {
                item.insert(["title", "color", "on"][dice.below(3)].to_owned(), word);
            }
            (3..=5, item) => *item = word,
            _ => {
                let item = match name {
                    "statuses" => Value::object([("id", word)]),
                    "flow" => Value::object([("from", word), ("to", "x".into())]),
                    _ => word,
                };
                list.insert(dice.below(list.len() + 1), item);
            }
        }
    }
    keys
}

fn with_text(keys: &Object) -> Value {
    let mut keys = keys.clone();
    keys["body"] = names(&keys, "body").join("\n").into();
    keys.into()
}

fn with_lines(definition: Value) -> Object {
    let mut keys = definition.into_object();
    keys["body"] = keys["body"].to_text().lines().collect();
    keys
}

fn names(keys: &Object, list: &str) -> Vec<String> {
    let name = |item: &Value| item.get("id").or(item.get("from")).unwrap_or(item).to_text();
    keys[list].as_array().unwrap().iter().map(name).collect()
}

/// All that a definition says, by the list or key, the item and the item's key. That one item
/// comes before another is a fact too, under the item `order`.
fn facts(keys: &Object) -> BTreeMap<[String; 3], String> {
    let mut facts = BTreeMap::new();
    let mut note = |place: [&str; 3], value: String| facts.insert(place.map(str::to_owned), value);
    for key in ["title", "description"] {
        note([key, "", ""], keys[key].to_text());
    }
    for list in LISTS {
        let names = names(keys, list);
        for (at, (name, item)) in names.iter().zip(keys[list].as_array().unwrap()).enumerate() {
            assert!(note([list, name, ""], name.clone()).is_none(), "{name} is doubled");
            for (key, value) in item.as_object().into_iter().flatten() {
                note([list, name, key], value.to_text());
            }
            for later in &names[at + 1..] {
                let pair = format!("{} {}", name.min(later), name.max(later));
                note([list, "order", &pair], name.clone());
            }
        }
    }
    facts
}

#[test]
fn each_change_is_in_the_result_or_named_as_a_conflict() {
    let (base, mut with_conflicts) = (json(BASE).into_object(), 0);
    let old = facts(&base);
    for seed in 0..600 {
        let mut dice = Dice(seed);
        let sides = ["mine", "theirs"].map(|side| edited(&mut dice, side));
        let [base, mine, theirs] = [&base, &sides[0], &sides[1]].map(with_text);
        let conflicts = merge(&base, &mine, &theirs, &[]).conflicts;
        with_conflicts += usize::from(!conflicts.is_empty());
        let said = [facts(&sides[0]), facts(&sides[1])];

        let has_moves = |list: &str| {
            let mut pairs = old.iter().filter(|([it, item, _], _)| it == list && item == "order");
            pairs.any(|(pair, first)| {
                said.iter().any(|side| side.get(pair).is_some_and(|it| it != first))
            })
        };

        for (winner, keep) in [Keep::Mine, Keep::Theirs].into_iter().enumerate() {
            let merged = merge(&base, &mine, &theirs, &vec![keep; conflicts.len()]);
            assert_eq!(merged.conflicts, conflicts, "seed {seed}");
            let case = format!("seed {seed}, {keep:?}\n{mine}\n{theirs}\n{}", merged.value);
            let result = facts(&with_lines(merged.value));
            let is_named = |[list, item, key]: &[String; 3]| {
                conflicts.iter().filter(|it| it.place[0] == *list).any(|it| {
                    let lines = [&it.mine, &it.theirs].into_iter().flatten().map(Value::to_text);
                    match &it.place[1..] {
                        _ if list == "body" => lines.collect::<String>().contains(item),
                        [] => true,
                        [name, rest @ ..] => {
                            name.starts_with(item) && rest.first().is_none_or(|it| it == key)
                        }
                    }
                })
            };
            for place in old.keys().chain(said.iter().flat_map(BTreeMap::keys)) {
                let (was, is) = (old.get(place), result.get(place));
                let is_order = place[1] == "order";
                // A new item has no one right place among items that were moved.
                if is_order && (is.is_none() || (was.is_none() && has_moves(&place[0]))) {
                    continue;
                }
                let changes = said.each_ref().map(|side| side.get(place));
                if changes == [was; 2] && !(is_order && was.is_none()) && !is_named(place) {
                    assert_eq!(is, was, "{place:?} changed by itself: {case}");
                }
                for (side, change) in changes.into_iter().enumerate() {
                    let is_lost = change != was && change != is && !(is_order && change.is_none());
                    let was_given_up = side != winner && is_named(place);
                    assert!(!is_lost || was_given_up, "{place:?} is lost: {case}");
                }
            }
        }
    }
    assert!((40..300).contains(&with_conflicts), "{with_conflicts} cases had a conflict");
}
