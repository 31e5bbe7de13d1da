//! Spans and figures.

use std::{fmt::Write, sync::Arc};

use parking_lot::Mutex;
use tracing::{Subscriber, field::Field, span};
use tracing_subscriber::{Layer, layer::Context, prelude::*, registry::LookupSpan};

use crate::support::*;

/// Each span as its path from the root, and every value that was recorded.
#[derive(Clone, Default)]
struct Collected(Arc<Mutex<(Vec<String>, String)>>);

impl Collected {
    fn values(&self) -> impl FnMut(&Field, &dyn std::fmt::Debug) {
        |field, value| write!(self.0.lock().1, " {field}={value:?}").unwrap()
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Collected {
    fn on_new_span(
        &self,
        attributes: &span::Attributes<'_>,
        id: &span::Id,
        context: Context<'_, S>,
    ) {
        let path: Vec<_> =
            context.span_scope(id).unwrap().from_root().map(|span| span.name()).collect();
        self.0.lock().0.push(path.join(" > "));
        attributes.record(&mut self.values());
    }

    fn on_record(&self, _: &span::Id, values: &span::Record<'_>, _: Context<'_, S>) {
        values.record(&mut self.values());
    }

    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        event.record(&mut self.values());
    }
}

#[tokio::test(start_paused = true)]
async fn a_turn_is_a_span_with_children_and_none_holds_what_the_customer_wrote() {
    let collected = Collected::default();
    // With only one subscriber, tracing lets the first thread that reaches a span decide for all, and other tests run
    // without one.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    let _collecting = tracing_subscriber::registry().with(collected.clone()).set_default();
    let rig = Rig::new(SHOP).await;
    rig.script([call("reserve", "marmalade"), call("order", "marmalade"), say("Anything else?")]);
    rig.send("Some marmalade").await;
    rig.send("marmalade").await;
    seconds(61).await;

    let (paths, values) = collected.0.lock().clone();
    for path in [
        "turn > chat",
        "turn > Execute Tool Flow > execute_tool",
        "turn > Execute Tool Flow > node",
        "turn > Handoff to Flow",
        "turn > node > execute_tool",
        "turn > Handoff to Agent",
    ] {
        assert!(paths.iter().any(|found| found == path), "no {path} in {paths:?}");
    }
    assert_eq!(paths.iter().filter(|path| *path == "turn").count(), 3);
    assert!(
        values.contains("gen_ai.tool.name=\"charge\"")
            && values.contains("gen_ai.usage.input_tokens")
    );
    assert!(!values.contains("marmalade") && !values.contains("\"ada\""), "{values}");
}

#[tokio::test(start_paused = true)]
async fn figures_count_exits_and_endings_across_a_clean_stop() {
    let rig = Rig::new(SHOP).await;
    rig.script([call("order", "tea"), say("Anything else?")]);
    rig.send("Order").await;
    rig.send("tea").await;
    rig.turnwise.shutdown().await.unwrap();
    let rig = rig.another().await;
    seconds(61).await;
    let figures = rig.turnwise.figures().await.unwrap();
    assert_eq!(figures.exits[&("ordering".into(), "pay".into(), "next".into())], 1);
    assert_eq!(figures.endings[&("ordering".into(), "back".into(), "completed".into())], 1);
}
