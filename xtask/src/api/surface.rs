//! A workspace's public API as a set of lines: each item, field, variant, method and implemented
//! trait with its types, under the path that users write. Re-exports are followed across crates.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Libraries;

/// Traits that the compiler implements, and that stable code cannot name.
const UNSTABLE_TRAITS: [&str; 4] = ["Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];
/// Keys of rustdoc's JSON that hold no part of a signature, or whose items get lines of their own.
const SKIPPED_KEYS: [&str; 6] = ["id", "impls", "items", "has_body", "is_const", "const"];

pub(super) fn of(libraries: &Libraries) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    let is_offered = |library: &Value| is_public(&library["index"][library["root"].to_string()]);
    for (name, library) in libraries.iter().filter(|(_, library)| is_offered(library)) {
        Walk { libraries, library }.item(name, &library["root"], &mut lines);
    }
    lines
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn has_attribute(item: &Value, attribute: &str) -> bool {
    item["attrs"].to_string().contains(attribute)
}

/// Variants and their fields have the visibility `default`.
fn is_public(item: &Value) -> bool {
    ["public", "default"].contains(&text(&item["visibility"]))
        && !has_attribute(item, "doc(hidden)")
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    libraries: &'a Libraries,
    library: &'a Value,
}

impl<'a> Walk<'a> {
    fn get(self, id: &Value) -> &'a Value {
        &self.library["index"][id.to_string()]
    }

    fn item(self, path: &str, id: &Value, lines: &mut BTreeSet<String>) {
        let item = self.get(id);
        if item.is_null() {
            return self.foreign(path, id, lines);
        }
        let Some((kind, inner)) = item["inner"].as_object().and_then(|map| map.iter().next())
        else {
            return;
        };
        let shape = &inner["kind"];
        let members = match kind.as_str() {
            "module" | "trait" => list(&inner["items"]),
            "enum" => list(&inner["variants"]),
            "struct" | "variant" => {
                let forms =
                    [&shape["plain"]["fields"], &shape["struct"]["fields"], &shape["tuple"]];
                forms.into_iter().map(list).find(|fields| !fields.is_empty()).unwrap_or_default()
            }
            _ => {
                lines.insert(format!("{kind} {path}: {}", self.render(inner)));
                return;
            }
        };
        lines.insert(format!("{kind} {path} {}", self.render(&inner["generics"])));
        // Users may match or build such a type whole, so even a new member would break them.
        let is_closed = !has_attribute(item, "non_exhaustive")
            && members.iter().all(|id| is_public(self.get(id)));
        if is_closed && !["module", "trait"].contains(&kind.as_str()) {
            lines.insert(format!("{kind} {path} is exhaustive, with {} members", members.len()));
        }
        self.members(path, members, lines);
        for id in list(&inner["impls"]) {
            self.implementation(path, self.get(id), lines);
        }
    }

    fn members(self, path: &str, ids: &[Value], lines: &mut BTreeSet<String>) {
        for id in ids.iter().filter(|id| is_public(self.get(id))) {
            let member = self.get(id);
            let (name, id) = match member["inner"].get("use") {
                Some(export) => (&export["name"], &export["id"]),
                None => (&member["name"], id),
            };
            self.item(&format!("{path}::{}", text(name)), id, lines);
        }
    }

    /// An item that another crate defines. A whole crate is listed under its own name only.
    fn foreign(self, path: &str, id: &Value, lines: &mut BTreeSet<String>) {
        let summary = &self.library["paths"][id.to_string()];
        let home = self.libraries.get(text(&summary["path"][0]));
        let found = home.filter(|_| summary["kind"] != "module").and_then(|library| {
            let mut paths = library["paths"].as_object()?.iter();
            let (id, _) = paths.find(|(_, other)| {
                other["path"] == summary["path"] && other["kind"] == summary["kind"]
            })?;
            Some((library, &library["index"].get(id)?["id"]))
        });
        match found {
            Some((library, id)) => Self { library, ..self }.item(path, id, lines),
            None => drop(lines.insert(format!("{path} is {}", summary["path"]))),
        }
    }

    fn implementation(self, path: &str, item: &Value, lines: &mut BTreeSet<String>) {
        let block = &item["inner"]["impl"];
        let is_promise = block["blanket_impl"].is_null() && block["is_negative"] == false;
        if !is_promise || !is_public(item) {
            return;
        }
        if block["trait"].is_null() {
            return self.members(path, list(&block["items"]), lines);
        }
        let name = self.render(&block["trait"]);
        let is_unstable = UNSTABLE_TRAITS.iter().any(|unstable| name.ends_with(unstable));
        if is_unstable || self.names_private(&block["trait"]) || self.names_private(&block["for"]) {
            return;
        }
        let line = format!("{path}: impl {name} for {}", self.render(&block["for"]));
        for member in list(&block["items"]).iter().map(|id| self.get(id)) {
            if let Some(associated) = member["inner"].get("assoc_type") {
                lines.insert(format!("{line}, {} = {}", member["name"], self.render(associated)));
            }
        }
        lines.insert(line);
    }

    fn names_private(self, value: &Value) -> bool {
        match value {
            Value::Array(values) => values.iter().any(|value| self.names_private(value)),
            Value::Object(map) => {
                let named = self.get(&value["id"]);
                (!named.is_null() && !is_public(named))
                    || map.values().any(|value| self.names_private(value))
            }
            _ => false,
        }
    }

    /// A type or signature, without what may change freely: the names of parameters, and the
    /// module or crate in which one of the workspace's own types is defined.
    fn render(self, value: &Value) -> String {
        let join = |parts: Vec<String>| {
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
        };
        let pair = |key: &str, inner: String| match key {
            _ if inner.is_empty() => inner,
            "resolved_path" | "primitive" | "generic" | "type" | "args" | "angle_bracketed"
            | "sig" => inner,
            _ => format!("{key}({inner})"),
        };
        match value {
            Value::Null | Value::Bool(false) => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(values) => match &values[..] {
                [Value::String(_parameter), of_type] => self.render(of_type),
                values => join(values.iter().map(|value| self.render(value)).collect()),
            },
            Value::Object(map) if map.contains_key("path") => {
                let path = list(&self.library["paths"][value["id"].to_string()]["path"]);
                let (home, name) =
                    (path.first().map_or("", text), path.last().unwrap_or(&value["path"]));
                let name = if self.libraries.contains_key(home) || home.is_empty() {
                    text(name).to_owned()
                } else {
                    path.iter().map(text).collect::<Vec<_>>().join("::")
                };
                let args = self.render(&value["args"]);
                if args.is_empty() { name } else { format!("{name}<{args}>") }
            }
            Value::Object(map) => {
                let kept = map.iter().filter(|(key, _)| !SKIPPED_KEYS.contains(&key.as_str()));
                join(kept.map(|(key, value)| pair(key, self.render(value))).collect())
            }
            other => other.to_string(),
        }
    }
}
