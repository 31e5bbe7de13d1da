use super::*;

pub(super) const LINT: Lint = Lint {
    code: "secret-in-project",
    severity: Severity::Error,
    finds: "A key that ends in `_env` whose value is not the name of an environment variable.",
    why: "It is probably the secret itself, which would be stored with the project and shown in its history.",
    help: "Put the secret into an environment variable, and write only that variable's name here.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    let Definition { models, channels, .. } = project.definition;
    let of_models = models
        .iter()
        .map(|(name, model)| (Path::of("models", name), "api_key_env", &model.api_key_env));
    let of_channels = channels.iter().flat_map(|(name, channel)| {
        [
            ("token_env", &channel.token_env),
            ("secret_env", &channel.secret_env),
            ("verify_token_env", &channel.verify_token_env),
        ]
        .map(|(key, value)| (Path::of("channels", name), key, value))
    });
    let is_name = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    for (path, key, _) in
        of_models.chain(of_channels).filter(|(_, _, value)| !value.as_ref().is_none_or(is_name))
    {
        findings.add(
            &LINT,
            path.key(key),
            format!("`{key}` takes a name such as `MY_SECRET`, with no `$`"),
        );
    }
}
