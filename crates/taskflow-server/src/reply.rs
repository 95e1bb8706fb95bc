//! Answers as JSON. A failure has the form that the CLI's `--json` gives it.

use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use taskflow_page::HiddenIds;
use taskflow_project::Error;
use taskflow_project::schema::{Code, Diagnostic, Hint};

/// Serialised JSON. Clones share it.
#[derive(Debug, Clone)]
pub(crate) struct Json(Bytes);

impl Json {
    pub(crate) fn of(value: &impl Serialize) -> Self {
        let bytes = serde_json::to_vec(value).expect("answers are plain data");
        Self(bytes.into_boxed_slice().into())
    }
}

impl IntoResponse for Json {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}

pub(crate) fn failure(error: &Error, hidden_ids: &HiddenIds) -> Response {
    let status =
        if error.is_refusal() { StatusCode::CONFLICT } else { StatusCode::UNPROCESSABLE_ENTITY };
    (status, Json::of(&hidden_ids.shown(error))).into_response()
}

/// The answer to a request that reaches no library.
pub(crate) fn refusal(status: StatusCode, code: Code, message: &str, help: Hint) -> Response {
    (status, Json::of(&Error::from(Diagnostic::error(code, message).help(help)))).into_response()
}
