//! The rules by which OpenAI and the chat templates of open models refuse a request.

use serde_json::Value;

type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($why:tt)+) => {
        if !$holds {
            return Err(format!($($why)+));
        }
    };
}

pub fn chat(body: &Value) -> Verdict {
    let known = "model messages tools tool_choice response_format stream stream_options temperature max_tokens \
                 max_completion_tokens reasoning_effort";
    common(body, known)?;
    require!(
        body["tools"].is_null() || body["response_format"].is_null(),
        "tools with response_format"
    );
    require!(
        body["tool_choice"].is_null() || body["tools"].is_array(),
        "tool_choice without tools"
    );
    require!(
        body["stream_options"].is_null() || body["stream"] == true,
        "stream_options without stream"
    );
    declarations(list(&body["tools"]).iter().map(|tool| (tool, &tool["function"])))?;
    if let Some(format) = body.get("response_format") {
        require!(format["type"] == "json_schema", "format {format}");
        bound(&format["json_schema"], "schema")?;
    }
    let messages = list(&body["messages"]);
    require!(messages[0]["role"] == "system" && messages[1]["role"] == "user", "a wrong beginning");
    let mut calls = Calls::default();
    for (before, message) in messages.iter().zip(&messages[1..]) {
        let role = message["role"].as_str().unwrap_or_default();
        if role == "tool" {
            require!(body["tools"].is_array(), "a tool message without tools");
            calls.close(&message["tool_call_id"])?;
            continue;
        }
        calls.settled()?;
        require!(
            matches!(role, "user" | "assistant") && before["role"] != role,
            "a misplaced {role} message"
        );
        let has_text = message["content"].as_str().is_some_and(|text| !text.trim().is_empty());
        require!(has_text || !list(&message["tool_calls"]).is_empty(), "an empty message");
        for call in list(&message["tool_calls"]) {
            require!(call["type"] == "function", "call {call}");
            calls.open(&call["id"], &call["function"])?;
        }
    }
    require!(messages[messages.len() - 1]["role"] != "assistant", "it ends with the assistant");
    calls.settled()
}

pub fn responses(body: &Value) -> Verdict {
    common(
        body,
        "model input instructions tools text store stream temperature max_output_tokens reasoning include",
    )?;
    declarations(list(&body["tools"]).iter().map(|tool| (tool, tool)))?;
    if let Some(text) = body.get("text") {
        require!(body["tools"].is_null() && text["format"]["type"] == "json_schema", "text {text}");
        bound(&text["format"], "schema")?;
    }
    let mut calls = Calls::default();
    for item in list(&body["input"]) {
        match item["type"].as_str() {
            Some("message") => calls.settled()?,
            Some("function_call") => calls.open(&item["call_id"], item)?,
            Some("function_call_output") => calls.close(&item["call_id"])?,
            Some("reasoning") => {
                require!(item["encrypted_content"].is_string(), "reasoning that was not stored")
            }
            _ => return Err(format!("item {item}")),
        }
    }
    calls.settled()
}

fn common(body: &Value, known: &str) -> Verdict {
    require!(body["model"].is_string(), "no model");
    for (key, value) in body.as_object().into_iter().flatten() {
        require!(known.split(' ').any(|name| name == key), "unknown parameter {key}");
        require!(
            !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty()),
            "{key} is empty"
        );
    }
    Ok(())
}

fn declarations<'a>(tools: impl Iterator<Item = (&'a Value, &'a Value)>) -> Verdict {
    let mut names = Vec::new();
    for (tool, function) in tools {
        require!(tool["type"] == "function" && !names.contains(&&function["name"]), "tool {tool}");
        names.push(&function["name"]);
        bound(function, "parameters")?;
    }
    Ok(())
}

fn bound(holder: &Value, key: &str) -> Verdict {
    require!(
        well_formed(&holder["name"], 64) && holder["strict"] == true,
        "name or strict of {holder}"
    );
    require!(holder[key]["type"] == "object", "the root is no object");
    schema(&holder[key], 1)
}

fn schema(node: &Value, depth: usize) -> Verdict {
    let allowed = [
        "type",
        "enum",
        "items",
        "properties",
        "required",
        "additionalProperties",
        "anyOf",
        "description",
    ];
    let keywords = node.as_object().ok_or("a schema is no object")?;
    require!(keywords.keys().all(|key| allowed.contains(&key.as_str())), "a keyword of {node}");
    require!(depth <= 10, "too deep");
    require!(
        node["type"].is_string() != node["anyOf"].is_array(),
        "{node} needs a type or a union"
    );
    if node["type"] == "object" {
        let properties = node["properties"].as_object().ok_or("no properties")?;
        require!(node["additionalProperties"] == false, "{node} is open");
        require!(
            list(&node["required"]).iter().eq(properties.keys()),
            "{node} has optional fields"
        );
        properties.values().try_for_each(|property| schema(property, depth + 1))?;
    }
    if node["type"] == "array" {
        schema(&node["items"], depth + 1)?;
    }
    list(&node["anyOf"]).iter().try_for_each(|arm| schema(arm, depth))
}

#[derive(Default)]
struct Calls<'a> {
    seen: Vec<&'a Value>,
    open: Vec<&'a Value>,
}

impl<'a> Calls<'a> {
    fn open(&mut self, id: &'a Value, function: &Value) -> Verdict {
        require!(well_formed(id, 40) && !self.seen.contains(&id), "call id {id}");
        require!(well_formed(&function["name"], 64), "the name of {function}");
        let arguments =
            serde_json::from_str::<Value>(function["arguments"].as_str().unwrap_or_default());
        require!(
            arguments.is_ok_and(|arguments| arguments.is_object()),
            "the arguments of {function}"
        );
        self.seen.push(id);
        self.open.push(id);
        Ok(())
    }

    fn close(&mut self, id: &Value) -> Verdict {
        require!(self.open.contains(&id), "a result for no call: {id}");
        self.open.retain(|open| *open != id);
        Ok(())
    }

    fn settled(&self) -> Verdict {
        require!(self.open.is_empty(), "calls without results: {:?}", self.open);
        Ok(())
    }
}

fn well_formed(name: &Value, limit: usize) -> bool {
    name.as_str().is_some_and(|name| {
        (1..=limit).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
