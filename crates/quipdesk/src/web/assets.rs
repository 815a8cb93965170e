//! The page and the API's description, which are part of the binary.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

/// A file's path, type and contents.
macro_rules! asset {
    ($name:literal, $kind:expr) => {
        asset!(concat!("/", $name), $name, $kind)
    };
    ($path:expr, $name:literal, $kind:expr) => {
        ($path, $kind, include_str!(concat!("assets/", $name)))
    };
}

const ASSETS: &[(&str, &str, &str)] = &[
    asset!("/", "index.html", "text/html; charset=utf-8"),
    asset!("/rate", "rate.html", "text/html; charset=utf-8"),
    asset!("/api/v1/openapi.json", "openapi.json", "application/json"),
    asset!("icon.svg", "image/svg+xml"),
    asset!("base.css", STYLE),
    asset!("desk.css", STYLE),
    asset!("rate.css", STYLE),
    asset!("api.js", SCRIPT),
    asset!("card.js", SCRIPT),
    asset!("desk.js", SCRIPT),
    asset!("dom.js", SCRIPT),
    asset!("expressions.js", SCRIPT),
    asset!("feed.js", SCRIPT),
    asset!("keys.js", SCRIPT),
    asset!("main.js", SCRIPT),
    asset!("outbox.js", SCRIPT),
    asset!("rate.js", SCRIPT),
    asset!("satire.js", SCRIPT),
    asset!("stars.js", SCRIPT),
    asset!("words.js", SCRIPT),
];

/// A route for each file. They hold nothing of the user's, so they need no token.
pub fn router() -> Router {
    ASSETS.iter().fold(Router::new(), |router, &(path, kind, text)| {
        router.route(path, get(move || async move { ([(CONTENT_TYPE, kind)], text) }))
    })
}
