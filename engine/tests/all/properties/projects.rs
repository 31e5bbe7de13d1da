//! Random projects that use every kind of node, exit and tool.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use turnwise_engine::Project;

pub const FLOWS: [&str; 3] = ["order", "refund", "survey"];
pub const AGENTS: [&str; 2] = ["desk", "billing"];
pub const TOOLS: [&str; 8] =
    ["charge", "look_up", "gated", "to_order", "to_refund", "status", "hang_up", "vetted"];
const NODES: usize = 7;

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

/// `None` when the checker refuses it.
pub fn generate(rng: &mut Rng) -> Option<Project> {
    let mut flows: Map<String, Value> =
        FLOWS.iter().map(|name| (name.to_string(), flow(rng, name))).collect();
    flows.insert("find".into(), tool_flow(rng));
    let agent = |name: &str| json!({"instructions": "Help {{ pin | default('') }}.", "tools": TOOLS, "fills": ["count"], "trigger": name});
    let mut project = json!({
        "name": "generated",
        "start": pick(rng, &["desk", "order", "refund"]),
        "repair": rng.bool(),
        "variables": {
            "count": {"type": "integer", "maximum": 10},
            "word": {"type": "string", "keep": rng.bool()},
            "pin": {"type": "string", "pattern": "^\\d{6}$", "sensitive": true},
        },
        "limits": {
            "transfers": rng.u32(1..6), "tool_flow_calls": rng.u32(1..4), "max_steps": rng.u32(1..6),
            "model_calls": rng.u32(2..12), "node_steps": rng.u32(5..40), "history": rng.u32(1..12),
            "transfer_bytes": pick(rng, &[120, 400, 32_768]), "session_timeout": "3h",
        },
        "agents": {"desk": agent("desk"), "billing": agent("billing")},
        "tools": {
            "charge": {"description": "Charges.", "native": true, "parameters": {"n": {"type": "integer", "default": 1}}},
            "look_up": {"description": "Looks up.", "native": true, "idempotent": true},
            "gated": {"description": "Asks first.", "native": true, "require_confirmation": true},
            "vetted": {"description": "Needs approval.", "native": true, "require_confirmation": {"by": "operator"}},
            "to_order": {"description": "Orders.", "examples": ["buy"], "route_to_flow": {"flow": "order", "start_message": "go", "history": history(rng)}},
            "to_refund": {"description": "Refunds.", "route_to_flow": {"flow": "refund", "handoff_message": "One moment."}},
            "status": {"description": "Finds.", "run_flow": {"flow": "find", "history": history(rng)}},
            "hang_up": {"description": "Hangs up.", "call_control": "hang_up"},
        },
        "flows": flows,
    });
    if rng.bool() {
        project["router"] = json!({});
    }
    Project::from_yaml(&project.to_string()).ok()
}

fn history(rng: &mut Rng) -> Value {
    pick(rng, &[json!("none"), json!("full"), json!({"last": 2}), json!("summary")])
}

fn flow(rng: &mut Rng, name: &str) -> Value {
    let mut nodes: Map<String, Value> =
        (0..NODES).map(|index| (format!("n{index}"), node(rng))).collect();
    nodes.insert(
        "done".into(),
        json!({"end": {"outcome": "done", "result": "{{ word | default('') }}"}}),
    );
    nodes.insert(
        "away".into(),
        json!({"transfer": {"to": pick(rng, &AGENTS), "history": history(rng)}}),
    );
    let trigger = if name == "survey" { json!({"event": "due"}) } else { json!(name) };
    let interruption = pick(rng, &["stop", "never", "resume"]);
    let mut flow =
        json!({"start": "n0", "trigger": trigger, "interruption": interruption, "nodes": nodes});
    sometimes(rng, &mut flow, &["on_error", "on_cancel", "on_human"]);
    flow
}

fn target(rng: &mut Rng) -> Value {
    match rng.usize(..NODES + 2) {
        index if index < NODES => format!("n{index}").into(),
        index => pick(rng, &["done", "away"][index - NODES..]).into(),
    }
}

fn way(rng: &mut Rng) -> Value {
    match rng.u8(..12) {
        0 => json!({"to": target(rng), "require_confirmation": true}),
        1 => {
            json!({"to": target(rng), "require_confirmation": {"by": "operator", "on_decline": target(rng)}})
        }
        _ => target(rng),
    }
}

fn sometimes(rng: &mut Rng, node: &mut Value, ways: &[&str]) {
    for key in ways {
        if rng.bool() {
            node[key] = way(rng);
        }
    }
}

fn selector_exit(rng: &mut Rng) -> Value {
    let selectors = [
        json!({"text": "^stop$"}),
        json!({"button": "b"}),
        json!({"event": "paid"}),
        json!({"if": "node.turns > 2"}),
        json!({"css": ".done"}),
    ];
    let mut exit =
        json!({"to": target(rng), "selectors": [pick(rng, &selectors), pick(rng, &selectors)]});
    if rng.u8(..4) == 0 {
        exit["schema"] =
            json!({"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]});
    }
    exit
}

fn node(rng: &mut Rng) -> Value {
    let (mut node, optional): (Value, &[&str]) = match rng.u8(..12) {
        0 => (
            json!({"say": pick(rng, &["Hello", "{{ word }}", "PIN {{ pin | default('unset') }}"])}),
            &[],
        ),
        1 => (json!({"ask": {"text": "PIN?", "into": "pin", "attempts": 2}}), &["on_give_up"]),
        2 => (
            json!({"ask": {"text": "How many?", "into": "count", "timeout": "10m"}, "exits": [selector_exit(rng)]}),
            &["on_timeout"],
        ),
        3 => (
            json!({"ask": {"text": "Which?", "into": "word", "buttons": ["a", "b"], "understand": rng.bool()}}),
            &[],
        ),
        4 => (
            json!({"set": {"count": "{{ (count | default(0)) + 4 }}", "word": "{{ input.text }}"}}),
            &[],
        ),
        5 => return json!({"branch": [{"if": "count > 3", "to": target(rng)}], "else": way(rng)}),
        6 => (
            json!({"call": {"tool": pick(rng, &["charge", "look_up", "gated", "vetted", "hang_up"])}}),
            &["on_error"],
        ),
        7 => (json!({"run": pick(rng, &FLOWS)}), &["on_error"]),
        8 => (json!({"wait": pick(rng, &[json!({"for": "5m"}), json!({"event": "paid"})])}), &[]),
        9 => (json!({"handover": {"queue": "desk", "timeout": "30m"}}), &["on_timeout"]),
        _ => return agent_node(rng),
    };
    node["next"] = way(rng);
    sometimes(rng, &mut node, optional);
    node
}

fn agent_node(rng: &mut Rng) -> Value {
    let schema =
        json!({"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]});
    let mut exits = vec![
        json!({"outcome": "agreed", "description": "the customer agrees", "examples": ["fine"], "to": target(rng), "require_confirmation": rng.bool()}),
        json!({"outcome": "counted", "description": "the customer gives a number", "schema": schema, "to": target(rng)}),
        json!({"tool": pick(rng, &["charge", "status", "gated"]), "to": target(rng)}),
        json!({"response": true, "to": target(rng)}),
        selector_exit(rng),
    ];
    rng.shuffle(&mut exits);
    exits.truncate(rng.usize(1..=5));
    let agent = json!({"goal": "Agree.", "tools": TOOLS, "fills": ["count", "word"], "needs_reply": rng.bool()});
    json!({"agent": agent, "exits": exits, "on_error": pick(rng, &["done", "away"])})
}

fn tool_flow(rng: &mut Rng) -> Value {
    let next = |rng: &mut Rng| pick(rng, &["tell", "pay", "think", "answer", "answer", "stop"]);
    json!({"kind": "tool", "start": pick(rng, &["tell", "pay", "think"]), "nodes": {
        "tell": {"say": "Looking.", "next": next(rng)},
        "pay": {"call": {"tool": "charge"}, "next": next(rng)},
        "think": {"agent": {"goal": "Sum up.", "tools": ["charge"]}, "exits": [{"response": true, "to": next(rng)}], "on_error": "stop"},
        "answer": {"result": pick(rng, &["", "{{ 'é' * 300 }}", "{{ input.data }}"])},
        "stop": {"end": {"outcome": "nothing"}},
    }})
}
