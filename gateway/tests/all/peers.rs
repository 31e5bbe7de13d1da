//! Agreement with other people's implementations, on loopback.

use crate::{rig::*, wires::WIRES};

/// Runs the Python that has `tests/python/requirements.txt` installed.
pub async fn python(rig: &Rig, arguments: &[&str]) {
    let mut command = std::process::Command::new(std::env::var("TURNWISE_PEERS_PYTHON").unwrap());
    command.args(arguments).current_dir(rig.setup.folder.path()).env("no_proxy", "127.0.0.1");
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{arguments:?}\n{stdout}\n{stderr}");
}

pub fn script(name: &str) -> String {
    format!("{}/tests/python/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[tokio::test]
#[ignore = "needs the vendors' SDKs: set TURNWISE_PEERS_PYTHON"]
async fn signatures_and_payloads_agree_with_the_vendors_sdks() {
    for wire in WIRES {
        let rig = Rig::start().await;
        python(&rig, &[&script("channels.py"), &wire.name(), &rig.url, &rig.service().url]).await;
    }
}

#[tokio::test]
#[ignore = "needs the official MCP and A2A SDKs: set TURNWISE_PEERS_PYTHON"]
async fn the_official_mcp_and_a2a_clients_order_a_cake() {
    let rig = Rig::start().await;
    python(&rig, &[&script("protocols.py"), &rig.url]).await;
}

#[tokio::test]
#[ignore = "needs schemathesis: set TURNWISE_PEERS_PYTHON"]
async fn schemathesis_finds_nothing_against_the_openapi_document() {
    let rig = Rig::start().await;
    rig.setup.model.0.add_permits(1_000_000);
    for (id, text) in [
        ("order-1042", "hello"),
        ("handed-over", "person"),
        ("gated", "refund"),
        ("done", "template"),
    ] {
        rig.say(id, text).await;
    }
    let (document, key) =
        (format!("{}/openapi.json", rig.url), format!("Authorization: Bearer {KEY}"));
    let examples = std::env::var("TURNWISE_SCHEMATHESIS_EXAMPLES").unwrap_or("30".into());
    let run = [
        "-m",
        "schemathesis.cli",
        "run",
        &document,
        "--header",
        &key,
        "--checks",
        "all",
        "--seed",
        "1",
    ];
    // An event stream has no end to wait for.
    let bounds = ["--max-examples", &examples, "--exclude-operation-id", "follow_events"];
    python(&rig, &[&run[..], &bounds].concat()).await;
}
