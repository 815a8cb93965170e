//! What are these words?
//!
//! A [`Language`] splits text into words, tags them in context and looks up their lemmas, sounds,
//! frequencies and vectors. It can also swap a word and repair the agreement that the swap breaks.
//! Its tables are embedded in the binary and read in place.
//!
//! ```
//! use quipdesk_lang::{Lang, Pos};
//!
//! let sentence = Lang::Pt.language().analyse("Bancos sobem as taxas");
//! let verb = &sentence.words[1];
//! assert_eq!((verb.lemma.as_str(), verb.tag), ("subir", Pos::Verb));
//! ```

pub mod build;
mod case;
mod detect;
mod en;
mod grammar;
mod language;
mod lexicon;
mod locale;
mod morph;
mod names;
mod network;
pub mod pack;
mod pt;
mod rewrite;
mod sentence;
mod sound;
mod tagger;
mod token;
pub mod vector_file;
mod vectors;

pub use case::{Case, capitalise};
pub use detect::{DetectError, detect};
pub use language::Language;
pub use lexicon::Reading;
pub use locale::{Lang, Locale, Region, UnknownLocale};
pub use morph::{Gender, Inflection, Morph, Number, Person, Pos};
pub use network::{Layer, Network, NetworkWeights, sigmoid};
pub use rewrite::Replacement;
pub use sentence::{ArchivedSentence, ArchivedWord, Sentence, Word};
pub use sound::{ArchivedSound, Likeness, Outline, Sound};
pub use token::{first_words, plain_words, sentences};
pub use vectors::{Direction, VectorTable, Vectors};
