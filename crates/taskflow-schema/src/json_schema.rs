//! JSON Schemas of the definition formats, with which editors complete and check `.json` files.
//!
//! A schema checks one file alone. The registry checks that the ids in the file exist.
//!
//! ```
//! use taskflow_schema::json_schema::{SchemaKind, json_schema};
//!
//! let schema = json_schema(SchemaKind::Config);
//! assert_eq!(schema["required"][0], "version");
//! ```

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

pub use crate::schema_kind::SchemaKind;
use crate::{
    Agent, Config, Flow, Harness, HarnessKeys, HarnessSet, Item, Module, ModuleKind, PackManifest,
    PermissionRule, Reference, Value as AnyValue,
};

/// The draft that editors support best.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

/// The JSON Schema (draft 7) of a whole file of this kind.
pub fn json_schema(kind: SchemaKind) -> Value {
    let (title, mut schema) = match kind {
        SchemaKind::Module => ("module", one_or_a_list(by_kind(definition::<Module>()))),
        SchemaKind::Agent => ("agent", one_or_a_list(definition::<Agent>())),
        SchemaKind::Flow => ("flow", one_or_a_list(with_short_forms(definition::<Flow>()))),
        SchemaKind::Config => ("config", document::<Config>()),
        SchemaKind::Pack => ("pack", document::<PackManifest>()),
    };
    schema["$schema"] = DRAFT.into();
    schema["title"] = format!("taskflow {title}").into();
    // Any crate in a build can switch serde_json to insertion order, so sort for stable output.
    schema.sort_all_objects();
    schema
}

/// The schema of a `T` at the top of a file.
fn document<T: JsonSchema>() -> Value {
    let settings =
        SchemaSettings::draft07().with_transform(RecursiveTransform(refuse_unknown_keys));
    let settings = settings.with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema["properties"]["$schema"] =
        json!({ "description": "Where an editor finds this schema.", "type": "string" });
    schema
}

fn definition<T: JsonSchema>() -> Value {
    let mut schema = document::<T>();
    schema["properties"]["source"] = json!({
        "description": "Ignored: the id says whether a definition is built in.",
        "enum": ["builtin", "custom"],
    });
    schema
}

/// Makes a struct refuse unknown keys, other than those that start with `x-`.
fn refuse_unknown_keys(schema: &mut Schema) {
    if schema.get("properties").is_some() {
        schema.insert("patternProperties".to_owned(), json!({ "^x-": {} }));
        schema.insert("additionalProperties".to_owned(), false.into());
    }
}

/// Rewrites the module schema to choose the allowed keys by `kind`, with `if` and `then`. With the
/// derived `oneOf`, editors would report a mismatch for every other kind.
fn by_kind(mut module: Value) -> Value {
    let mut remove = |key| module.as_object_mut().and_then(|members| members.remove(key));
    remove("additionalProperties");
    let mut kinds = remove("oneOf").unwrap_or_default();
    let shared: Vec<_> =
        module["properties"].as_object().into_iter().flat_map(Map::keys).cloned().collect();

    let cases = kinds.as_array_mut().into_iter().flatten().map(|kind| {
        for key in &shared {
            kind["properties"][key] = json!({});
        }
        let tag = &kind["properties"]["kind"];
        json!({ "if": { "properties": { "kind": tag }, "required": ["kind"] }, "then": kind })
    });
    module["allOf"] = cases.collect();
    module["properties"]["kind"] = json!({
        "description": "The kind of module, which decides what other keys it has.",
        "enum": ModuleKind::NAMES,
    });
    module["required"] = json!(["id", "title", "kind"]);
    module
}

/// Adds what a hand-written flow may leave out or abbreviate.
fn with_short_forms(mut flow: Value) -> Value {
    flow["required"] = json!(["agents", "flow"]);
    let status = &mut flow["properties"]["statuses"]["items"];
    status["required"] = json!(["id"]);
    *status =
        json!({ "if": { "type": "string" }, "then": status["properties"]["id"], "else": status });
    let handover = &mut flow["properties"]["flow"]["items"]["properties"]["handover"];
    *handover = json!({
        "description": handover["description"],
        "if": { "type": "string" },
        "then": handover["properties"]["mode"],
        "else": handover,
    });
    flow
}

fn one_or_a_list(definition: Value) -> Value {
    let one = json!({ "$ref": "#/definitions/one" });
    json!({
        "description": "One definition, or a list of them.",
        "if": { "type": "array" },
        "then": { "items": one },
        "else": one,
        "definitions": { "one": definition },
    })
}

/// Gives each type whose serde impls are written by hand the schema that those impls accept.
macro_rules! schemas {
    ($($type:ty = |$generator:pat_param| $schema:expr;)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

schemas! {
    HarnessSet = |_| {
        let names: Vec<_> = Self::ALL.iter().map(Harness::as_str).chain(["both"]).collect();
        let one = json!({ "enum": names });
        schemars::json_schema!({ "anyOf": [one, { "type": "array", "items": one, "minItems": 1 }] })
    };
    HarnessKeys = |_| schemars::json_schema!({
        "type": "object",
        "propertyNames": { "enum": HarnessSet::ALL },
        "additionalProperties": { "type": "object" },
    });
    PermissionRule = |_| schemars::json_schema!({
        "type": "string",
        "pattern": r"^([A-Z*]|mcp__[A-Za-z0-9_*-])[A-Za-z0-9_*-]*(\(.+\))?$",
        "description": "A tool, or some of its uses, as in `Bash(git push *)`.",
    });
    Item = |generator| {
        let all = json!({ "enum": ["agent:*", "module:*", "flow:*"] });
        schemars::json_schema!({ "anyOf": [generator.subschema_for::<Reference>(), all] })
    };
    AnyValue = |_| true.into();
}
