//! A blind study on sheets from start to finish, and the metrics.

use std::fs;

use crate::{AIRLINES, User, text};

const GRIM: &str = "Dozens killed as earthquake destroys school";

impl User {
    #[track_caller]
    fn output(&self, call: &str) -> String {
        let output = self.run(&words(call));
        assert!(output.status.success(), "{call}: {}", text(&output.stderr));
        text(&output.stdout).into()
    }

    /// Has quipdesk's lines for two stories in `ours.jsonl`, and a survey of them and a baseline.
    fn with_survey() -> Self {
        let user = Self::new();
        user.save("news.txt", format!("{AIRLINES}\n{GRIM}"));
        user.output("--input news.txt -n 3 --output ours.jsonl");
        user.save("plain.csv", format!("story,line\n{AIRLINES},Fees Go Up.\n{GRIM},Bad News."));
        let summary = user.output("survey create trial ours.jsonl baseline=plain.csv");
        assert!(summary.contains("ours: 3 lines, for 1 of 2 stories"), "{summary}");
        user
    }
}

fn words(call: &str) -> Vec<&str> {
    call.split(' ').collect()
}

#[test]
fn a_sheet_goes_out_blind_and_comes_back_as_a_report() {
    let user = User::with_survey();
    let sheet = user.output("survey export trial");
    assert!(sheet.contains(",fees go up,") && !sheet.contains("baseline"), "{sheet}");
    let mut filled = String::from("id,sound,related,funny,usable\n");
    for row in csv::Reader::from_reader(sheet.as_bytes()).records().map(Result::unwrap) {
        let is_plain = ["fees go up", "bad news"].contains(&&row[2]);
        filled += &format!("{},{}\n", &row[0], if is_plain { "1,3,1,0" } else { "1,2,2,1" });
    }
    user.save("ana.csv", filled);
    user.output("survey import trial ana.csv --model-labelled");
    assert_eq!(user.output("survey export trial --unfinished").lines().count(), 1);

    let report = user.output("survey report trial --html report.html");
    assert!(report.contains("Ratings: 5, all model-labelled."), "{report}");
    assert!(fs::read_to_string(user.path("report.html")).unwrap().contains("<svg"));
    let rows = user.reports(&words("survey report trial"));
    let shares = |row: usize| {
        ["first_usable", "first_sound", "first_clearly_related"].map(|column| &rows[row][column])
    };
    assert_eq!([shares(0), shares(1)], [[0.5, 0.5, 0.0], [0.0, 1.0, 1.0]]);
}

#[test]
fn no_slip_loses_a_rating() {
    let user = User::with_survey();
    user.save("ana.csv", "id,sound,related,funny,usable\n1,1,1,1,0");
    user.output("survey import trial ana.csv");
    let before = user.output("survey export trial --ratings");
    user.save("bad.csv", "id,sound,related,funny,usable\n2,1,1,1,0\n3,1,7,1,0");
    user.save("other.csv", "id,sound,related,funny,usable\n2,1,1,1,0\n1,1,3,3,1");
    for (call, cause) in [
        ("survey import trial bad.csv", "bad.csv, line 3: related should be 1 to 3"),
        ("survey import trial ana=other.csv", "ana has already given other answers for item 1"),
        ("survey create trial plain.csv", "already a survey named trial"),
        ("survey export trial -o ana.csv", "refusing to overwrite ana.csv"),
        ("survey remove trial", "trial has ratings"),
        ("survey report trail", "no survey is named trail"),
    ] {
        user.is_refused(&words(call), 2, cause);
    }
    assert_eq!(user.output("survey export trial --ratings"), before);

    assert!(user.output("survey import trial ana=other.csv --replace").contains("Ratings: 2."));
    user.output("survey remove trial --force");
    user.output("survey create trial plain.csv");
    assert!(user.output("survey").contains("Ratings: 0."));
}

#[test]
fn the_metrics_read_fields_and_reports() {
    let user = User::with_survey();
    user.save("pairs.csv", "context,joke\nBanks fail,Bank fails up\nRain returns,Rain check");
    let relevance = user.reports(&words("eval relevance --input pairs.csv --field joke"));
    assert_eq!(relevance[0]["relevance"], 2.0);
    user.is_refused(&words("eval relevance --input pairs.csv --field jest"), 2, "jest");

    user.save("seen.txt", &user.lines(&[AIRLINES])[0]);
    let novelty =
        user.reports(&words("eval novelty -i ours.jsonl -i plain.csv --training seen.txt"));
    assert_eq!([&novelty[0]["copies"], &novelty[1]["copies"]], [1.0, 0.0]);
    assert!(user.output("eval variety -i plain.csv --format csv").contains(",bad news,0.5,"));
}
