//! What a project lacks that only a conversation would bring out, and so is said when one can begin.

use turnwise::{Environment, Project, models::OpenAi};
use turnwise_engine::project::ToolKind;

/// None of them keeps the project from starting: a template may have a `default`, and a flow an `on_error`.
pub fn notices(project: &Project) -> Vec<String> {
    let (environment, mut notices) = (Environment::default(), Vec::new());
    for tool in project.tools() {
        let ToolKind::Http(request) = &tool.kind else { continue };
        for name in request.env_names().iter().filter(|name| environment.get(name).is_none()) {
            notices.push(format!(
                "the tool `{}` reads the environment variable {name}, which is not set",
                tool.name
            ));
        }
    }
    notices.extend(OpenAi::new().missing_settings(project));
    if project.has_dates() && project.definition().timezone.is_none() {
        notices.push(
            "the project reads dates or times and has no `timezone`, so they count as UTC".into(),
        );
    }
    notices
}
