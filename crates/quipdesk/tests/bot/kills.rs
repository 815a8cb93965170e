//! A process is killed at each step of a pass in turn. The next pass must leave exactly one post
//! on each account.

use std::{
    cell::Cell,
    env,
    io::{self, BufRead, BufReader},
    process::{Command, Stdio},
};

use crate::world::{HEADLINE, UNREVIEWED, World, scripted_bot};

/// Runs `kill_at` for step 1, 2 and so on until a pass gets through alive, and gives the number
/// of deaths.
fn survives(kill_at: impl Fn(&World, usize) -> bool, recover: impl Fn(&World)) -> usize {
    let dies = |&step: &usize| {
        let world = World::new(UNREVIEWED);
        world.publish(HEADLINE, "fees");
        let was_killed = kill_at(&world, step);
        recover(&world);
        assert_eq!(world.counts(), [1, 1], "killed at step {step}");
        assert_eq!(world.outbox().queue().unwrap(), [], "killed at step {step}");
        was_killed
    };
    (1..).take_while(dies).count()
}

/// The steps are each request's arrival, its effect and its answer.
#[test]
fn the_command_survives_a_kill_around_every_request() {
    let kill_at = |world: &World, step| {
        // The mock serves nothing until it knows its victim.
        let mut mock = world.mock();
        let mut command = world.command(&["--once"]);
        let (child, _) =
            mock.victim.insert((command.stdout(Stdio::piped()).spawn().unwrap(), step));
        let mut output = child.stdout.take().unwrap();
        drop(mock);
        io::copy(&mut output, &mut io::sink()).unwrap();
        let (mut child, steps_left) = world.mock().victim.take().unwrap();
        child.wait().unwrap();
        steps_left == 0
    };
    let recover_late = |world: &World| {
        world.mock().mastodon.keys.clear();
        assert!(world.command(&["--once"]).output().unwrap().status.success());
    };
    // Two feeds, Mastodon's limits and post, Bluesky's login and post.
    assert_eq!(survives(kill_at, recover_late), 6 * 3);
}

/// Some transactions have no request between them. The bot looks at its clock before each that
/// moves a story along, so this test runs itself as a bot whose clock stops, to be killed there.
#[test]
fn the_library_survives_a_kill_between_transactions() {
    const NAME: &str = "kills::the_library_survives_a_kill_between_transactions";
    const STOPPED: &str = "the clock has stopped";
    if let Ok(step) = env::var("STOP_CLOCK_AT") {
        let steps_left = Cell::new(step.parse::<usize>().unwrap());
        let clock = || {
            if steps_left.replace(steps_left.get() - 1) == 1 {
                println!("{STOPPED}");
                io::stdin().lines().next();
            }
            jiff::Timestamp::now()
        };
        return scripted_bot(".".as_ref()).with_clock(clock).pass(drop).unwrap();
    }
    let kill_at = |world: &World, step: usize| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", NAME, "--nocapture"]).env("STOP_CLOCK_AT", step.to_string());
        command.current_dir(&world.home).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let has_stopped = lines.any(|line| line.unwrap().ends_with(STOPPED));
        child.kill().unwrap();
        child.wait().unwrap();
        has_stopped
    };
    let recover_by_key = |world: &World| {
        world.mock().mastodon.write_only = true;
        world.mock().now = jiff::Timestamp::now();
        world.pass();
    };
    assert!(survives(kill_at, recover_by_key) > 10);
}
