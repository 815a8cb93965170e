//! What a survey found.

mod html;
mod tables;
mod votes;

use std::fmt;

use crate::{Design, Form, Rating, Table};
use tables::Results;
use votes::Quorum;

/// A survey's results. It displays as Markdown.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The survey's name.
    pub name: String,
    /// How far the rating has got, and who did it.
    pub summary: String,
    /// The form's tables, then the raters' agreement.
    pub tables: Vec<Table>,
}

impl Report {
    /// Reports on the items that have been rated so far.
    ///
    /// # Panics
    ///
    /// If a rating is not of this design.
    pub fn new(name: &str, design: &Design, ratings: &[Rating]) -> Self {
        let results = Results { design, ratings };
        let mut tables = match design.form {
            Form::Judging => vec![results.shortlists()],
            Form::Satire => vec![results.majorities()],
            Form::Retrieval => {
                [Quorum::Anyone, Quorum::Majority].map(|q| results.relevance(q)).into()
            }
            Form::Pairwise => vec![results.duels()],
            Form::TecoRecommendation | Form::TecoAdaptation => Vec::new(),
        };
        // A shortlist's later lines would count against it, beside a system that wrote only one.
        let top = if design.form == Form::Judging { 1 } else { usize::MAX };
        let scales =
            design.form.questions().iter().filter(|q| q.choices.len() > 2 && !q.is_nominal);
        tables.extend(scales.map(|question| results.distribution(question, top)));
        tables.extend(results.agreement());
        let summary = format!("{} Brackets hold 95% intervals.", design.progress(ratings));
        Self { name: name.into(), summary, tables }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {}\n\n{}", self.name, self.summary)?;
        self.tables.iter().try_for_each(|table| write!(f, "\n{table}"))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use serde_json::Value;

    use super::*;
    use crate::{Item, design::tests::design};

    /// The rows of the first table, once each item has got the answers that `rate` gives it.
    fn rows(design: &Design, rate: impl Fn(&Item) -> Vec<Vec<u8>>) -> Vec<Value> {
        let ratings = design.items.iter().flat_map(|(&item, shown)| {
            rate(shown).into_iter().enumerate().map(move |(rater, answers)| Rating {
                rater: rater.to_string(),
                is_by_model: false,
                item,
                answers,
            })
        });
        Report::new("trial", design, &ratings.collect_vec()).tables[0].objects().collect()
    }

    fn count(row: &Value, column: &str) -> String {
        format!("{} of {}", row[format!("{column}_hits")], row[format!("{column}_trials")])
    }

    #[test]
    fn no_line_is_a_failure_and_an_unrated_line_is_no_trial() {
        let design = design(
            Form::Judging,
            &[
                ("ours", "A", &["dull", "good"]),
                ("ours", "B", &[]),
                ("ours", "C", &["good", "unrated"]),
                ("theirs", "A", &["Good."]),
            ],
        );
        let rows = rows(&design, |item| match item.line.as_str() {
            "good" => vec![vec![1, 3, 2, 1]],
            "dull" => vec![vec![1, 2, 1, 0]],
            _ => Vec::new(),
        });
        let columns = ["first_usable", "one_of_2_usable", "first_sound", "first_funny_2"];
        assert_eq!(columns.map(|c| count(&rows[0], c)), ["1 of 3", "1 of 2", "2 of 3", "1 of 3"]);
        assert_eq!(count(&rows[1], "first_clearly_related"), "1 of 3");
        assert_eq!([&rows[1]["one_of_2_usable"], &rows[1]["no_line"]], [&Value::Null, &2.into()]);
    }

    #[test]
    fn an_incoherent_vote_is_not_funny() {
        let design =
            design(Form::Satire, &[("x", "", &["a"]), ("x", "", &["b"]), ("x", "", &["c"])]);
        let rows = rows(&design, |item| match item.line.as_str() {
            "a" => vec![vec![1, 1, 3], vec![1, 0, 3], vec![0, 0, 1]],
            "b" => vec![vec![1, 1, 3], vec![0, 1, 3], vec![1, 1, 2]],
            _ => vec![vec![0, 0, 3]; 3],
        });
        let columns = ["coherent", "onion_like", "funny", "funny_given_coherent", "funny_2"];
        let expected = ["2 of 3", "1 of 3", "1 of 3", "1 of 2", "2 of 3"];
        assert_eq!(columns.map(|column| count(&rows[0], column)), expected);
    }

    #[test]
    fn a_duel_is_won_from_either_side_or_by_default() {
        let stories = (0..8).map(|story| story.to_string()).collect_vec();
        let rated = stories.iter().flat_map(|s| [("x", &**s, &["good"][..]), ("y", s, &["bad"])]);
        let unasked = [("x", "same", &["a"][..]), ("y", "same", &["A"]), ("y", "alone", &["a"])];
        let design = design(Form::Pairwise, &rated.chain(unasked).collect_vec());
        let rows =
            rows(&design, |item| vec![vec![0], vec![if item.line == "good" { 1 } else { 2 }]]);
        assert_eq!(["wins", "ties", "losses"].map(|column| &rows[0][column]), [8, 1, 1]);
    }

    #[test]
    fn names_stay_text_in_the_page() {
        let design = design(Form::Judging, &[("<script>", "A", &["a"])]);
        let rating = Rating { rater: "m".into(), is_by_model: true, item: 1, answers: vec![1; 4] };
        let page = Report::new("<b>", &design, &[rating]).html();
        assert!(page.contains("&lt;script&gt;") && page.contains("<svg"));
        assert!(page.contains("all model-labelled"));
        assert!(!page.contains("<script") && !page.contains("<b>"));
    }
}
