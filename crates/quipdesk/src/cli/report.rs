//! How suggested lines are laid out.

use anstyle::{AnsiColor, Style};
use quipdesk::{Report, Story, Suggestion};

use super::print::{Outcome, Palette};

const LINE: Style = Style::new().bold();
const CHANGE: Style = AnsiColor::Cyan.on_default();
const NOTE: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default();

/// The CSV columns of a report with room for so many lines.
pub fn columns(lines: usize) -> Vec<String> {
    let numbered = (1..=lines).flat_map(|rank| {
        ["line", "source", "method", "score", "why"].map(|name| format!("{name}_{rank}"))
    });
    ["lang", "withheld", "caution", "error"].map(String::from).into_iter().chain(numbered).collect()
}

impl Outcome for Report {
    fn failure(story: &Story, error: String) -> Self {
        Self { error: Some(error), ..Self::new(story) }
    }

    fn text(&self, palette: Palette) -> Vec<String> {
        let mut rows = Vec::new();
        if let Some(reason) = &self.withheld {
            rows.push(
                palette.paint(
                    WARNING,
                    &format!("Withheld: {reason}. --allow-sensitive overrides this."),
                ),
            );
        } else if self.suggestions.is_empty() {
            rows.push(palette.paint(NOTE, "No line reaches --min-score."));
        }
        rows.extend(
            self.caution
                .iter()
                .map(|reason| palette.paint(WARNING, &format!("Caution: {reason}."))),
        );
        rows.extend(
            (1..).zip(&self.suggestions).map(|(rank, line)| suggestion(palette, rank, line)),
        );
        rows
    }

    fn cells(&self) -> Vec<String> {
        let verdict = [
            self.lang.map(|lang| lang.to_string()),
            self.withheld.clone(),
            self.caution.clone(),
            self.error.clone(),
        ];
        let lines = self.suggestions.iter().flat_map(|line| {
            [
                line.text.clone(),
                line.source.clone().unwrap_or_default(),
                line.method.into(),
                line.score.to_string(),
                line.why.clone(),
            ]
        });
        verdict.into_iter().map(Option::unwrap_or_default).chain(lines).collect()
    }
}

fn suggestion(palette: Palette, rank: usize, line: &Suggestion) -> String {
    let rating = palette.paint(NOTE, &format!("({}, {:.2})", line.method, line.score));
    let mut text = format!("{rank:>2}. {}  {rating}", palette.paint(LINE, &line.text));
    if let Some(source) = line.source.as_ref().filter(|_| !line.swaps.is_empty()) {
        let swaps: Vec<String> =
            line.swaps.iter().map(|swap| format!("{} → {}", swap.from, swap.to)).collect();
        text += &format!(
            "\n    {} {}",
            palette.paint(Style::new(), source),
            palette.paint(CHANGE, &format!("[{}]", swaps.join(", ")))
        );
    }
    format!("{text}\n    {}", palette.paint(NOTE, &line.why))
}
