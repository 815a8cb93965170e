//! What a drafter is told.

use quipdesk_core::{Assignment, Brief, Passage};
use quipdesk_lang::{Locale, first_words, sentences};

use crate::{prompt::one_line, terms::Terms};

const MOST_ANGLES: usize = 5;
/// From the story's own text, and then from each passage of context.
const BACKGROUND_SENTENCES: usize = 3;
const FEWEST_BACKGROUND_WORDS: usize = 6;
/// An encoder reads 512 tokens, and a chat server may cut a longer prompt without a word.
const DOCUMENT_WORDS: usize = 450;

/// A story boiled down to what a joke can be made from.
#[derive(Clone, Debug)]
pub struct Pitch<'a> {
    /// How many lines are wanted, with what seed and within what limits.
    pub brief: &'a Brief,
    /// The story's language and the readers' region.
    pub locale: Locale,
    /// The story in one sentence: its headline.
    pub premise: &'a str,
    /// A few sentences that add to it, from its own text and from its context.
    pub background: Vec<&'a str>,
    /// The story's opening followed by its context, as one text.
    pub document: String,
    /// Words for lines to use: the editor's, or else the story's own.
    pub angles: Vec<String>,
    /// The words that every line opens with. May be empty.
    pub start: &'a str,
}

impl<'a> Pitch<'a> {
    /// Reads a story and the passages that were retrieved for it.
    pub fn new(assignment: &'a Assignment, context: &'a [Passage], start: &'a str) -> Self {
        let Assignment { story, brief, locale, headline } = assignment;
        let (language, premise) = (assignment.language(), story.headline.as_str());
        let terms = Terms::in_sentence(language, headline);
        let texts = || [story.opening()].into_iter().chain(context.iter().map(|it| &*it.text));

        let closest = |text| {
            let adds = |sentence: &&str| {
                sentence.split_whitespace().count() >= FEWEST_BACKGROUND_WORDS
                    && !sentence.contains(premise.trim_end_matches('…'))
            };
            closest_sentence(sentences(locale.lang, text).filter(adds), &terms, *locale)
        };
        let background = texts().filter_map(closest).take(BACKGROUND_SENTENCES).collect();

        let repeats_headline = story.body.starts_with(premise.trim_end_matches('…'));
        let parts: Vec<_> =
            (!repeats_headline).then_some(premise).into_iter().chain(texts()).collect();
        let document = first_words(&one_line(&parts.join(" ")), DOCUMENT_WORDS).to_owned();

        let own = terms.subjects().into_iter().take(MOST_ANGLES).map(|term| term.text.clone());
        let asked: Vec<_> = brief.about.iter().map(|words| one_line(words)).collect();
        let angles = if asked.is_empty() { own.collect() } else { asked };
        Self { brief, locale: *locale, premise, background, document, angles, start: start.trim() }
    }

    /// How many more lines are wanted than the usual five.
    pub(crate) fn further_lines(&self) -> usize {
        self.brief.count.saturating_sub(Brief::default().count)
    }

    /// The same pitch with a summary in place of the article and its context.
    pub(crate) fn condensed(self, summary: &'a str) -> Self {
        let background = sentences(self.locale.lang, summary).take(BACKGROUND_SENTENCES).collect();
        Self { background, document: summary.into(), ..self }
    }
}

/// The first of the sentences that share most words with `terms`, unless none shares any.
pub(crate) fn closest_sentence<'a>(
    sentences: impl Iterator<Item = &'a str>,
    terms: &Terms,
    locale: Locale,
) -> Option<&'a str> {
    let shared =
        sentences.map(|text| (Terms::of(locale.lang.language(), text).shared(terms), text));
    let most = shared.filter(|&(shared, _)| shared > 0).min_by_key(|it| std::cmp::Reverse(it.0));
    most.map(|(_, sentence)| sentence)
}

#[cfg(test)]
mod tests {
    use quipdesk_core::Story;

    use super::*;

    #[test]
    fn takes_the_closest_sentence_of_the_story_and_of_each_passage() {
        let body =
            "It rained all day on Monday in town. The zoo says the flamingo is not for sale.";
        let story = Story { body: body.into(), ..Story::new("Zoo buys a flamingo") };
        let passage = |text: &str| Passage {
            title: String::new(),
            source: "index".into(),
            url: None,
            text: text.into(),
        };
        let context =
            ["Steel is an alloy of iron and carbon.", "A flamingo is a pink wading bird."];
        let (brief, passages) = (Brief::default(), context.map(passage));
        let assignment = Assignment::new(&story, &brief).unwrap();
        let pitch = Pitch::new(&assignment, &passages, "");
        assert_eq!(pitch.background, ["The zoo says the flamingo is not for sale.", context[1]]);
        assert_eq!(pitch.angles[0], "flamingo");
        assert_eq!(pitch.document, format!("Zoo buys a flamingo {body} {}", context.join(" ")));
    }

    #[test]
    fn the_editors_angles_replace_the_storys() {
        let story = Story::new("Zoo buys a flamingo");
        let brief = Brief { about: vec!["car\npark".into()], ..Brief::default() };
        let assignment = Assignment::new(&story, &brief).unwrap();
        assert_eq!(Pitch::new(&assignment, &[], "").angles, ["car park"]);
    }
}
