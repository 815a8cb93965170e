//! Knows when not to joke.
//!
//! Every word has a weight of its own, and a small network reads each beside its neighbours, so that
//! "bus crash" and "stocks crash" are told apart.

use std::sync::LazyLock;

use quipdesk_lang::{
    Lang, NetworkWeights, Sentence,
    pack::{Format, Pack},
};

use crate::Assignment;

/// A lede has more words to stumble on than the headlines that the network was fitted to, so it
/// must be this much surer of each output, in logits.
const LEDE_DOUBT: [f32; 2] = [5.0, 2.0];
/// The network's outputs. Each is fitted to pass zero at its threshold.
const GRIM: usize = 0;
const DELICATE: usize = 1;

/// Whether a story can be joked about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sensitivity {
    /// It can.
    Harmless,
    /// It needs a person's judgement, for the reason given.
    Borderline(String),
    /// It should not be, for the reason given.
    Grim(String),
}

impl Sensitivity {
    /// Judges a story by its headline and lede.
    pub fn of(assignment: &Assignment) -> Self {
        let lang = assignment.locale.lang;
        let lede = assignment.language().analyse(assignment.story.lede());
        let passages = [
            Passage::read(lang, &assignment.headline, [0.0; 2]),
            Passage::read(lang, &lede, LEDE_DOUBT),
        ];
        let trigger = |output| passages.iter().find_map(|passage| passage.trigger(output));
        if let Some(words) = trigger(GRIM) {
            Self::Grim(format!(
                "it seems to be about death, violence, abuse, disaster or grave illness ({words})"
            ))
        } else if let Some(words) = trigger(DELICATE) {
            Self::Borderline(format!("it may touch a delicate subject ({words})"))
        } else {
            Self::Harmless
        }
    }
}

/// A language's fitted classifier, as `cargo xtask fit` stores it.
#[derive(Default, rkyv::Archive, rkyv::Serialize, serde::Deserialize)]
pub struct SensitivityModel {
    network: NetworkWeights,
    /// Neighbouring words, as two vector rows of 16 bits each, in order.
    pairs: Vec<u32>,
    /// How grim each row of the language's vectors is, and then each pair, in units of `step`.
    weights: Vec<i8>,
    step: f32,
}

impl ArchivedSensitivityModel {
    /// How grim the word at `at` is, on its own and after the one before it.
    fn weight(&self, rows: &[(usize, Option<u32>)], at: usize) -> f32 {
        let half = |at: usize| rows[at].1.unwrap_or(u16::MAX.into());
        let pair = at.checked_sub(1).and_then(|before| {
            self.pairs.binary_search(&(half(before) << 16 | half(at)).into()).ok()
        });
        let first_pair = self.weights.len() - self.pairs.len();
        let places = [rows[at].1.map(|row| row as usize), pair.map(|pair| first_pair + pair)];
        places.into_iter().flatten().map(|place| f32::from(self.weights[place])).sum::<f32>()
            * self.step.to_native()
    }
}

impl Format for SensitivityModel {
    const MAGIC: &[u8; 12] = b"quipdesk-sns";
    const VERSION: u32 = 1;
}

fn model(lang: Lang) -> &'static ArchivedSensitivityModel {
    static EN: LazyLock<Pack<SensitivityModel>> =
        LazyLock::new(|| Pack::embedded(quipdesk_pack_en::SENSITIVITY));
    static PT: LazyLock<Pack<SensitivityModel>> =
        LazyLock::new(|| Pack::embedded(quipdesk_pack_pt::SENSITIVITY));
    match lang {
        Lang::En => &EN,
        Lang::Pt => &PT,
    }
}

/// A sentence as the model saw it.
struct Passage<'a> {
    sentence: &'a Sentence,
    /// The index of each word that was read, and how grim it is.
    words: Vec<(usize, f32)>,
    logits: Vec<f32>,
}

impl<'a> Passage<'a> {
    fn read(lang: Lang, sentence: &'a Sentence, doubt: [f32; 2]) -> Self {
        let (language, model) = (lang.language(), model(lang));
        let rows = language.rows(sentence);
        let words: Vec<_> =
            (0..rows.len()).map(|at| (rows[at].0, model.weight(&rows, at))).collect();
        let shift =
            words.iter().map(|word| word.1).sum::<f32>() / (words.len().max(1) as f32).sqrt();
        let logits = model.network.decide(language.responses(&model.network, &rows));
        Self {
            sentence,
            words,
            logits: logits
                .into_iter()
                .zip(doubt)
                .map(|(logit, doubt)| logit + shift - doubt)
                .collect(),
        }
    }

    /// If an output passes its threshold, the words that do most to raise it, quoted.
    fn trigger(&self, output: usize) -> Option<String> {
        let mut words = self.words.clone();
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        words.sort_by_key(|&(word, _)| !self.sentence.words[word].tag.is_content());
        let &(_, loudest) = words.first().filter(|_| self.logits[output] > 0.0)?;
        let telling = words
            .iter()
            .take(2)
            .filter(|&&(_, weight)| weight == loudest || weight > loudest / 2.0);
        let mut quoted: Vec<_> = telling
            .map(|&(word, _)| format!("“{}”", self.sentence.written(word..word + 1)))
            .collect();
        quoted.dedup();
        Some(quoted.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Brief, Story};

    fn judge(story: &Story) -> Sensitivity {
        Sensitivity::of(&Assignment::new(story, &Brief::default()).unwrap())
    }

    #[test]
    fn withholds_grim_stories_and_quotes_why() {
        for (headline, word) in
            [("Six dead in bus crash", "dead"), ("Incêndio faz três mortos em Braga", "mortos")]
        {
            let verdict = judge(&Story::new(headline));
            assert!(
                matches!(&verdict, Sensitivity::Grim(reason) if reason.contains(word)),
                "{verdict:?}"
            );
        }
    }

    #[test]
    fn figurative_violence_is_not_grim() {
        for headline in ["Stocks crash", "Startup kills its free plan", "Benfica arrasa rival"] {
            assert!(!matches!(judge(&Story::new(headline)), Sensitivity::Grim(_)), "{headline}");
        }
    }

    #[test]
    fn a_grim_lede_outweighs_a_mild_headline() {
        let mild = Story::new("Town cancels its summer fair");
        let body =
            "Two children were killed and a third badly injured when a ride collapsed on Friday."
                .into();
        assert_eq!(judge(&mild), Sensitivity::Harmless);
        assert!(matches!(judge(&Story { body, ..mild }), Sensitivity::Grim(_)));
    }

    #[test]
    fn a_war_at_a_distance_gets_a_caution() {
        let verdict = judge(&Story::new("War in Ukraine pushes up the price of wheat"));
        assert!(matches!(verdict, Sensitivity::Borderline(_)), "{verdict:?}");
    }
}
