//! Turnwise in your own program: `cargo run --example order_status`.

#[derive(serde::Deserialize)]
struct Lookup {
    order: String,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = turnwise::Project::from_yaml(include_str!("order_status.yaml"))?;
    let turnwise = turnwise::Builder::new(project)
        .store_at("memory")
        .tool("find_order", |Lookup { order }| async move { Ok(format!("{order} arrives today")) })
        .start()
        .await?;

    for text in ["Where is my order?", "A100"] {
        let answer = turnwise.send("customer-1", text).await?;
        println!("> {text}\n{}", answer.texts().join("\n"));
    }
    Ok(turnwise.shutdown().await?)
}
