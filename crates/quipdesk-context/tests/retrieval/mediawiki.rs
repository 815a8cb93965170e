//! Against a real MediaWiki that holds the pages of `wiki/pages.xml`.

use std::env;

use quipdesk_context::{Hit, Recipe, Retriever, Wikipedia};
use quipdesk_core::Story;
use quipdesk_lang::Lang;

use crate::{online, query, search, titles};

fn wiki() -> (tempfile::TempDir, Wikipedia) {
    let address = env::var("QUIPDESK_TEST_WIKI").expect("set QUIPDESK_TEST_WIKI to an api.php");
    let (cache, online) = online();
    (cache, Wikipedia::new(&address, &online).unwrap())
}

fn look_up(name: &str) -> Vec<Hit> {
    let (_cache, wiki) = wiki();
    search(&wiki, &query(Lang::En, &[name])).unwrap()
}

#[test]
#[ignore = "needs a MediaWiki"]
fn a_redirect_leads_to_every_paragraph_and_no_heading() {
    let hits = look_up("NASA");
    assert_eq!(titles(&hits), ["National Aeronautics and Space Administration"; 2]);
    assert_eq!(hits[1].document.text, "Its next Moon landing has been delayed several times.");
    assert_eq!(
        [hits[0].introduces.as_deref(), hits[1].introduces.as_deref()],
        [Some("NASA"), None]
    );
    assert!(hits[0].document.url.as_ref().unwrap().contains("National_Aeronautics"));
}

#[test]
#[ignore = "needs a MediaWiki"]
fn the_story_chooses_among_the_meanings_of_a_name() {
    let (_cache, wiki) = wiki();
    let retriever = Retriever::default().with_source(wiki);
    let stories = [
        ("Space probe reaches Mercury, the planet nearest the Sun", "Mercury (planet)"),
        ("Fans say Mercury was the best rock singer of any band", "Freddie Mercury"),
    ];
    for (headline, title) in stories {
        let context = retriever.retrieve(&Story::new(headline), None, 5).unwrap();
        assert_eq!(context.synthetic(Recipe::default()).parts[0].title, title);
        assert!(context.documents.iter().all(|ranked| ranked.document.title != "Mercury"));
    }
}

#[test]
#[ignore = "needs a MediaWiki"]
fn a_long_list_of_meanings_is_followed_to_its_end() {
    assert_eq!(look_up("Springfield").len(), 25);
}

#[test]
#[ignore = "needs a MediaWiki"]
fn a_name_with_no_article_is_searched_for_as_plain_text() {
    for name in ["Farrokh Bulsara", r#""Farrokh" -Bulsara*"#, "Farrokh|Bulsara]]#"] {
        assert_eq!(titles(&look_up(name)), ["Freddie Mercury"], "{name}");
    }
    assert!(look_up("Farrokh OR planet").is_empty());
    assert_eq!(titles(&look_up("São João & Cª")), ["São João & Cª"]);
}
