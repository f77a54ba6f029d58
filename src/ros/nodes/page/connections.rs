//! Accepts connections, and bounds their number and their time. `axum::serve` does neither.

use std::net::IpAddr;
use std::pin::pin;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

const MAX_CONNECTIONS: usize = 256;
/// So that one device cannot take them all, and keep out the phone with the stop button.
const MAX_CONNECTIONS_PER_PEER: usize = 32;
const MAX_HEADER_BYTES: usize = 16 * 1024;
/// This also ends an idle connection.
const HEADER_TIME: Duration = Duration::from_secs(5);
/// After this long a connection takes no new request, and after as long again it is cut. A
/// browser just opens another.
const LIFETIME: Duration = Duration::from_secs(30);

/// The address of this computer that a request came in on.
#[derive(Clone, Copy)]
pub(super) struct LocalAddress(pub IpAddr);

pub(super) async fn serve(listener: TcpListener, routes: Router) {
    let mut open: Vec<(IpAddr, JoinHandle<()>)> = Vec::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Most likely the process is out of file descriptors, until a connection ends.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        open.retain(|(_, task)| !task.is_finished());
        let from_peer = open.iter().filter(|(address, _)| *address == peer.ip()).count();
        if open.len() < MAX_CONNECTIONS && from_peer < MAX_CONNECTIONS_PER_PEER {
            open.push((peer.ip(), tokio::spawn(serve_one(stream, routes.clone()))));
        }
    }
}

async fn serve_one(stream: TcpStream, routes: Router) {
    let Ok(local) = stream.set_nodelay(true).and_then(|()| stream.local_addr()) else { return };
    let service = TowerToHyperService::new(routes.layer(Extension(LocalAddress(local.ip()))));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection);
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        // A connection that fails concerns only its browser.
        let _ = timeout(LIFETIME, connection).await;
    }
}
