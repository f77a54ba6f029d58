//! The web server. It has a thread of its own, and the node never waits for it: the node takes the
//! browsers' requests from queues, and leaves the camera's picture for them to fetch.

use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request as HttpRequest, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use womper_floor::view::live_page;

use super::access::Access;
use super::connections::{self, LocalAddress};
use super::request::{Outcome, Request};

const MAX_BODY_BYTES: usize = 4096;
const MAX_WAITING_REQUESTS: usize = 64;
/// An older picture is not served, since it would pass for the present. A state gets as long to come.
const STALE_AFTER: Duration = Duration::from_secs(2);
/// No other site may frame the page or embed its answers, and nothing is kept in a cache.
const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// A request, and where its outcome goes.
pub(super) type Asked = (Request, oneshot::Sender<Outcome>);

/// Where the JSON of the state goes.
type StateReply = oneshot::Sender<Arc<str>>;

#[derive(Default)]
pub(super) struct Picture {
    /// A JPEG, and when the node left it.
    pub latest: Option<(Bytes, Instant)>,
    pub wanted_at: Option<Instant>,
}

pub(super) struct Shared {
    pub access: Access,
    picture: Mutex<Picture>,
    requests: mpsc::Sender<Asked>,
    /// A queue of its own, so that no number of watchers can hold up a STOP.
    state_requests: mpsc::Sender<StateReply>,
}

impl Shared {
    /// It is held only to copy a pointer, and never while waiting for a browser.
    pub fn picture(&self) -> MutexGuard<'_, Picture> {
        self.picture.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The node's end of the server.
pub(super) struct Server {
    /// With the port that the system chose, if it was 0.
    pub address: SocketAddr,
    pub shared: Arc<Shared>,
    pub requests: mpsc::Receiver<Asked>,
    pub state_requests: mpsc::Receiver<StateReply>,
}

impl Server {
    pub fn start(address: SocketAddr, access: Access) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(address)
            .with_context(|| format!("cannot listen on {address} (parameters address and port)"))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let (sender, requests) = mpsc::channel(MAX_WAITING_REQUESTS);
        let (state_sender, state_requests) = mpsc::channel(MAX_WAITING_REQUESTS);
        let shared = Arc::new(Shared {
            access,
            picture: Mutex::default(),
            requests: sender,
            state_requests: state_sender,
        });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let serving = connections::serve(listener, routes(shared.clone()));
        std::thread::spawn(move || runtime.block_on(serving));
        Ok(Self { address, shared, requests, state_requests })
    }
}

fn routes(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/", get(Html(Bytes::from(live_page::html()))))
        .route("/state", get(state))
        .route("/picture", get(picture))
        .route("/request", post(request))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(shared.clone(), guard))
        .with_state(shared)
}

/// Runs before every route, and before any body is read.
async fn guard(
    State(shared): State<Arc<Shared>>,
    Extension(LocalAddress(local)): Extension<LocalAddress>,
    request: HttpRequest,
    next: Next,
) -> Response {
    let mut response = match shared.access.check_source(request.headers(), local) {
        Err(refusal) => (StatusCode::FORBIDDEN, refusal).into_response(),
        Ok(()) if request.method().is_safe() || shared.access.may_control(request.headers()) => {
            next.run(request).await
        }
        Ok(()) => {
            let refusal = "to control the robots, open the link that page_node printed last";
            (StatusCode::UNAUTHORIZED, refusal).into_response()
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn state(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> Response {
    let (sender, state) = oneshot::channel();
    let asking = async {
        shared.state_requests.send(sender).await.ok()?;
        state.await.ok()
    };
    let Ok(Some(state)) = timeout(STALE_AFTER, asking).await else {
        return (StatusCode::SERVICE_UNAVAILABLE, "the node does not answer").into_response();
    };
    let may_control = shared.access.may_control(&headers);
    let json = format!(r#"{{"mayControl":{may_control},"state":{state}}}"#);
    ([(CONTENT_TYPE, "application/json")], json).into_response()
}

async fn picture(State(shared): State<Arc<Shared>>) -> Response {
    let mut picture = shared.picture();
    picture.wanted_at = Some(Instant::now());
    match picture.latest.clone().filter(|(_, left_at)| left_at.elapsed() < STALE_AFTER) {
        Some((jpeg, _)) => ([(CONTENT_TYPE, "image/jpeg")], jpeg).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    }
}

async fn request(State(shared): State<Arc<Shared>>, Json(request): Json<Request>) -> Response {
    let (sender, outcome) = oneshot::channel();
    // If the node has gone, `outcome` says so.
    let _ = shared.requests.send((request, sender)).await;
    match outcome.await {
        Ok(Ok(news)) => news.into_response(),
        Ok(Err(refusal)) => (StatusCode::CONFLICT, refusal).into_response(),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the node is shutting down").into_response(),
    }
}
