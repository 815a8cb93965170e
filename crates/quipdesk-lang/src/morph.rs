//! Parts of speech and the features that words inflect for.

use rkyv::{Archive, Deserialize, Portable, Serialize, bytecheck::CheckBytes};
use strum::{EnumString, VariantArray};

/// Declares a type made of single bytes, which a pack therefore stores as itself.
macro_rules! in_place {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Archive, Serialize, Deserialize, Portable, CheckBytes)]
        #[rkyv(as = Self)]
        #[bytecheck(crate = rkyv::bytecheck)]
        #[allow(missing_docs, reason = "the names are grammar's own")]
        $item
    )*};
}

in_place! {
    /// A Universal Dependencies part of speech.
    #[derive(EnumString, VariantArray)]
    #[strum(serialize_all = "UPPERCASE")]
    #[repr(u8)]
    pub enum Pos {
        Noun, Propn, Verb, Adj, Adv, Aux, Det, Adp, Pron, Num, Cconj, Sconj, Part, Intj, Punct, Sym,
        #[default]
        X,
    }

    /// Grammatical gender.
    #[derive(EnumString)]
    #[repr(u8)]
    pub enum Gender {
        #[default]
        #[strum(serialize = "")]
        Any,
        #[strum(serialize = "m")]
        Masculine,
        #[strum(serialize = "f")]
        Feminine,
    }

    /// Grammatical number.
    #[derive(EnumString)]
    #[repr(u8)]
    pub enum Number {
        #[default]
        #[strum(serialize = "")]
        Any,
        #[strum(serialize = "s")]
        Singular,
        #[strum(serialize = "p")]
        Plural,
    }

    /// Grammatical person.
    #[derive(EnumString)]
    #[repr(u8)]
    pub enum Person {
        #[default]
        #[strum(serialize = "")]
        Any,
        #[strum(serialize = "1")]
        First,
        #[strum(serialize = "2")]
        Second,
        #[strum(serialize = "3")]
        Third,
    }

    /// A verb's tense and mood, or an adjective's degree.
    #[derive(EnumString)]
    #[strum(serialize_all = "kebab-case")]
    #[repr(u8)]
    pub enum Inflection {
        #[default]
        #[strum(serialize = "")]
        Plain,
        Comparative, Superlative, Infinitive, Gerund, Participle,
        Present, Past, Imperfect, Pluperfect, Future, Conditional, Imperative,
        PresentSubjunctive, ImperfectSubjunctive, FutureSubjunctive,
    }

    /// The features of one word form.
    #[repr(C)]
    pub struct Morph {
        pub gender: Gender,
        pub number: Number,
        pub person: Person,
        pub inflection: Inflection,
    }
}

impl Pos {
    /// Whether words of this class carry a story's meaning: nouns, names, verbs and adjectives.
    pub fn is_content(self) -> bool {
        matches!(self, Self::Noun | Self::Propn | Self::Verb | Self::Adj)
    }

    /// Whether this is a noun or a name.
    pub fn is_nominal(self) -> bool {
        matches!(self, Self::Noun | Self::Propn)
    }

    /// Whether this is a verb, main or auxiliary.
    pub fn is_verbal(self) -> bool {
        matches!(self, Self::Verb | Self::Aux)
    }
}

impl Inflection {
    /// Whether a verb in this form agrees with a subject.
    pub fn is_finite(self) -> bool {
        self >= Self::Present
    }
}

impl Morph {
    /// Whether a word with these features could stand where one with `other`'s does.
    pub fn agrees(self, other: Self) -> bool {
        fn fits<T: Default + PartialEq>(a: T, b: T) -> bool {
            a == b || a == T::default() || b == T::default()
        }
        self.inflection == other.inflection
            && fits(self.gender, other.gender)
            && fits(self.number, other.number)
            && fits(self.person, other.person)
    }
}
