//! The library's face.

use turnwise::{Builder, Error, Project, ToolError};

fn order_status() -> Builder {
    Builder::new(Project::from_yaml(include_str!("../../examples/order_status.yaml")).unwrap())
}

#[tokio::test]
async fn it_does_not_start_until_a_store_is_chosen() {
    let Err(Error::Setup(message)) = order_status().start().await else { panic!("it started") };
    assert!(message.contains("`store_at`"), "{message}");
}

#[tokio::test]
async fn a_native_tool_that_is_not_registered_is_an_error_at_start() {
    let Err(Error::Setup(message)) = order_status().store_at("memory").start().await else {
        panic!("it started")
    };
    assert!(message.contains("`find_order`") && message.contains("register"), "{message}");
}

#[tokio::test]
async fn a_conversation_goes_on_from_a_sqlite_file_and_a_second_opening_is_refused() {
    #[derive(serde::Deserialize)]
    struct Lookup {
        order: String,
    }
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let find = |Lookup { order }| async move { Ok::<_, ToolError>(format!("{order} is late")) };
        order_status()
            .store_at(folder.path().join("store.db").to_str().unwrap())
            .tool("find_order", find)
            .start()
    };
    let first = start().await.unwrap();
    first.send("ada", "Where is it?").await.unwrap();
    assert!(matches!(start().await, Err(Error::Setup(_))));
    first.shutdown().await.unwrap();
    assert_eq!(
        start().await.unwrap().send("ada", "A100").await.unwrap().texts(),
        ["Order A100 is late."]
    );
}
