//! A value together with its place, so that every reader's errors point into the file.

use taskflow_schema::{Code, Diagnostic, Location, Source, Value, secrets};

/// How many characters of a user's text a message quotes.
const SHOWN_CHARS: usize = 100;

/// Where a value stands. Its line and column are worked out only on demand.
#[derive(Debug, Clone)]
pub(crate) struct Site {
    source: Source,
    /// Each line of JSONL is a source of its own, with this many lines above it.
    lines_above: usize,
    pointer: String,
}

impl Site {
    pub(crate) fn of(source: &Source, lines_above: usize) -> Self {
        Self { source: source.clone(), lines_above, pointer: String::new() }
    }

    pub(crate) fn location(&self) -> Option<Location> {
        self.source.origin().locate(&self.pointer).map(|place| self.in_file(place))
    }

    pub(crate) fn key_location(&self) -> Option<Location> {
        self.source.origin().locate_key(&self.pointer).map(|place| self.in_file(place))
    }

    pub(crate) fn in_file(&self, mut place: Location) -> Location {
        place.line += self.lines_above;
        place
    }

    pub(crate) fn error(&self, code: Code, message: String, help: &str) -> Diagnostic {
        Diagnostic::error(code, message).at(self.location()).help(help)
    }

    pub(crate) fn child(&self, name: &str) -> Self {
        let pointer = match self.pointer.as_str() {
            "" => name.to_owned(),
            parent => format!("{parent}/{name}"),
        };
        Self { source: self.source.clone(), lines_above: self.lines_above, pointer }
    }
}

/// A value of a backlog. A key that is missing reads as `null`.
#[derive(Debug, Clone)]
pub(crate) struct Field<'a> {
    pub(crate) value: &'a Value,
    pub(crate) site: Site,
    /// The nearest key above the value, for messages.
    key: &'a str,
}

impl<'a> Field<'a> {
    pub(crate) fn new(value: &'a Value, site: Site) -> Self {
        Self { value, site, key: "tasks" }
    }

    pub(crate) fn get(&self, key: &'a str) -> Self {
        let (key, value) = member(self.value, key).unwrap_or((key, &Value::Null));
        Self { value, site: self.site.child(key), key }
    }

    /// Whether the value says anything. Tools write `null`, `""` or `[]` for what is not set.
    pub(crate) fn is_set(&self) -> bool {
        match self.value {
            Value::Null | Value::Bool(false) | Value::Integer(0) => false,
            Value::String(text) => !text.trim().is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
            _ => true,
        }
    }

    /// The text without the space around it, unless it is blank.
    pub(crate) fn text(&self) -> Result<Option<String>, Diagnostic> {
        Ok(self.raw_text()?.map(|text| text.trim().to_owned()))
    }

    /// The text as it was written, unless it is blank.
    pub(crate) fn raw_text(&self) -> Result<Option<String>, Diagnostic> {
        match self.value {
            Value::Null => Ok(None),
            Value::Array(_) | Value::Object(_) => Err(self.wrong("text", "Write it in quotes.")),
            // YAML takes a title such as `2048` for a number.
            value => Ok(Some(value.to_text()).filter(|text| !text.trim().is_empty())),
        }
    }

    pub(crate) fn required_text(&self, help: &str) -> Result<String, Diagnostic> {
        self.text()?.ok_or_else(|| {
            self.site.error(Code::MissingKey, format!("`{}` is missing or empty", self.key), help)
        })
    }

    /// The members of a list. One piece of text counts as a list of one.
    pub(crate) fn list(&self) -> Result<Vec<Self>, Diagnostic> {
        match self.value {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => {
                let item = |(index, value): (usize, _)| Self {
                    value,
                    site: self.site.child(&index.to_string()),
                    key: self.key,
                };
                Ok(items.iter().enumerate().map(item).collect())
            }
            Value::Object(_) => Err(self.wrong("a list", "Write it as `[...]`.")),
            _ => Ok(vec![self.clone()]),
        }
    }

    pub(crate) fn expect_row(&self) -> Result<(), Diagnostic> {
        if self.value.as_object().is_some() {
            return Ok(());
        }
        let help = "Write it as `{...}` with a `title`, or delete it.";
        Err(self.site.error(Code::InvalidValue, "the row is not an object".into(), help))
    }

    pub(crate) fn wrong(&self, expected: &str, help: &str) -> Diagnostic {
        self.site.error(Code::InvalidValue, format!("`{}` must be {expected}", self.key), help)
    }
}

/// The member `key` in any letter case, with the key as it is written.
pub(crate) fn member<'a>(value: &'a Value, key: &str) -> Option<(&'a str, &'a Value)> {
    let found = value.as_object()?.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
    found.map(|(name, value)| (name.as_str(), value))
}

/// A user's text as a message may quote it: short, on one line and without secrets.
pub(crate) fn shown(text: &str) -> String {
    format!("{:.SHOWN_CHARS$}", secrets::mask(text)).replace(char::is_control, " ")
}
