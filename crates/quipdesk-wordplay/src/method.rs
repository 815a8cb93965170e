//! The ways to find a line.

use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// How lines are found and ranked.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Draws on the other methods, over the whole bank, and ranks by how usable a line is.
    #[default]
    Best,
    /// Swaps in a word of the story, or one close to its subject, that sounds like the old one.
    Sound,
    /// An unchanged expression whose literal words belong to the story.
    Hook,
    /// An unchanged saying whose meaning suits the story.
    Meaning,
    /// Recommends by the share of words in common.
    Jaccard,
    /// Recommends by the cosine of word counts.
    Count,
    /// Recommends by the cosine of TF-IDF weights.
    Tfidf,
    /// Recommends by the cosine of averaged word vectors.
    Vectors,
    /// The same, with each word weighted by TF-IDF.
    VectorsTfidf,
    /// Recommends by the cosine of a sentence encoder's vectors.
    Encoder,
    /// Replaces an expression's rarest word with a story word or a neighbour of one.
    Substitution,
    /// Replaces two words, with a story word and the word that completes the analogy.
    Analogy,
    /// Replaces the two words whose difference is most like that of two story words.
    Vecdiff,
}

impl Method {
    /// Whether it is one of the paper's adaptations, which end in a [`Select`].
    pub fn adapts(self) -> bool {
        matches!(self, Self::Substitution | Self::Analogy | Self::Vecdiff)
    }

    /// Whether it can change an expression's words.
    pub fn bends(self) -> bool {
        self.adapts() || matches!(self, Self::Best | Self::Sound)
    }

    /// Whether vectors other than the language's own make any difference to it.
    pub fn uses_vectors(self) -> bool {
        self.adapts() || matches!(self, Self::Best | Self::Vectors | Self::VectorsTfidf)
    }

    /// Whether it is ranked by the fitted models rather than by similarity.
    pub(crate) fn is_ranked(self) -> bool {
        matches!(self, Self::Best | Self::Sound | Self::Hook | Self::Meaning)
    }
}

/// The similarity by which the paper's adaptations are finally ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Select {
    /// The cosine of TF-IDF weights.
    #[default]
    Tfidf,
    /// The cosine of averaged word vectors.
    Vectors,
    /// The cosine of a sentence encoder's vectors. It also picks the second third of the pool.
    Encoder,
}
