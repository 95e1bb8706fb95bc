//! The three-way merge of a draft with a file that has changed under it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use similar::{MergeResolution, TextMerge};
use taskflow_schema::{Object, Value};
use taskflow_syntax::rewrite::is_same;

use super::neighbours::join_neighbours;
use super::pairing::{Numbered, joint_order, pair, weave};

/// The keys whose text is prose even while it has one line.
const PROSE_KEYS: [&str; 3] = ["body", "content", "paragraph"];

/// A command's arguments have no identity: each gets its meaning, and a masked one its secret, from
/// those before it. So they are one value.
const ARGUMENTS_KEY: &str = "args";

/// The result of [`merge`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Merged {
    /// The changes of both sides, with each conflict settled as was chosen.
    pub value: Value,
    /// Every conflict, settled or not. The choices do not change this list.
    pub conflicts: Vec<MergeConflict>,
}

/// A place that the two sides changed in different ways.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct MergeConflict {
    /// The keys and items that lead to it. The last may be `order`, or a line as in `line 3`.
    pub place: Vec<String>,
    /// What the draft has there, or `None` if it has removed that.
    pub mine: Option<Value>,
    /// Likewise for the file.
    pub theirs: Option<Value>,
    /// Whether these are lines of prose, which can stand one after the other.
    pub can_keep_both: bool,
}

/// How a person settles a conflict.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Keep {
    /// The draft's version.
    #[default]
    Mine,
    /// The file's version.
    Theirs,
    /// The draft's lines, and then the file's. For anything but prose it means `Mine`.
    Both,
}

/// `base` with the changes of both `mine` and `theirs`. It is `null` for something new.
///
/// Objects are merged by key, lists by the identity of their items, and text by line. `choices`
/// settle the conflicts in their order, and any further ones keep `mine`. Masks are text like any
/// other, and get their secrets back when the result is saved.
pub fn merge(base: &Value, mine: &Value, theirs: &Value, choices: &[Keep]) -> Merged {
    let mut merger = Merger { choices, place: Vec::new(), conflicts: Vec::new() };
    let value = merger.member(Some(base), Some(mine), Some(theirs)).unwrap_or_default();
    Merged { value, conflicts: merger.conflicts }
}

struct Merger<'a> {
    choices: &'a [Keep],
    place: Vec<String>,
    conflicts: Vec<MergeConflict>,
}

/// `None` stands for a key or an item that is absent.
type Side<'a> = Option<&'a Value>;

impl Merger<'_> {
    fn member(&mut self, base: Side<'_>, mine: Side<'_>, theirs: Side<'_>) -> Option<Value> {
        let same = |a: Side<'_>, b: Side<'_>| a.zip(b).map_or(a == b, |(a, b)| is_same(a, b));
        let key = self.place.last().map(String::as_str);
        let old_text = base.and_then(Value::as_str).unwrap_or_default();
        match (mine, theirs) {
            _ if same(base, mine) => theirs.cloned(),
            _ if same(base, theirs) || same(mine, theirs) => mine.cloned(),
            (Some(Value::Object(mine)), Some(Value::Object(theirs))) => {
                Some(self.object(base, mine, theirs))
            }
            (Some(Value::Array(mine)), Some(Value::Array(theirs)))
                if key != Some(ARGUMENTS_KEY) =>
            {
                Some(self.list(base.and_then(Value::as_array).unwrap_or_default(), mine, theirs))
            }
            (Some(Value::String(mine)), Some(Value::String(theirs)))
                if key.is_none_or(|key| PROSE_KEYS.contains(&key))
                    || [old_text, mine, theirs].iter().any(|text| text.contains('\n')) =>
            {
                Some(self.prose(old_text, mine, theirs).into())
            }
            _ => match self.conflict(mine.cloned(), theirs.cloned(), false) {
                Keep::Theirs => theirs.cloned(),
                Keep::Mine | Keep::Both => mine.cloned(),
            },
        }
    }

    fn object(&mut self, base: Side<'_>, mine: &Object, theirs: &Object) -> Value {
        let keys = mine.keys().chain(theirs.keys().filter(|key| !mine.contains_key(*key)));
        let members = keys.filter_map(|key| {
            let old = base.and_then(|base| base.get(key));
            let value = self.at(key.clone(), |it| it.member(old, mine.get(key), theirs.get(key)));
            Some((key.clone(), value?))
        });
        Value::Object(members.collect())
    }

    fn list(&mut self, base: &[Value], mine: &[Value], theirs: &[Value]) -> Value {
        let [mine, theirs] = pair(base, mine, theirs);
        let mut order = self.order_of_kept(base, &mine, &theirs);
        weave(&mut order, &theirs);
        weave(&mut order, &mine);
        // The items are merged by their numbers, so that a chosen order does not reorder conflicts.
        let mut numbers = order.clone();
        numbers.sort_unstable();
        let mut items = BTreeMap::new();
        for number in numbers {
            let (own, other) = (mine.get(&number).copied(), theirs.get(&number).copied());
            let name = own.or(other).map(name_of).unwrap_or_default();
            items.insert(number, self.at(name, |it| it.member(base.get(number), own, other)));
        }
        order.iter().filter_map(|number| items.remove(number)?).collect()
    }

    /// The order of the items of `base` that both sides still have.
    fn order_of_kept(
        &mut self,
        base: &[Value],
        mine: &Numbered<'_>,
        theirs: &Numbered<'_>,
    ) -> Vec<usize> {
        let is_kept =
            |at: &usize| *at < base.len() && mine.contains_key(at) && theirs.contains_key(at);
        let [own, other] =
            [mine, theirs].map(|it| Vec::from_iter(it.keys().copied().filter(is_kept)));
        joint_order(&own, [mine, theirs]).unwrap_or_else(|| {
            let names =
                |order: &[usize]| Some(order.iter().map(|at| name_of(&base[*at])).collect());
            match self.at("order".to_owned(), |it| it.conflict(names(&own), names(&other), false)) {
                Keep::Theirs => other,
                Keep::Mine | Keep::Both => own,
            }
        })
    }

    fn prose(&mut self, base: &str, mine: &str, theirs: &str) -> String {
        // With a line end after the last line, adding to a text does not change that line.
        let [base, mine, theirs] = [base, mine, theirs].map(|text| format!("{text}\n"));
        let merge = TextMerge::from_lines(base.as_str(), mine.as_str(), theirs.as_str());
        let mut text = String::new();
        for region in merge.regions() {
            let own: Vec<_> = region.ours_range().filter_map(|at| merge.ours_line(at)).collect();
            let other: Vec<_> =
                region.theirs_range().filter_map(|at| merge.theirs_line(at)).collect();
            text += &match region.resolution() {
                MergeResolution::Conflict => {
                    let old: Vec<_> =
                        region.base_range().filter_map(|at| merge.base_line(at)).collect();
                    join_neighbours(&old, &own, &other)
                        .unwrap_or_else(|| self.lines(region.ours_range().start, &own, &other))
                }
                MergeResolution::Theirs => other.concat(),
                _ => own.concat(),
            };
        }
        text.pop();
        text
    }

    /// Settles the conflict that starts at the draft's line of index `at`.
    fn lines(&mut self, at: usize, mine: &[&str], theirs: &[&str]) -> String {
        // What both wrote alike at either end is kept once. A blank line parts two paragraphs, so
        // each side keeps its own.
        let alike = |(own, other): &(&&str, &&str)| own == other && !own.trim().is_empty();
        let head = mine.iter().zip(theirs).take_while(alike).count();
        let tail = mine[head..].iter().rev().zip(theirs[head..].iter().rev());
        let tail = tail.take_while(alike).count();
        let [own, other] = [mine, theirs].map(|lines| lines[head..lines.len() - tail].concat());
        let shown = |text: &str| text.strip_suffix('\n').map(Value::from);
        let has_both = !own.is_empty() && !other.is_empty();
        let line = format!("line {}", at + head + 1);
        let middle = match self.at(line, |it| it.conflict(shown(&own), shown(&other), has_both)) {
            Keep::Theirs => other,
            Keep::Both if has_both => own + &other,
            Keep::Mine | Keep::Both => own,
        };
        [mine[..head].concat(), middle, mine[mine.len() - tail..].concat()].concat()
    }

    fn conflict(
        &mut self,
        mine: Option<Value>,
        theirs: Option<Value>,
        can_keep_both: bool,
    ) -> Keep {
        let choice = self.choices.get(self.conflicts.len()).copied().unwrap_or_default();
        self.conflicts.push(MergeConflict {
            place: self.place.clone(),
            mine,
            theirs,
            can_keep_both,
        });
        choice
    }

    fn at<T>(&mut self, step: String, work: impl FnOnce(&mut Self) -> T) -> T {
        self.place.push(step);
        let result = work(self);
        self.place.pop();
        result
    }
}

/// What a person calls an item of a list.
fn name_of(item: &Value) -> String {
    let text = |key| item.get(key).map(Value::to_text);
    let edge = || Some(format!("{} → {}", text("from")?, text("to")?));
    text("id").or_else(|| text("name")).or_else(edge).unwrap_or_else(|| item.to_text())
}
