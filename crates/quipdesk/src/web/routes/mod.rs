//! What answers where. `/api/v1` is the public API; `/api/desk` serves the page and changes with it.

#[cfg(feature = "satire")]
mod context;
mod kept;
#[cfg(feature = "bot")]
mod outbox;
mod request;
#[cfg(feature = "satire")]
mod satire;
mod stories;
mod wordplay;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    middleware::{map_request_with_state, map_response},
    routing::{delete, get, post},
};

use super::{
    guard::{self, Guard},
    newsroom::Newsroom,
    problem,
};

const LARGEST_BODY: usize = 1 << 20;

type Room = State<Arc<Newsroom>>;

/// The `public` routes need no token.
pub fn router(guard: Guard, newsroom: Newsroom, public: Router) -> Router {
    let api = Router::new()
        .route("/api/v1/wordplay", post(wordplay::write))
        .route("/api/desk/stories", post(stories::list))
        .route("/api/desk/stars", get(kept::stars).post(kept::star))
        .route("/api/desk/stars/{id}", delete(kept::unstar))
        .route("/api/desk/stars.csv", get(kept::export_stars))
        .route("/api/desk/expressions", get(kept::expressions).post(kept::add_expression))
        .route("/api/desk/expressions/{id}", delete(kept::remove_expression))
        .route("/api/desk/expressions.csv", get(kept::export_expressions));
    #[cfg(feature = "satire")]
    let api = api
        .route("/api/v1/satire", post(satire::write))
        .route("/api/v1/context", post(context::retrieve))
        .route("/api/desk/download", get(satire::download));
    #[cfg(feature = "bot")]
    let api = api
        .route("/api/desk/outbox", get(outbox::queue))
        .route("/api/desk/outbox/{id}", post(outbox::review));
    let guard = Arc::new(guard);
    // A request meets these layers from the last to the first.
    api.with_state(Arc::new(newsroom))
        .route_layer(map_request_with_state(Arc::clone(&guard), guard::check_token))
        .merge(public)
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(map_request_with_state(guard, guard::check_site))
        .layer(map_response(problem::as_json))
        .layer(map_response(guard::add_policies))
}
