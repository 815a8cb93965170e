//! `quipdesk bot`, as its owner uses it.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use crate::world::{HEADLINE, UNREVIEWED, World};

/// Checks the exit status and that no secret was printed, and gives all that was.
#[track_caller]
pub fn expect(status: i32, command: &mut Command) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    assert!(!said.contains("s3cret"), "{said}");
    said
}

#[test]
fn init_writes_a_configuration_and_overwrites_none() {
    let world = World::untouched("");
    expect(0, &mut world.command(&["init", "--config", "new.toml"]));
    assert!(quipdesk::bot::Config::read(&world.home.path().join("new.toml")).is_ok());
    assert!(expect(2, &mut world.command(&["init"])).contains("bot.toml: "));
}

#[test]
fn a_mistake_or_a_missing_secret_is_reported_with_its_line() {
    let said = expect(2, &mut World::untouched("min_score = 7").command(&["--once"]));
    assert_eq!(said, "error: bot.toml, line 17: expected a number from 0 to 1\n");
    let said = expect(2, World::untouched("").command(&["--once"]).env_remove("MASTODON_TOKEN"));
    assert!(
        said.contains("line 9: this environment variable is not set: MASTODON_TOKEN"),
        "{said}"
    );
}

#[test]
fn a_line_is_queued_edited_approved_held_by_a_pause_and_posted() {
    let world = World::new("min_score = 0");
    let run = |arguments: &[&str]| expect(0, &mut world.command(arguments));
    world.publish(HEADLINE, "fees");
    assert!(run(&["--once"]).contains("waits for approval"));
    assert!(run(&["queue"]).starts_with("1  waiting"));
    run(&["edit", "1", "Pão, pão"]);
    run(&["approve", "1"]);
    run(&["pause"]);
    assert!(run(&["--once"]).contains("paused"));
    world.assert_posted(&[]);
    run(&["resume"]);
    run(&["--once"]);
    world.assert_posted(&["fees"]);
    assert!(world.posts().concat().iter().all(|text| text.starts_with("Pão, pão\n")));
    assert!(expect(2, &mut world.command(&["reject", "9"])).contains("there is no post 9"));
}

#[test]
fn the_desk_withholds_a_grim_story() {
    let world = World::new(UNREVIEWED);
    world.publish("Dozens killed as earthquake destroys town", "quake");
    assert!(expect(0, &mut world.command(&["--once"])).contains("death"));
    assert_eq!((world.counts(), world.outbox().queue().unwrap()), ([0, 0], Vec::new()));
}

#[test]
fn a_dry_run_needs_no_secret_and_changes_nothing() {
    let world = World::untouched(UNREVIEWED);
    let dry_run = || expect(0, world.command(&["--dry-run"]).env_remove("MASTODON_TOKEN"));
    assert!(dry_run().contains("first pass") && !world.state().exists());
    world.pass();
    world.publish(HEADLINE, "fees");
    let outbox = || fs::read(world.state().join("outbox.sqlite")).unwrap();
    let before = outbox();
    assert_eq!(dry_run().matches("would post to").count(), 2);
    assert!(outbox() == before);
    assert!(world.mock().log.iter().all(|(path, _)| path == "/rss" || path == "/other"));
    expect(2, &mut world.command(&["--dry-run", "pause"]));
}

#[test]
fn a_wrong_secret_fails_one_account_and_loses_nothing() {
    for (variable, counts) in [("MASTODON_TOKEN", [0, 1]), ("BLUESKY_PASSWORD", [1, 0])] {
        let world = World::new(UNREVIEWED);
        world.publish(HEADLINE, "fees");
        expect(1, world.command(&["--once"]).env(variable, "s3cret-mistake"));
        assert_eq!(world.counts(), counts);
        assert!(expect(0, &mut world.command(&["queue"])).contains("answered 401"));
        expect(0, &mut world.command(&["--once"]));
        world.assert_posted(&["fees"]);
    }
}

#[test]
fn one_bot_runs_on_a_state_folder_and_reviewers_work_beside_it() {
    let world = World::new("min_score = 0");
    world.publish(HEADLINE, "fees");
    let mut running = world.command(&[]).stdout(Stdio::piped()).spawn().unwrap();
    let chosen = BufReader::new(running.stdout.take().unwrap()).lines().next();
    let [second, review] = [&["--once"][..], &["reject", "1"]].map(|a| world.command(a).output());
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(chosen.unwrap().unwrap().starts_with("post 1"));
    assert!(second.unwrap().stderr.starts_with(b"error: another bot is running"));
    assert!(review.unwrap().status.success());
    expect(0, &mut world.command(&["--once"]));
}
