//! What an author does to a draft.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use turnwise_engine::format::{Definition, Node};
use utoipa::ToSchema;

use super::{
    Patch, PatchError, Step,
    draft::Draft,
    path::get,
    references::{Use, uses},
};
use crate::{console::blueprint::arm_index, error::ApiError};

#[derive(Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edit {
    Set {
        path: Vec<Step>,
        value: Value,
    },
    /// What names it stays, so that the checker points at each such place.
    Remove {
        path: Vec<Step>,
    },
    /// What names it is renamed too.
    Rename {
        path: Vec<Step>,
        to: String,
    },
    Raise {
        path: Vec<Step>,
    },
    /// Leads a way out, known by its label, to a node or to none. Without `node` it is one of the flow's own.
    Wire {
        flow: String,
        node: Option<String>,
        way: String,
        to: Option<String>,
    },
}

impl Draft {
    pub fn edit(&mut self, edit: Edit) -> Result<(), ApiError> {
        match edit {
            Edit::Set { path, value } => self.patch(&path, &Patch::Set(value)),
            Edit::Remove { path } => self.patch(&path, &Patch::Remove),
            Edit::Raise { path } => self.patch(&path, &Patch::Raise),
            Edit::Rename { path, to } => self.rename(path, to),
            Edit::Wire { flow, node, way, to } => {
                let path = way_path(&*self.definition()?, &flow, node.as_deref(), &way);
                let path = path.ok_or_else(|| ApiError::invalid(PatchError::NoSuchPlace))?;
                self.patch(&path, &to.map_or(Patch::Remove, |to| Patch::Set(to.into())))
            }
        }
    }

    pub fn definition(&self) -> Result<Arc<Definition>, ApiError> {
        self.check().draft.ok_or_else(|| ApiError::invalid(PatchError::Unreadable))
    }

    fn rename(&mut self, path: Vec<Step>, to: String) -> Result<(), ApiError> {
        let definition = json!(self.definition()?);
        // A section may be spread over files, and a patch sees only one.
        let siblings = path.split_last().and_then(|(_, parent)| get(&definition, parent));
        if siblings.is_some_and(|siblings| siblings.get(&to).is_some()) {
            return Err(ApiError::invalid(PatchError::Taken(to)));
        }
        for place in uses(&definition, &path).into_iter().chain([Use::Key(path)]) {
            match place {
                Use::Key(path) => self.patch(&path, &Patch::Rename(to.clone()))?,
                Use::Value(path) => self.patch(&path, &Patch::Set(to.as_str().into()))?,
            }
        }
        Ok(())
    }
}

/// Where the target of the way with this label is written, or would be.
fn way_path(
    project: &Definition,
    flow: &str,
    node: Option<&str>,
    label: &str,
) -> Option<Vec<Step>> {
    let (label, is_declined) =
        label.strip_suffix(".on_decline").map_or((label, false), |label| (label, true));
    let mut path: Vec<Step> = vec!["flows".into(), flow.into()];
    let flow = project.flows.get(flow)?;
    match node {
        Some(name) => {
            path.extend(["nodes".into(), name.into()]);
            path.extend(within_node(flow.nodes.get(name)?, label));
        }
        None => path.push(label.into()),
    }
    // Each of these is a step only where the way is written in its long form.
    let written = json!(flow);
    let is_map = |path: &[Step]| get(&written, &path[2..]).is_some_and(Value::is_object);
    if is_declined {
        let gate = |path: &[Step]| [path, &["require_confirmation".into()]].concat();
        if !is_map(&gate(&path)) {
            path.push("to".into());
        }
        path = gate(&path);
        path.push("on_decline".into());
    }
    while is_map(&path) {
        path.push("to".into());
    }
    Some(path)
}

fn within_node(node: &Node, label: &str) -> Vec<Step> {
    if let Some(index) = node.exits.iter().position(|exit| exit.label() == label) {
        vec!["exits".into(), Step::Index(index)]
    } else if let Some(index) = arm_index(node, label) {
        vec!["branch".into(), Step::Index(index)]
    } else {
        vec![label.into()]
    }
}
