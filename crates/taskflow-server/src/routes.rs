//! Which request leads to which function. A GET changes nothing, and no path names a file.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::SystemTime;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use taskflow_page::{Asset, live_shell};
use taskflow_project::Error;
use taskflow_project::schema::{Code, Subcommand, hint};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;

use crate::api::{
    Call, drafts, editing, installing, reviewing, task_actions, task_queries, unreadable,
};
use crate::guard::{self, Guard, MAX_BODY_BYTES};
use crate::reply::{Json, failure, refusal};
use crate::state::Live;

type Command = Arc<dyn Fn(&Call, &[u8]) -> Result<Json, Error> + Send + Sync>;
type Job = Box<dyn FnOnce(&Call) -> Result<Json, Error> + Send>;

/// The task, definition, file or text that a query is about.
#[derive(Deserialize)]
struct Subject {
    #[serde(default)]
    of: String,
}

pub(crate) fn router(live: Arc<Live>, guard: Guard, now: fn() -> SystemTime) -> Router {
    let guard = Arc::new(guard);
    let api = Router::new()
        .route("/events", get(events))
        .route("/definitions", query(|call, _| call.live.definitions()))
        .route("/tasks", query(|call, _| Ok(call.live.tasks()?.json)))
        .route("/health", query(|call, _| call.live.health()))
        .route("/stats", query(task_queries::stats))
        .route("/documents", query(task_queries::documents))
        .route("/review", query(reviewing::review))
        .route("/review-file", query(reviewing::file))
        .route("/landing", query(reviewing::landing))
        .route("/mentions", query(task_queries::mentions))
        .route("/next", query(task_queries::next))
        .route("/supporting-files", query(editing::supporting_files))
        .route("/source", query(editing::source))
        .route("/id", query(drafts::id))
        .route("/task", command(task_actions::act))
        .route("/land", command(reviewing::land))
        .route("/new-task", command(task_actions::create))
        .route("/sync", command(task_actions::sync))
        .route("/new-draft", command(drafts::start))
        .route("/change-flow", command(drafts::change_flow))
        .route("/merge", command(drafts::merge))
        .route("/preview", command(editing::preview))
        .route("/edit", command(editing::edit))
        .route("/plan", command(installing::plan))
        .route("/install", command(installing::install))
        .layer(from_fn_with_state(Arc::clone(&guard), guard::require_token));

    let shell = Router::new().route("/", file("html", live_shell().into()));
    let front_end = Asset::ALL.iter().fold(shell, |router, asset| {
        let kind = if asset.is_script() { "javascript" } else { "css" };
        router.route(&format!("/assets/{}", asset.path), file(kind, asset.text.into()))
    });
    front_end
        .nest("/api", api)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(guard, guard::admit))
        .with_state(Call { live, now })
}

/// Sends the status at once, and again whenever it changes.
async fn events(State(call): State<Call>) -> impl IntoResponse {
    Sse::new(WatchStream::new(call.live.subscribe()).map(|status| {
        let json = serde_json::to_string(&status).expect("the status is plain data");
        Ok::<_, Infallible>(Event::default().data(json))
    }))
}

fn file(kind: &str, text: Bytes) -> MethodRouter<Call> {
    get(([(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))], text))
}

fn query(answer: fn(&Call, &str) -> Result<Json, Error>) -> MethodRouter<Call> {
    get(async move |State(call), Query(subject): Query<Subject>| {
        run(call, Box::new(move |call| answer(call, &subject.of))).await
    })
}

/// Only the parsing is generic, since axum's handler and tokio's task are slow to compile per type.
fn command<T: DeserializeOwned + 'static>(
    answer: fn(&Call, T) -> Result<Json, Error>,
) -> MethodRouter<Call> {
    posted(Arc::new(move |call, body| {
        answer(call, serde_json::from_slice(body).map_err(unreadable)?)
    }))
}

fn posted(answer: Command) -> MethodRouter<Call> {
    post(async move |State(call), body: Bytes| {
        run(call, Box::new(move |call| answer(call, &body))).await
    })
}

/// The libraries block, so they run beside the one thread that serves.
async fn run(call: Call, answer: Job) -> Response {
    let work = tokio::task::spawn_blocking(move || match answer(&call) {
        Ok(json) => json.into_response(),
        Err(error) => failure(&error, &call.live.hidden_ids()),
    });
    work.await.unwrap_or_else(|_| {
        let report = hint!["Please report what ", Subcommand::Ui, " has printed."];
        let help = hint!["This is a fault of taskflow's. ", report];
        refusal(StatusCode::INTERNAL_SERVER_ERROR, Code::Internal, "the request failed", help)
    })
}
