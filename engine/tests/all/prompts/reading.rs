use serde_json::json;
use turnwise_engine::{
    Role,
    model::{Call, Completion, Decide, Entry, ModelRequest, Prompt, Purpose, Unusable},
};

use super::{called, fill, offer, request, route, written};

fn busy() -> ModelRequest {
    let day =
        || Some(json!({"properties": {"day": {"type": "string"}, "hour": {"type": "integer"}}}));
    ModelRequest {
        tools: vec![offer("status", day())],
        exits: vec![offer("booked", day()), offer("moved", day()), offer("gave_up", None)],
        fills: vec![fill("name", None), fill("town", Some("Bonn")), fill("phone", None)],
        routes: vec![route("sales"), route("support")],
        ..request()
    }
}

/// All that is previewed when the text arrives a character at a time.
fn previewed(prompt: &Prompt<'_>, text: &str) -> String {
    let mut previewer = prompt.previewer().unwrap();
    let ends = text.char_indices().map(|(at, c)| at + c.len_utf8());
    ends.filter_map(|end| previewer.advance(&text[..end])).collect()
}

#[test]
fn both_ways_of_deciding_read_as_the_same_decision() {
    let request = busy();
    let (day, variables) = (
        json!({"day": "Friday", "hour": null}),
        json!({"name": "Ada", "town": "null", "phone": " "}),
    );
    let form = json!({
        "exit": "booked", "data": {"booked": day}, "route": "sales", "or_route": "support",
        "variables": variables, "action": {"name": "status", "arguments": day}, "reply": "Good.",
    });
    let handoff = json!({"to": "sales", "or": "support"});
    let calls = called(&[
        ("booked", day.clone()),
        ("handoff", handoff),
        ("remember", variables),
        ("status", day),
    ]);
    let by_json = Prompt::new(&request, Decide::Json).read(written(form)).unwrap();
    let by_tools = Prompt::new(&request, Decide::Tools)
        .read(Completion { text: "Good.\n".into(), ..calls })
        .unwrap();
    assert_eq!(by_json, by_tools);
    assert_eq!(by_json.exits, [Call::new("booked", json!({"day": "Friday"}))]);
    assert_eq!(by_json.calls, [Call::new("status", json!({"day": "Friday"}))]);
    assert_eq!((json!(by_json.set), by_json.say.as_str()), (json!({"name": "Ada"}), "Good."));
    assert_eq!(by_json.routes, ["sales", "support"]);
}

#[test]
fn names_that_had_to_change_on_the_wire_come_back_as_they_were() {
    let request =
        ModelRequest { tools: vec![offer("crm.find", None), offer("remember", None)], ..busy() };
    let prompt = Prompt::new(&request, Decide::Tools);
    let calls: Vec<_> = prompt.functions[..3]
        .iter()
        .map(|function| (function.name.as_str(), json!({"name": "Ada"})))
        .collect();
    let decision = prompt.read(called(&calls)).unwrap();
    assert_eq!(
        decision.calls.iter().map(|call| call.name.as_str()).collect::<Vec<_>>(),
        ["crm.find", "remember"]
    );
    assert_eq!(decision.set["name"], "Ada");
}

#[test]
fn a_call_with_broken_arguments_is_passed_on_as_one() {
    let mut completion = called(&[("status", json!({})), ("made_up", json!([1]))]);
    completion.calls[0].arguments = "{\"day\": \"Fri".into();
    let decision = Prompt::new(&busy(), Decide::Tools).read(completion).unwrap();
    assert!(decision.calls.len() == 2 && decision.calls.iter().all(|call| call.args.is_err()));
}

fn repair_of(message: &str) -> ModelRequest {
    let history = vec![
        Entry::Said(Role::Customer, "Call me on 555".into()),
        Entry::Said(Role::Assistant, "Thank you.".into()),
        Entry::Said(Role::Assistant, "Who are you?".into()),
        Entry::Said(Role::Customer, message.into()),
    ];
    ModelRequest { purpose: Purpose::Repair, tools: vec![], exits: vec![], history, ..busy() }
}

#[test]
fn a_repair_says_nothing_to_the_customer() {
    let request = repair_of("I am Ada");
    let prompt = Prompt::new(&request, Decide::Auto);
    let variables = json!([{"words": "Ada", "give": {"name": "Ada"}}]);
    let form = json!({"variables": variables, "reply": "Hi"});
    let decision = prompt.read(written(form)).unwrap();
    assert_eq!(json!(decision.set), json!({"name": "Ada"}));
    assert!(decision.say.is_empty() && decision.routes.is_empty() && prompt.previewer().is_none());
}

#[test]
fn a_repair_keeps_only_values_whose_words_are_in_the_message() {
    let request = repair_of("ÉMILE, of course");
    let variables = json!([
        {"words": " émile", "give": {"name": "Émile"}},
        {"words": "Paris", "give": {"town": "Paris"}},
        {"words": "555", "give": {"phone": "555"}},
        {"words": "", "give": {"town": "Rome"}},
        {"give": {"town": "Oslo"}},
        "nonsense",
    ]);
    let prompt = Prompt::new(&request, Decide::Auto);
    let decision = prompt.read(written(json!({"variables": variables}))).unwrap();
    assert_eq!(json!(decision.set), json!({"name": "Émile"}));
}

#[test]
fn a_repair_routes_by_the_topics_that_it_quotes() {
    let request = repair_of("do you sell parts, or mend them?");
    let variables = json!([
        {"words": "sell parts", "give": {"topic": "sales"}},
        {"words": "mend", "give": {"topic": "support"}},
        {"words": "parts", "give": {"topic": "warehouse"}},
    ]);
    let prompt = Prompt::new(&request, Decide::Auto);
    let decision = prompt.read(written(json!({"variables": variables}))).unwrap();
    assert_eq!(decision.routes, ["sales", "support"]);
    assert!(decision.set.is_empty());
}

#[test]
fn a_repair_is_shown_the_saved_answers_and_what_was_last_said() {
    let shown = repair_of("Ada").visible_text();
    assert!(shown.contains("Already saved: town = \"Bonn\"."), "{shown}");
    assert!(shown.contains("Question: Thank you. Who are you?\nMessage: Ada"), "{shown}");
}

#[test]
fn a_text_that_is_only_a_call_is_taken_as_that_call() {
    let (request, call) = (busy(), r#"{"name": "status", "arguments": {"day": "Friday"}}"#);
    let prompt = Prompt::new(&request, Decide::Tools);
    for text in [
        call.to_owned(),
        format!("<tool_call>\n{call}"),
        format!("```json\n{call}\n```"),
        format!("[{call}]"),
    ] {
        let decision = prompt.read(written(&text)).unwrap();
        assert_eq!(
            (decision.say.as_str(), decision.calls),
            ("", vec![Call::new("status", json!({"day": "Friday"}))])
        );
        assert_eq!(previewed(&prompt, &text), "");
    }
}

#[test]
fn no_call_or_json_written_as_text_reaches_the_customer() {
    let request = busy();
    let leaks = [
        r#"{"name": "made_up", "arguments": {}}"#,
        r#"{ 'name': 'status', 'parameters': {}}"#,
        r#"{"exit": "booked", "data": {"#,
        "```json\n{\"status\": {\"day\": \"Friday\"}}\n```",
        "<tool_call>status",
        "<status>\n{\"day\": 1}",
        "<function=status>{}",
        "[TOOL_CALLS]status[ARGS]{}",
        "[status(day=\"Friday\")]",
        "status(day=\"Friday\")",
        "<note>Already saved</note>",
    ];
    for (leak, words) in leaks.into_iter().flat_map(|leak| [(leak, ""), (leak, "One moment. ")]) {
        let text = format!("{words}{leak}");
        let in_form =
            json!({"exit": "in_progress", "action": {"name": "reply", "reply": text}}).to_string();
        for (decide, answer) in
            [(Decide::Tools, &text), (Decide::Json, &text), (Decide::Json, &in_form)]
        {
            let prompt = Prompt::new(&request, decide);
            assert_eq!(prompt.read(written(answer)), Err(Unusable::Garbled), "{answer}");
            let shown = previewed(&prompt, answer);
            assert!(words.starts_with(&shown), "{shown} of {answer}");
        }
    }
}

#[test]
fn words_beside_a_real_call_are_kept_without_its_echo() {
    let text = r#"One moment. {"name": "status", "arguments": {}}"#.into();
    let decision = Prompt::new(&busy(), Decide::Tools)
        .read(Completion { text, ..called(&[("status", json!({}))]) })
        .unwrap();
    assert_eq!((decision.say.as_str(), decision.calls.len()), ("One moment.", 1));
}

#[test]
fn prose_that_only_looks_technical_is_sent_and_previewed_whole() {
    let request = busy();
    let text = "The status(s) of 3 < 5 \"😀\"\nis [here](https://x.example): use {name} or `code`, <b>now</b>.";
    let form =
        json!({"exit": "in_progress", "variables": {"reply": "no"}, "action": {"name": "reply", "reply": text}})
            .to_string();
    for (decide, answer) in [
        (Decide::Tools, text.to_owned()),
        (Decide::Tools, format!("<think>Hm.</think>\n{text}")),
        (Decide::Json, form.replace('😀', "\\ud83d\\ude00")),
        (Decide::Json, format!("```json\n{form}\n```")),
    ] {
        let prompt = Prompt::new(&request, decide);
        assert_eq!(prompt.read(written(&answer)).unwrap().say, text);
        assert_eq!(previewed(&prompt, &answer), text);
    }
}

#[test]
fn json_that_is_part_of_an_answer_is_sent() {
    let text = r#"Put {"retries": 3} in the file."#;
    for decide in [Decide::Tools, Decide::Json] {
        assert_eq!(Prompt::new(&busy(), decide).read(written(text)).unwrap().say, text);
    }
}

#[test]
fn the_reply_of_a_message_that_is_routed_away_is_not_previewed() {
    let form =
        json!({"route": "sales", "action": {"name": "reply", "reply": "Let me help."}}).to_string();
    assert_eq!(previewed(&Prompt::new(&busy(), Decide::Json), &form), "");
}
