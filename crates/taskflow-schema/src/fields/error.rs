//! serde's errors in a user's words, which never quote a value that may be secret.

use std::fmt;

use serde::de::{self, Unexpected};

use crate::{Code, Diagnostic, Origin, Value, did_you_mean, quoted_list};

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Error {
    message: String,
    help: String,
    pub(super) missing: Option<&'static str>,
    pub(super) pointer: Option<String>,
}

impl Error {
    fn new(message: String, help: impl Into<String>) -> Self {
        Self { message, help: help.into(), missing: None, pointer: None }
    }

    /// The error for `found` in a place that needs something else.
    pub(super) fn mismatch(found: &Value, expected: &dyn de::Expected) -> Self {
        let found = match found {
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Integer(_) => Unexpected::Other("integer"),
            Value::Float(float) => Unexpected::Float(*float),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        de::Error::invalid_type(found, expected)
    }

    /// The error for a value that is not text, in a place that needs one of the words `known`.
    pub(super) fn not_a_variant(known: &[&str]) -> Self {
        Self::new("expected text".to_owned(), format!("Use {}.", quoted_list(known, "or")))
    }

    /// Records where the error is, unless a place further in is recorded already.
    pub(super) fn at(mut self, place: &dyn fmt::Display) -> Self {
        self.pointer.get_or_insert_with(|| place.to_string());
        self
    }

    pub(super) fn diagnostic(self, origin: &Origin) -> Diagnostic {
        let code = if self.missing.is_some() { Code::MissingKey } else { Code::InvalidValue };
        let location = origin.locate(self.pointer.as_deref().unwrap_or_default());
        Diagnostic::error(code, self.message).at(location).help(self.help)
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        let message = message.to_string();
        // The message of an `InvalidText` ends with the rule that was broken, which becomes the
        // help.
        match message.rsplit_once(": use ") {
            Some((problem, rule)) => Self::new(problem.to_owned(), format!("Use {rule}.")),
            None => Self::new(message, "Correct the value."),
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = match found {
            Unexpected::Bool(_) => "true or false",
            Unexpected::Str(_) => "text",
            Unexpected::Seq => "a list",
            Unexpected::Map => "an object",
            Unexpected::Unit => "nothing",
            Unexpected::Float(_) => "a number with a fraction",
            _ => "a number",
        };
        let expected = expected.to_string();
        let (expected, help) = match expected.as_str() {
            "a string" => ("text", "Write the text in double quotes."),
            "a sequence" => ("a list", "Write the values between `[` and `]`."),
            "a boolean" => ("true or false", "Write `true` or `false`, without quotes."),
            "u32" | "u64" | "usize" => ("a whole number", "Write digits, without quotes."),
            "f64" => ("a number", "Write digits, without quotes."),
            other if other == "a map" || other.starts_with("struct ") => {
                ("an object", "Write keys and values between `{` and `}`.")
            }
            other => (other, "Correct the value."),
        };
        Self::new(format!("expected {expected}, found {found}"), help)
    }

    fn invalid_value(_: Unexpected<'_>, _: &dyn de::Expected) -> Self {
        Self::new("the number is out of range".to_owned(), "Write a smaller, positive number.")
    }

    fn unknown_variant(found: &str, known: &'static [&'static str]) -> Self {
        let help = did_you_mean(found, known, format!("Use {}.", quoted_list(known, "or")));
        Self::new(format!("unknown value `{}`", found.escape_debug()), help)
    }

    fn missing_field(key: &'static str) -> Self {
        let error = Self::new(format!("`{key}` is missing"), format!("Add `{key}`."));
        Self { missing: Some(key), ..error }
    }
}
