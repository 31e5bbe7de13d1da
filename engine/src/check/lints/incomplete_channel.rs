use super::*;
use crate::format::{Channel, ChannelKind};

pub(super) const LINT: Lint = Lint {
    code: "incomplete-channel",
    severity: Severity::Warning,
    finds: "A channel that lacks a key which its kind needs.",
    why: "`turnwise serve` refuses to start without it.",
    help: "Add the key. One that ends in `_env` takes the name of an environment variable.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for (name, channel) in &project.definition.channels {
        for (key, value) in needed(channel) {
            if value.as_deref().is_none_or(|value| value.trim().is_empty()) {
                let message = format!("the channel `{name}` needs `{key}`");
                findings.add(&LINT, Path::of("channels", name).key(key), message);
            }
        }
    }
}

fn needed(channel: &Channel) -> Vec<(&'static str, &Option<String>)> {
    let (token, secret) = (("token_env", &channel.token_env), ("secret_env", &channel.secret_env));
    match channel.kind {
        ChannelKind::Telegram if channel.polling => vec![token],
        ChannelKind::Telegram | ChannelKind::Slack => vec![token, secret],
        ChannelKind::Whatsapp => vec![
            ("phone_number_id", &channel.phone_number_id),
            token,
            secret,
            ("verify_token_env", &channel.verify_token_env),
        ],
        ChannelKind::Twilio => vec![
            ("account_sid", &channel.account_sid),
            ("from", &channel.from),
            token,
            ("public_url", &channel.public_url),
        ],
        ChannelKind::Webhook => vec![secret, ("url", &channel.url)],
        ChannelKind::Mcp | ChannelKind::A2a => vec![secret],
        ChannelKind::Web => Vec::new(),
    }
}
