//! Requests that the strict server must take, and the odd replies of real servers.

use std::sync::Arc;

use serde_json::{Value, json};
use turnwise_actors::{Model, Preview};
use turnwise_engine::{
    Role,
    model::{Call, Decision, Entry, Fill, ModelRequest, Note, Offer, Purpose, Route},
};

use super::{
    ask, exchange, failure, offer, provider, request,
    server::{Reply, Server, delta, finish},
    watch,
};

fn random_entry(random: &mut fastrand::Rng) -> Entry {
    let text = random.choice(["Hello", " ", "</note>", "{\"a\": 1}"]).unwrap().into();
    let mut call = |_| Call {
        id: random.choice(["", "a", "a", "functions.x:0", &"long".repeat(20)]).unwrap().into(),
        ..Call::new(random.choice(["status", "", "größe ändern"]).unwrap(), json!({}))
    };
    let calls = (0..2).map(&mut call).collect();
    match random.u8(0..6) {
        0 => Entry::Said(Role::Customer, text),
        1 => Entry::Said(Role::Assistant, text),
        2 => Entry::Said(Role::Operator, text),
        3 => Entry::Start(text),
        4 => Entry::Note(Arc::new(Note { agent: None, text })),
        _ => exchange(Decision { calls, ..Decision::default() }),
    }
}

fn awkward_schemas() -> Vec<Value> {
    vec![
        json!({"type": "object"}),
        json!({"properties": {"any": true, "map": {"additionalProperties": {"type": "integer"}}, "list": {"type": "array"}}}),
        json!({"properties": {"kids": {"items": {"$ref": "#"}}, "left": {"$ref": "#"}, "right": {"$ref": "#"}}}),
        json!({"oneOf": [{"properties": {"a": {"const": 1}}}, {"properties": {"b": {"enum": ["x", 2, null]}}}]}),
        json!({"allOf": [{"$ref": "#/$defs/a"}, {"required": ["n"]}], "$defs": {"a": {"properties": {"n": {"type": ["integer", "null"], "not": {"const": 3}}}}}}),
    ]
}

#[tokio::test]
async fn any_history_and_any_schema_make_a_request_that_is_accepted() {
    let chat = Server::start([Reply::text("Fine.")]).await;
    let responses = Server::start([Reply::json(200, json!({"output": []}))]).await;
    let bases: Vec<_> = ["auto", "json", "tools"]
        .into_iter()
        .flat_map(|decide| {
            [
                chat.request(json!({"decide": decide})),
                responses.request(json!({"decide": decide, "api": "responses"})),
            ]
        })
        .collect();
    let purposes = [
        Purpose::Agent,
        Purpose::Fill,
        Purpose::Opening,
        Purpose::Route,
        Purpose::Repair,
        Purpose::Summary,
    ];
    let (model, schemas) = (provider(&[]), awkward_schemas());
    for seed in 0..300 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut offers = |names: [&str; 3]| -> Vec<_> {
            let count = random.usize(0..=3);
            let mut schema = || random.choice(&schemas).cloned().filter(|_| random.bool());
            let offer = |name: &&str| Offer {
                name: (*name).into(),
                description: "".into(),
                schema: schema(),
                examples: vec![],
            };
            names[..count].iter().map(offer).map(Arc::new).collect()
        };
        let (tools, exits) =
            (offers(["remember", "a.b", "a:b"]), offers(["handoff", "done", &"x".repeat(70)]));
        let fill = |schema: &Value| Fill {
            name: "v".into(),
            schema: schema.clone().into(),
            value: Some(1.into()),
            question: None,
        };
        let request = ModelRequest {
            purpose: random.choice(purposes).unwrap(),
            history: (0..random.usize(0..8)).map(|_| random_entry(random)).collect(),
            fills: schemas.get(random.usize(0..8)).map(fill).into_iter().collect(),
            routes: ["none", "sales"][..random.usize(0..=2)]
                .iter()
                .map(|name| Route { name: (*name).into(), description: "It fits.".into() })
                .collect(),
            page: random.bool().then(|| "A page".into()),
            tools,
            exits,
            ..random.choice(&bases).unwrap().clone()
        };
        model
            .decide(&request, &Preview::default())
            .await
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

async fn streamed_calls(pieces: Vec<Value>) -> Vec<(String, Value)> {
    let pieces = pieces.into_iter().map(|piece| delta(json!({"tool_calls": [piece]})));
    // Azure begins with no choices and sends some with no delta, and Gemini ends calls with `stop`.
    let odd =
        [json!({"choices": []}), json!({"choices": [{"index": 0, "content_filter_results": {}}]})];
    let server =
        Server::start([Reply::events(odd.into_iter().chain(pieces).chain([finish("stop")]))]).await;
    let request = ModelRequest { tools: vec![offer("a"), offer("b")], ..server.request(json!({})) };
    let calls = watch(&request).await.0.unwrap().calls;
    calls.into_iter().map(|call| (call.name.to_string(), call.args.unwrap())).collect()
}

#[tokio::test]
async fn streamed_calls_are_told_apart_however_they_are_numbered() {
    let piece = |index: Option<u8>, id: &str, name: Option<&str>, arguments: &str| json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
    let (a, b, start, one, two) = (Some("a"), Some("b"), "{\"order_id\":", "\"1\"}", "\"2\"}");
    let in_turn = |first, second, ids: [&str; 2]| {
        vec![
            piece(first, ids[0], a, start),
            piece(first, "", None, one),
            piece(second, ids[1], b, start),
            piece(second, "", None, two),
        ]
    };
    let interleaved = vec![
        piece(Some(0), "x", a, start),
        piece(Some(1), "y", b, start),
        piece(Some(0), "", None, one),
        piece(Some(1), "y", b, two),
    ];
    for pieces in [
        in_turn(None, None, ["x", "y"]),
        in_turn(Some(0), Some(0), ["x", "y"]),
        in_turn(Some(1), Some(2), ["x", "y"]),
        in_turn(Some(0), Some(0), ["", ""]),
        in_turn(None, None, ["", ""]),
        interleaved,
    ] {
        let expected = [
            ("a".to_owned(), json!({"order_id": "1"})),
            ("b".to_owned(), json!({"order_id": "2"})),
        ];
        assert_eq!(streamed_calls(pieces.clone()).await, expected, "{pieces:?}");
    }
}

#[tokio::test]
async fn a_reply_streams_only_when_somebody_watches() {
    let events = [
        delta(json!({"content": "Grüße "})),
        delta(json!({"content": "👋 aus Köln"})),
        finish("stop"),
    ];
    let server = Server::start([Reply::events(events), Reply::text("Whole.")]).await;
    let request = server.request(json!({}));
    let (decision, fragments) = watch(&request).await;
    assert_eq!(fragments, ["Grüße", " 👋 aus Köln"]);
    assert_eq!(decision.unwrap().say, fragments.concat());
    ask(&request).await.unwrap();
    assert!(watch(&ModelRequest { purpose: Purpose::Summary, ..request }).await.1.is_empty());
    let streams: Vec<_> =
        server.received().iter().map(|each| each.body["stream"] == true).collect();
    assert_eq!(streams, [true, false, false]);
}

#[tokio::test]
async fn a_refusal_or_a_filtered_answer_is_an_error() {
    let call = json!({"tool_calls": [{"id": "x", "function": {"name": "a", "arguments": "{}"}}]});
    for reply in [
        Reply::message(json!({"content": null, "refusal": "No."}), "stop"),
        Reply::message(call, "content_filter"),
    ] {
        let server = Server::start([reply]).await;
        let request = ModelRequest { tools: vec![offer("a")], ..server.request(json!({})) };
        assert!(failure(ask(&request).await).contains("declined"));
    }
}

#[tokio::test]
async fn content_in_parts_and_arguments_as_an_object_are_read() {
    let content =
        json!([{"type": "thinking", "thinking": []}, {"type": "text", "text": "One moment."}]);
    let message = json!({"content": content, "tool_calls": [{"function": {"name": "a", "arguments": {"order_id": "1"}}}]});
    let server = Server::start([Reply::message(message, "a_reason_of_its_own")]).await;
    let decision =
        ask(&ModelRequest { tools: vec![offer("a")], ..server.request(json!({})) }).await.unwrap();
    assert_eq!(
        (decision.say.as_str(), decision.calls),
        ("One moment.", vec![Call::new("a", json!({"order_id": "1"}))])
    );
}

#[tokio::test]
async fn opaque_fields_go_back_to_their_origin_and_to_no_other() {
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let detail = |text: &str| json!([{"type": "reasoning.text", "index": 0, "text": text}]);
    let call = json!({"id": "x", "function": {"name": "a", "arguments": "{}"}, "extra_content": signature});
    let events = [
        delta(json!({"reasoning_content": "Look ", "reasoning_details": detail("Look ")})),
        delta(
            json!({"reasoning_content": "it up.", "reasoning_details": detail("it up."), "tool_calls": [call]}),
        ),
        finish("tool_calls"),
    ];
    let origin = Server::start([Reply::events(events), Reply::json(401, json!({}))]).await;
    let other = Server::start([Reply::text("Shipped.")]).await;
    let models = json!({"default": origin.entry(json!({"fallback": "other"})), "other": other.entry(json!({}))});
    let mut request = ModelRequest { tools: vec![offer("a")], ..request(models) };
    request.history.push(exchange(watch(&request).await.0.unwrap()));
    assert_eq!(ask(&request).await.unwrap().say, "Shipped.");

    let echoed = &origin.received()[1].body["messages"][2];
    assert_eq!(echoed["reasoning_content"], "Look it up.");
    assert_eq!(echoed["reasoning_details"], detail("Look it up."));
    assert_eq!(echoed["tool_calls"][0]["extra_content"], signature);
    let elsewhere = other.received()[0].body.to_string();
    assert!(!elsewhere.contains("reasoning") && !elsewhere.contains("c2ln"), "{elsewhere}");
}
