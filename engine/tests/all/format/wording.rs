//! The lints on wording, each on differently worded bad cases and on good ones that look like them.

use serde_json::json;

use super::codes;

/// An agent node with these instructions and two outcomes, each `name: description`. The second may lead back.
fn project(instructions: &str, first: &str, second: &str, second_to: &str) -> String {
    let exit = |outcome: &str, to| {
        let (name, description) = outcome.split_once(": ").unwrap_or((to, outcome));
        json!({"outcome": name, "description": description, "to": to})
    };
    let nodes = json!({
        "talk": {"agent": {"instructions": instructions}, "exits": [exit(first, "payment"), exit(second, second_to)], "on_error": "ask_address"},
        "payment": {"end": {}},
        "ask_address": {"end": {}},
    });
    json!({"start": "billing", "agents": {"billing": {}}, "flows": {"main": {"start": "talk", "nodes": nodes}}}).to_string()
}

#[track_caller]
fn assert_tells_apart<T: std::fmt::Debug>(
    code: &str,
    bad: &[T],
    good: &[T],
    project: impl Fn(&T) -> String,
) {
    let fires = |case: &&T| codes(&project(case)).contains(&code);
    let (missed, wrongly): (Vec<_>, Vec<_>) =
        (bad.iter().filter(|case| !fires(case)).collect(), good.iter().filter(fires).collect());
    assert!(
        missed.is_empty() && wrongly.is_empty(),
        "missed {missed:#?}, and fired on {wrongly:#?}"
    );
}

const AGREED: &str = "agreed: the customer agrees";
const DECLINED: &str = "declined: the customer declines";

#[test]
fn overlapping_descriptions() {
    let bad = [
        ("the customer wants a refund", "The customer wants their money back."),
        ("a billing question", "the customer asks about billing or payments"),
        ("wants to cancel their order", "the customer would like the order cancelled"),
        ("has a problem with a parcel", "there is an issue with the package"),
        ("the customer needs help with an order", "the customer needs help with a late order"),
        ("asks to speak to a person", "wants to talk to a human"),
        ("a question about invoices or payments", "a question about payments or charges"),
    ];
    let good = [
        ("the customer wants a refund", "the customer does not want a refund"),
        ("the customer wants a refund", "the customer wants an exchange"),
        (
            "the customer picked the morning slot for the delivery",
            "the customer picked the evening slot for the delivery",
        ),
        ("the customer gave their address", "the customer refuses to give their address"),
        ("the customer wants the delivery", "the customer wants to cancel the delivery"),
        ("the customer picks option 1", "the customer picks option 11"),
    ];
    assert_tells_apart("overlapping-descriptions", &bad, &good, |(one, other)| {
        project("", one, other, "ask_address")
    });
}

#[test]
fn description_names_destination() {
    let bad = [
        "Go to payment",
        "routes to the billing team",
        "When they agree, send them to checkout",
        "the customer is ready, so proceed to the next step",
        "use this to move on to the payment step",
        "ask_address",
        "agreed -> payment",
        "leads to the payment node",
    ];
    let good = [
        "the customer wants to go to a shop",
        "the customer asks to be transferred to a person",
        "the customer is ready for payment",
        "the customer agrees to move to the larger plan",
        "the customer wants a hand-to-hand delivery",
    ];
    assert_tells_apart("description-names-destination", &bad, &good, |text| {
        project("", text, DECLINED, "ask_address")
    });
}

#[test]
fn routing_in_instructions() {
    let bad = [
        "When they are ready, go to payment.",
        "If the address is missing, jump to `ask_address` at once.",
        "Transfer the customer to billing if they ask about invoices.",
        "Be brief. Then move on to the confirmation step.",
        "Route angry customers to a human agent.",
        "Hand them over to our support team when you are stuck.",
        "Afterwards continue with the refund flow.",
    ];
    let good = [
        "When they say yes, finish on agreed.",
        "Tell them to go to the nearest shop.",
        "Never transfer the customer to billing.",
        "Ask whether they want to proceed to payment.",
        "1. Ask for the size. 2. If it is sold out, go to step 1.",
        "If they want a person, choose declined, which hands them to the support team.",
    ];
    assert_tells_apart("routing-in-instructions", &bad, &good, |text| {
        project(text, AGREED, DECLINED, "ask_address")
    });
}

#[test]
fn no_unhappy_path() {
    let bad = [
        "exchange: the customer wants an exchange",
        "paid: the customer has paid",
        "morning: they picked the morning slot",
        "details_given: all of the details are collected",
        "upgrade: the caller is interested in the premium plan",
    ];
    let good = [
        DECLINED,
        "other: anything else",
        "wants_person: the customer asks for a human",
        "too_dear: the customer doesn't like the price",
        "gave_up: three attempts were used",
        "abgelehnt: Der Kunde lehnt ab",
    ];
    assert_tells_apart("no-unhappy-path", &bad, &good, |text| {
        project("", AGREED, text, "ask_address")
    });
}

const GIVING_UP: [&str; 5] = [
    "max_retry: the limit is reached",
    "give_up: it is hopeless",
    "not_verified: the customer could not be identified",
    "locked_out: three wrong attempts",
    "cannot_help: none of our answers work",
];

#[test]
fn outcome_not_in_instructions() {
    let bad = GIVING_UP.map(|outcome| ("Ask for the order number.", outcome));
    let good = [
        ("Ask for the number. If that gets nowhere, finish on max_retry.", GIVING_UP[0]),
        ("Ask for the number, and stop after three tries.", GIVING_UP[3]),
        ("Ask for the number.", DECLINED),
        ("Ask for the number.", "left: the customer gives up"),
    ];
    assert_tells_apart("outcome-not-in-instructions", &bad, &good, |(told, outcome)| {
        project(told, AGREED, outcome, "ask_address")
    });
}

#[test]
fn retry_loops_back() {
    let retries =
        ["retry: the number is wrong", "unclear: you did not understand", "again: ask them again"];
    let bad: Vec<_> =
        GIVING_UP.into_iter().chain(retries).map(|outcome| (outcome, "talk")).collect();
    let good = [(GIVING_UP[0], "ask_address"), ("next_item: the customer adds an item", "talk")];
    assert_tells_apart("retry-loops-back", &bad, &good, |(outcome, to)| {
        project("", AGREED, outcome, to)
    });
}
