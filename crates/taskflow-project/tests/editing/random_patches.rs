//! Random patches on handwritten definitions: the result means the patched value, and nothing
//! outside the changed values differs.

use std::collections::BTreeMap;
use std::ops::Range;

use taskflow_project::schema::{Markdown, Source, Value};
use taskflow_project::{Edit, Patch};
use taskflow_syntax::rewrite;

use crate::handwritten::{Dice, Pen, children};
use crate::{Scratch, json};

/// The keys below this one may hold anything.
const FREE: &str = "/command/extra";

struct Case {
    is_markdown: bool,
    /// The pointer of the definition in its file.
    place: &'static str,
    text: String,
    newline: &'static str,
    spans: BTreeMap<String, Range<usize>>,
    /// The same, but a YAML block begins after its key, and ends with its last line.
    extents: BTreeMap<String, Range<usize>>,
    comments: Vec<(String, usize)>,
    /// The file's value after the operations.
    patched: Value,
    operations: Vec<Value>,
    /// For each operation: the value that it replaces or removes, and its list or object.
    changed: Vec<(Option<String>, String)>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut dice = Dice(seed);
        let mut agent = json(r#"{"id": "custom:a", "x-owner": ["it's"], "title": "plain", "modules": ["minimal-diff", "scope-guard"]}"#).into_object();
        let mut extra = dice.object(3).into_object();
        extra.extend([("first".to_owned(), dice.value(3)), ("second".to_owned(), dice.value(3))]);
        agent.insert(
            "command".to_owned(),
            Value::object([("install", true.into()), ("extra", extra.into())]),
        );
        let neighbour = json(r#"{"id": "custom:b", "title": "plain", "body": "one\ntwo"}"#);
        let (is_markdown, place, value) = match dice.below(4) {
            0 => (false, "", agent.into()),
            1 => (false, "/1", Value::from_iter([neighbour, agent.into()])),
            _ => (true, "", agent.into()),
        };

        let mut pen = Pen::new(&mut dice);
        if is_markdown {
            pen.text += "---";
            pen.line("");
            pen.block("", &value, "");
            for line in ["---", "", "Some text.  ", "--- more"] {
                pen.line("");
                pen.text += line;
            }
        } else {
            pen.bracketed("", &value, "", false);
            pen.line("");
        }
        let Pen { text, newline, spans, blocks, comments, .. } = pen;
        let mut extents = spans.clone();
        for (pointer, start) in blocks {
            let end = spans[&pointer].end;
            extents.insert(pointer, start..end + text[end..].find(newline).unwrap());
        }
        let (operations, changed) = (Vec::new(), Vec::new());
        let mut case = Self {
            is_markdown,
            place,
            text,
            newline,
            spans,
            extents,
            comments,
            patched: value,
            operations,
            changed,
        };
        (0..=dice.below(3)).for_each(|_| case.add_operation(&mut dice));
        case
    }

    /// Walks down at random, and changes a list or an object that no earlier operation is near.
    fn add_operation(&mut self, dice: &mut Dice) {
        let mut parent = format!("{}{FREE}", self.place);
        loop {
            let inner = children(at(&mut self.patched, &parent)).unwrap().into_iter();
            let inner: Vec<_> = inner
                .filter(|(_, child)| children(child).is_some())
                .map(|(step, _)| step)
                .collect();
            if inner.is_empty() || dice.one_in(4) {
                break;
            }
            parent = format!("{parent}/{}", inner[dice.below(inner.len())]);
        }
        if self
            .changed
            .iter()
            .any(|(_, other)| is_within(other, &parent) || is_within(&parent, other))
        {
            return;
        }
        let container = at(&mut self.patched, &parent);
        let steps: Vec<_> =
            children(container).unwrap().into_iter().map(|(step, _)| step).collect();
        let (value, index) = (dice.value(2), dice.below(steps.len().max(1)));
        let path = |step: &str| Value::from(format!("{}/{step}", &parent[self.place.len()..]));
        let mut keys = vec![];
        let (op, step, replaced) = match (dice.below(4).min(steps.len() * 4), container) {
            (0, Value::Array(items)) => {
                let index = dice.below(items.len() + 1);
                items.insert(index, value.clone());
                ("add", index.to_string(), false)
            }
            (0 | 3, Value::Object(members)) => {
                members.insert("new key".to_owned(), value.clone());
                ("add", "new key".to_owned(), false)
            }
            (1, Value::Array(items)) => {
                items.remove(index);
                ("remove", steps[index].clone(), true)
            }
            (1, Value::Object(members)) => {
                members.shift_remove(&steps[index]);
                ("remove", steps[index].clone(), true)
            }
            (3, Value::Array(items)) => {
                let (item, to) = (items.remove(index), dice.below(steps.len()));
                items.insert(to, item);
                keys.push(("from", path(&steps[index])));
                ("move", to.to_string(), false)
            }
            (_, container) => {
                *at(container, &format!("/{}", steps[index])) = value.clone();
                ("replace", steps[index].clone(), true)
            }
        };
        keys.extend([("op", op.into()), ("path", path(&step)), ("value", value)]);
        self.operations.push(Value::object(keys));
        self.changed.push((replaced.then(|| format!("{parent}/{step}")), parent));
    }

    #[track_caller]
    fn assert_kept(&self, after: &str) {
        let operations = Value::from_iter(self.operations.clone());
        let story = format!("\n{}\n=== {operations}\n{after}", self.text);
        let source = Source::new("", after);
        let read = if self.is_markdown {
            Markdown::parse(&source).map(|file| file.frontmatter.into())
        } else {
            source.json()
        };
        assert_eq!(read.ok().as_ref(), Some(&self.patched), "{story}");
        assert_eq!(after.matches('\n').count(), after.matches(self.newline).count(), "{story}");
        assert!(self.newline == "\r\n" || !after.contains('\r'), "{story}");

        // Of equal items in a list, any one may be the one that goes.
        let original = if self.is_markdown {
            Markdown::parse(&Source::new("", &*self.text)).unwrap().frontmatter.into()
        } else {
            json(&self.text)
        };
        let has_twins = self.changed.iter().any(|(_, parent)| {
            [&original, &self.patched].into_iter().any(|file| {
                let items = at(&mut file.clone(), parent).as_array().unwrap_or_default().to_vec();
                items.iter().enumerate().any(|(index, item)| items[..index].contains(item))
            })
        });
        let gone: Vec<_> = self
            .changed
            .iter()
            .filter_map(|(value, parent)| if has_twins { Some(parent) } else { value.as_ref() })
            .collect();
        for (pointer, span) in &self.spans {
            let is_touched = gone.iter().any(|gone| is_within(pointer, gone))
                || self.changed.iter().any(|(_, parent)| is_within(parent, pointer));
            assert!(is_touched || after.contains(&self.text[span.clone()]), "{pointer}{story}");
        }
        for (comment, start) in &self.comments {
            let is_gone = gone.iter().any(|gone| self.extents[*gone].contains(start));
            assert!(is_gone || after.matches(comment).count() == 1, "{comment}{story}");
        }

        // One operation touches only its value, or for a new or lost entry its list or object.
        if let ([(value, parent)], false) = (&self.changed[..], has_twins) {
            let is_replaced = self.operations[0].get("op") == Some(&"replace".into());
            let Range { start, end } =
                self.extents[value.as_ref().filter(|_| is_replaced).unwrap_or(parent)];
            assert!(
                after.starts_with(&self.text[..start]) && after.ends_with(&self.text[end..]),
                "{story}"
            );
        }
    }
}

fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn at<'v>(value: &'v mut Value, pointer: &str) -> &'v mut Value {
    pointer.split('/').skip(1).fold(value, |value, step| match value {
        Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
        Value::Object(members) => &mut members[step],
        _ => panic!("{pointer} leads through a scalar"),
    })
}

#[test]
fn a_patch_changes_only_its_values_in_a_project() {
    let scratch = Scratch::with(&[]);
    for seed in 0..80 {
        let case = Case::new(seed);
        let path = if case.is_markdown { "agents/a.md" } else { "agents/a.json" };
        let mark = if seed % 3 == 0 { "\u{feff}" } else { "" };
        scratch.write(path, [mark, &case.text].concat());
        let patch = Patch::new(&Value::from_iter(case.operations.clone())).unwrap();
        scratch.editor().edit(&[Edit::patch("custom:a", patch)]).unwrap();

        case.assert_kept(scratch.read(path).strip_prefix(mark).unwrap());
        let mut shown = scratch.workspace().show("custom:a").unwrap().definition.into_object();
        let extra = shown.shift_remove("command").and_then(|command| command.get("extra").cloned());
        assert_eq!(
            extra.as_ref(),
            Some(&*at(&mut case.patched.clone(), &format!("{}{FREE}", case.place)))
        );
        fs_err::remove_file(scratch.root().join(".taskflow").join(path)).unwrap();
    }
}

#[test]
fn a_patch_changes_only_its_values_in_a_text() {
    for seed in 0..3000 {
        let case = Case::new(seed);
        let source = Source::new("", &*case.text);
        let after = match case.is_markdown {
            true => {
                let body = Markdown::parse(&source)
                    .unwrap_or_else(|error| panic!("{error}\n{}", case.text))
                    .body;
                rewrite::markdown(
                    &source,
                    &Markdown { frontmatter: case.patched.clone().into_object(), body },
                )
            }
            false => rewrite::json(&source, &case.patched),
        };
        case.assert_kept(&after.unwrap_or_else(|error| {
            panic!(
                "{error}\n{}\n{:?}",
                case.text,
                Value::from_iter(case.operations.clone()).to_string()
            )
        }));
    }
}
