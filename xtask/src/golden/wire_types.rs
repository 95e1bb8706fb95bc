//! Writes the page's JSDoc types from the JSON Schemas of its Rust types.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

const HEADER: &str = "// Written by `cargo xtask golden` from the types that `src/wire.rs` lists.\n\
                      // Only the type checker reads this file.\n\n";

/// A longer line is spread over several.
const LINE_WIDTH: usize = 100;

struct Schemas(Map<String, Value>);

pub(super) fn generate() -> Result<String> {
    let (schemas, mut text) = (Schemas(taskflow_page::wire_schemas()), HEADER.to_owned());
    for (name, schema) in BTreeMap::from_iter(&schemas.0) {
        // schemars numbers the second type of a name, so which one that is could change unseen.
        ensure!(
            !name.ends_with(char::is_numeric),
            "two of the page's types are called like {name}"
        );
        let spelt = schemas.spell(schema).with_context(|| format!("in {name}"))?;
        if !["string", "any"].contains(&spelt.as_str()) {
            text += &wrapped(&format!("@typedef {{{spelt}}} {name}"));
        }
    }
    Ok(text + "\nexport {};\n")
}

/// A comment with `tag`, whose lines break only after a property or a choice.
fn wrapped(tag: &str) -> String {
    let mut lines = vec!["/** ".to_owned()];
    for piece in tag.split_inclusive([',', '|']) {
        match lines.last_mut().filter(|line| line.len() + piece.len() + " */".len() <= LINE_WIDTH) {
            Some(line) => *line += piece,
            None => lines.push(format!(" *  {piece}")),
        }
    }
    lines.join("\n") + " */\n"
}

impl Schemas {
    /// `schema` as a TypeScript type.
    fn spell(&self, schema: &Value) -> Result<String> {
        if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
            if self.0[name] == true {
                return Ok("any".to_owned());
            }
            // Every id is a plain string to the page.
            let is_string = self.0[name]["type"] == "string" && self.0[name]["enum"].is_null();
            return Ok(if is_string { "string" } else { name }.to_owned());
        }
        let choices: Vec<String> = if let Some(value) = schema.get("const") {
            vec![value.to_string()]
        } else if let Some(values) = schema["enum"].as_array() {
            values.iter().map(Value::to_string).collect()
        } else if let Some(all) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
            ensure!(schema["properties"].is_null(), "a flattened enum is not supported");
            all.iter().map(|one| self.spell(one)).collect::<Result<_>>()?
        } else if let Some(kinds) = schema["type"].as_array() {
            kinds.iter().map(|kind| self.spell_as(kind, schema)).collect::<Result<_>>()?
        } else {
            vec![self.spell_as(&schema["type"], schema)?]
        };
        Ok(choices.join(" | "))
    }

    fn spell_as(&self, kind: &Value, schema: &Value) -> Result<String> {
        let is_open = |keys: &Map<_, _>| keys.keys().all(|key| key == "description");
        Ok(match (kind.as_str(), schema["properties"].as_object()) {
            (Some("integer"), _) => "number".to_owned(),
            (Some(plain @ ("string" | "number" | "boolean" | "null")), _) => plain.to_owned(),
            (Some("array"), _) if schema["prefixItems"].is_null() => {
                format!("Array<{}>", self.spell(&schema["items"])?)
            }
            (Some("object"), Some(properties)) => {
                let mut members = Vec::new();
                for (key, property) in BTreeMap::from_iter(properties) {
                    let spelt = self.spell(property)?;
                    let mut required = schema["required"].as_array().into_iter().flatten();
                    let name = if key.contains('-') { format!("{key:?}") } else { key.clone() };
                    members.push(match required.any(|it| it == key) {
                        true => format!("{name}: {spelt}"),
                        // A key is optional because serde leaves its `None` out.
                        false => format!("{name}?: {}", spelt.trim_end_matches(" | null")),
                    });
                }
                format!("{{ {} }}", members.join(", "))
            }
            (Some("object"), None) => {
                let patterned =
                    schema["patternProperties"].as_object().and_then(|it| it.values().next());
                let values = patterned.unwrap_or(&schema["additionalProperties"]);
                format!("Record<string, {}>", self.spell(values)?)
            }
            (None, None) if schema.as_object().is_none_or(is_open) => "any".to_owned(),
            _ => bail!("this schema has no JSDoc type yet: {schema}"),
        })
    }
}
