//! Every failure is answered as `{"error": "...", "code": "..."}`, under the status that says
//! whose it is.

use std::fmt::Display;

use axum::{
    Json, body,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use serde_json::json;
use strum::VariantNames;

/// The framework's own messages are a line long, unless they quote the request.
const LONGEST_MESSAGE: usize = 4096;

/// Why a request failed.
#[derive(Debug)]
pub struct Problem {
    pub status: StatusCode,
    code: Option<Code>,
    message: String,
}

/// A stable name for a failure that a user commonly meets. The page has a translation of each.
#[derive(Clone, Copy, Debug, Serialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(not(all(feature = "bot", feature = "satire")), allow(dead_code))]
pub enum Code {
    BadExpression,
    Busy,
    ExpressionLanguage,
    FetchFailed,
    Language,
    LineLength,
    NeedsEndpoint,
    NoLine,
    NoStory,
    NotLoaded,
    Outdated,
    PrivateAddress,
    ServiceFailed,
    Token,
    TooLarge,
}

impl Problem {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        let code = match status {
            StatusCode::UNAUTHORIZED => Some(Code::Token),
            StatusCode::PAYLOAD_TOO_LARGE => Some(Code::TooLarge),
            StatusCode::TOO_MANY_REQUESTS => Some(Code::Busy),
            _ => None,
        };
        Self { status, code, message: message.to_string() }
    }

    pub fn coded(self, code: Code) -> Self {
        Self { code: Some(code), ..self }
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

impl From<crate::Error> for Problem {
    fn from(error: crate::Error) -> Self {
        use crate::Error;
        #[cfg(feature = "satire")]
        use crate::{context, satire};
        let code = match &error {
            Error::Language(_) => Code::Language,
            Error::Expression(_) => Code::BadExpression,
            Error::NoExpressions(_) => Code::ExpressionLanguage,
            Error::NoLine => Code::NoLine,
            #[cfg(feature = "satire")]
            Error::Context(context::Error::Language(_)) => Code::Language,
            #[cfg(feature = "satire")]
            Error::Satire(satire::Error::NeedsEndpoint(_)) => Code::NeedsEndpoint,
            #[cfg(feature = "satire")]
            Error::Context(context::Error::NoAnswer(_)) | Error::Satire(satire::Error::Chat(_)) => {
                return Self::new(StatusCode::BAD_GATEWAY, error).coded(Code::ServiceFailed);
            }
            _ => return Self::invalid(error),
        };
        Self::invalid(error).coded(code)
    }
}

impl From<quipdesk_ingest::Error> for Problem {
    fn from(error: quipdesk_ingest::Error) -> Self {
        Self::invalid(error).coded(Code::NoStory)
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
        let body = json!({ "error": self.message, "code": self.code });
        (self.status, wait, Json(body)).into_response()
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
    (head, Problem::new(status, message)).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_described_and_translated() {
        let api: serde_json::Value = include_str!("assets/openapi.json").parse().unwrap();
        let described = &api["components"]["schemas"]["Code"]["enum"];
        assert_eq!(*described, json!(Code::VARIANTS));
        let words = include_str!("assets/words.js");
        let is_missing = |code: &&&str| !words.contains(&format!("[\"{code}\", \""));
        assert_eq!(Code::VARIANTS.iter().find(is_missing), None);
    }
}
