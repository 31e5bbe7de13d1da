//! The environment variables that a tool reads, and keeping them out of what comes back.

use serde_json::Value;
use turnwise_engine::{MASK, Name, Object};

use crate::Environment;

/// A shorter value, such as a region or a version, is no secret, and would be found inside other words.
const SHORTEST: usize = 6;
const CREDENTIALS: [&str; 6] = ["KEY", "TOKEN", "SECRET", "PASS", "AUTH", "CREDENTIAL"];

pub(super) struct Secrets(Vec<(Name, String)>);

impl Secrets {
    pub fn read<'a>(
        names: impl IntoIterator<Item = &'a Name>,
        environment: &Environment,
    ) -> Secrets {
        Secrets(
            names
                .into_iter()
                .filter_map(|name| Some((name.clone(), environment.get(name)?)))
                .collect(),
        )
    }

    /// `env`, as templates read it.
    pub fn to_json(&self) -> Value {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }

    /// Only those whose names say that they are credentials. A result may rightly hold others, such as a base URL.
    pub fn credentials(mut self) -> Secrets {
        self.0
            .retain(|(name, _)| CREDENTIALS.iter().any(|word| name.to_uppercase().contains(word)));
        self
    }

    pub fn mask(&self, value: Value) -> Value {
        let secrets = self.0.iter().map(|(_, value)| value).filter(|value| value.len() >= SHORTEST);
        let mut spellings: Vec<String> = Vec::new();
        for secret in secrets {
            let in_form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            spellings.extend([secret.clone(), in_form.replace('+', "%20"), in_form]);
        }
        // One secret may hold another.
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        if spellings.is_empty() { value } else { masked(value, &spellings) }
    }
}

fn masked(value: Value, spellings: &[String]) -> Value {
    let text =
        |text: String| spellings.iter().fold(text, |text, spelling| text.replace(spelling, MASK));
    match value {
        Value::String(string) => text(string).into(),
        Value::Number(number) if spellings.contains(&number.to_string()) => MASK.into(),
        Value::Array(items) => items.into_iter().map(|item| masked(item, spellings)).collect(),
        Value::Object(fields) => {
            let fields =
                fields.into_iter().map(|(key, value)| (text(key), masked(value, spellings)));
            fields.collect::<Object>().into()
        }
        other => other,
    }
}
