//! Posts are right, and arrive once whatever becomes of the answer.

use jiff::ToSpan;
use quipdesk::bot::{Error, Outbox, Progress};
use serde_json::json;

use crate::{
    mock::{Mishap, Response},
    world::{HEADLINE, UNREVIEWED, World},
};

/// A world with one new story.
fn with_news() -> World {
    let world = World::new(UNREVIEWED);
    world.publish(HEADLINE, "fees?a=1&amp;b=2");
    world
}

#[test]
fn entities_are_decoded_and_nobody_is_mentioned_or_tagged() {
    let world = World::new(UNREVIEWED);
    world.publish("Caf&#233; &amp;amp; 👩‍🚀: @ana backs #pão", "pão?utm_medium=feed");
    world.pass();
    let text =
        "Born fee\n\nCafé & 👩‍🚀: @\u{200b}ana backs #\u{200b}pão\nhttps://news.example.org/p%C3%A3o";
    assert_eq!(world.posts(), [[text], [text]]);
}

#[test]
fn each_service_gets_as_many_whole_words_as_it_has_room_for() {
    let world = World::new(UNREVIEWED);
    world.mock().mastodon.max_characters = Some(96);
    let path = "long-".repeat(100) + "slug";
    world.publish(&"Açaí 👩‍🚀 ".repeat(30), &path);
    world.pass();
    let link = format!("https://news.example.org/{path}");
    let text = |pairs, link: &str| format!("Born fee\n\n{}Açaí…\n{link}", "Açaí 👩‍🚀 ".repeat(pairs));
    assert_eq!(world.posts(), [[text(8, &link)], [text(29, &format!("{}…", &link[..80]))]]);
    let record = world.mock().bluesky.records.values().next().cloned().unwrap();
    assert_eq!(record["facets"][0]["features"][0]["uri"], link);
}

#[test]
fn a_post_whose_answer_is_lost_is_not_repeated_however_late_the_retry() {
    for lose in [|| Mishap::DropReply, || Mishap::GatewayTimeout] {
        for delay in [2.minutes(), 100.hours()] {
            let world = with_news();
            world.befall("/v1/statuses", lose());
            world.befall("putRecord", lose());
            world.pass();
            assert!(matches!(world.outbox().edit(1, "Too late"), Err(Error::Sent(1))));
            world.pass_after(delay);
            assert_eq!(world.counts(), [1, 1]);
            assert_eq!(world.outbox().queue().unwrap(), []);
        }
    }
}

#[test]
fn a_post_in_doubt_is_found_behind_pages_of_later_ones() {
    let world = with_news();
    world.befall("/v1/statuses", Mishap::DropReply);
    world.pass();
    let later = ("By hand: https://news.example.org/fees?a=1&b=22".to_owned(), world.mock().now);
    world.mock().mastodon.statuses.extend(vec![later; 90]);
    assert!(world.pass_after(2.hours()).contains("https://example.social/@bot/0\n"));
    assert_eq!(world.counts(), [91, 1]);
}

#[test]
fn a_post_in_doubt_that_never_arrived_is_sent_again() {
    let world = with_news();
    world.befall("/v1/statuses", Mishap::Answer(Response::empty(502)));
    world.befall("putRecord", Mishap::Answer(Response::empty(502)));
    world.pass();
    world.pass_after(2.hours());
    assert_eq!(world.counts(), [1, 1]);
}

#[test]
fn a_token_that_cannot_read_relies_on_the_key_and_then_on_a_person() {
    for (delay, is_stopped) in [(10.minutes(), false), (2.hours(), true)] {
        let world = with_news();
        world.mock().mastodon.write_only = true;
        world.befall("/v1/statuses", Mishap::DropReply);
        world.pass();
        assert_eq!(world.pass_after(delay).contains("read:statuses"), is_stopped);
        assert_eq!(world.outbox().queue().unwrap().len(), usize::from(is_stopped));

        world.mock().mastodon.write_only = false;
        world.outbox().retry().unwrap();
        world.pass();
        assert_eq!((world.counts(), world.outbox().queue().unwrap()), ([1, 1], Vec::new()));
    }
}

#[test]
fn a_refused_post_is_kept_for_editing_and_holds_up_no_other() {
    let world = with_news();
    let refusal = |status, error| Mishap::Answer(Response::json(status, json!({ "error": error })));
    world.befall("/v1/statuses", refusal(422, "Validation failed"));
    world.befall("putRecord", refusal(400, "InvalidRequest"));
    world.pass();
    world.publish(HEADLINE, "next");
    world.pass();
    world.assert_posted(&["next"]);
    let reason = "the server answered 422: Validation failed".into();
    assert_eq!(world.outbox().post(1).unwrap().deliveries[0].progress, Progress::Stopped(reason));
    world.outbox().edit(1, "Second thoughts").unwrap();
    world.pass();
    assert_eq!(world.counts(), [2, 2]);
}

#[test]
fn a_person_who_steps_in_at_the_last_moment_is_heeded() {
    let step_in = |change: fn(Outbox) -> Result<(), Error>| {
        let world = with_news();
        let outbox = world.outbox();
        world.befall("/instance", Mishap::Meanwhile(Box::new(move || change(outbox).unwrap())));
        world.pass();
        world.posts().concat()
    };
    assert_eq!(step_in(|outbox| outbox.pause()), [""; 0]);
    assert_eq!(step_in(|outbox| outbox.reject(1)), [""; 0]);
    let edited = step_in(|outbox| outbox.edit(1, "Better"));
    assert_eq!(edited.iter().map(|text| &text[..6]).collect::<Vec<_>>(), ["Better"; 2]);
}
