//! `turnwise eval`. A message that is an example has a known answer with any model.

use std::sync::{Arc, Mutex};

use axum::{Json, routing::post};
use serde_json::{Value, json};

use super::{Shop, json, serve};

const ROWS: &str = "text,label
Where is my order?,track_order
I want a refund,refund
cancel my order,refund
when do you open,none
";

#[test]
fn the_report_counts_messages_that_fit_nothing_against_precision() {
    let shop = Shop::with_tiny_model();
    let report = shop.report(ROWS);
    assert_eq!([&report["accuracy"], &report["decided"], &report["precision"]], [2. / 3., 1., 0.5]);
    let row = &report["rows"][2];
    assert_eq!(
        json!([row["text"], row["label"], row["best"], row["sure"]]),
        json!(["cancel my order", "refund", "cancel_order", true])
    );
    let text = String::from_utf8(shop.eval(ROWS).output().unwrap().stdout).unwrap();
    for line in [
        "66.7 %  2 of 3",
        "1  none taken for opening_hours",
        "sure  refund taken for cancel_order: cancel my order",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn files_read_alike_however_a_spreadsheet_saved_them() {
    let shop = Shop::with_tiny_model();
    let plain = "text,label\n\"où, \"\"ça\"\"; hm\",track_order\nhi,none\n";
    let expected = shop.report(plain)["rows"].clone();
    assert_eq!(expected[0]["text"], "où, \"ça\"; hm");
    let excel = "\u{feff}sep=;\r\nMay, week 1;;\r\n;;\r\nLabel;Id; TEXT \r\n\
        Track order;1;\"où, \"\"ça\"\"; hm\"\r\n;;\r\nNONE;2;hi";
    let unicode = "\u{feff}text\tlabel\r\"où, \"\"ça\"\"; hm\"\ttrack_order\rhi\tnone\r";
    let unicode: Vec<u8> = unicode.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(shop.report(excel)["rows"], expected);
    assert_eq!(shop.report(unicode)["rows"], expected);
}

#[test]
fn a_file_that_cannot_be_read_with_certainty_is_refused_with_the_cause() {
    let shop = Shop::with_tiny_model();
    for (csv, cause) in [
        (&b"hello,none\n"[..], "needs a header row"),
        (b"text,label\n", "no rows"),
        (b"text,label\ncaf\xe9,none\n", "CSV UTF-8"),
        (
            b"text,label\r\n\r\nhi,refnud\r\n",
            "messages.csv:3: the project has no examples for the label \"refnud\". Did you mean `refund`?",
        ),
        (b"text,label\nhi, there,none\n", "messages.csv:2: the row has more cells"),
        (b"text,label\nhi,\n", "messages.csv:2: the row has no label"),
    ] {
        let error = shop.failure(csv);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_project_without_a_router_is_told_how_to_get_one() {
    assert!(Shop::with("").failure(ROWS).contains("add `router: {}`"));
}

#[test]
fn odd_and_huge_messages_get_an_unsure_guess() {
    let huge = "where is my order ".repeat(3000);
    let report =
        Shop::with_tiny_model().report(format!("text,label\n\u{200b},none\n{huge},none\n"));
    assert_eq!([&report["rows"][0]["sure"], &report["rows"][1]["sure"]], [false, false]);
}

#[test]
fn live_asks_the_model_only_when_unsure_and_shows_it_a_short_list_of_thousands_of_examples() {
    let shop = Shop::with_tiny_model();
    let word = |n: usize| -> String {
        [n % 26, n / 26 % 26, n / 676].map(|l| (b'a' + l as u8) as char).iter().collect()
    };
    let flow = |n: usize| {
        let examples: Vec<_> = (0..10).map(|e| format!("{} {}", word(n), word(e))).collect();
        format!(
            "  topic_{n}: {{examples: {examples:?}, start: s, nodes: {{s: {{say: x, next: e}}, e: {{end: {{}}}}}}}}\n"
        )
    };
    let flows: String = (0..300).map(flow).collect();
    std::fs::write(shop.path("topics.yaml"), format!("flows:\n{flows}")).unwrap();

    let requests = Arc::new(Mutex::new(Vec::new()));
    let log = requests.clone();
    let complete = async move |Json(request): Json<Value>| {
        log.lock().unwrap().push(request["messages"].to_string() + &request["tools"].to_string());
        let message = json!({"role": "assistant", "content": "{\"route\": []}"});
        Json(json!({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}))
    };
    let base_url = serve(axum::Router::new().route("/chat/completions", post(complete)));
    let csv = format!(
        "text,label\n{} {},topic_299\nwhere is my order,track_order\n{},none\n",
        word(299),
        word(3),
        "so ".repeat(200)
    );
    let mut command = shop.eval(csv);
    command.args(["--live", "--format", "json"]).env("OPENAI_BASE_URL", &base_url);
    let report =
        json(command.env("OPENAI_API_KEY", "key").env("OPENAI_MODEL", "m").output().unwrap());

    assert_eq!(report["live_accuracy"], 1.0);
    assert_eq!(report["rows"][2]["model"], "none");
    let requests = requests.lock().unwrap().clone();
    assert_eq!(requests.len(), 1);
    assert_eq!(requests[0].matches("messages such as").count(), 10, "{}", requests[0]);

    let mut command = shop.eval(format!("text,label\n{},track_order\n", "so ".repeat(200)));
    command.arg("--live").envs([("OPENAI_BASE_URL", &*base_url), ("OPENAI_MODEL", "m")]);
    let shown = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(shown.contains("model  track_order taken for none: so so"), "{shown}");
}
