//! The `[makes/disputes]` syntax.

use std::mem;

/// Every combination costs a run of the writer.
pub const MOST_COMBINATIONS: usize = 64;
const EXCERPT_CHARS: usize = 24;
const ESCAPED: [char; 4] = ['[', ']', '/', '\\'];
/// No space is left before these when an alternative is empty.
const CLOSERS: [char; 9] = [' ', '\n', ',', '.', ';', ':', '!', '?', ')'];

/// A text with alternatives in square brackets. Brackets that hold no slash are ordinary text.
#[derive(Debug)]
pub struct Template {
    /// Each choice, after the fixed text that leads to it.
    choices: Vec<(String, Vec<String>)>,
    ending: String,
}

/// One way of reading a [`Template`].
#[derive(Debug)]
pub struct Combination<'a> {
    /// The text with one alternative from each bracket.
    pub text: String,
    /// Wherever it does not take the first alternative: that one, and its own.
    pub swaps: Vec<[&'a str; 2]>,
}

/// Why a text's alternatives cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}, at character {position}: {excerpt}")]
pub struct SyntaxError {
    /// Of the bracket at fault, in characters from 1.
    pub position: usize,
    excerpt: String,
    fault: Fault,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error(r"a bracket is not closed on its line (\[ is a plain one)")]
    Unclosed,
    #[error(r"a bracket was never opened (\] is a plain one)")]
    Unopened,
    #[error(r"brackets cannot nest (\[ is a plain one)")]
    Nested,
    #[error("the alternatives make more than {MOST_COMBINATIONS} combinations")]
    TooMany,
}

impl Template {
    /// A text that is taken as it is, brackets and all.
    pub fn literal(text: &str) -> Self {
        Self { choices: Vec::new(), ending: text.into() }
    }

    /// Reads the alternatives in a text. A backslash makes a bracket, slash or backslash plain.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let fail = |fault, at: usize| {
            let rest = text.chars().skip(at).take_while(|&c| c != '\n');
            SyntaxError { position: at + 1, excerpt: rest.take(EXCERPT_CHARS).collect(), fault }
        };
        let mut template = Self::literal("");
        // Where the open bracket stands, and the alternatives in it that are complete.
        let mut open: Option<(usize, Vec<String>)> = None;
        let mut piece = String::new();
        let mut characters = text.chars().enumerate().peekable();
        while let Some((at, character)) = characters.next() {
            match (character, &mut open) {
                ('\\', _) => {
                    let escaped = characters.next_if(|(_, next)| ESCAPED.contains(next));
                    piece.push(escaped.map_or('\\', |(_, next)| next));
                }
                ('[', Some(_)) => return Err(fail(Fault::Nested, at)),
                ('[', None) => {
                    template.ending += &mem::take(&mut piece);
                    open = Some((at, Vec::new()));
                }
                ('/', Some((_, alternatives))) => alternatives.push(mem::take(&mut piece)),
                (']', None) => return Err(fail(Fault::Unopened, at)),
                (']', Some((start, alternatives))) => {
                    alternatives.push(mem::take(&mut piece));
                    template.push(mem::take(alternatives));
                    if template.count() > MOST_COMBINATIONS {
                        return Err(fail(Fault::TooMany, *start));
                    }
                    open = None;
                }
                ('\n', Some(_)) => break,
                _ => piece.push(character),
            }
        }
        template.ending += &piece;
        open.map_or(Ok(template), |(start, _)| Err(fail(Fault::Unclosed, start)))
    }

    /// The text with the first alternative of each bracket.
    pub fn first(&self) -> String {
        self.combination(0).text
    }

    /// Every combination but the [first](Self::first). The earliest bracket varies fastest.
    pub fn others(&self) -> impl Iterator<Item = Combination<'_>> {
        (1..self.count()).map(|index| self.combination(index))
    }

    fn count(&self) -> usize {
        self.choices.iter().map(|(_, alternatives)| alternatives.len()).product()
    }

    fn push(&mut self, alternatives: Vec<String>) {
        match &alternatives[..] {
            [aside] => self.ending.extend(["[", aside, "]"]),
            _ => self.choices.push((mem::take(&mut self.ending), alternatives)),
        }
    }

    fn combination(&self, mut index: usize) -> Combination<'_> {
        let (mut pieces, mut swaps) = (Vec::new(), Vec::new());
        for (lead, alternatives) in &self.choices {
            let chosen = index % alternatives.len();
            index /= alternatives.len();
            pieces.extend([lead.as_str(), &alternatives[chosen]]);
            if chosen > 0 {
                swaps.push([alternatives[0].trim(), alternatives[chosen].trim()]);
            }
        }
        pieces.push(&self.ending);
        Combination { text: join(pieces), swaps }
    }
}

/// Joins pieces of text without the spaces that a missing word would leave behind.
pub fn join<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for piece in pieces {
        if piece.starts_with(CLOSERS) {
            text.truncate(text.trim_end_matches(' ').len());
        }
        let opens_line = text.is_empty() || text.ends_with('\n');
        text += if opens_line { piece.trim_start_matches(' ') } else { piece };
    }
    text.trim_end_matches(' ').into()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn texts(template: &str) -> Vec<String> {
        let template = Template::parse(template).unwrap();
        [template.first()].into_iter().chain(template.others().map(|it| it.text)).collect()
    }

    #[test]
    fn every_combination_is_read_with_tidy_spaces() {
        for (template, expected) in [
            ("[a/b] e [ç/d]", &["a e ç", "b e ç", "a e d", "b e d"][..]),
            ("It is [/not] so", &["It is so", "It is not so"]),
            (
                "[Sadly /]fares rise [again/].",
                &[
                    "Sadly fares rise again.",
                    "fares rise again.",
                    "Sadly fares rise.",
                    "fares rise.",
                ],
            ),
            ("It [makes / disputes] it", &["It makes it", "It disputes it"]),
            ("[/un]happy 24/7 [sic]", &["happy 24/7 [sic]", "unhappy 24/7 [sic]"]),
            (r"[AC\/DC/\[x\]] a\b\\", &[r"AC/DC a\b\", r"[x] a\b\"]),
        ] {
            assert_eq!(texts(template), expected);
        }
    }

    #[test]
    fn a_fault_is_placed_in_characters() {
        for (template, fault, position) in [
            ("Pão [sobe/desce", Fault::Unclosed, 5),
            ("[a/\nb]", Fault::Unclosed, 1),
            ("Pão sobe/desce]", Fault::Unopened, 15),
            ("[a/[b/c]]", Fault::Nested, 4),
            (&"[a/b]".repeat(100), Fault::TooMany, 31),
        ] {
            let error = Template::parse(template).unwrap_err();
            assert_eq!((error.fault, error.position), (fault, position), "{template}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn escaped_alternatives_come_back_as_written(words in vec(r"[aã\[\]/\\]{0,5}", 2..9)) {
            let escape = |c| if ESCAPED.contains(&c) { format!(r"\{c}") } else { c.to_string() };
            let escaped: Vec<String> = words.iter().map(|it| it.chars().map(escape).collect()).collect();
            prop_assert_eq!(texts(&format!("[{}]", escaped.join("/"))), words);
        }

        #[test]
        fn any_text_is_refused_at_a_bracket_or_keeps_to_the_limit(text in r"(\PC|[\[\]/\\ \n]|\[a/b\]){0,16}") {
            match Template::parse(&text) {
                Ok(template) => prop_assert!(template.others().count() < MOST_COMBINATIONS),
                Err(error) => prop_assert!(matches!(text.chars().nth(error.position - 1), Some('[' | ']'))),
            }
        }
    }
}
