//! Entries in a JSON file: members, list elements and hooks.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use taskflow_schema::{Diagnostic, Value};
use taskflow_syntax::json_tree::{Container, Item, JsonEditor, Layout, Node};

use super::skip_marks::{differ_only_by_marks, with_mark_of};
use super::syntax::Syntax;
use super::{Edit, Entry, KeyPath, LenientSyntax, Shape, Slot};

/// The key that a file of flat hooks must have. taskflow adds it with its first hook and removes it
/// with its last, as it does a container.
pub(crate) const VERSION_KEY: &str = "version";

/// Recorded below [`VERSION_KEY`] if the file had the user's hooks but no version. The version is
/// then removed with taskflow's last hook, even though the user's hooks remain.
const VERSION_UNNEEDED: &str = "unneeded";

type Edits<'a> = IndexMap<&'a Slot, &'a Edit>;

impl Syntax for JsonEditor {
    fn entries(&self, shape: Shape, at: &KeyPath) -> Result<Vec<Entry>, Diagnostic> {
        let Some(container) = self.find(at, bracket(shape))? else { return Ok(Vec::new()) };
        let entry = |item: &Item, group: Option<&Item>, alone| {
            let value = item.node.value();
            let matcher = group.and_then(matcher_of);
            Some(Entry {
                slot: slot_of(shape, at, matcher.as_deref(), item.key(), &value)?,
                value,
                raw: item.node.to_string(),
                annotated: group.filter(|_| alone).unwrap_or(item).has_comments(),
                alone,
            })
        };
        if shape != Shape::GroupedHook {
            return Ok(container.items.iter().filter_map(|item| entry(item, None, true)).collect());
        }
        let handlers = container.items.iter().flat_map(|group| {
            let list =
                group.node.container().and_then(|group| group.member("hooks")?.node.container());
            let handlers = list.map_or(&[][..], |list| &list.items);
            let alone = handlers.len() == 1;
            handlers.iter().filter_map(move |handler| entry(handler, Some(group), alone))
        });
        Ok(handlers.collect())
    }

    fn edited(
        mut self: Box<Self>,
        edits: &[(Slot, Edit)],
        made: &mut BTreeSet<KeyPath>,
    ) -> Result<String, Diagnostic> {
        let mut by_container: BTreeMap<_, Edits<'_>> = BTreeMap::new();
        for (slot, edit) in edits {
            by_container.entry((&slot.at, slot.shape)).or_default().insert(slot, edit);
        }
        let mut new = Vec::new();
        for ((at, shape), mut edits) in by_container {
            if shape == Shape::FlatHook && edits.values().any(|edit| !matches!(edit, Edit::Remove))
            {
                let (root, layout) = self.open(&[], '{', &mut new)?;
                if root.member(VERSION_KEY).is_none() {
                    root.append(Some(VERSION_KEY), &1_u32.into(), &layout);
                    new.push(vec![VERSION_KEY.to_owned()]);
                    if !root.member("hooks").is_none_or(has_no_hooks) {
                        new.push(version_unneeded());
                    }
                }
            }
            let (container, layout) = self.open(at, bracket(shape), &mut new)?;
            match shape {
                Shape::GroupedHook => edit_groups(container, at, &layout, &mut edits),
                _ => edit_items(container, &layout, &mut edits, &|key, value| {
                    slot_of(shape, at, None, key, value)
                }),
            }
            // The remaining edits add new entries. Sort them, because `swap_remove` changed their
            // order.
            edits.sort_unstable_keys();
            edits.into_iter().for_each(|(slot, edit)| add(container, slot, edit, &layout));
        }
        made.extend(new);
        prune(&mut self, made);
        Ok(self.to_string())
    }

    fn lenient_syntax(&self) -> Vec<LenientSyntax> {
        let comments =
            self.has_outer_comments() || self.root().is_some_and(Container::has_comments);
        let commas = self.root().is_some_and(Container::has_trailing_comma);
        let found = [(comments, LenientSyntax::Comment), (commas, LenientSyntax::TrailingComma)];
        found.into_iter().filter_map(|(is_there, syntax)| is_there.then_some(syntax)).collect()
    }
}

/// Removes each container of `made` that is empty, innermost first.
fn prune(json: &mut JsonEditor, made: &BTreeSet<KeyPath>) {
    for (key, parent) in made.iter().rev().filter_map(|at| at.split_last()) {
        if let Some(parent) = json.find_mut(parent) {
            let is_empty = |item: &Item| {
                item.node.container().is_some_and(Container::is_blank) && !item.has_comments()
            };
            parent.retain(|item| item.key() != Some(key) || !is_empty(item));
        }
    }
    if made.contains(&vec![VERSION_KEY.to_owned()])
        && let Some(root) = json.find_mut(&[])
        && root.member("hooks").is_none_or(has_no_hooks)
    {
        root.retain(|item| item.key() != Some(VERSION_KEY));
    }
    if made.contains(&KeyPath::new()) {
        json.remove_empty_root();
    }
}

pub(crate) fn version_unneeded() -> KeyPath {
    vec![VERSION_KEY.to_owned(), VERSION_UNNEEDED.to_owned()]
}

fn has_no_hooks(hooks: &Item) -> bool {
    let lists = hooks.node.value().into_object();
    lists.values().all(|list| list.as_array().is_some_and(<[_]>::is_empty))
}

fn bracket(shape: Shape) -> char {
    if shape == Shape::Member { '{' } else { '[' }
}

fn matcher_of(group: &Item) -> Option<String> {
    Some(group.node.container()?.member("matcher")?.node.value().as_str()?.to_owned())
}

fn slot_of(
    shape: Shape,
    at: &KeyPath,
    group_matcher: Option<&str>,
    key: Option<&str>,
    value: &Value,
) -> Option<Slot> {
    let named = |name: &str| Slot { shape, at: at.clone(), matcher: None, name: name.to_owned() };
    match shape {
        Shape::GroupedHook => Some(Slot::hook(shape, at.clone(), group_matcher, value)),
        Shape::FlatHook => {
            Some(Slot::hook(shape, at.clone(), value.get("matcher").and_then(Value::as_str), value))
        }
        Shape::Element => value.as_str().map(named),
        _ => key.map(named),
    }
}

/// Makes the edits whose entries are in `container`, and takes them out of `edits`.
fn edit_items(
    container: &mut Container,
    layout: &Layout,
    edits: &mut Edits<'_>,
    slot_of: &dyn Fn(Option<&str>, &Value) -> Option<Slot>,
) {
    container.retain(|item| {
        match slot_of(item.key(), &item.node.value()).and_then(|slot| edits.swap_remove(&slot)) {
            None => {}
            Some(Edit::Remove) => return false,
            Some(Edit::Set(value)) if differ_only_by_marks(&item.node.value(), value) => {
                set_marks(item, value, layout)
            }
            Some(Edit::Set(value)) => item.replace(value, layout),
            Some(Edit::PutBack(Entry { raw, value, .. })) => {
                item.node = Node::Leaf { raw: raw.clone(), value: value.clone() }
            }
        }
        true
    });
}

/// Gives a hook's `handler` the marks that `value` has, and changes no other byte. So a hook of the
/// user's is as they wrote it once the marks are gone.
fn set_marks(handler: &mut Item, value: &Value, layout: &Layout) {
    let inner = layout.inside(handler);
    let (Some(members), Some(wanted)) = (handler.node.container_mut(), value.as_object()) else {
        return handler.replace(value, layout);
    };
    members.retain(|member| {
        let Some(new) = member.key().and_then(|key| wanted.get(key)) else {
            return false;
        };
        if member.node.value() != *new {
            let raw = with_mark_of(new, &member.node.to_string());
            member.node = Node::Leaf { raw, value: new.clone() };
        }
        true
    });
    for (key, value) in wanted {
        if members.member(key).is_none() {
            members.append(Some(key), value, &inner);
        }
    }
}

/// Applies `edits` to the handlers in `groups`. A group is removed with its last handler, unless
/// the user has written something else in it.
fn edit_groups(groups: &mut Container, at: &KeyPath, layout: &Layout, edits: &mut Edits<'_>) {
    groups.retain(|group| {
        let (matcher, layout) = (matcher_of(group), layout.inside(group));
        let member = group.node.container_mut().and_then(|group| group.member_mut("hooks"));
        let Some(member) = member else { return true };
        let layout = layout.inside(member);
        let handlers = member.node.container_mut().filter(|list| !list.items.is_empty());
        let Some(handlers) = handlers else { return true };
        edit_items(handlers, &layout, edits, &|key, value| {
            slot_of(Shape::GroupedHook, at, matcher.as_deref(), key, value)
        });
        let is_known = |item: &Item| matches!(item.key(), Some("matcher" | "hooks"));
        !handlers.items.is_empty()
            || group.has_comments()
            || group.node.container().is_some_and(|group| !group.items.iter().all(is_known))
    });
}

/// Appends a new entry. A hook gets a group of its own, so that no group of the user's is touched.
fn add(container: &mut Container, slot: &Slot, edit: &Edit, layout: &Layout) {
    let (Edit::Set(value) | Edit::PutBack(Entry { value, .. })) = edit else { return };
    match slot.shape {
        Shape::Member => container.append(Some(&slot.name), value, layout),
        Shape::GroupedHook => container.append(None, &group_of(slot, value), layout),
        _ => container.append(None, value, layout),
    }
}

/// A matcher group that holds only `handler`.
fn group_of(slot: &Slot, handler: &Value) -> Value {
    let hooks = Value::from_iter([handler.clone()]);
    Value::object([("matcher", slot.matcher.clone().into()), ("hooks", hooks)])
}
