//! Picks the few lines to show.

use std::collections::BTreeSet;

use quipdesk_lang::plain_words;

use crate::{Assignment, Screen, Suggestion};

/// The best lines that pass the screen, in the house style. They differ in source and in hook,
/// unless there would otherwise be too few.
pub fn shortlist(
    assignment: &Assignment,
    offered: impl Iterator<Item = Suggestion>,
) -> Vec<Suggestion> {
    let (brief, screen) = (assignment.brief, Screen::new(assignment));
    let passed = offered
        .take_while(|line| line.score >= brief.min_score)
        .filter(|line| {
            line.source.as_ref().is_none_or(|source| !brief.used_sources.contains(source))
        })
        .map(|line| styled(assignment, line))
        .filter(|line| screen.check_suggestion(line).is_ok());
    let (mut kept, mut repeats) = (Vec::<Suggestion>::new(), Vec::new());
    for line in passed {
        if kept.len() == brief.count {
            break;
        }
        let repeats_one = kept.iter().any(|other| {
            same_source(&line, other) || (line.hook.is_some() && line.hook == other.hook)
        });
        if repeats_one { &mut repeats } else { &mut kept }.push(line);
    }
    for allow_same_source in [false, true] {
        for line in &repeats {
            let clashes = |other: &Suggestion| {
                other.text == line.text || (!allow_same_source && same_source(line, other))
            };
            if kept.len() < brief.count && !kept.iter().any(clashes) {
                kept.push(line.clone());
            }
        }
    }
    kept.sort_by(|a, b| b.score.total_cmp(&a.score));
    kept
}

/// Two wordings of one saying, such as "Cloud nine" and "On cloud nine", are the same source.
fn same_source(a: &Suggestion, b: &Suggestion) -> bool {
    let [a, b]: [BTreeSet<String>; 2] =
        [a, b].map(|line| line.source.iter().flat_map(|source| plain_words(source)).collect());
    2 * a.intersection(&b).count() > a.union(&b).count()
}

fn styled(assignment: &Assignment, mut line: Suggestion) -> Suggestion {
    let language = assignment.language();
    if let Some(region) = assignment.locale.region {
        line.text = language.respell(&line.text, region);
    }
    if let Some(case) = assignment.brief.case {
        line.text = language.recase(&line.text, case);
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Brief, Story, Style};

    fn pick(brief: &Brief) -> Vec<String> {
        let offered = [
            ("Fee colours", "a", "fee", 0.9),
            ("Same source", "A!", "sky", 0.8),
            ("Same hook", "b", "fee", 0.7),
            ("Holy shit", "c", "wing", 0.6),
            ("On the fiddle", "e", "bow", 0.55),
            ("Fresh", "d", "jet", 0.5),
        ];
        let offered = offered.into_iter().map(|(text, source, hook, score)| Suggestion {
            source: Some(source.into()),
            hook: Some(hook.into()),
            sense: if text == "On the fiddle" { "committing fraud".into() } else { String::new() },
            ..Suggestion::new(text, Style::Wordplay, "sound", score)
        });
        let story = Story::new("Angela Merkel raises fees");
        shortlist(&Assignment::new(&story, brief).unwrap(), offered)
            .into_iter()
            .map(|line| line.text)
            .collect()
    }

    #[test]
    fn repeats_a_hook_and_then_a_source_only_to_fill_the_list() {
        let count = |count| Brief { count, ..Brief::default() };
        assert_eq!(pick(&count(2)), ["Fee colours", "Fresh"]);
        assert_eq!(pick(&count(3)), ["Fee colours", "Same hook", "Fresh"]);
        assert_eq!(pick(&count(9)), ["Fee colours", "Same source", "Same hook", "Fresh"]);
    }

    #[test]
    fn follows_the_brief() {
        let styled = Brief {
            locale: "en-US".parse().ok(),
            case: "title".parse().ok(),
            min_score: 0.85,
            ..Brief::default()
        };
        assert_eq!(pick(&styled), ["Fee Colors"]);
        assert_eq!(
            pick(&Brief { used_sources: ["a".into(), "A!".into()].into(), ..Brief::default() }),
            ["Same hook", "Fresh"]
        );
    }
}
