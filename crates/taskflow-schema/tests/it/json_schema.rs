//! The JSON Schemas agree with the loader.

use std::collections::BTreeMap;

use serde_json::Value;
use taskflow_schema::json_schema::{SchemaKind, json_schema};

const KINDS: [(&str, SchemaKind); 5] = [
    ("module", SchemaKind::Module),
    ("agent", SchemaKind::Agent),
    ("flow", SchemaKind::Flow),
    ("config", SchemaKind::Config),
    ("pack", SchemaKind::Pack),
];

#[test]
fn the_schemas_judge_each_sample() {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    let compiled = BTreeMap::from(KINDS.map(|(name, kind)| {
        let address = format!("urn:taskflow:{name}");
        compiler.add_resource(&address, json_schema(kind)).unwrap();
        (name, compiler.compile(&address, &mut schemas).unwrap())
    }));
    for (format, file, code) in crate::samples::samples() {
        let verdict = schemas.validate(&file, compiled[format.as_str()]);
        assert_eq!(verdict.is_ok(), code.is_none(), "{file}: {verdict:#?}");
    }
}

#[test]
fn every_key_has_a_description() {
    for (name, kind) in KINDS {
        let schema = json_schema(kind);
        assert_eq!(kind.json(), schema, "run `cargo xtask golden`");
        let mut pending = vec![&schema];
        let mut described = 0;
        while let Some(value) = pending.pop() {
            for (key, property) in value["properties"].as_object().into_iter().flatten() {
                // A module's kinds repeat its tag and its shared keys, which it describes itself.
                if property.get("const").is_none() && *property != serde_json::json!({}) {
                    assert!(property["description"].is_string(), "`{key}` of a {name}");
                    described += 1;
                }
            }
            match value {
                Value::Object(members) => pending.extend(members.values()),
                Value::Array(items) => pending.extend(items),
                _ => {}
            }
        }
        assert!(described >= 8, "a {name} has {described} keys");
    }
}
