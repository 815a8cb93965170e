//! A bot that posts satire.

use std::{net::TcpListener, thread};

use quipdesk::{
    Desk, Lang, bot,
    satire::{self, Draft, Drafter, Pitch, Satirist, chat::ChatError},
};

use crate::{
    command::expect,
    world::{HEADLINE, UNREVIEWED, World},
};

/// Lines with their scores, in any language. With none, it is out of order.
struct Script(&'static [(&'static str, f32)]);

const ENGLISH: Script =
    Script(&[("Legroom Sold Separately", 0.7), ("Baggage Gets Window Seat", 0.6)]);

impl Drafter for Script {
    fn method(&self) -> &'static str {
        "script"
    }

    fn writes(&self, _: Lang) -> bool {
        true
    }

    fn draft(&self, _: &Pitch) -> satire::Result<Vec<Draft>> {
        let draft = |&(text, score): &(&str, f32)| Draft {
            text: text.into(),
            angle: None,
            fluency: Some(score.ln()),
        };
        match self.0 {
            [] => Err(quipdesk::neural::Error::Invalid("out of order".into()).into()),
            lines => Ok(lines.iter().map(draft).collect()),
        }
    }
}

fn pass(world: &World, script: Script) -> String {
    world.pass_with(bot::satire(&Desk::default(), &Satirist::new(script, None)))
}

fn first_lines(world: &World) -> Vec<String> {
    world.posts().concat().iter().map(|text| text.lines().next().unwrap().into()).collect()
}

#[test]
fn a_post_is_labelled_in_its_language() {
    let world = World::new(UNREVIEWED);
    world.publish(HEADLINE, "fees");
    pass(&world, ENGLISH);
    assert_eq!(first_lines(&world), ["[Satire] Legroom Sold Separately"; 2]);

    let world = World::new(UNREVIEWED).in_portuguese();
    world.publish("Bancos sobem as comissões", "bancos");
    let said = pass(&world, Script(&[("Bancos cobram comissão pela comissão", 0.7)]));
    assert_eq!(first_lines(&world), ["[Sátira] Bancos cobram comissão pela comissão"; 2], "{said}");
}

#[test]
fn the_label_outlasts_an_edit_and_counts_towards_the_length() {
    let world = World::new("");
    world.publish(HEADLINE, &"long/".repeat(20));
    pass(&world, ENGLISH);
    let longest = ["cabin"; 33].join(" ") + "!!!";
    world.outbox().edit(1, &longest).unwrap();
    world.outbox().approve(1).unwrap();
    // The mocks refuse a post that is too long.
    pass(&world, ENGLISH);
    assert_eq!(first_lines(&world), vec![format!("[Satire] {longest}"); 2]);
}

#[test]
fn a_weak_line_and_one_close_to_the_archive_are_not_posted() {
    let archive = ["Legroom Is Sold Separately".to_owned()].into_iter().collect();
    let satirist = Satirist::new(ENGLISH, None).with_archive(archive);
    for (min_score, posted) in [(0.65, 0), (0.55, 2)] {
        let world = World::new(&format!("approve = false\nmin_score = {min_score}"));
        world.publish(HEADLINE, "fees");
        world.pass_with(bot::satire(&Desk::default(), &satirist));
        assert_eq!(first_lines(&world), vec!["[Satire] Baggage Gets Window Seat"; posted]);
    }
}

#[test]
fn a_joke_rests_before_it_is_told_again() {
    let world = World::new(UNREVIEWED);
    let lines = &[("Legroom Moves to Premium Plan", 0.7), ("Baggage Gets Window Seat", 0.6)];
    for path in ["first", "second"] {
        world.publish(HEADLINE, path);
        pass(&world, Script(lines));
    }
    let told = lines.map(|(line, _)| format!("[Satire] {line}"));
    assert_eq!(first_lines(&world)[..2], told);
}

#[test]
fn a_story_waits_while_the_writer_is_out_of_order() {
    let world = World::new(UNREVIEWED);
    world.publish(HEADLINE, "fees");
    assert!(pass(&world, Script(&[])).contains("out of order"));
    world.assert_posted(&[]);
    pass(&world, ENGLISH);
    world.assert_posted(&["fees"]);
}

#[test]
fn a_story_that_a_model_refuses_in_prose_is_not_sent_again() {
    struct Refusing;
    impl Drafter for Refusing {
        fn method(&self) -> &'static str {
            "chat"
        }

        fn draft(&self, _: &Pitch) -> satire::Result<Vec<Draft>> {
            Err(ChatError::NoHeadlines("I would rather not.".into()).into())
        }
    }
    let world = World::new(UNREVIEWED);
    world.publish(HEADLINE, "fees");
    let refused = || world.pass_with(bot::satire(&Desk::default(), &Satirist::new(Refusing, None)));
    assert_eq!([refused(), refused()].map(|said| said.contains("rather not")), [true, false]);
}

#[test]
fn a_writer_that_cannot_load_stops_the_bot_before_it_reads_a_feed() {
    let style = "style = 'satire'";
    for (world, words) in [
        (World::untouched(style), "has not been downloaded"),
        (World::untouched(style).in_portuguese(), "--endpoint"),
        (World::untouched(""), "style = \"satire\""),
    ] {
        let mut command = world.command(&["--once", "--model", "example/absent"]);
        command.env("HF_HUB_CACHE", world.home.path()).env("HF_HUB_OFFLINE", "1");
        let said = expect(2, &mut command);
        assert!(said.contains(words), "{said}");
        assert!(world.mock().log.is_empty() && !world.state().exists());
    }
}

#[test]
fn a_chat_server_that_is_down_is_no_wrong_call() {
    let world = World::untouched("style = 'satire'");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", server.local_addr().unwrap());
    thread::spawn(move || server.incoming().for_each(drop));
    let said = expect(1, &mut world.command(&["--once", "--endpoint", &endpoint]));
    assert!(said.contains("cannot reach") && !world.state().exists(), "{said}");
}
