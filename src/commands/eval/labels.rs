//! Matches a file's labels with a project's intents.

use std::{collections::BTreeSet, path::Path};

use anyhow::bail;
use turnwise_engine::{Project, routing::Intent};

use super::sheet::Sample;

/// The label of a message that fits nothing.
pub const NONE: &str = "none";

/// Respells each label as the project does, and gives the intents to choose from: every agent and
/// flow, and the tools, outcomes and built-in intents that a label names.
pub fn resolve(
    project: &Project,
    samples: &mut [Sample],
    file: &Path,
) -> anyhow::Result<Vec<Intent>> {
    let intents: Vec<_> = project.intents().into_iter().map(|(intent, _)| intent).collect();
    let names: BTreeSet<_> = intents.iter().map(Intent::name).chain([NONE]).collect();
    for Sample { line, label, .. } in samples.iter_mut() {
        if names.contains(label.as_str()) {
            continue;
        }
        let folded = fold(label);
        let Some(name) = names.iter().find(|name| fold(name) == folded) else {
            let likeness = |name: &&&str| strsim::normalized_levenshtein(name, &folded);
            let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let hint = nearest.filter(|name| likeness(name) >= 0.5);
            bail!(
                "{}:{line}: the project has no examples for the label {label:?}. {}Write `none` where nothing fits",
                file.display(),
                hint.map(|name| format!("Did you mean `{name}`? ")).unwrap_or_default(),
            );
        };
        *label = name.to_string();
    }

    let mut labels: BTreeSet<_> = samples.iter().map(|sample| sample.label.as_str()).collect();
    let (mut candidates, others): (Vec<_>, Vec<_>) =
        intents.into_iter().partition(|intent| matches!(intent, Intent::Target(_)));
    for target in &candidates {
        labels.remove(target.name());
    }
    candidates.extend(others.into_iter().filter(|intent| labels.contains(intent.name())));
    Ok(candidates)
}

fn fold(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}
