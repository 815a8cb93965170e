//! The networks that read a headline.

use anyhow::Result;
use quipdesk_core::SensitivityModel;
use quipdesk_lang::{pack::Pack, plain_words};
use quipdesk_wordplay::{Situation, fitting::salience_inputs};
use serde_json::{Value, json};
use strum::VariantNames;

use super::Fitter;
use crate::{
    labels::{self, Labelled},
    paths,
};

impl Fitter {
    pub(super) fn fit_sensitivity(&self) -> Result<()> {
        let example = |headline: &str, class: &str, is_real| json!({"rows": self.rows(headline), "class": class, "real": is_real});
        let mut examples: Vec<Value> = self
            .stories
            .iter()
            .map(|story| example(&story.story.headline, &story.class, true))
            .collect();
        examples.extend(
            labels::classed("examples", self.lang)?
                .iter()
                .map(|(headline, class)| example(headline, class, false)),
        );
        self.fit("sensitivity", &examples)?;
        let network = Pack::new(&self.fitted::<SensitivityModel>("sensitivity")?);
        paths::write_pack(
            &paths::language_pack(self.lang).join("sensitivity.bin"),
            network.as_bytes(),
        )
    }

    pub(super) fn fit_gist(&self, stories: &[&Labelled]) -> Result<()> {
        let language = self.lang.language();
        let (mut words, mut headlines) = (Vec::new(), Vec::new());
        for (group, Labelled { story, subject, tags, .. }) in stories.iter().enumerate() {
            let sentence = language.analyse(&story.headline);
            let subject: Vec<String> = subject.iter().flat_map(|word| plain_words(word)).collect();
            for (at, inputs) in salience_inputs(language, &sentence) {
                words.push(json!({"group": group, "inputs": inputs, "targets": [subject.contains(&sentence.words[at].form)]}));
            }
            let targets: Vec<bool> = Situation::VARIANTS
                .iter()
                .chain(&["good", "bad"])
                .map(|name| tags.iter().any(|tag| tag == name))
                .collect();
            headlines.push(json!({"rows": self.rows(&story.headline), "targets": targets}));
        }
        self.fit("salience", &words)?;
        self.fit("situations", &headlines)
    }

    /// The vector row of each word, or -1.
    fn rows(&self, headline: &str) -> Vec<i64> {
        let language = self.lang.language();
        language
            .rows(&language.analyse(headline))
            .into_iter()
            .map(|(_, row)| row.map_or(-1, i64::from))
            .collect()
    }
}
