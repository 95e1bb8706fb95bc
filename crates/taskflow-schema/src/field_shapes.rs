//! The shapes and defaults of fields that several definitions share, for serde and schemars.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Reads a list, or one text as a list of one.
pub(crate) fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct OneOrMany<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("text or a list")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            Ok(vec![T::deserialize(text.into_deserializer())?])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
        }
    }

    deserializer.deserialize_any(OneOrMany(PhantomData))
}

/// Reads tool names. A comma inside brackets, as in `Bash(a, b)`, separates nothing.
pub(crate) fn comma_list<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    let texts: Vec<String> = one_or_many(deserializer)?;
    let names = texts.iter().flat_map(|text| {
        let mut depth = 0_usize;
        text.split(move |c| {
            depth = match c {
                '(' => depth + 1,
                ')' => depth.saturating_sub(1),
                _ => depth,
            };
            c == ',' && depth == 0
        })
    });
    Ok(Some(names.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()))
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn yes() -> bool {
    true
}

pub(crate) fn is_true(flag: &bool) -> bool {
    *flag
}

/// The schema of a field that [`one_or_many`] reads.
#[cfg(feature = "json-schema")]
pub(crate) fn one_or_many_schema<T: schemars::JsonSchema>(
    generator: &mut schemars::SchemaGenerator,
) -> schemars::Schema {
    let one = generator.subschema_for::<T>();
    schemars::json_schema!({ "anyOf": [one, { "type": "array", "items": one }] })
}

/// One schema for each of `keys`, which requires that key.
#[cfg(feature = "json-schema")]
pub(crate) fn each_required(keys: [&str; 2]) -> [serde_json::Value; 2] {
    keys.map(|key| serde_json::json!({ "required": [key] }))
}
