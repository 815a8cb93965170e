//! Full disks, read-only folders, outages and damaged files: each is explained and loses nothing.

#![cfg(all(target_os = "linux", feature = "bot", feature = "context"))]

use std::{
    fs,
    net::TcpListener,
    process::{Command, Output},
};

use tempfile::TempDir;

/// A shell in an empty folder, in which `$Q` is quipdesk.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_index() -> Self {
        let shell = Self::new();
        shell.save("nasa.jsonl", r#"{"title": "NASA", "text": "NASA is a space agency."}"#);
        shell.expect(0, "$Q index add nasa.jsonl");
        shell
    }

    fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    /// Checks the exit status, and gives all that was printed.
    #[track_caller]
    fn expect(&self, status: i32, script: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(&self.0);
        shell.env("Q", env!("CARGO_BIN_EXE_quipdesk")).env("QUIPDESK_HOME", "home");
        let Output { status: exit, stdout, stderr } = shell.output().unwrap();
        let said = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(exit.code(), Some(status), "{script}: {said}");
        said
    }
}

/// Writes fail as on a full disk once a file has this many blocks of 512 bytes.
fn with_room_for(blocks: u32, script: &str) -> String {
    format!("trap '' XFSZ; ulimit -f {blocks}; {script}")
}

#[test]
fn a_full_disk_is_named_and_leaves_the_index_as_it_was() {
    let shell = Shell::with_index();
    let state = || shell.expect(0, "$Q index info && ls home/index");
    let (before, row) = (state(), |n| format!("Row number {n} of a long file of rows.\n"));
    shell.save("rows.txt", (0..50_000).map(row).collect::<String>());
    let said = shell.expect(1, &with_room_for(16, "$Q index add rows.txt"));
    assert_eq!(said, "error: home/index: File too large (os error 27)\n");
    assert_eq!(state().lines().next(), before.lines().next());
    shell.expect(0, "$Q index add nasa.jsonl");
    assert_eq!(state(), before);
}

#[test]
fn a_full_disk_leaves_no_half_written_configuration() {
    let shell = Shell::new();
    assert!(shell.expect(2, &with_room_for(1, "$Q bot init")).contains("bot.toml: File too large"));
    shell.expect(0, "$Q bot init");
}

#[test]
fn a_read_only_index_can_be_searched() {
    let shell = Shell::with_index();
    // Permissions do not bind root until it gives up the right to override them.
    let confined = "[ $(id -u) = 0 ] && Q=\"setpriv --bounding-set -dac_override $Q\";";
    shell.expect(0, "chmod -R a-w home");
    let found = shell.expect(0, &format!("{confined} $Q context --no-models 'NASA is late again'"));
    let refused = shell.expect(2, &format!("{confined} $Q index add nasa.jsonl"));
    shell.expect(0, "chmod -R u+w home");
    assert!(found.contains("NASA is a space agency."), "{found}");
    assert_eq!(refused, "error: home/index: Permission denied (os error 13)\n");
}

#[test]
fn an_outage_does_not_empty_an_earlier_data_set() {
    let shell = Shell::new();
    shell.save("satire.csv", "headline,lede\nNASA Loses Moon,NASA said that it has lost the Moon.");
    shell.save("pairs.jsonl", "earlier");
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let feed = format!("--online --no-wikipedia --feed http://{}", silent.local_addr().unwrap());
    let build = "NEWSAPI_KEY= $Q dataset -i satire.csv -o pairs.jsonl --no-models --timeout 1";
    assert!(shell.expect(1, &format!("{build} {feed}")).contains("nothing is written"));
    assert_eq!(shell.expect(0, "cat pairs.jsonl"), "earlier");
}

#[test]
fn a_damaged_outbox_is_named_and_left_alone() {
    let shell = Shell::new();
    shell.expect(0, "$Q bot pause && truncate -s 6000 home/bot/outbox.sqlite");
    let before = shell.expect(0, "cksum home/bot/*");
    let said = shell.expect(1, "$Q bot resume");
    assert!(said.starts_with("error: home/bot/outbox.sqlite: the database is damaged"), "{said}");
    assert_eq!(shell.expect(0, "cksum home/bot/*"), before);
}

#[test]
fn looking_at_the_wrong_state_folder_does_not_make_it() {
    let said = Shell::new().expect(0, "$Q bot queue --state typo && test ! -e typo");
    assert!(said.contains("no bot has run"), "{said}");
}
