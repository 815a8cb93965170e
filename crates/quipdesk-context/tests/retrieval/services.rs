//! The online sources against scripted servers.

use std::fs::{self, File};
use std::net::TcpListener;
use std::time::{Duration, SystemTime};

use quipdesk_context::{Feed, NewsApi, Online, Retriever, Wikipedia};
use quipdesk_core::Story;
use quipdesk_ingest::Source;
use quipdesk_lang::Lang;
use serde_json::{Value, json};

use crate::mock::{Mock, answer};
use crate::{NASA, online, query, search, titles};

const KEY: &str = "k3y-0f-the-desk";
const FEED: &str = r#"<rss version="2.0"><channel><title>Daily</title>
<item><title>NASA puts off its Moon landing</title><pubDate>Fri, 08 Mar 2024 09:00:00 GMT</pubDate></item>
<item><title>NASA plans a Moon landing</title><pubDate>Sun, 08 Jan 2023 09:00:00 GMT</pubDate></item>
</channel></rss>"#;

fn listing(total: usize, titles: &[&str]) -> String {
    let article = |title| {
        json!({"source": {"name": "Daily"}, "title": title, "publishedAt": "2024-03-09T10:00:00Z",
               "description": "It is late.", "content": "It is late. Very… [+900 chars]"})
    };
    let articles: Vec<Value> = titles.iter().map(article).collect();
    answer("200 OK", json!({"status": "ok", "totalResults": total, "articles": articles}))
}

fn complaint(status: &str, code: &str, message: &str) -> String {
    answer(status, json!({"status": "error", "code": code, "message": message}))
}

fn article() -> String {
    let page = json!({"pageid": 1, "ns": 0, "title": "Lua", "extract": "A Lua gira."});
    answer("200 OK", json!({"batchcomplete": true, "query": {"pages": [page]}}))
}

#[test]
fn newsapi_is_asked_for_the_week_page_by_page_and_only_once() {
    let mock = Mock::new([
        listing(900, &["Moon landing slips - Daily", "[Removed]"]),
        listing(900, &["Rocket is late"]),
        complaint("426 Upgrade Required", "maximumResultsReached", "Pay up."),
    ]);
    let (cache, online) = online();
    let source = NewsApi::new(&mock.url, KEY, &online).unwrap();
    let hits = search(&source, &query(Lang::Pt, &["NASA", r#"Ana "NOT" -Sá"#])).unwrap();
    assert_eq!(titles(&hits), ["Moon landing slips", "Rocket is late"]);
    assert!(!hits[0].document.text.contains("chars"));

    let requests = mock.requests();
    let asked = ["q", "from", "to", "language", "page"].map(|name| requests[1].parameter(name));
    assert_eq!(asked, [r#""nasa" OR "ana not sá""#, "2024-03-03", "2024-03-17", "pt", "2"]);
    assert_eq!(
        (requests[0].url.path(), requests[0].header("x-api-key")),
        ("/v2/everything", Some(KEY))
    );
    assert!(!requests[0].url.as_str().contains(KEY));
    for file in fs::read_dir(cache.path().join("v1")).unwrap() {
        assert!(!fs::read_to_string(file.unwrap().path()).unwrap().contains(KEY));
    }
}

#[test]
fn a_refused_key_is_not_shown_or_tried_again() {
    let mock =
        Mock::new([complaint("401 Unauthorized", "apiKeyInvalid", &format!("{KEY} is bad"))]);
    let (_cache, online) = online();
    let source = NewsApi::new(&mock.url, KEY, &online).unwrap();
    for name in ["NASA", "Moon"] {
        let error = search(&source, &query(Lang::En, &[name])).unwrap_err();
        assert_eq!(error, "the service answered with an error: apiKeyInvalid: *** is bad");
    }
}

#[test]
fn a_key_does_not_follow_a_redirect() {
    let elsewhere = Mock::new([listing(0, &[])]);
    let mock = Mock::new([answer(&format!("302 Found\r\nLocation: {}", elsewhere.url), "")]);
    let (_cache, online) = online();
    let source = NewsApi::new(&mock.url, KEY, &online).unwrap();
    assert_eq!(
        search(&source, &query(Lang::En, &["NASA"])).unwrap_err(),
        "the server answered 302"
    );
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_busy_wiki_is_asked_again_and_its_answer_is_kept() {
    let lagged = answer("200 OK\r\nRetry-After: 0", json!({"error": {"code": "maxlag"}}));
    let mock = Mock::new([lagged, answer("429 Too Many\r\nRetry-After: 0", ""), article()]);
    let (_cache, online) = online();
    for _process in 0..2 {
        let source = Wikipedia::new(&format!("{}/{{lang}}/api.php", mock.url), &online).unwrap();
        assert_eq!(titles(&search(&source, &query(Lang::Pt, &["Lua"])).unwrap()), ["Lua"]);
    }
    let requests = mock.requests();
    assert_eq!((requests.len(), requests[0].url.path()), (3, "/pt/api.php"));
    let agent = concat!("quipdesk/", env!("CARGO_PKG_VERSION"), " (desk@example.com)");
    assert_eq!(requests[0].header("user-agent"), Some(agent));
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_costs_only_a_request() {
    let (mock, (cache, online)) = (Mock::new([article(), article(), article()]), online());
    let ask = || search(&Wikipedia::new(&mock.url, &online).unwrap(), &query(Lang::En, &["Lua"]));
    let (hits, folder) = (ask().unwrap(), cache.path().join("v1"));

    let saved = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let bytes = fs::read(&saved).unwrap();
    fs::write(saved, &bytes[..bytes.len() - 9]).unwrap();
    assert_eq!(ask().unwrap(), hits);

    fs::remove_dir_all(&folder).and_then(|()| fs::write(&folder, "in the way")).unwrap();
    assert_eq!(ask().unwrap(), hits);
}

#[test]
fn a_wikis_errors_are_reported_and_never_cached() {
    let cases = [
        (
            answer("200 OK", json!({"error": {"code": "readapidenied", "info": "Log in."}})),
            "readapidenied: Log in.",
        ),
        (answer("200 OK", "<html>"), "check the address"),
        (answer("200 OK", json!({"query": {"pages": [{"pageid": 1}]}})), "TextExtracts"),
        (answer("500 Oops", ""), "answered 500"),
        (answer("429 Too Many\r\nRetry-After: 3600", ""), "3600 seconds"),
    ];
    for (failure, message) in cases {
        let (mock, (_cache, online)) = (Mock::new([failure, article()]), online());
        let ask =
            || search(&Wikipedia::new(&mock.url, &online).unwrap(), &query(Lang::En, &["Lua"]));
        let error = ask().unwrap_err();
        assert!(error.contains(message), "{error}");
        assert_eq!(ask().unwrap().len(), 1);
    }
}

#[test]
fn a_stale_feed_is_revalidated_and_only_the_weeks_items_count() {
    let mock = Mock::new([answer("200 OK\r\nETag: \"v1\"", FEED), answer("304 Not Modified", "")]);
    let (cache, online) = online();
    for _process in 0..2 {
        let feed = Feed::new(&Source::Url(mock.url.clone()), Some(&online)).unwrap();
        let hits = search(&feed, &query(Lang::En, &[])).unwrap();
        assert_eq!(titles(&hits), ["NASA puts off its Moon landing"]);
        let saved = fs::read_dir(cache.path().join("v1")).unwrap().next().unwrap().unwrap().path();
        let earlier = SystemTime::now() - Duration::from_secs(3600);
        File::options().write(true).open(saved).unwrap().set_modified(earlier).unwrap();
    }
    assert_eq!(mock.requests()[1].header("if-none-match"), Some("\"v1\""));
}

#[test]
fn a_silent_source_is_reported_while_the_others_answer() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let (_cache, online) = online();
    let hasty = Online { timeout: Duration::from_millis(50), ..online };
    let wiki = Wikipedia::new(&format!("http://{}", silent.local_addr().unwrap()), &hasty).unwrap();
    let alone = Retriever::default().with_source(wiki);
    let error = alone.retrieve(&Story::new(NASA), None, 5).unwrap_err();
    assert_eq!(error.to_string(), "no source answered: wikipedia: no complete answer in time");

    let both = alone.with_source(Feed::new(&Source::memory("feed.xml", FEED), None).unwrap());
    let context = both.retrieve(&Story::new(NASA), None, 5).unwrap();
    assert_eq!((context.documents.len(), context.failures.len()), (2, 1));
}
