//! What a hand-written flow may leave out or abbreviate.

use crate::id::{CUSTOM_PREFIX, default_id};
use crate::{Object, Value};

/// `flow` with every short form written out. `stem` is the name of its file, if it has one to
/// itself.
pub fn spell_out_flow(flow: &Value, stem: Option<&str>) -> Value {
    let Value::Object(mut keys) = flow.clone() else { return flow.clone() };
    if let Some(stem) = stem {
        keys.entry("id".to_owned()).or_insert(default_id(stem).into());
    }
    if let Some(title) = implied_title(&keys) {
        keys.entry("title".to_owned()).or_insert(title);
    }
    for status in items(&mut keys, "statuses") {
        if let Some(id) = status.as_str() {
            *status = short_status(id, flow);
        } else if let Value::Object(status) = status
            && let Some(title) = implied_title(status)
        {
            status.entry("title".to_owned()).or_insert(title);
        }
    }
    for handover in handovers(&mut keys).filter(|handover| handover.as_str().is_some()) {
        *handover = Value::object([("mode", handover.clone())]);
    }
    keys.into()
}

/// `flow`, which is written out, in the short forms that its file `written` uses, wherever those
/// still mean the same.
pub fn shorten_flow_like(flow: &Value, written: &Value, stem: Option<&str>) -> Value {
    let Value::Object(mut keys) = flow.clone() else { return flow.clone() };
    drop_implied_title(&mut keys, written);
    if written.get("id").is_none()
        && flow.get("id") == stem.map(|it| default_id(it).into()).as_ref()
    {
        keys.shift_remove("id");
    }
    for status in items(&mut keys, "statuses") {
        let Some(id) = status.get("id").cloned() else { continue };
        let is_it = |old: &&Value| **old == id || old.get("id") == Some(&id);
        match (list(written, "statuses").iter().find(is_it), status) {
            (Some(Value::String(name)), status) if *status == short_status(name, flow) => {
                *status = id;
            }
            (Some(old @ Value::Object(_)), Value::Object(status)) => {
                drop_implied_title(status, old)
            }
            _ => {}
        }
    }
    let has_short_handover = |edge: &&Value| edge.get("handover").and_then(Value::as_str).is_some();
    let short_edges: Vec<_> = list(written, "flow").iter().filter(has_short_handover).collect();
    for edge in items(&mut keys, "flow") {
        let is_it = |old: &&Value| ["from", "to"].iter().all(|end| old.get(end) == edge.get(end));
        if short_edges.iter().any(is_it)
            && let Value::Object(edge) = edge
            && let Some(handover) = edge.get_mut("handover")
            && handover.as_object().is_some_and(|keys| keys.len() == 1)
            && let Some(mode) = handover.get("mode").cloned()
        {
            *handover = mode;
        }
    }
    keys.into()
}

/// The status that is written as just `id`. It is terminal if an edge ends at it.
fn short_status(id: &str, flow: &Value) -> Value {
    let id = Value::from(id);
    let is_end = list(flow, "flow").iter().any(|edge| edge.get("to") == Some(&id))
        && !list(flow, "agents").contains(&id);
    let terminal = is_end.then(|| ("terminal", true.into()));
    Value::object([("id", id.clone()), ("title", id)].into_iter().chain(terminal))
}

fn implied_title(keys: &Object) -> Option<Value> {
    Some(keys.get("id")?.as_str()?.trim_start_matches(CUSTOM_PREFIX).into())
}

fn drop_implied_title(keys: &mut Object, written: &Value) {
    if written.get("title").is_none() && keys.get("title") == implied_title(keys).as_ref() {
        keys.shift_remove("title");
    }
}

fn list<'v>(flow: &'v Value, key: &str) -> &'v [Value] {
    flow.get(key).and_then(Value::as_array).unwrap_or_default()
}

fn items<'v>(keys: &'v mut Object, key: &str) -> &'v mut [Value] {
    match keys.get_mut(key) {
        Some(Value::Array(items)) => items,
        _ => &mut [],
    }
}

fn handovers(keys: &mut Object) -> impl Iterator<Item = &mut Value> {
    items(keys, "flow").iter_mut().filter_map(|edge| match edge {
        Value::Object(edge) => edge.get_mut("handover"),
        _ => None,
    })
}
