//! Where the model comes from, and what is cached.

use std::{
    collections::HashMap,
    fs,
    process::Stdio,
    sync::{Arc, Mutex},
};

use axum::{body::Body, extract::Path, http::StatusCode, routing::get};

use super::{Shop, serve, tiny_model};

const ROWS: &str = "text,label\nwhere is my order,track_order\nsomething new,none\n";

/// A hub with the model `acme/tiny`, which breaks off its first `breaks` downloads of the weights.
fn shop_with_hub(model: &str, breaks: usize) -> (Shop, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let (files, log) = (HashMap::from(tiny_model::files(1)), asked.clone());
    let file = async move |Path(name): Path<String>| {
        let mut log = log.lock().unwrap();
        log.push(name.clone());
        let bytes = files.get(name.as_str()).ok_or(StatusCode::NOT_FOUND)?.clone();
        if name == "model.safetensors" && log.iter().filter(|it| **it == name).count() <= breaks {
            let chunks = [Ok(bytes[..100].to_vec()), Err(std::io::Error::other("cut"))];
            return Ok(Body::from_stream(futures::stream::iter(chunks)));
        }
        Ok::<_, StatusCode>(Body::from(bytes))
    };
    let file = Arc::new(file);
    let handler = async move |path| file(path).await;
    let endpoint = serve(axum::Router::new().route("/acme/tiny/resolve/main/{file}", get(handler)));
    (Shop { endpoint, ..Shop::with(&format!("router: {{embeddings: {model}}}")) }, asked)
}

#[test]
fn a_model_is_downloaded_once_even_by_processes_that_start_together() {
    let (shop, asked) = shop_with_hub("acme/tiny", 0);
    let commands = [shop.eval(ROWS), shop.eval(ROWS), shop.eval(ROWS)];
    for mut process in commands.map(|mut command| command.stdout(Stdio::null()).spawn().unwrap()) {
        assert!(process.wait().unwrap().success());
    }
    assert_eq!(shop.report(ROWS)["rows"][0]["best"], "track_order");
    assert_eq!(*asked.lock().unwrap(), ["config.json", "tokenizer.json", "model.safetensors"]);
}

#[test]
fn a_broken_download_says_what_to_do_and_is_finished_by_the_next_start() {
    let (shop, asked) = shop_with_hub("acme/tiny", 1);
    let error = shop.failure(ROWS);
    assert!(error.contains("HF_ENDPOINT") && error.contains("router.embeddings"), "{error}");
    assert_eq!(shop.report(ROWS)["rows"][0]["best"], "track_order");
    assert_eq!(asked.lock().unwrap().len(), 4);
}

#[test]
fn a_model_that_the_hub_lacks_is_named() {
    let error = shop_with_hub("acme/tinny", 0).0.failure(ROWS);
    assert!(error.contains("acme/tinny") && error.contains("Check the model's name"), "{error}");
}

#[test]
fn a_missing_folder_is_not_looked_for_on_the_hub() {
    let (shop, asked) = shop_with_hub("../tiny", 0);
    assert!(shop.failure(ROWS).contains("no folder"));
    assert!(asked.lock().unwrap().is_empty());
}

#[test]
fn a_damaged_or_unsupported_model_names_its_file() {
    let shop = Shop::with_tiny_model();
    fs::write(shop.path("model/model.safetensors"), "<html>").unwrap();
    assert!(shop.failure(ROWS).contains("model.safetensors"));
    fs::write(shop.path("model/config.json"), r#"{"model_type": "t5"}"#).unwrap();
    assert!(shop.failure(ROWS).contains("config.json: `model_type` is `t5`"));
}

#[test]
fn only_new_examples_and_new_weights_add_to_the_cache() {
    let shop = Shop::with_tiny_model();
    let cache = || fs::read(shop.path(".cache/embeddings.sqlite")).unwrap();
    let (first, filled) = (shop.report(ROWS), cache());
    assert_eq!(shop.report(ROWS)["rows"], first["rows"]);
    assert!(cache() == filled);

    let project = fs::read_to_string(shop.path("project.yaml")).unwrap();
    fs::write(shop.path("project.yaml"), project.replace("I want a refund", "something new"))
        .unwrap();
    assert_eq!(shop.report(ROWS)["rows"][1]["best"], "refund");
    assert!(cache() != filled);

    shop.install(2);
    let with_stale_cache = shop.report("text,label\nan order,none");
    fs::remove_dir_all(shop.path(".cache")).unwrap();
    let probability =
        |report: &serde_json::Value| report["rows"][0]["probability"].as_f64().unwrap();
    let fresh = shop.report("text,label\nan order,none");
    assert!((probability(&with_stale_cache) - probability(&fresh)).abs() < 1e-3);
}

#[test]
fn the_router_works_without_a_usable_cache() {
    let shop = Shop::with_tiny_model();
    fs::write(shop.path(".cache"), "not a folder").unwrap();
    assert_eq!(shop.report(ROWS)["rows"][0]["sure"], true);
}
