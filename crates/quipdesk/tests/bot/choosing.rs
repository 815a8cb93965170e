//! Which stories get a post, and when it goes out.

use jiff::{Timestamp, ToSpan};
use quipdesk::bot::{Error, State};

use crate::{
    mock::{Mishap, Response},
    world::{HEADLINE, LINES, UNREVIEWED, World, item},
};

#[test]
fn the_backlog_is_only_marked_even_when_the_first_tries_fail() {
    let world = World::untouched(UNREVIEWED);
    let page = Response { body: "Back soon".into(), ..Response::empty(200) };
    world.befall("/rss", Mishap::Answer(page));
    assert!(world.pass().contains("it is not a feed"));
    assert!(world.pass().contains("stories marked as seen: 1"));
    world.publish(HEADLINE, "new");
    world.pass();
    world.assert_posted(&["new"]);
}

#[test]
fn a_story_is_known_under_every_disguise() {
    let world = World::new(UNREVIEWED);
    world.publish(HEADLINE, "fees");
    world.mock().feeds.insert("/other".into(), vec![item("Bags cost more", "fees/", "1")]);
    world.pass();
    for disguise in [
        item("An edited title", "fees", "fees"),
        item(HEADLINE, "fees", "a changed guid"),
        item(HEADLINE, "fees?utm_source=rss&amp;fbclid=1#top", "and another"),
        item(HEADLINE, "a-new-slug", "a changed guid"),
        item(HEADLINE, "a-new-slug", "yet another"),
    ] {
        world.mock().feeds.insert("/rss".into(), vec![disguise]);
        assert_eq!(world.pass(), "");
    }
    world.assert_posted(&["fees"]);
}

#[test]
fn only_the_best_line_is_posted_and_a_weak_one_is_not() {
    let world = World::new("approve = false\nmin_gap_minutes = 0\nmin_score = 0.6");
    world.publish(HEADLINE, "0.59");
    assert!(world.pass().contains("no line reaches min_score"));
    for score in ["0.7", "0.9", "0.8"] {
        world.publish(HEADLINE, score);
    }
    world.pass();
    world.pass();
    world.assert_posted(&["0.9"]);
}

#[test]
fn grim_live_and_muted_stories_are_skipped() {
    let world = World::new(&format!("{UNREVIEWED}\nmute = ['eleições', 'royal wedding']"));
    for (title, path, reason) in [
        (HEADLINE, "grim", "it is grim"),
        ("Airline fees rise – live", "a", "a live blog"),
        ("Brazil gets ready for the ELEICOES", "b", "muted: eleições"),
        ("The best royal weddings of the year", "c", "muted: royal wedding"),
    ] {
        world.publish(title, path);
        let said = world.pass();
        assert!(said.contains(reason), "{said}");
    }
    world.assert_posted(&[]);
}

#[test]
fn a_caution_or_a_rude_headline_is_never_posted_unreviewed() {
    let world = World::new(UNREVIEWED);
    for (title, path) in [(HEADLINE, "delicate"), ("Airline food is shit, say flyers", "rude")] {
        world.publish(title, path);
        assert!(world.pass().contains("waits for approval"));
    }
    world.assert_posted(&[]);
    world.outbox().approve(1).unwrap();
    world.pass();
    world.assert_posted(&["delicate"]);
}

#[test]
fn an_expression_rests_before_it_is_used_again() {
    let world = World::new(&format!("{UNREVIEWED}\nreuse_after_days = 2"));
    for (hours, path) in [(0, "a"), (47, "b"), (2, "c")] {
        world.publish(HEADLINE, path);
        world.pass_after(hours.hours());
    }
    let [texts, _] = world.posts();
    let lines: Vec<_> = texts.iter().filter_map(|text| text.lines().next()).collect();
    assert_eq!(lines, [LINES[0], LINES[1], LINES[0]]);
}

#[test]
fn the_gap_is_kept_and_then_the_best_story_since_goes_out() {
    let world = World::new("approve = false\nmin_gap_minutes = 60");
    for (minutes, score) in [(0, "0.6"), (20, "0.9"), (39, "0.7")] {
        world.publish(HEADLINE, score);
        world.pass_after(minutes.minutes());
        world.assert_posted(&["0.6"]);
    }
    world.pass_after(1.minute());
    world.assert_posted(&["0.6", "0.9"]);
}

#[test]
fn approved_posts_keep_to_quiet_hours_and_the_gap_and_never_expire() {
    let world = World::untouched("quiet_hours = '22:00-07:00'\ntime_zone = 'UTC'");
    world.mock().now = "2025-03-03T23:00Z".parse::<Timestamp>().unwrap();
    world.pass();
    for path in ["a", "b", "unreviewed"] {
        world.publish(HEADLINE, path);
        world.pass();
    }
    let outbox = world.outbox();
    [1, 2].into_iter().try_for_each(|id| outbox.approve(id)).unwrap();
    assert!(world.pass().contains("mastodon waits: quiet hours"));
    assert!(world.pass_after(8.hours()).contains("ends at 2025-03-04T08:00:00Z"));
    world.assert_posted(&["a"]);
    world.pass_after(72.hours());
    world.assert_posted(&["a", "b"]);
    assert!(matches!(outbox.approve(3), Err(Error::Settled(3, State::Expired))));
}

#[test]
fn a_line_can_be_edited_or_rejected_until_it_is_sent() {
    let world = World::new("min_gap_minutes = 0");
    for path in ["a", "b"] {
        world.publish(HEADLINE, path);
        world.pass();
    }
    let outbox = world.outbox();
    assert!(matches!(outbox.edit(1, " \n"), Err(Error::LineLength(0))));
    outbox.edit(1, " Bags of\n\x1b[1mcharm ").unwrap();
    world.pass();
    world.assert_posted(&[]);
    [1, 2].into_iter().try_for_each(|id| outbox.approve(id)).unwrap();
    outbox.reject(2).unwrap();
    world.pass();
    let text = format!("Bags of charm\n\n{HEADLINE}\nhttps://news.example.org/a");
    assert_eq!(world.posts(), [[text.clone()], [text]]);
    assert!(matches!(outbox.edit(1, "Too late"), Err(Error::Sent(1))));
    assert!(matches!(outbox.reject(1), Err(Error::Sent(1))));
    assert!(matches!(outbox.approve(2), Err(Error::Settled(2, State::Rejected))));
    assert_eq!(outbox.queue().unwrap(), []);
}
