//! Which request leads to which function. A GET changes nothing, and no path names a file.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::SystemTime;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use taskflow_page::{Asset, HiddenIds, live_shell};
use taskflow_project::Error;
use taskflow_project::schema::{Code, Subcommand, hint};
use tokio_stream::wrappers::WatchStream;
use tokio_stream::{StreamExt, StreamMap};

use crate::api::{
    Call, drafts, editing, installing, reviewing, task_actions, task_queries, unreadable,
};
use crate::guard::{self, Guard, MAX_BODY_BYTES, Rights};
use crate::projects::Projects;
use crate::reply::{Json, failure, refusal};

type Command = Arc<dyn Fn(&Call, &[u8]) -> Result<Json, Error> + Send + Sync>;
type Job = Box<dyn FnOnce(&Call) -> Result<Json, Error> + Send>;

#[derive(Clone)]
struct Served {
    projects: Arc<Projects>,
    now: fn() -> SystemTime,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subject {
    /// The project's key.
    project: String,
    /// The task, definition, file or text that a query is about.
    of: String,
}

pub(crate) fn router(projects: Arc<Projects>, guard: Guard, now: fn() -> SystemTime) -> Router {
    let guard = Arc::new(guard);
    let api = Router::new()
        .route("/events", get(events))
        .route("/definitions", query(|call, _| call.live.definitions()))
        .route("/inbox", get(inbox))
        .route("/tasks", query(|call, edition| call.live.tasks(edition.parse().unwrap_or(0))))
        .route("/whole-task", query(task_queries::task))
        .route("/agents", query(task_queries::agents))
        .route("/health", query(|call, _| call.live.health()))
        .route("/stats", query(task_queries::stats))
        .route("/documents", query(task_queries::documents))
        .route("/review", query(reviewing::review))
        .route("/review-file", query(reviewing::file))
        .route("/change-size", query(reviewing::size))
        .route("/landing", query(reviewing::landing))
        .route("/mentions", query(task_queries::mentions))
        .route("/next", query(task_queries::next))
        .route("/supporting-files", query(editing::supporting_files))
        .route("/source", query(editing::source))
        .route("/id", query(drafts::id))
        .route("/task", posted(task_actions::is_decision, parsing(task_actions::act)))
        .route("/land", command(reviewing::land))
        .route("/new-task", command(task_actions::create))
        .route("/sync", command(task_actions::sync))
        .route("/new-draft", command(drafts::start))
        .route("/change-flow", command(drafts::change_flow))
        .route("/merge", command(drafts::merge))
        .route("/skill-text", command(drafts::skill))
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
        .with_state(Served { projects, now })
}

/// Sends the status of every project at once, and again whenever one changes.
async fn events(State(Served { projects, .. }): State<Served>) -> impl IntoResponse {
    let changes = projects.0.iter().map(|project| WatchStream::new(project.status.subscribe()));
    Sse::new(StreamMap::from_iter(changes.enumerate()).map(move |_| {
        let all: Vec<_> = projects.0.iter().map(|it| it.status.borrow().clone()).collect();
        let json = serde_json::to_string(&all).expect("a status is plain data");
        Ok::<_, Infallible>(Event::default().data(json))
    }))
}

/// `of` is how many cards are wanted.
async fn inbox(State(Served { projects, .. }): State<Served>, subject: Query<Subject>) -> Response {
    let most = subject.of.parse().unwrap_or(usize::MAX);
    beside(Box::new(move || Json::of(&projects.inbox(most)).into_response())).await
}

fn file(kind: &str, text: Bytes) -> MethodRouter<Served> {
    get(([(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))], text))
}

fn query(answer: fn(&Call, &str) -> Result<Json, Error>) -> MethodRouter<Served> {
    get(async move |State(served), Query(Subject { project, of })| {
        run(served, &project, Box::new(move |call| answer(call, &of))).await
    })
}

/// A command that needs all rights.
fn command<T: DeserializeOwned + 'static>(
    answer: fn(&Call, T) -> Result<Json, Error>,
) -> MethodRouter<Served> {
    posted(|_| false, parsing(answer))
}

/// Only the parsing is generic, since axum's handler and tokio's task are slow to compile per type.
fn parsing<T: DeserializeOwned + 'static>(answer: fn(&Call, T) -> Result<Json, Error>) -> Command {
    Arc::new(move |call, body| answer(call, serde_json::from_slice(body).map_err(unreadable)?))
}

fn posted(is_decision: fn(&[u8]) -> bool, answer: Command) -> MethodRouter<Served> {
    post(async move |State(served), Extension(rights), subject: Query<Subject>, body: Bytes| {
        if Rights::All != rights && !is_decision(&body) {
            return guard::not_from_afar();
        }
        run(served, &subject.project, Box::new(move |call| answer(call, &body))).await
    })
}

async fn run(Served { projects, now }: Served, project: &str, answer: Job) -> Response {
    let call = match projects.find(project) {
        Ok(live) => Call { live, now },
        Err(error) => return failure(&error, &HiddenIds::default()),
    };
    beside(Box::new(move || match answer(&call) {
        Ok(json) => json.into_response(),
        Err(error) => failure(&error, &call.live.hidden_ids()),
    }))
    .await
}

/// The libraries block, so they run beside the one thread that serves.
async fn beside(work: Box<dyn FnOnce() -> Response + Send>) -> Response {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| {
        let report = hint!["Please report what ", Subcommand::Ui, " has printed."];
        let help = hint!["This is a fault of taskflow's. ", report];
        refusal(StatusCode::INTERNAL_SERVER_ERROR, Code::Internal, "the request failed", help)
    })
}
