//! What the page can ask for. Each function calls a library, and holds no rule of its own.

pub(crate) mod drafts;
pub(crate) mod editing;
pub(crate) mod installing;
pub(crate) mod reviewing;
pub(crate) mod task_actions;
pub(crate) mod task_queries;

use std::sync::Arc;
use std::time::SystemTime;

use taskflow_project::schema::{Code, Diagnostic};

use crate::state::Live;

/// What every request is answered from.
#[derive(Clone)]
pub(crate) struct Call {
    pub(crate) live: Arc<Live>,
    pub(crate) now: fn() -> SystemTime,
}

pub(crate) fn unreadable(error: serde_json::Error) -> Diagnostic {
    Diagnostic::error(Code::Syntax, format!("the server cannot read the request: {error}"))
        .help("Reload the page.")
}

fn as_strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
