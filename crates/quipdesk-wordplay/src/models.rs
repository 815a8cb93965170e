//! The fitted parts of the default method.

use std::{collections::BTreeMap, sync::LazyLock};

use quipdesk_lang::{
    Lang, NetworkWeights, VectorTable,
    pack::{Format, Pack},
};
use rkyv::{Archive, Serialize};

/// Everything that `cargo xtask fit` learns for one language.
#[derive(Default, Archive, Serialize)]
pub struct Models {
    /// How much of a story's subject each word carries.
    pub salience: NetworkWeights,
    /// A story's situations, then whether it is good news, then whether bad.
    pub situations: NetworkWeights,
    /// The weight of each feature of an expression's fit.
    pub fit: Vec<f32>,
    /// For each expression, by its text, the direction of the stories that it gets picked for.
    pub tastes: VectorTable,
    /// Each expression's key, its row of `tastes`, and how readily it is picked. In key order.
    pub appeal: Vec<(u64, u32, f32)>,
    /// The log-sum-exp of the bank's pulls on a story that nothing fits well.
    pub least_bar: f32,
    /// Swaps known to land: the new word, the old one, and the keys of the expressions they were
    /// made in.
    pub puns: BTreeMap<String, BTreeMap<String, Vec<u64>>>,
    /// The logit that a candidate is usable.
    pub ranker: NetworkWeights,
}

impl Format for Models {
    const MAGIC: &[u8; 12] = b"quipdesk-wpm";
    const VERSION: u32 = 1;
}

impl Models {
    /// The models that ship with quipdesk.
    pub fn built_in(lang: Lang) -> &'static ArchivedModels {
        static EN: LazyLock<Pack<Models>> =
            LazyLock::new(|| Pack::embedded(quipdesk_pack_wordplay_en::MODELS));
        static PT: LazyLock<Pack<Models>> =
            LazyLock::new(|| Pack::embedded(quipdesk_pack_wordplay_pt::MODELS));
        match lang {
            Lang::En => &EN,
            Lang::Pt => &PT,
        }
    }
}

impl ArchivedModels {
    /// An expression's row of `tastes` and its appeal, if it was in the bank at fitting.
    pub(crate) fn appeal(&self, key: u64) -> Option<(u32, f32)> {
        let found =
            &self.appeal[self.appeal.binary_search_by_key(&key, |row| row.0.to_native()).ok()?];
        Some((found.1.to_native(), found.2.to_native()))
    }
}
