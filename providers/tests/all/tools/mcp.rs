//! The MCP client, against a server on the official Python SDK.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};
use turnwise_actors::{Error, Turnwise};
use turnwise_engine::Project;
use turnwise_providers::{
    models::{ScriptEntry, ScriptedModel},
    tools::Toolbox,
};

use super::{caller, outcome, start};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python/ticket_server.py");

fn python() -> String {
    std::env::var("TURNWISE_PEERS_PYTHON").unwrap()
}

fn toolbox() -> Toolbox {
    Toolbox::with_environment(
        [("CRM_TOKEN", "s3cret-token"), ("OTHER", "private")].into_iter().collect(),
    )
}

fn stdio() -> Value {
    json!({"command": [python(), SCRIPT], "env": {"TOKEN": "{{ env.CRM_TOKEN }}"}})
}

/// A flow that gives each message to the server's `act`.
async fn acting(mut mcp: Value) -> Result<Turnwise, Error> {
    mcp["only"] = json!(["act"]);
    let mut project = caller(json!({}));
    project["tools"] = json!({"crm": {"mcp": mcp, "timeout": "5s", "idempotent": false}});
    project["flows"]["main"]["nodes"]["call"]["call"]["tool"] = "act".into();
    start(project, toolbox(), Default::default()).await
}

struct HttpServer {
    child: Child,
    port: String,
}

impl HttpServer {
    fn start(port: &str) -> HttpServer {
        let child =
            Command::new(python()).args([SCRIPT, port]).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = HttpServer { child, port: String::new() };
        server.port =
            BufReader::new(server.child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        server
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

#[tokio::test]
#[ignore = "needs the official MCP SDK: set TURNWISE_PEERS_PYTHON"]
async fn a_child_gets_only_the_named_environment_and_is_restarted_when_it_dies() {
    let turnwise = acting(stdio()).await.unwrap();
    let names = outcome(&turnwise, "environment").await["result"].take();
    // Python sets its own locale variable.
    assert_eq!(
        names.as_array().unwrap().iter().filter(|name| *name != "LC_CTYPE").collect::<Vec<_>>(),
        ["TOKEN"]
    );
    assert_ne!(
        outcome(&turnwise, "key").await["result"].as_str().unwrap(),
        outcome(&turnwise, "key").await["result"]
    );

    let failed = outcome(&turnwise, "fail").await;
    assert_eq!([&failed["kind"], &failed["body"]], ["error", "bad token [redacted]"]);
    for trouble in ["hang", "die"] {
        assert_eq!(outcome(&turnwise, trouble).await["kind"], "unknown", "{trouble}");
        assert_eq!(
            outcome(&turnwise, "hello").await,
            json!({"result": "hello"}),
            "after {trouble}"
        );
    }
}

#[tokio::test]
#[ignore = "needs the official MCP SDK: set TURNWISE_PEERS_PYTHON"]
async fn a_server_over_http_gets_its_headers_and_may_come_and_go() {
    let server = HttpServer::start("0");
    let port = server.port.clone();
    let url = format!("http://127.0.0.1:{port}/mcp?key={{{{ env.CRM_TOKEN }}}}");
    let turnwise =
        acting(json!({"url": url, "headers": {"x-tenant": "{{ env.OTHER }}"}})).await.unwrap();
    assert_eq!(outcome(&turnwise, "tenant").await, json!({"result": "private"}));
    assert_eq!(outcome(&turnwise, "die").await["kind"], "unknown");
    drop(server);
    let down = outcome(&turnwise, "hello").await;
    assert!(down["kind"] == "refused" && !down.to_string().contains("s3cret"), "{down}");
    let _server = HttpServer::start(&port);
    assert_eq!(outcome(&turnwise, "hello").await, json!({"result": "hello"}));
}

#[tokio::test]
#[ignore = "needs the official MCP SDK: set TURNWISE_PEERS_PYTHON"]
async fn an_agent_gets_the_tools_of_every_page_with_their_schemas() {
    let model = ScriptedModel::new([
        ScriptEntry::default()
            .sees("Opens a ticket.")
            .sees("Deletes a customer.")
            .call("crm.delete", json!({})),
        ScriptEntry::default()
            .sees("\"text\" is a required property")
            .call("crm.delete", json!({"text": "Gone."})),
        ScriptEntry::default().sees("tool: Gone.").say("Done."),
    ]);
    let project = json!({"agents": {"desk": {"instructions": "Help.", "tools": ["crm"]}}, "tools": {"crm": {"mcp": stdio()}}});
    let turnwise = start(project, toolbox(), model.clone()).await.unwrap();
    assert_eq!(turnwise.send("ada", "Forget me").await.unwrap().messages[0].text, "Done.");
    assert_eq!(model.take_faults(), []);

    let stored = Project::from_stored(&turnwise.project().to_stored()).unwrap();
    assert_eq!((stored.version(), stored.tools().count()), (turnwise.project().version(), 3));
    assert!(!String::from_utf8_lossy(&stored.to_stored()).contains("s3cret"));
}

#[tokio::test]
#[ignore = "needs the official MCP SDK: set TURNWISE_PEERS_PYTHON"]
async fn a_tool_can_be_an_exit_and_runs_only_once_it_is_confirmed() {
    let mut mcp = stdio();
    mcp["only"] = json!(["open_ticket"]);
    let project = json!({
        "tools": {"crm": {"mcp": mcp, "require_confirmation": {"text": "Report {{ args.text }}?"}}},
        "flows": {"main": {"start": "listen", "nodes": {
            "listen": {"agent": {"goal": "Open a ticket.", "tools": ["crm"]}, "exits": [{"tool": "open_ticket", "to": "done"}], "on_error": "sorry"},
            "done": {"end": {"say": "Ticket {{ output.ticket }}."}},
            "sorry": {"end": {"say": "Sorry."}},
        }}},
    });
    let open = |text| ScriptEntry::default().call("open_ticket", json!({"text": text}));
    let model =
        ScriptedModel::new([open("a dent").never_sees("Deletes"), open("a leak").sees("declined")]);
    let turnwise = start(project, toolbox(), model.clone()).await.unwrap();
    for (message, reply) in
        [("It is broken", "Report a dent?"), ("no", "Report a leak?"), ("yes", "Ticket 1.")]
    {
        assert_eq!(turnwise.send("ada", message).await.unwrap().messages[0].text, reply);
    }
    assert_eq!(model.take_faults(), []);
}

#[tokio::test]
#[ignore = "needs the official MCP SDK: set TURNWISE_PEERS_PYTHON"]
async fn a_tool_that_the_server_lacks_keeps_the_project_from_starting() {
    let mut mcp = stdio();
    mcp["only"] = json!(["open_tickets"]);
    let project = json!({"agents": {"desk": {"instructions": "Help.", "tools": ["crm"]}}, "tools": {"crm": {"mcp": mcp}}});
    let error = start(project, toolbox(), Default::default()).await.err().unwrap().to_string();
    assert!(
        error.contains("has no tool `open_tickets`") && error.contains("`open_ticket`"),
        "{error}"
    );
}

#[tokio::test]
async fn a_server_that_cannot_start_says_why() {
    for (mcp, why) in [
        (json!({"command": "no-such-server --stdio"}), "`no-such-server` is not on the PATH"),
        (json!({"command": "./no-such-server"}), "cannot start `./no-such-server`"),
        (json!({"command": "./server", "env": {"TOKEN": "{{ env.UNSET }}"}}), "env.UNSET"),
    ] {
        let error = acting(mcp).await.err().unwrap().to_string();
        assert!(error.contains("`crm`") && error.contains(why), "{error}");
    }
}

#[test]
fn a_wrong_entry_is_a_finding() {
    for (tools, finding) in [
        (json!({"crm": {"mcp": {}}}), "needs a `command` or a `url`"),
        (json!({"crm": {"mcp": {"command": "a", "url": "http://127.0.0.1/mcp"}}}), "not both"),
        (json!({"crm": {"mcp": {"command": "a 'b"}}}), "open quote"),
        (
            json!({"crm": {"mcp": {"command": "a", "env": {"WHO": "{{ input.text }}"}}}}),
            "only `env` and constants",
        ),
        (
            json!({"crm": {"mcp": {"url": "http://127.0.0.1/{{ input.text }}"}}}),
            "only `env` and constants",
        ),
        (
            json!({"crm": {"mcp": {"command": "a", "only": ["find"]}}, "find": {"native": true}}),
            "two tools are called `find`",
        ),
    ] {
        let project = json!({"agents": {"desk": {"instructions": "Help.", "tools": ["crm"]}}, "tools": tools});
        let report = Project::from_yaml(&project.to_string()).unwrap_err().to_string();
        assert!(report.contains(finding), "{report}");
    }
}
