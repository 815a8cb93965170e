//! Says in plain words, and in the story's language, why a line fits.

use quipdesk_lang::{Lang, plain_words};

use crate::{
    Bank, Method,
    bank::ArchivedEntry,
    candidate::{Candidate, Swap},
    fit::Survey,
    search::HOOKED,
};

/// A situation is mentioned when the story is at least this likely to be of it.
const LIKELY_SITUATION: f32 = 0.15;

/// A line's explanation, and the word that ties it to the story.
pub(crate) struct Why {
    lang: Lang,
    sentences: Vec<String>,
    pub hook: Option<String>,
}

impl Why {
    /// Explains a candidate from the survey that found it, or else from the headline alone.
    pub fn new(
        bank: &Bank,
        candidate: &Candidate,
        survey: Option<&Survey>,
        headline: &str,
    ) -> Self {
        let mut why = Self { lang: bank.lang, sentences: Vec::new(), hook: None };
        let entry = bank.entry(candidate.entry);
        candidate.swaps.iter().for_each(|swap| why.explain_swap(entry, swap));
        match (survey, candidate.method) {
            (_, Method::Jaccard | Method::Count | Method::Tfidf) => {
                why.explain_shared_words(entry, headline)
            }
            (_, Method::Vectors | Method::VectorsTfidf | Method::Encoder) => {
                why.say("similar", &[])
            }
            (Some(survey), Method::Hook) => why.explain_imagery(entry, survey),
            _ => {}
        }
        if !entry.meaning.is_empty() && candidate.swaps.is_empty() {
            why.say("means", &[&entry.meaning]);
        }
        if let Some((situation, _)) = survey
            .and_then(|survey| survey.situation(entry))
            .filter(|likeliest| likeliest.1 >= LIKELY_SITUATION)
        {
            why.say("situation", &[phrase(bank.lang, situation.into())]);
        }
        if why.sentences.is_empty() {
            why.say("known", &[]);
        }
        why
    }

    pub fn text(&self) -> String {
        self.sentences.join(" ")
    }

    fn explain_swap(&mut self, entry: &ArchivedEntry, swap: &Swap) {
        let relation = match swap.likeness {
            None => "swap",
            Some(likeness) if likeness.distance == 0.0 => "homophone",
            Some(likeness) if likeness.rhymes => "rhyme",
            Some(_) => "sound",
        };
        let new = &swap.replacement;
        self.say(relation, &[&new.text, &entry.sentence.words[new.at].form]);
        if let Some(story_word) = &swap.keyword.via {
            self.say("evokes", &[&new.text, story_word]);
        }
        self.hook.get_or_insert_with(|| swap.keyword.lemma.clone());
    }

    fn explain_imagery(&mut self, entry: &ArchivedEntry, survey: &Survey) {
        let literal = survey.nearest(&entry.literal);
        self.hook = literal.map(|(term, ..)| term.to_owned());
        match (
            literal.filter(|(_, bearing, _)| bearing.near >= HOOKED),
            survey.nearest(&entry.subjects),
        ) {
            (Some((_, bearing, keyword)), _) if bearing.exact > 0.0 => {
                self.say("shares", &[&keyword.text])
            }
            (Some((term, _, keyword)), _) => self.say("evokes", &[term, &keyword.text]),
            (None, Some((_, _, keyword))) => self.say("imagery", &[&keyword.text]),
            (None, None) => {}
        }
    }

    fn explain_shared_words(&mut self, entry: &ArchivedEntry, headline: &str) {
        let in_story: Vec<String> = plain_words(headline).collect();
        let zipf = |word: &String| self.lang.language().zipf(word);
        let shared = plain_words(&entry.sentence.text).filter(|word| in_story.contains(word));
        match shared.min_by(|a, b| zipf(a).total_cmp(&zipf(b))) {
            Some(rarest) => self.say("shares", &[&rarest]),
            None => self.say("unshared", &[]),
        }
    }

    /// Adds a sentence of the pack, with each `{}` filled in order.
    fn say(&mut self, name: &str, words: &[&str]) {
        let parts = phrase(self.lang, name).split("{}");
        self.sentences.push(
            parts.zip(words.iter().chain([&""])).flat_map(|(part, word)| [part, word]).collect(),
        );
    }
}

fn phrase(lang: Lang, name: &str) -> &'static str {
    let reasons = match lang {
        Lang::En => quipdesk_pack_wordplay_en::REASONS,
        Lang::Pt => quipdesk_pack_wordplay_pt::REASONS,
    };
    reasons
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
        .expect("every pack has every phrase")
}

#[cfg(test)]
mod tests {
    use strum::VariantNames;

    use super::*;
    use crate::Situation;

    #[test]
    fn every_language_has_every_phrase_with_its_blanks() {
        let blanks = [
            ("homophone rhyme sound swap evokes", 2),
            ("shares imagery means situation", 1),
            ("similar unshared known", 0),
        ];
        let sentences = blanks
            .into_iter()
            .flat_map(|(names, blanks)| names.split(' ').map(move |name| (name, blanks)));
        for (name, blanks) in sentences.chain(Situation::VARIANTS.iter().map(|&name| (name, 0))) {
            assert!(
                Lang::ALL.iter().all(|&lang| phrase(lang, name).matches("{}").count() == blanks),
                "{name}"
            );
        }
    }
}
