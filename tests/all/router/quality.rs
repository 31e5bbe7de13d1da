//! What needs a model that knows a language. `TURNWISE_TEST_ROUTER` is the `models` folder of a
//! cache that already holds them.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use super::{Shop, fixture};

const ENGLISH: &str = "all-MiniLM-L12-v2";
const MULTILINGUAL: &str = "paraphrase-multilingual-MiniLM-L12-v2";

fn models() -> std::path::PathBuf {
    std::env::var_os("TURNWISE_TEST_ROUTER").expect("set TURNWISE_TEST_ROUTER").into()
}

fn shop(model: &str, settings: &str) -> Shop {
    let folder = models().join("sentence-transformers").join(model);
    Shop::with(&format!("router: {{embeddings: {folder:?}, {settings}}}"))
}

fn figure(report: &Value, name: &str) -> f64 {
    report[name].as_f64().unwrap()
}

#[test]
#[ignore = "needs the embedding models: set TURNWISE_TEST_ROUTER"]
fn a_small_project_keeps_its_precision_when_most_messages_fit_nothing() {
    let messages = fs::read(fixture("messages.csv")).unwrap();
    let report = shop(ENGLISH, "").report(&messages);
    assert!(figure(&report, "precision") >= 0.95, "{}", report["misses"]);
    assert!(figure(&report, "accuracy") >= 0.9, "{}", report["misses"]);
    assert!(figure(&report, "decided") >= 0.4, "{}", report["decided"]);

    let lenient = shop(ENGLISH, "precision: 0.8").report(&messages);
    assert!(figure(&lenient, "decided") > figure(&report, "decided"));
}

#[test]
#[ignore = "needs the embedding models: set TURNWISE_TEST_ROUTER"]
fn the_router_is_never_sure_of_the_opposite_however_low_its_precision() {
    let report =
        shop(ENGLISH, "precision: 0.5").report(fs::read(fixture("negations.csv")).unwrap());
    let rows = report["rows"].as_array().unwrap().iter();
    let opposite: Vec<_> =
        rows.filter(|row| row["sure"] == true && row["best"] == row["label"]).collect();
    assert!(opposite.is_empty(), "{opposite:#?}");
}

#[test]
#[ignore = "needs the embedding models: set TURNWISE_TEST_ROUTER"]
fn a_multilingual_model_routes_other_languages_by_english_examples() {
    let report = shop(MULTILINGUAL, "").report(
        "text,label\n¿A qué hora abren?,opening_hours\nIch möchte mein Geld zurück,refund\n\
         Je veux changer mon adresse de livraison,change_address\n我要取消订单,cancel_order\n\
         Bitte die Bestellung nicht stornieren,none\nno quiero un reembolso,none\n不要取消订单,none\n",
    );
    assert_eq!(
        [figure(&report, "accuracy"), figure(&report, "precision")],
        [1.0, 1.0],
        "{report:#}"
    );
}

#[test]
#[ignore = "needs the embedding models: set TURNWISE_TEST_ROUTER"]
fn scenarios_run_the_real_router() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/bike_repair");
    for project in [fixture("ways"), example] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwise"));
        command.arg("test").arg(project).env("HF_ENDPOINT", "no-hub");
        let output = command.env("TURNWISE_CACHE", models().parent().unwrap()).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
    }
}
