//! The tables of the papers, and quipdesk's own.

use std::cmp::Ordering;

use itertools::Itertools;
use quipdesk_lang::capitalise;

use super::votes::{Quorum, Votes};
use crate::{
    Cell, Design, Estimate, Item, Question, Rate, Rating, Row, System, Table, agreement,
    statistics::{mean, quantile},
};

/// A survey and its answers.
pub struct Results<'a> {
    pub design: &'a Design,
    pub ratings: &'a [Rating],
}

impl Results<'_> {
    pub fn shortlists(&self) -> Table {
        let [sound, related, funny, usable] =
            ["sound", "related", "funny", "usable"].map(|question| self.votes(question));
        let top = self.top();
        let row = |system: &System| {
            let first = |votes: &Votes, least| votes.stories(system, 1, least, Quorum::Majority);
            let mut row = Row::of_system(&system.name).with("First usable", first(&usable, 1));
            if top > 1 {
                let any = usable.stories(system, top, 1, Quorum::Majority);
                row = row.with(format!("One of {top} usable"), (depth(system) > 1).then_some(any));
            }
            row.with("First sound", first(&sound, 1))
                .with("First clearly related", first(&related, 3))
                .with("First funny 2+", first(&funny, 2))
                .with("No line", system.lines.iter().filter(|lines| lines.is_empty()).count())
        };
        let note = "Shares of stories. A story that got no line fails in every column.";
        self.by_system("Would an editor print it?", note, row)
    }

    /// How the votes on each system's `top` lines fall.
    pub fn distribution(&self, question: &Question, top: usize) -> Table {
        let votes = self.votes(&question.name);
        let row = |system: &System| {
            let lines = || votes.of_lines(system, top).map(|of| of.iter().map(|&v| f64::from(v)));
            let mut all = lines().flatten().collect_vec();
            let shares = question.scale().fold(Row::of_system(&system.name), |row, value| {
                let share = mean(all.iter().map(|&vote| f64::from(vote == f64::from(value))));
                row.with(value, share.map(Cell::Share))
            });
            shares
                .with("Median", quantile(&mut all, 0.5).map(Cell::Number))
                .with("Mean", Estimate::mean(&lines().filter_map(mean).collect_vec()))
                .with("Lines", lines().count())
                .with("Votes", all.len())
        };
        let note = match top {
            1 => "Shares of the votes on first lines. The mean is taken over lines.",
            _ => "Shares of the votes. The mean is taken over lines.",
        };
        self.by_system(&capitalise(&question.name), note, row)
    }

    pub fn majorities(&self) -> Table {
        let [coherent, onion, funny] = ["coherent", "onion", "funny"].map(|name| self.votes(name));
        let row = |system: &System| {
            let rate = |votes: &Votes, least| {
                let lines = votes.of_lines(system, usize::MAX);
                Rate::of(lines.map(|votes| Quorum::Majority.is_met(votes, least)))
            };
            let (coherent, laughs) = (rate(&coherent, 1), rate(&funny, 3));
            Row::of_system(&system.name)
                .with("Coherent", coherent)
                .with("Onion-like", rate(&onion, 1))
                .with("Funny", laughs)
                // Every funny vote is a coherent one, so every funny line is coherent.
                .with("Funny given coherent", Rate { trials: coherent.hits, ..laughs })
                .with("Funny 2+", rate(&funny, 2))
        };
        let note = "Shares of lines, by majority. Funny is a score of 3 from a rater who found it coherent.";
        self.by_system("Majority votes", note, row)
    }

    pub fn relevance(&self, quorum: Quorum) -> Table {
        let (votes, top) = (self.votes("relevant"), self.top());
        let row = |system: &System| {
            (1..=top).fold(Row::of_system(&system.name), |row, top| {
                row.with(format!("Top {top}"), votes.stories(system, top, 1, quorum))
            })
        };
        let title = match quorum {
            Quorum::Anyone => "Relevant to any rater",
            Quorum::Majority => "Relevant to a majority",
        };
        self.by_system(title, "Shares of stories with such a document among the top few.", row)
    }

    pub fn duels(&self) -> Table {
        let votes = self.votes("better");
        let row = |(ours, theirs): (&System, &System)| {
            let stories = ours.lines.iter().zip(&theirs.lines).enumerate();
            let outcomes = stories.filter_map(|(story, (a, b))| match (a.first(), b.first()) {
                (Some(a), Some(b)) if a != b => {
                    duel(&votes, story, a, b).or_else(|| Some(duel(&votes, story, b, a)?.reverse()))
                }
                (a, b) => Some(a.is_some().cmp(&b.is_some())),
            });
            let counts = outcomes.counts();
            let [wins, ties, losses] = [Ordering::Greater, Ordering::Equal, Ordering::Less]
                .map(|outcome| counts.get(&outcome).copied().unwrap_or_default());
            Row::of_system(&format!("{} over {}", ours.name, theirs.name))
                .with("Preferred", Rate { hits: wins, trials: wins + losses })
                .with("Wins", wins)
                .with("Ties", ties)
                .with("Losses", losses)
        };
        Table {
            title: "Head to head".into(),
            note: "A story goes to the line with more votes, or to the only line. The share leaves out ties.",
            rows: self.design.systems.iter().tuple_combinations().map(row).collect(),
        }
    }

    /// There is none until some item has two raters.
    pub fn agreement(&self) -> Option<Table> {
        let shared = self.ratings.iter().map(|rating| rating.item).duplicates().count();
        let row = |question: &Question| {
            let votes = self.votes(&question.name);
            let items = self.design.items.values().filter_map(|item| votes.of_item(item));
            Row::default()
                .with("Question", Cell::Text(question.name.clone()))
                .with("Alpha", agreement::alpha(question, items.map(<[u8]>::to_vec)))
                .with("Items", shared)
        };
        (shared > 0).then(|| Table {
            title: "Agreement".into(),
            note: "Krippendorff's alpha, ordinal on a scale: 1 is perfect and 0 is chance.",
            rows: self.design.form.questions().iter().map(row).collect(),
        })
    }

    fn votes(&self, question: &str) -> Votes<'_> {
        Votes::on(question, self.design, self.ratings)
    }

    fn top(&self) -> usize {
        self.design.systems.iter().map(depth).max().unwrap_or_default()
    }

    fn by_system(&self, title: &str, note: &'static str, row: impl Fn(&System) -> Row) -> Table {
        Table { title: title.into(), note, rows: self.design.systems.iter().map(row).collect() }
    }
}

/// The most lines that a system has for a story.
fn depth(system: &System) -> usize {
    system.lines.iter().map(Vec::len).max().unwrap_or_default()
}

/// How the first line did against the second, if they were rated in this order.
fn duel(votes: &Votes, story: usize, first: &str, second: &str) -> Option<Ordering> {
    let item = Item { story: Some(story), line: first.into(), rival: Some(second.into()) };
    let votes = votes.of_item(&item)?;
    let [first, second] = [1, 2].map(|side| votes.iter().filter(|&&vote| vote == side).count());
    Some(first.cmp(&second))
}
