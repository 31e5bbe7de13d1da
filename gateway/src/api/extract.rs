//! The parts of a request, failing in the API's own shape.

use axum::extract::{FromRequestParts, Path};
use http::request::Parts;
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;

use crate::error::ApiError;

/// The conversation that the path names.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Named {
    /// The conversation's id, of your choosing and at most 512 bytes. A channel's conversations have the id `CHANNEL:ADDRESS`.
    #[param(
        min_length = 1,
        max_length = 512,
        pattern = r"^[^\x00-\x1f\x7f]+$",
        example = "order-1042"
    )]
    pub id: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Named, ApiError> {
        Ok(Path::from_request_parts(parts, state).await.map_err(ApiError::invalid)?.0)
    }
}

/// The query string.
pub struct Query<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Query<T>, ApiError> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        Ok(Query(query.map_err(|rejection| ApiError::invalid(rejection.body_text()))?.0))
    }
}

/// A page's size.
pub fn page_size(limit: Option<usize>) -> Result<usize, ApiError> {
    match limit.unwrap_or(100) {
        limit @ 1..=1000 => Ok(limit),
        _ => Err(ApiError::invalid("`limit` must be from 1 to 1000")),
    }
}

/// A whole number that every JSON library holds exactly. As in JSON Schema, `2.0` is one.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub u64);

impl TryFrom<f64> for Whole {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Whole, &'static str> {
        let is_whole = number.fract() == 0.0 && (0.0..=9_007_199_254_740_991.0).contains(&number);
        is_whole.then_some(Whole(number as u64)).ok_or("expected a whole number from 0 to 2^53 - 1")
    }
}
