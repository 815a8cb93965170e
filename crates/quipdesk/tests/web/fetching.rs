//! Pages and feeds, and the rule on private addresses.

use serde_json::json;

use crate::{
    served::{HEADLINE, Served, WORDPLAY, column},
    site::Site,
};

const STORIES: &str = "/api/desk/stories";

fn allowing(site: &Site) -> Served {
    Served::with(|command| command.args(["--allow-fetch", &site.host]))
}

#[test]
fn loopback_is_not_fetched_however_it_is_written() {
    let (served, site) = (Served::start(), Site::start());
    for host in ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"] {
        let url = site.url("/article").replace("127.0.0.1", host);
        served.post(WORDPLAY, json!({"text": url})).assert_refused(403, "--allow-fetch");
        served.post(STORIES, json!({"url": url})).assert_refused(403, "--allow-fetch");
    }
    assert_eq!(site.visits(), 0);
}

#[test]
fn a_proxy_is_no_way_round() {
    let (site, proxy) = (Site::start(), Site::start());
    let served = Served::with(|command| {
        command.env("ALL_PROXY", proxy.url("")).env_remove("NO_PROXY").env_remove("no_proxy")
    });
    served.post(STORIES, json!({"url": site.url("/feed")})).assert_refused(403, "private");
    assert_eq!(site.visits() + proxy.visits(), 0);
}

#[test]
fn an_allowed_host_gives_its_pages_and_feeds() {
    let site = Site::start();
    let served = allowing(&site);
    let feed = served.post(STORIES, json!({"url": site.url("/feed")})).json();
    assert_eq!(column(&feed, "url"), ["https://news.test/0", "https://news.test/1"]);
    let report = served.post(WORDPLAY, json!({"text": site.url("/article")})).json();
    assert_eq!([&report["headline"], &report["url"]], [HEADLINE, &site.url("/article")]);
    served.post(WORDPLAY, json!({"text": site.url("/feed")})).assert_refused(422, "several");
    served.post(STORIES, json!({"url": site.url("/gone")})).assert_refused(502, "404");
}

#[test]
fn a_redirect_is_checked_again() {
    let (site, other) = (Site::start(), Site::start());
    let served = allowing(&site);
    let via =
        |to: &Site| served.post(STORIES, json!({"url": site.url(&format!("/to/{}", to.host))}));
    assert_eq!(column(&via(&site).json(), "headline"), [HEADLINE]);
    via(&other).assert_refused(403, "private");
    assert_eq!(other.visits(), 0);
}

#[test]
fn a_file_is_not_an_address() {
    let served = Served::start();
    let file = served.home.path().join("stories.txt");
    std::fs::write(&file, HEADLINE).unwrap();
    for url in [file.display().to_string(), format!("file://{}", file.display())] {
        served.post(STORIES, json!({"url": url})).assert_refused(422, "http or https");
    }
}
