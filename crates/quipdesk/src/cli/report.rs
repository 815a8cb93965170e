//! How suggested lines are laid out.

use anstyle::{AnsiColor, Style};
use quipdesk::{Passage, Report, Story, Style::Satire, Suggestion};

use super::print::{MARK, NOTE, Outcome, Palette, STRONG};

const WARNING: Style = AnsiColor::Yellow.on_default();

/// A longer list of satire is grouped by angle.
const MOST_UNGROUPED: usize = 5;

/// The CSV columns of a report with room for so many lines.
pub fn columns(style: quipdesk::Style, lines: usize) -> Vec<String> {
    let (once, each): (_, &[&str]) = match style {
        Satire => (Some("context"), &["line", "style", "method", "score", "angle", "close_to"]),
        _ => (None, &["line", "source", "method", "score", "why"]),
    };
    let numbered =
        (1..=lines).flat_map(|rank| each.iter().map(move |name| format!("{name}_{rank}")));
    let verdict = ["lang", "withheld", "caution", "error"].into_iter().chain(once);
    verdict.map(String::from).chain(numbered).collect()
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
        let ranked = (1..).zip(&self.suggestions);
        if is_satire(self) {
            rows.extend(satire(palette, ranked.collect()));
            rows.extend(context(palette, &self.context));
        } else {
            rows.extend(ranked.map(|(rank, line)| wordplay(palette, rank, line)));
        }
        rows
    }

    fn cells(&self) -> Vec<String> {
        let verdict = [
            self.lang.map(|lang| lang.to_string()),
            self.withheld.clone(),
            self.caution.clone(),
            self.error.clone(),
        ];
        let origins = self.context.iter().map(origin).collect::<Vec<_>>().join("; ");
        let lines = self.suggestions.iter().flat_map(line_cells);
        let cells = verdict.into_iter().chain(is_satire(self).then_some(Some(origins)));
        cells.chain(lines).map(Option::unwrap_or_default).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

fn is_satire(report: &Report) -> bool {
    report.suggestions.iter().any(|line| line.style == Satire)
}

fn line_cells(line: &Suggestion) -> Vec<Option<String>> {
    let Suggestion { text, style, method, score, source, why, angle, close_to, .. } = line.clone();
    let (method, score) = (Some(method.into()), Some(score.to_string()));
    match style {
        Satire => vec![Some(text), Some(style.to_string()), method, score, angle, close_to],
        _ => vec![Some(text), source, method, score, Some(why)],
    }
}

fn wordplay(palette: Palette, rank: usize, line: &Suggestion) -> String {
    let rating = palette.paint(NOTE, &format!("({}, {:.2})", line.method, line.score));
    let mut text = format!("{rank:>2}. {}  {rating}", palette.paint(STRONG, &line.text));
    if let Some(source) = line.source.as_ref().filter(|_| !line.swaps.is_empty()) {
        let swaps: Vec<String> =
            line.swaps.iter().map(|swap| format!("{} → {}", swap.from, swap.to)).collect();
        text += &format!(
            "\n    {} {}",
            palette.paint(Style::new(), source),
            palette.paint(MARK, &format!("[{}]", swaps.join(", ")))
        );
    }
    format!("{text}\n    {}", palette.paint(NOTE, &line.why))
}

/// The label, and then the lines. In a group they keep their ranks in the whole list.
fn satire(palette: Palette, ranked: Vec<(usize, &Suggestion)>) -> Vec<String> {
    let is_grouped =
        ranked.len() > MOST_UNGROUPED && ranked.iter().any(|(_, line)| line.angle.is_some());
    let row = |&(rank, line): &(usize, &Suggestion)| {
        let angle = line.angle.as_ref().filter(|_| !is_grouped);
        let angle = angle.map(|angle| format!(", on {angle}")).unwrap_or_default();
        let rating = palette.paint(NOTE, &format!("({:.2}{angle})", line.score));
        let flag = line.close_to.as_ref().map(|headline| {
            format!("\n    {}", palette.paint(WARNING, &format!("Close to “{headline}”")))
        });
        let text = palette.paint(STRONG, &line.text);
        format!("{rank:>2}. {text}  {rating}{}", flag.unwrap_or_default())
    };
    let mut rows = vec![palette.paint(MARK, "Satire, not news.")];
    if !is_grouped {
        rows.extend(ranked.iter().map(row));
        return rows;
    }
    let mut left = ranked;
    while let Some(&(_, Suggestion { angle, .. })) = left.first() {
        let heading = angle.as_ref().map_or("Other angles".into(), |angle| format!("On {angle}"));
        rows.push(palette.paint(MARK, &heading));
        rows.extend(left.extract_if(.., |(_, line)| line.angle == *angle).map(|line| row(&line)));
    }
    rows
}

fn context(palette: Palette, passages: &[Passage]) -> impl Iterator<Item = String> {
    let heading = (!passages.is_empty()).then(|| palette.paint(MARK, "Context"));
    heading.into_iter().chain(passages.iter().map(move |passage| {
        let text = palette.paint(Style::new(), &passage.text);
        format!("    {text}\n    {}", palette.paint(NOTE, &format!("— {}", origin(passage))))
    }))
}

fn origin(Passage { title, source, url, .. }: &Passage) -> String {
    let parts = [title, source].into_iter().chain(url).filter(|part| !part.is_empty());
    parts.map(String::as_str).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines A, B... with these angles, of which the second is close to an old headline.
    fn report(angles: &[Option<&str>]) -> Report {
        let line = |(text, angle): (char, &Option<&str>)| Suggestion {
            angle: angle.map(String::from),
            close_to: (text == 'B').then(|| "Old B".into()),
            why: "Satire, not news.".into(),
            ..Suggestion::new(text, Satire, "script", 0.5)
        };
        Report { suggestions: ('A'..).zip(angles).map(line).collect(), ..Report::default() }
    }

    fn text(report: &Report) -> String {
        report.text(Palette::default()).join("\n")
    }

    #[test]
    fn satire_is_labelled_once_flagged_and_followed_by_its_context() {
        let passage = Passage {
            title: String::new(),
            source: "index".into(),
            url: Some("https://example.org/pão".into()),
            text: "Bread is baked.".into(),
        };
        let report = Report { context: vec![passage], ..report(&[Some("bread"), None]) };
        let expected = "\
Satire, not news.
 1. A  (0.50, on bread)
 2. B  (0.50)
    Close to “Old B”
Context
    Bread is baked.
    — index, https://example.org/pão";
        assert_eq!(text(&report), expected);

        let row = columns(Satire, 2).into_iter().zip(report.cells());
        let filled: Vec<_> = row
            .filter(|(_, cell)| !cell.is_empty())
            .map(|(name, cell)| name + "=" + &cell)
            .collect();
        let expected = "context=index, https://example.org/pão \
            line_1=A style_1=satire method_1=script score_1=0.5 angle_1=bread \
            line_2=B style_2=satire method_2=script score_2=0.5 close_to_2=Old B";
        assert_eq!(filled.join(" "), expected);
    }

    #[test]
    fn a_long_list_is_grouped_by_angle_in_the_order_of_each_best_line() {
        let [zoo, ant] = [Some("zoo"), Some("ant")];
        let expected = "\
Satire, not news.
On zoo
 1. A  (0.50)
 5. E  (0.50)
Other angles
 2. B  (0.50)
    Close to “Old B”
On ant
 3. C  (0.50)
 4. D  (0.50)
 6. F  (0.50)";
        assert_eq!(text(&report(&[zoo, None, ant, ant, zoo, ant])), expected);
    }
}
