//! Many stories in, and results back where the user works.

use std::{
    collections::BTreeSet,
    fs,
    io::{Read, Write},
    process::{Command, Stdio},
};

use flate2::{Compression, write::GzEncoder};

use crate::{AIRLINES, BANKS, User, field, json_lines, text};

#[test]
fn a_bad_row_is_reported_and_the_rest_still_run() {
    let user = User::new();
    let rows = format!(
        "{{\"id\": \"a\", \"title\": \"{AIRLINES}\"}}\n{{broken\n{{\"title\": \"And so it is\"}}\n{{\"headline\": \"{BANKS}\"}}\n"
    );
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(rows.as_bytes()).unwrap();
    user.save("news.jsonl.gz", packed.finish().unwrap());

    let output = user.run(&["--input", "news.jsonl.gz", "--format", "jsonl"]);
    let reports = json_lines(&output);
    let outcomes: Vec<_> = reports
        .iter()
        .map(|report| (report["error"].is_string(), field("text", report).len()))
        .collect();
    assert_eq!(outcomes, [(false, 5), (true, 0), (true, 0), (false, 5)]);
    assert_eq!((output.status.code(), &reports[0]["id"]), (Some(1), &"a".into()));
    for message in ["news.jsonl.gz, line 2", "news.jsonl.gz, line 3", "2 of 4 stories failed"] {
        assert!(text(&output.stderr).contains(message), "{}", text(&output.stderr));
    }
}

#[test]
fn lines_depend_on_neither_threads_nor_a_storys_place() {
    let user = User::new();
    user.save("news.txt", format!("{BANKS}\n{AIRLINES}\n").repeat(3));
    for method in ["best", "vecdiff"] {
        let alone = [BANKS, AIRLINES]
            .map(|story| user.run(&[story, "-m", method, "-f", "jsonl"]).stdout)
            .concat();
        for threads in ["1", "3"] {
            let mut batch = user.command(&["-i", "news.txt", "-m", method, "-f", "jsonl"]);
            assert_eq!(
                text(&batch.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout),
                text(&alone).repeat(3)
            );
        }
    }
}

#[test]
fn no_repeats_uses_each_source_once() {
    let user = User::new();
    user.save("news.txt", format!("{AIRLINES}\n").repeat(4));
    let reports = user.reports(&["--input", "news.txt", "--no-repeats"]);
    assert_eq!(
        reports.iter().flat_map(|report| field("source", report)).collect::<BTreeSet<_>>().len(),
        20
    );
}

#[test]
fn csv_keeps_the_users_columns_and_separator_and_stays_text() {
    let user = User::new();
    user.save("in.csv", format!("Secção;Título\r\n=1+1;{BANKS}\r\n"));
    assert!(user.run(&["-i", "in.csv", "-o", "out.csv", "-n", "1"]).status.success());
    let mut sheet =
        csv::ReaderBuilder::new().delimiter(b';').from_path(user.path("out.csv")).unwrap();
    let header = sheet.headers().unwrap().iter().collect::<Vec<_>>().join(" ");
    assert_eq!(
        header,
        "Secção Título lang withheld caution error line_1 source_1 method_1 score_1 why_1"
    );
    let row = sheet.records().next().unwrap().unwrap();
    assert_eq!([&row[0], &row[1], &row[6]], ["'=1+1", BANKS, &user.lines(&[BANKS])[0]]);
}

#[test]
fn a_first_try_with_a_spreadsheet_is_told_what_to_type() {
    let user = User::new();
    user.save("list.csv", format!("Page,Working headline\n3,{AIRLINES}\n"));
    user.is_refused(&["list.csv"], 2, "--input");
    user.is_refused(&["--input", "list.csv"], 2, "Working headline; choose one with --column");
    user.is_refused(&["Airlines", "raise", "fees"], 2, "'raise'; a story goes in quotes");
}

#[test]
fn no_input_is_overwritten() {
    let user = User::new();
    user.save("news.txt", AIRLINES);
    user.is_refused(&["-i", "news.txt", "-o", "./news.txt"], 2, "news.txt");
    user.is_refused(&[AIRLINES, "--expressions", "news.txt", "-o", "news.txt"], 2, "news.txt");
    assert_eq!(fs::read_to_string(user.path("news.txt")).unwrap(), AIRLINES);
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let user = User::new();
    user.save("own.txt", "Excess \u{1b}[2Jbaggage\u{9b}\n");
    for format in ["text", "jsonl", "csv"] {
        let output = user.run(&[
            "Airlines \u{1b}]0;x\u{7}raise baggage fees",
            "--expressions",
            "own.txt",
            "-f",
            format,
        ]);
        let printed = text(&output.stdout);
        assert!(
            printed.contains("Excess") && !printed.contains(['\u{1b}', '\u{7}', '\u{9b}']),
            "{printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let user = User::new();
    user.save("news.txt", format!("{AIRLINES}\n").repeat(300));
    let mut command = Command::new(env!("CARGO_BIN_EXE_quipdesk"));
    command.args(["-n", "20", "-m", "tfidf", "-i"]).arg(user.path("news.txt"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
}
