//! String types that are validated when they are made, so that later code can trust them.

/// The error for a string that is not a valid id, name or path.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is not a valid {what}: use {rule}", .text.escape_debug())]
pub struct InvalidText {
    text: String,
    what: &'static str,
    rule: &'static str,
}

impl InvalidText {
    /// The error for `text`, which is no `what` since it does not follow `rule`.
    pub fn new(text: &str, what: &'static str, rule: &'static str) -> Self {
        Self { text: text.to_owned(), what, rule }
    }
}

/// Declares a cheaply cloned string type whose values all pass `check`.
macro_rules! checked_string {
    (
        $(#[$doc:meta])* $name:ident,
        what: $what:literal, rule: $rule:expr, check: $check:expr, pattern: $pattern:expr,
        $(unless: $unless:expr,)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::sync::Arc<str>);

        impl $name {
            /// The text itself.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::InvalidText;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let invalid = || $crate::InvalidText::new(text, $what, $rule);
                $check(text).then(|| Self(text.into())).ok_or_else(invalid)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                *self.0 == **other
            }
        }

        $crate::checked::serde_as_string!($name);

        #[cfg(feature = "json-schema")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let description = format!("The {}: {}.", $what, $rule);
                schemars::json_schema!({
                    "type": "string", "pattern": $pattern, "description": description,
                    $("not": { "type": "string", "pattern": $unless },)?
                })
            }
        }
    };
}

/// Implements serde's traits through `Display` and `FromStr`.
macro_rules! serde_as_string {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Implements `From` for an enum, from each type that one of its variants can hold.
macro_rules! from_variants {
    ($enum:ident: $($type:ty => $variant:ident),*) => {$(
        impl From<$type> for $enum {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

pub(crate) use {checked_string, from_variants, serde_as_string};
