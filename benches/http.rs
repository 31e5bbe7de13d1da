//! A durable flow turn over HTTP, beside a bare axum JSON echo: `cargo bench --bench http`.
//!
//! Each server is a process of its own. One client thread keeps a request in flight on each of 1,000 connections, and
//! sends both servers the same bytes. Turnwise is `turnwise serve` on SQLite, with its defaults.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use axum::{Json, Router, routing::post, serve::ListenerExt};
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const CONNECTIONS: usize = 1000;
/// Enough turns to fill every conversation's history window.
const WARM_UP: u64 = 20;
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_secs(2);

fn main() {
    rlimit::increase_nofile_limit(8192).unwrap();
    if std::env::args().any(|argument| argument == "--echo") { echo() } else { compare() }
}

#[tokio::main]
async fn echo() {
    #[derive(Serialize, Deserialize)]
    struct Message {
        id: String,
        text: String,
    }
    let router = Router::new()
        .route("/v1/conversations/{id}/messages", post(async |body: Json<Message>| body));
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(4096).unwrap();
    println!("Listening on http://{}", listener.local_addr().unwrap());
    let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap());
    axum::serve(listener, router).await.unwrap();
}

#[tokio::main(flavor = "current_thread")]
async fn compare() {
    // Not the system's temporary folder, which may be in memory, where an fsync costs nothing.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut serve = Command::new(env!("CARGO_BIN_EXE_turnwise"));
    serve.args([
        "serve",
        concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/loop.yaml"),
        "--listen",
        "127.0.0.1:0",
    ]);
    serve.arg("--store").arg(folder.path().join("store.db")).env("TURNWISE_API_KEY", "key");
    let mut ours = Server::start(&mut serve, "Noted: ").await;
    let mut echo =
        Server::start(Command::new(std::env::current_exe().unwrap()).arg("--echo"), "").await;

    let mut ratios = Vec::new();
    for round in 1..=ROUNDS {
        let (echoes, turns) = (echo.rate().await, ours.rate().await);
        println!(
            "round {round}: {turns:.0} turns/s, {echoes:.0} echoes/s, ratio {:.2}",
            turns / echoes
        );
        ratios.push(turns / echoes);
    }
    ratios.sort_by(f64::total_cmp);
    println!("median ratio {:.2}", ratios[ROUNDS / 2]);
}

struct Server {
    process: Child,
    connections: Vec<Connection>,
}

impl Server {
    /// Every answer must hold `prefix` and then the text that was sent.
    async fn start(command: &mut Command, prefix: &'static str) -> Server {
        let mut server = Server {
            process: command.stdout(Stdio::piped()).spawn().unwrap(),
            connections: Vec::new(),
        };
        let banner = BufReader::new(server.process.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let address = banner.strip_prefix("Listening on http://").unwrap();
        for number in 0..CONNECTIONS {
            let socket = TcpStream::connect(address).await.unwrap();
            socket.set_nodelay(true).unwrap();
            server.connections.push(Connection {
                socket,
                number,
                prefix,
                sent: 0,
                buffer: Vec::new(),
            });
        }
        server.drive(|connection| connection.sent < WARM_UP).await;
        server
    }

    async fn rate(&mut self) -> f64 {
        let start = Instant::now();
        self.drive(|_| start.elapsed() < ROUND).await as f64 / start.elapsed().as_secs_f64()
    }

    async fn drive(&mut self, goes_on: impl Fn(&Connection) -> bool) -> u64 {
        let each = self.connections.iter_mut().map(async |connection| {
            let before = connection.sent;
            while goes_on(connection) {
                connection.exchange().await;
            }
            connection.sent - before
        });
        tokio::task::unconstrained(join_all(each)).await.into_iter().sum()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// A client that costs little, since it shares the processors with the server.
struct Connection {
    socket: TcpStream,
    number: usize,
    prefix: &'static str,
    sent: u64,
    buffer: Vec<u8>,
}

impl Connection {
    async fn exchange(&mut self) {
        let Connection { socket, number, prefix, sent, buffer } = self;
        let body = format!(r#"{{"id":"m{sent}","text":"answer {sent}"}}"#);
        buffer.clear();
        write!(
            buffer,
            "POST /v1/conversations/c{number}/messages HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer key\r\n\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        socket.write_all(buffer).await.unwrap();

        buffer.clear();
        let answer = loop {
            assert_ne!(socket.read_buf(buffer).await.unwrap(), 0, "the server hung up");
            if let Some(answer) = str::from_utf8(buffer).ok().filter(|answer| is_whole(answer)) {
                break answer;
            }
        };
        // The first message only starts the flow.
        let did_the_work = *sent == 0 || answer.contains(&format!("\"{prefix}answer {sent}\""));
        assert!(answer.starts_with("HTTP/1.1 200") && did_the_work, "{answer}");
        *sent += 1;
    }
}

fn is_whole(answer: &str) -> bool {
    answer.split_once("\r\n\r\n").is_some_and(|(head, body)| {
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        length.and_then(|length| length.parse().ok()) == Some(body.len())
    })
}
