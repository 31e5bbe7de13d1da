//! The editor's routes. Each needs the full key, and a gateway that was given a folder to edit.

use std::sync::Arc;

use axum::{Json, body::Body, extract::State};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_engine::{format::Definition, load::MAX_NESTING};
use utoipa::ToSchema;

use super::{
    ProjectFolder, Step,
    draft::{Draft, FileChange},
    edit::Edit,
    offers,
    references::{REFERENCES, Reference},
    review::Review,
};
use crate::{
    Gateway,
    auth::Business,
    console::trial::routes::BegunTrial,
    error::{ApiError, Code},
};

/// The most edits, or choices to try, in one request.
const BATCH: usize = 2000;

impl Gateway {
    fn edited_folder(&self) -> Result<Arc<ProjectFolder>, ApiError> {
        let off = || ApiError::new(Code::NotFound, "editing is off; start `serve` with `--edit`");
        self.0.options.editor.clone().ok_or_else(off)
    }

    /// Reading and checking a project take a while, so they run beside the threads that answer customers.
    async fn with_draft<T: Send + 'static>(
        &self,
        changes: Vec<FileChange>,
        work: impl FnOnce(Draft, &ProjectFolder) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let folder = self.edited_folder()?;
        let done =
            tokio::task::spawn_blocking(move || work(Draft::open(&folder, changes)?, &folder));
        done.await.map_err(|error| ApiError::new(Code::Internal, error))?
    }
}

fn at_most(limit: usize, count: usize, what: &str) -> Result<(), ApiError> {
    let refusal = || ApiError::new(Code::TooLarge, format!("a request may have {limit} {what}"));
    (count <= limit).then_some(()).ok_or_else(refusal)
}

/// What forms are made from.
#[derive(Serialize, ToSchema)]
pub struct ProjectFormat {
    /// The JSON Schema of a project.
    schema: Value,
    #[schema(value_type = Vec<Reference>)]
    references: &'static [Reference],
}

#[utoipa::path(get, path = "/console/api/editor/format", responses((status = 200, body = ProjectFormat)))]
pub async fn get_format(
    _: Business,
    State(gateway): State<Gateway>,
) -> Result<Json<ProjectFormat>, ApiError> {
    gateway.edited_folder()?;
    Ok(Json(ProjectFormat { schema: Definition::json_schema(), references: REFERENCES.as_slice() }))
}

#[derive(Deserialize, ToSchema)]
pub struct Editing {
    changes: Vec<FileChange>,
    edits: Vec<Edit>,
}

/// Makes edits to a draft, all or none, and checks it. Nothing is written.
#[utoipa::path(post, path = "/console/api/editor/draft", request_body = Editing, responses((status = 200, body = Review)))]
pub async fn edit_draft(
    _: Business,
    State(gateway): State<Gateway>,
    body: Body,
) -> Result<Json<Review>, ApiError> {
    let Editing { changes, edits } = gateway.0.api_bodies.read(body).await?.json()?;
    at_most(BATCH, edits.len(), "edits")?;
    let review = gateway.with_draft(changes, move |mut draft, folder| {
        edits.into_iter().try_for_each(|edit| draft.edit(edit))?;
        Ok(Review::new(&draft, folder))
    });
    review.await.map(Json)
}

#[derive(Deserialize, ToSchema)]
pub struct Choices {
    changes: Vec<FileChange>,
    path: Vec<Step>,
    values: Vec<Value>,
}

/// Tells for each value whether the rules allow it at the path.
#[utoipa::path(post, path = "/console/api/editor/offers", request_body = Choices, responses((status = 200, body = Vec<bool>)))]
pub async fn try_choices(
    _: Business,
    State(gateway): State<Gateway>,
    body: Body,
) -> Result<Json<Vec<bool>>, ApiError> {
    let Choices { changes, path, values } = gateway.0.api_bodies.read(body).await?.json()?;
    at_most(BATCH, values.len(), "values")?;
    at_most(MAX_NESTING, path.len(), "steps in its path")?;
    let allowed = gateway.with_draft(changes, move |draft, _| {
        Ok(offers::allowed(&*draft.definition()?, &path, values))
    });
    allowed.await.map(Json)
}

#[derive(Deserialize, ToSchema)]
pub struct DraftTrial {
    changes: Vec<FileChange>,
    /// The agent or flow that stands in for the project's `start`.
    start: Option<String>,
}

#[utoipa::path(post, path = "/console/api/editor/trials", request_body = DraftTrial, responses((status = 200, body = BegunTrial)))]
pub async fn try_draft(
    _: Business,
    State(gateway): State<Gateway>,
    body: Body,
) -> Result<Json<BegunTrial>, ApiError> {
    let DraftTrial { changes, start } = gateway.0.api_bodies.read(body).await?.json()?;
    let project = gateway.with_draft(changes, |draft, folder| draft.project(folder)).await?;
    let trials = &gateway.0.console.trials;
    let id = trials.begin(gateway.workshop()?, Arc::new(project), start.map(Into::into)).await?;
    Ok(Json(BegunTrial { id }))
}

#[derive(Deserialize, ToSchema)]
pub struct Publishing {
    changes: Vec<FileChange>,
}

#[derive(Serialize, ToSchema)]
pub struct Published {
    /// Why the gateway goes on with the version before, if it does. The files are written all the same.
    unserved: Option<String>,
}

/// Writes a draft's files, and serves them.
#[utoipa::path(post, path = "/console/api/editor/publish", request_body = Publishing, responses((status = 200, body = Published)))]
pub async fn publish_draft(
    _: Business,
    State(gateway): State<Gateway>,
    body: Body,
) -> Result<Json<Published>, ApiError> {
    let Publishing { changes } = gateway.0.api_bodies.read(body).await?.json()?;
    // A browser that goes away must not leave the files written and the old version served.
    let published = gateway.0.tasks.spawn(publish(gateway.clone(), changes));
    published.await.map_err(|error| ApiError::new(Code::Internal, error))?.map(Json)
}

async fn publish(gateway: Gateway, changes: Vec<FileChange>) -> Result<Published, ApiError> {
    let folder = gateway.edited_folder()?;
    let _one_at_a_time = folder.publishing.lock().await;
    let written = gateway.with_draft(changes, |draft, folder| {
        if let Some(stale) = draft.files.iter().find(|file| file.is_stale()) {
            return Err(stale.conflict());
        }
        let project = draft.project(folder)?;
        folder.write(&draft)?;
        Ok(project)
    });
    let project = written.await?;
    tracing::info!(version = %project.version(), "published");
    let unserved = gateway.reload(Arc::new(project)).await.err().map(|error| error.to_string());
    Ok(Published { unserved })
}
