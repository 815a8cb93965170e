//! The rules that each language supplies beside its tables.

use crate::{Inflection, Language, Morph, Word, rewrite::Piece};

/// What differs between languages and cannot be looked up in a table.
pub(crate) trait Grammar: Sync + Send {
    /// The byte at which a clitic starts inside a written word, such as the "n't" of "don't".
    fn clitic_start(&self, _word: &str) -> Option<usize> {
        None
    }

    /// The form to look up for a word that a following clitic has altered.
    fn unbound(&self, _form: &str, _next: &str) -> Option<String> {
        None
    }

    /// The inflection that a verb's context calls for, where its form allows several.
    fn expected_inflection(&self, before: &[Word]) -> Option<Inflection>;

    /// Spells out the sound of a word that the pack does not list, in [`crate::Sound`]'s symbols.
    fn pronounce(&self, language: &Language, form: &str) -> String;

    /// Restores agreement around the word at `at`, which has replaced one with the features `old`.
    fn repair(&self, language: &Language, pieces: &mut [Piece], at: usize, old: Morph);

    /// Whether Title Case leaves the word in lower case.
    fn is_minor(&self, form: &str) -> bool;

    /// Whether the word takes a capital although it is not a name.
    fn is_always_capital(&self, _form: &str) -> bool {
        false
    }

    /// Whether the word can join the parts of one name, as in "Bank of England".
    fn joins_names(&self, form: &str) -> bool;
}
