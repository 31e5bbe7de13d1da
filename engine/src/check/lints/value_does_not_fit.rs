use super::*;
use crate::{project::Schema, template::has_tags};

pub(super) const LINT: Lint = Lint {
    code: "value-does-not-fit",
    severity: Severity::Warning,
    finds: "A `set` node that writes a fixed value which the variable's schema refuses.",
    why: "The write fails each time, and the node takes `on_error`.",
    help: "Change the value or the schema. Digits that are meant as a text need quotes.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    let mut schemas = foldhash::HashMap::default();
    for at in project.nodes() {
        for (name, value) in at
            .node
            .set
            .iter()
            .flatten()
            .filter(|(_, value)| !value.is_null() && !has_tags(&value.to_string()))
        {
            let Some(variable) = project.definition.variables.get(name) else { continue };
            let schema = schemas
                .entry(name)
                .or_insert_with(|| Schema::new(variable.schema.clone().into()).ok());
            if let Some(Err(reason)) = schema.as_ref().map(|schema| schema.check(value)) {
                findings.add(
                    &LINT,
                    at.path().key("set").key(name),
                    format!("this does not fit `{name}`: {reason}"),
                );
            }
        }
    }
}
