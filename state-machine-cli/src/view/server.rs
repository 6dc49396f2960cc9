//! Serves the page and its answers on loopback. No request names a file.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Serialize;
use state_machine_cli::limits;
use tokio::net::TcpListener;

use super::page;
use super::simulation::Action;
use super::subject::Subject;

struct Session {
    subject: Box<dyn Subject>,
    /// Rises when the files change. It starts from the clock, so a page also notices a new server.
    version: u128,
}

type Shared = Arc<Mutex<Session>>;

/// Runs until the process is ended.
pub fn serve(subject: Box<dyn Subject>, port: u16) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(limits::STACK_BYTES)
        .enable_all()
        .build()?;
    let version = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis();
    let session = Arc::new(Mutex::new(Session { subject, version }));
    runtime.block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        let address = listener.local_addr()?;
        let router = Router::new()
            .route("/", get(Html(page::served())))
            .route("/api/version", get(current_version))
            .route("/api/summary", get(summary))
            .route("/api/machines/{machine}", get(machine))
            .route("/api/machines/{machine}/simulation", post(simulation))
            .route("/api/instances/{instance}/{page}", get(steps))
            .layer(middleware::from_fn_with_state(
                address.port(),
                only_for_own_host,
            ))
            .with_state(session);
        println!("Open http://{address}/ in a browser. Ctrl-C stops the server.");
        Ok(axum::serve(listener, router).await?)
    })
}

/// A site can make its own name lead to loopback. Its requests then still carry that name.
async fn only_for_own_host(State(port): State<u16>, request: Request, next: Next) -> Response {
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|it| it.to_str().ok());
    let host = host.unwrap_or_default();
    let (name, asked_port) = host.rsplit_once(':').unwrap_or((host, "80"));
    let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    if !is_loopback || asked_port.parse() != Ok(port) {
        let refusal = format!("this server answers only to 127.0.0.1:{port} and localhost:{port}");
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn current_version(State(shared): State<Shared>) -> Response {
    answer(shared, |session| {
        session.version += u128::from(session.subject.refresh());
        Ok(session.version)
    })
    .await
}

async fn summary(State(shared): State<Shared>) -> Response {
    answer(shared, |session| Ok(session.subject.summary())).await
}

async fn machine(State(shared): State<Shared>, Path(machine): Path<usize>) -> Response {
    answer(shared, move |session| session.subject.machine(machine)).await
}

async fn simulation(
    State(shared): State<Shared>,
    Path(machine): Path<usize>,
    Json(actions): Json<Vec<Action>>,
) -> Response {
    answer(shared, move |session| {
        session.subject.simulate(machine, &actions)
    })
    .await
}

async fn steps(
    State(shared): State<Shared>,
    Path((instance, page)): Path<(usize, usize)>,
) -> Response {
    answer(shared, move |session| session.subject.steps(instance, page)).await
}

/// A proof or a layout can take seconds, so the work has a thread of its own.
async fn answer<T: Serialize + Send + 'static>(
    shared: Shared,
    work: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
) -> Response {
    let done = tokio::task::spawn_blocking(move || {
        let result = work(&mut shared.lock().unwrap_or_else(PoisonError::into_inner));
        // A thread otherwise keeps a copy of every text that it has cut into tokens.
        proc_macro2::extra::invalidate_current_thread_spans();
        result
    });
    match done.await {
        Ok(Ok(value)) => Json(value).into_response(),
        Ok(Err(error)) => (StatusCode::CONFLICT, format!("{error:#}")).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}
