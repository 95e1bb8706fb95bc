//! Free-form values, such as an MCP server's config.
//!
//! `serde_json::Value` orders its keys by a cargo feature that any crate in a build can turn on.
//! This type always keeps the author's order, so output is the same in every build.

mod mask;
pub(crate) mod print;
mod serde_impls;

use indexmap::IndexMap;

use crate::checked::from_variants;

/// The members of an object, in the author's order. Equality ignores the order.
pub type Object = IndexMap<String, Value>;

/// A JSON or YAML value. `{}` prints it as JSON on one line, and `{:#}` indents it.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number that is written without a fraction.
    Integer(i128),
    /// Any other finite number.
    Float(f64),
    /// Text.
    String(String),
    /// A list.
    Array(Vec<Value>),
    /// Keys with values.
    Object(Object),
}

impl Value {
    /// An object of `members`, less those that are `null`.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::without_nulls(&mut members.into_iter())
    }

    /// This is apart from `object` so that it is compiled once, and not for each caller's array.
    fn without_nulls(members: &mut dyn Iterator<Item = (&str, Value)>) -> Self {
        let present = members.filter(|(_, value)| *value != Self::Null);
        Self::Object(present.map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// The number that a JSON literal spells, if it is finite.
    pub(crate) fn number(literal: &str) -> Option<Self> {
        let float =
            || literal.parse().ok().filter(|float: &f64| float.is_finite()).map(Self::Float);
        literal.parse().ok().map(Self::Integer).or_else(float)
    }

    /// The member `key`, if this is an object that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The text if this is text, and otherwise the value as JSON.
    pub fn to_text(&self) -> String {
        self.as_str().map_or_else(|| self.to_string(), str::to_owned)
    }

    /// The items, if this is a list.
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// The members, if this is an object.
    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    /// The members, or an empty object if this is not an object.
    pub fn into_object(self) -> Object {
        if let Self::Object(members) = self { members } else { Object::new() }
    }

    /// A copy with each string, at any depth, replaced by `change(string)`. Keys are not changed.
    #[must_use]
    pub fn map_text(&self, change: &mut dyn FnMut(&str) -> String) -> Self {
        self.map_leaves(&mut |leaf| {
            leaf.as_str().map_or_else(|| leaf.clone(), |it| change(it).into())
        })
    }

    /// A copy with each value that is no list or object replaced by `change(value)`.
    fn map_leaves(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Array(items) => items.iter().map(|item| item.map_leaves(change)).collect(),
            Self::Object(members) => Self::Object(
                members
                    .iter()
                    .map(|(key, value)| (key.clone(), value.map_leaves(change)))
                    .collect(),
            ),
            leaf => change(leaf),
        }
    }

    /// A copy with sorted keys and one spelling of each number, for comparing and hashing.
    #[must_use]
    pub fn canonical(&self) -> Self {
        match self {
            Self::Float(float) if float.fract() == 0.0 && float.abs() < 1e18 => {
                Self::Integer(*float as i128)
            }
            Self::Array(items) => items.iter().map(Self::canonical).collect(),
            Self::Object(members) => {
                let mut sorted: Object =
                    members.iter().map(|(key, value)| (key.clone(), value.canonical())).collect();
                sorted.sort_unstable_keys();
                Self::Object(sorted)
            }
            other => other.clone(),
        }
    }
}

from_variants!(Value: bool => Bool, u32 => Integer, u64 => Integer);
from_variants!(Value: &str => String, String => String, Object => Object);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}
