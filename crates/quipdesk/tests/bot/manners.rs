//! The bot is light on servers, and one that fails holds up nothing else.

use jiff::ToSpan;

use crate::{
    mock::{Mishap, Response},
    world::{HEADLINE, UNREVIEWED, World, item},
};

#[test]
fn an_unchanged_feed_is_not_downloaded_again() {
    let world = World::new(UNREVIEWED);
    world.pass();
    world.pass();
    assert_eq!(world.mock().answers(""), [304; 4]);
}

#[test]
fn a_failing_feed_is_tried_less_and_less_and_the_other_still_read() {
    let world = World::new(UNREVIEWED);
    (0..3).for_each(|_| world.befall("/rss", Mishap::Answer(Response::empty(503))));
    world.mock().feeds.insert("/other".into(), vec![item(HEADLINE, "fees", "1")]);
    let tries = [(); 9].map(|()| {
        world.pass_after(1.minute());
        world.mock().answers("/rss").len()
    });
    assert_eq!(tries, [1, 2, 2, 3, 3, 3, 3, 4, 5]);
    world.assert_posted(&["fees"]);
}

#[test]
fn a_moved_feed_is_followed_and_one_that_is_gone_is_dropped() {
    let world = World::new(UNREVIEWED);
    world.mock().feeds.insert("/moved".into(), vec![item(HEADLINE, "fees", "1")]);
    world.befall("/other", Mishap::Answer(Response::empty(301).with("location", "/moved")));
    world.befall("/rss", Mishap::Answer(Response::empty(410)));
    world.pass();
    world.assert_posted(&["fees"]);
    assert!(world.pass_after(1000.hours()).contains("no longer read"));
    world.outbox().retry().unwrap();
    world.pass();
    assert_eq!(world.mock().answers("/rss"), [410, 304]);
}

#[test]
fn a_rate_limited_account_waits_as_told_while_the_other_posts() {
    let world = World::new(UNREVIEWED);
    world.befall("/v1/statuses", Mishap::Answer(Response::empty(429).with("retry-after", 600)));
    for (minutes, path, counts) in [(0, "a", [0, 1]), (9, "b", [0, 2])] {
        world.publish(HEADLINE, path);
        world.pass_after(minutes.minutes());
        assert_eq!(world.counts(), counts);
    }
    world.pass_after(1.minute());
    world.assert_posted(&["a", "b"]);
    assert_eq!(world.outbox().setbacks().unwrap(), []);
}

#[test]
fn a_secret_follows_no_redirect() {
    let world = World::new(UNREVIEWED);
    world.befall("createSession", Mishap::Answer(Response::empty(307).with("location", "/away")));
    world.publish(HEADLINE, "fees");
    assert!(world.pass().contains("bluesky: the server answered 307"));
    assert_eq!(world.mock().answers("/away"), [0u16; 0]);
}

#[test]
fn a_bluesky_session_is_kept_then_refreshed_and_only_then_replaced() {
    let world = World::new(UNREVIEWED);
    let hours_and_calls = [(0, [1, 0]), (1, [1, 0]), (3, [1, 1]), (3, [1, 2]), (91 * 24, [2, 3])];
    for (number, (hours, logins_and_refreshes)) in hours_and_calls.into_iter().enumerate() {
        world.publish(HEADLINE, &format!("story-{number}"));
        world.pass_after(hours.hours());
        let calls = ["createSession", "refreshSession"].map(|end| world.mock().answers(end).len());
        assert_eq!((calls, world.counts()), (logins_and_refreshes, [number + 1; 2]));
    }
}

#[cfg(unix)]
#[test]
fn the_state_is_for_its_owner_only() {
    use std::os::unix::fs::PermissionsExt;

    let world = World::new(UNREVIEWED);
    let modes = [world.state(), world.state().join("outbox.sqlite")]
        .map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);
}
