//! Text goes in; the same text comes out, but for the change that was asked for.

#![allow(clippy::unwrap_used)]

mod json_editor;
mod paragraphs;
mod rewrite;
mod toml;

use taskflow_schema::{Source, Value};

fn source(text: &str) -> Source {
    Source::new("file", text)
}

fn value(json: &str) -> Value {
    source(json).json().unwrap()
}
