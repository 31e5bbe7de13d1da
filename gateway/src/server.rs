//! Answers on a socket. `axum::serve` bounds neither connections nor the time that a request's head may take.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{extract::ConnectInfo, serve::Listener};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::Semaphore, time::timeout};
use tokio_util::task::TaskTracker;

use crate::{
    Gateway,
    error::{ApiError, Code},
};

/// Further connections wait in the kernel's queue.
const CONNECTIONS: usize = 20_000;
const HEAD_BYTES: usize = 64 << 10;
/// Longer than the minute for which load balancers keep an idle connection, so that they close it first.
const IDLE: Duration = Duration::from_secs(75);
const REQUEST_GRACE: Duration = Duration::from_secs(10);

impl Gateway {
    /// Answers on `listener` until `stop` completes. It then takes no new request, lets those under way end, and
    /// [shuts down](Gateway::shutdown).
    pub async fn serve(
        &self,
        mut listener: TcpListener,
        stop: impl Future<Output = ()>,
    ) -> Result<(), turnwise_actors::Error> {
        let no_route =
            async || ApiError::new(Code::NotFound, "there is no such route; see /openapi.json");
        let service = TowerToHyperService::new(self.router().fallback(no_route).with_state(()));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(IDLE)
            .max_buf_size(HEAD_BYTES)
            .max_header_size(HEAD_BYTES);
        let places = Arc::new(Semaphore::new(CONNECTIONS));
        let connections = TaskTracker::new();

        let accept = async {
            while let Ok(place) = places.clone().acquire_owned().await {
                let (socket, peer) = Listener::accept(&mut listener).await;
                let _ = socket.set_nodelay(true);
                let service = service.clone();
                let with_peer = service_fn(move |mut request| {
                    request.extensions_mut().insert(ConnectInfo(peer));
                    service.call(request)
                });
                let connection = http.serve_connection(TokioIo::new(socket), with_peer);
                // A token of its own, since every poll takes the token's lock.
                let closing = self.0.closing.child_token();
                connections.spawn(async move {
                    let open = metrics::gauge!("turnwise_http_connections");
                    open.increment(1);
                    let mut connection = pin!(connection);
                    if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
                        connection.as_mut().graceful_shutdown();
                        let _ = connection.await;
                    }
                    open.decrement(1);
                    drop(place);
                });
            }
        };
        tokio::select! {
            () = accept => {}
            () = stop => {}
        }

        drop(listener);
        self.0.closing.cancel();
        connections.close();
        let _ = timeout(REQUEST_GRACE, connections.wait()).await;
        let stopped = self.shutdown().await;
        // The callers of the last turns have yet to be written to.
        let _ = timeout(Duration::from_secs(1), connections.wait()).await;
        stopped
    }
}
