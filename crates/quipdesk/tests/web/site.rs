//! A news site on loopback.

use std::{
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use axum::{
    Router,
    extract::{Path, Request},
    middleware::map_request,
    response::{Html, Redirect},
    routing::get,
};

use crate::served::HEADLINE;

/// Serves `/article`, a `/feed` that gains a story at every reading, and `/to/HOST`, which
/// redirects to that host's article.
pub struct Site {
    pub host: String,
    visits: Arc<AtomicUsize>,
}

impl Site {
    pub fn start() -> Self {
        let visits = Arc::new(AtomicUsize::new(0));
        let (counter, seen) = (Arc::clone(&visits), Arc::clone(&visits));
        let redirect =
            async |Path(host): Path<String>| Redirect::to(&format!("http://{host}/article"));
        let router = Router::new()
            .route("/article", get(async || Html(article())))
            .route("/feed", get(move || std::future::ready(feed(seen.load(Ordering::SeqCst)))))
            .route("/to/{host}", get(redirect))
            .layer(map_request(move |request: Request| {
                counter.fetch_add(1, Ordering::SeqCst);
                async { request }
            }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        thread::spawn(move || {
            runtime.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
            })
        });
        Self { host, visits }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    pub fn visits(&self) -> usize {
        self.visits.load(Ordering::SeqCst)
    }
}

fn article() -> String {
    let text = "<p>Passengers will pay more to check a suitcase from next month.</p>".repeat(12);
    format!("<!doctype html><html><title>{HEADLINE}</title><article>{text}</article></html>")
}

fn feed(stories: usize) -> String {
    let item = |number| {
        format!("<item><title>{HEADLINE}</title><link>https://news.test/{number}</link></item>")
    };
    let items: String = (0..=stories).map(item).collect();
    format!("<rss version='2.0'><channel><title>News</title>{items}</channel></rss>")
}
