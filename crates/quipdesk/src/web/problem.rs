//! Every failure is answered as `{"error": "..."}`, under the status that says whose it is.

use std::fmt::Display;

use axum::{
    Json, body,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;

/// The framework's own messages are a line long, unless they quote the request.
const LONGEST_MESSAGE: usize = 4096;

/// Why a request failed.
#[derive(Debug)]
pub struct Problem {
    pub status: StatusCode,
    message: String,
}

impl Problem {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    /// The request is well formed, but what it holds cannot be used.
    pub fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// The fault is the server's.
    pub fn internal(message: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl From<super::Error> for Problem {
    fn from(error: super::Error) -> Self {
        Self::internal(error)
    }
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        super::Error::from(error).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let wait = self.status == StatusCode::TOO_MANY_REQUESTS;
        let wait = wait.then_some([(header::RETRY_AFTER, "1")]);
        (self.status, wait, Json(json!({ "error": self.message }))).into_response()
    }
}

/// Gives the framework's own refusals, which are plain text or empty, the same shape.
pub async fn as_json(response: Response) -> Response {
    let (status, json) = (response.status(), HeaderValue::from_static("application/json"));
    if status.is_success() || response.headers().get(header::CONTENT_TYPE) == Some(&json) {
        return response;
    }
    let (mut head, text) = response.into_parts();
    let text = body::to_bytes(text, LONGEST_MESSAGE).await.unwrap_or_default();
    let mut message = match str::from_utf8(&text) {
        Ok("") | Err(_) => status.canonical_reason().unwrap_or_default().to_lowercase(),
        Ok(text) => text.to_owned(),
    };
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.insert(header::CONTENT_TYPE, json);
    (head, Problem { status, message }).into_response()
}
