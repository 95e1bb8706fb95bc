//! What one run of a client sent to the model, and what it printed.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde_json::Value;

use super::model;

pub(super) struct Transcript {
    requests: Vec<Value>,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

impl Transcript {
    pub(super) fn read(record: &Utf8Path) -> Result<Self> {
        let paths = (1..).map(|number| model::request_path(record, number));
        let requests = paths
            .take_while(|path| path.exists())
            .map(|path| Ok(serde_json::from_slice(&fs_err::read(path)?)?));
        Ok(Self {
            requests: requests.collect::<Result<_>>()?,
            stdout: fs_err::read_to_string(record.join("stdout"))?,
            stderr: fs_err::read_to_string(record.join("stderr"))?,
        })
    }

    /// Fails unless the model was sent `text`.
    pub(super) fn sent(&self, text: &str) -> Result<()> {
        ensure!(self.has(text), "none of {} requests has {text:?}", self.requests.len());
        Ok(())
    }

    /// Fails if the model was sent `text`, or nothing at all.
    pub(super) fn withheld(&self, text: &str) -> Result<()> {
        ensure!(!self.requests.is_empty(), "the model was sent nothing");
        ensure!(!self.has(text), "the model was sent {text:?}");
        Ok(())
    }

    /// Fails unless one request has all of `texts`, and not `other`.
    pub(super) fn sent_apart(&self, texts: &[&str], other: &str) -> Result<()> {
        let mut apart = self.requests.iter().filter(|request| !mentions(request, other));
        let found = apart.any(|request| texts.iter().all(|text| mentions(request, text)));
        ensure!(found, "no request has {texts:?} without {other:?}");
        Ok(())
    }

    /// The lines of JSON that the client printed.
    pub(super) fn events(&self) -> impl Iterator<Item = Value> {
        self.stdout.lines().filter_map(|line| line.parse().ok())
    }

    /// The first line of JSON that the client printed with this `value` at `key`.
    pub(super) fn event(&self, key: &str, value: impl Into<Value>) -> Result<Value> {
        let value = value.into();
        let event = self.events().find(|event| event[key] == value);
        event.with_context(|| format!("the client printed no event whose `{key}` is {value}"))
    }

    fn has(&self, text: &str) -> bool {
        self.requests.iter().any(|request| mentions(request, text))
    }
}

fn mentions(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| mentions(item, text)),
        Value::Object(members) => members.values().any(|member| mentions(member, text)),
        _ => false,
    }
}
