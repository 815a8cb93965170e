//! A saying or title, as a row of the bank or of a user's list describes it.

use quipdesk_lang::{Lang, Region, plain_words};

use crate::Situation;

/// Longer text is no saying, and is more likely a file given by mistake.
const LONGEST: usize = 250;
const SAYING_KINDS: [&str; 4] = ["proverb", "idiom", "phrase", "catchphrase"];
const TITLE_KINDS: [&str; 11] = [
    "film", "movie", "book", "series", "song", "title", "filme", "livro", "série", "canção",
    "título",
];
const TONES: [(&str, i8); 6] =
    [("bad", -1), ("mau", -1), ("any", 0), ("qualquer", 0), ("good", 1), ("bom", 1)];

/// A well-known expression. Only its text is required; the rest helps to tell when it fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    /// The words, ready to stand as a headline.
    pub text: String,
    /// Whether it names a film, book, series or song.
    pub is_title: bool,
    /// From 1, obscure, to 5, known to everyone.
    pub fame: u8,
    /// The only region that knows it.
    pub region: Option<Region>,
    /// 1 if it announces good news, -1 if bad, 0 if either.
    pub tone: i8,
    /// The kinds of news that its figurative sense suits, best first.
    pub situations: Vec<Situation>,
    /// Its sense in plain words.
    pub meaning: String,
    /// Words found in the stories that its figurative sense suits.
    pub cues: String,
    /// The subjects on which its literal words make a pun.
    pub subjects: String,
}

/// A cell that does not hold what its column should.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} should be {expected}, not {found:?}")]
pub struct FieldError {
    field: &'static str,
    expected: &'static str,
    found: String,
}

impl Expression {
    /// The optional columns of a table of expressions.
    pub const FIELDS: [&str; 8] =
        ["kind", "fame", "region", "tone", "situations", "meaning", "cues", "subjects"];

    /// An expression of which only the words are known.
    pub fn new(text: &str) -> Result<Self, FieldError> {
        Self::from_row(text, |_| None)
    }

    /// Reads a row, given a way to get its non-empty cell for each of [`Self::FIELDS`].
    pub fn from_row<'a>(
        text: &str,
        cell: impl Fn(&str) -> Option<&'a str>,
    ) -> Result<Self, FieldError> {
        fn read<T>(
            (field, expected): (&'static str, &'static str),
            found: &str,
            parse: impl Fn(&str) -> Option<T>,
        ) -> Result<T, FieldError> {
            parse(found).ok_or_else(|| FieldError {
                field,
                expected,
                found: found.chars().take(40).collect(),
            })
        }
        let words = |text: &str| {
            let fits = text.contains(char::is_alphanumeric) && text.chars().count() <= LONGEST;
            fits.then(|| text.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let fame = |cell: &str| (1..=5).find(|&fame| cell.parse() == Ok(f32::from(fame)));
        let tone = |cell: &str| {
            TONES.iter().find(|tone| cell.eq_ignore_ascii_case(tone.0)).map(|tone| tone.1)
        };
        let situation = |name: String| {
            read(("situations", "names such as rise or delay"), &name, |name| name.parse().ok())
        };
        let region = |found| read(("region", "GB, US, PT or BR"), found, |cell| cell.parse().ok());
        let free_text = |field| cell(field).unwrap_or_default().chars().take(LONGEST).collect();
        // "proverb" can head the text column, so a table that lacks one may offer its kinds instead.
        if SAYING_KINDS.iter().chain(&TITLE_KINDS).any(|kind| text.eq_ignore_ascii_case(kind)) {
            return read(("an expression", "in a column headed text"), text, |_| None);
        }
        Ok(Self {
            text: read(("an expression", "words, in 250 characters at most"), text, words)?,
            is_title: cell("kind").is_some_and(|kind| {
                TITLE_KINDS.iter().any(|title| kind.eq_ignore_ascii_case(title))
            }),
            fame: read(("fame", "1 to 5"), cell("fame").unwrap_or("5"), fame)?,
            region: cell("region").map(region).transpose()?,
            tone: read(("tone", "good, bad or any"), cell("tone").unwrap_or("any"), tone)?,
            situations: plain_words(cell("situations").unwrap_or_default())
                .map(situation)
                .collect::<Result<_, _>>()?,
            meaning: free_text("meaning"),
            cues: free_text("cues"),
            subjects: free_text("subjects"),
        })
    }

    /// Whether the words could be in `lang`: they are not far commoner in another language.
    pub fn could_be(&self, lang: Lang) -> bool {
        let words: Vec<String> = plain_words(&self.text).collect();
        let commonness = |lang: Lang| {
            words.iter().map(|word| lang.language().zipf(word)).sum::<f32>() / words.len() as f32
        };
        Lang::ALL.into_iter().all(|other| commonness(other) < commonness(lang) + 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(field: &'static str, value: &'static str) -> Result<Expression, FieldError> {
        Expression::from_row("Água  mole", |name| (name == field).then_some(value))
    }

    #[test]
    fn reads_cells_in_any_letter_case() {
        assert_eq!(
            with("situations", "Rise, delay").unwrap().situations,
            [Situation::Rise, Situation::Delay]
        );
        assert_eq!(with("tone", "Bad").unwrap().tone, -1);
        assert_eq!(with("fame", "4.0").unwrap().fame, 4);
        assert_eq!(
            with("kind", "Film").map(|row| (row.is_title, row.text)),
            Ok((true, "Água mole".into()))
        );
    }

    #[test]
    fn names_the_cell_that_is_wrong() {
        assert_eq!(with("fame", "9").unwrap_err().to_string(), "fame should be 1 to 5, not \"9\"");
        assert!(Expression::new("?!").is_err() && Expression::new(&"long ".repeat(60)).is_err());
        assert!(Expression::new("Idiom").unwrap_err().to_string().contains("column headed text"));
    }

    #[test]
    fn sorts_a_mixed_list_by_language() {
        let saying = Expression::new("Quem espera sempre alcança").unwrap();
        assert!(saying.could_be(Lang::Pt) && !saying.could_be(Lang::En));
    }
}
