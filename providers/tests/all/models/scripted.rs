//! The scripted model.

use serde_json::{Value, json};
use turnwise_actors::{Model, Preview};
use turnwise_engine::model::{Call, Decision, ModelError, ModelRequest, Purpose};
use turnwise_providers::models::{ScriptEntry, ScriptFault, ScriptedModel};

use super::request;

fn script(entries: Value) -> ScriptedModel {
    ScriptedModel::new(serde_json::from_value::<Vec<ScriptEntry>>(entries).unwrap())
}

async fn ask(model: &ScriptedModel, purpose: Purpose) -> Result<Decision, ModelError> {
    model.decide(&ModelRequest { purpose, ..request(json!({})) }, &Preview::default()).await
}

#[tokio::test]
async fn entries_answer_calls_in_order() {
    let model = script(json!([
        {"say": "Done.", "exit": "booked", "data": {"day": "Friday"}, "set": {"name": "Ada"}},
        {"call": [{"status": {"order": "A1"}}, {"hang_up": null}]},
        {"fail": "timeout"},
    ]));
    let first = ask(&model, Purpose::Agent).await.unwrap();
    assert_eq!((first.say.as_str(), &first.set["name"]), ("Done.", &json!("Ada")));
    assert_eq!(first.exits, [Call::new("booked", json!({"day": "Friday"}))]);
    let calls = ask(&model, Purpose::Agent).await.unwrap().calls;
    assert_eq!(
        calls,
        [Call::new("status", json!({"order": "A1"})), Call::new("hang_up", json!({}))]
    );
    assert_eq!(ask(&model, Purpose::Agent).await, Err(ModelError::Timeout));
    assert_eq!(model.take_faults(), []);
}

#[tokio::test]
async fn every_departure_from_the_script_is_reported_once() {
    let model = ScriptedModel::new([ScriptEntry::default()
        .sees("Help.")
        .sees("a refund")
        .never_sees("my card")]);
    ask(&model, Purpose::Agent).await.unwrap();
    ask(&model, Purpose::Repair).await.unwrap_err();
    model.extend([ScriptEntry::default().say("Unheard.")]);
    let faults = model.take_faults();
    use ScriptFault::{CallTooMany, LeftOver, NotSeen, Seen};
    assert!(
        matches!(faults[..], [NotSeen { .. }, Seen { .. }, CallTooMany { .. }, LeftOver(_)]),
        "{faults:?}"
    );
    assert_eq!(faults[3].to_string(), r#"a model entry is left over: {"say":"Unheard."}"#);
    assert_eq!(model.take_faults(), []);
}

#[tokio::test]
async fn an_opening_takes_only_an_entry_that_routes() {
    let model = script(json!([{"say": "Hello."}, {"route": ["sales", "support"]}]));
    assert_eq!(ask(&model, Purpose::Opening).await, Ok(Decision::default()));
    assert_eq!(ask(&model, Purpose::Agent).await.unwrap().say, "Hello.");
    assert_eq!(ask(&model, Purpose::Opening).await.unwrap().routes, ["sales", "support"]);
    assert_eq!(ask(&model, Purpose::Opening).await, Ok(Decision::default()));
    assert_eq!(model.take_faults(), []);
}
