//! What the editor may not grant itself: a command to run, or a secret of the environment.
//!
//! Whoever has the console's key need not have a shell on the server. So a draft may hold such a setting only as the
//! files on disk already have it, under any name.

use std::{cell::LazyCell, sync::Arc};

use serde_json::{Value, json};
use turnwise_engine::{
    Name, Project,
    format::{Channel, Definition, Mcp, Model, Tool},
    project::ToolKind,
};

pub const ADVICE: &str =
    "write it in the project's files yourself, or start `serve` with `--trust-editor`";

/// An entry of a draft that goes beyond the files on disk.
pub struct Overstep {
    pub section: &'static str,
    pub name: Name,
    pub message: String,
}

/// `on_disk` checks the whole project again, so it is called only for a draft that has such a setting.
pub fn oversteps(draft: &Project, on_disk: impl FnOnce() -> Arc<Definition>) -> Vec<Overstep> {
    let (wanted, on_disk) = (draft.definition(), LazyCell::new(on_disk));
    let mut found = Vec::new();
    let mut refuse = |section, name: &Name, deed: &str| {
        found.push(Overstep {
            section,
            name: name.clone(),
            message: format!("`{name}` {deed}, and the editor may not add or change that"),
        });
    };

    let granted: LazyCell<Vec<_>, _> =
        LazyCell::new(|| on_disk.tools.values().map(|tool| request(tool, &on_disk)).collect());
    for (name, deed) in privileged_tools(draft) {
        if !granted.contains(&request(&wanted.tools[name], wanted)) {
            refuse("tools", name, deed);
        }
    }
    for (name, model) in wanted.models.iter().filter(|(_, model)| model.api_key_env.is_some()) {
        if !on_disk.models.values().any(|known| keyed_server(known) == keyed_server(model)) {
            refuse("models", name, "sends an environment variable to a server");
        }
    }
    for (name, channel) in &wanted.channels {
        let is_known = |known| keyed_service(known) == keyed_service(channel);
        if secrets(channel).into_iter().any(Option::is_some)
            && !on_disk.channels.values().any(is_known)
        {
            refuse("channels", name, "uses an environment variable");
        }
    }
    found
}

fn privileged_tools(project: &Project) -> impl Iterator<Item = (&Name, &'static str)> {
    const SENDS: &str = "sends an environment variable in a request";
    let requests = project.tools().filter_map(|tool| match &tool.kind {
        ToolKind::Http(http) if !http.env_names().is_empty() => Some((&tool.name, SENDS)),
        _ => None,
    });
    let servers = project.mcp_servers().iter().filter_map(|server| {
        match project.definition().tools[&server.name].mcp.as_ref()?.command {
            Some(_) => Some((&server.name, "runs a command")),
            None => (!server.env_names().is_empty()).then_some((&server.name, SENDS)),
        }
    });
    requests.chain(servers)
}

/// All of a tool that bears on where a secret goes. A template can spell one in any way, and a constant can be a host.
fn request(tool: &Tool, project: &Definition) -> Value {
    let server = tool.mcp.clone().map(|mut server: Mcp| {
        server.only.clear();
        server
    });
    let written = json!([tool.http, server]).to_string();
    let constants = project.constants.iter().filter(|(name, _)| written.contains(name.as_str()));
    let constants: Value = constants.map(|(name, value)| (name.as_str(), value.clone())).collect();
    json!([written, constants])
}

fn keyed_server(model: &Model) -> impl PartialEq {
    (&model.api_key_env, &model.base_url)
}

fn secrets(channel: &Channel) -> [&Option<String>; 3] {
    [&channel.token_env, &channel.secret_env, &channel.verify_token_env]
}

fn keyed_service(channel: &Channel) -> impl PartialEq {
    (channel.kind, secrets(channel), &channel.base_url, &channel.url)
}
