//! Makes text that looks the same be the same.

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::printable;

/// Trimmed and composed (NFC), with no control codes or invisible characters.
pub(crate) fn normalize(text: &str) -> String {
    let visible = printable(text).replace(is_invisible, "");
    let visible = visible.trim();
    match is_nfc_quick(visible.chars()) {
        IsNormalized::Yes => visible.into(),
        _ => visible.nfc().collect(),
    }
}

/// Normalised onto one line, with single spaces and straight quotes.
pub(super) fn tidy(text: &str) -> String {
    if is_tidy_ascii(text.as_bytes()) {
        return text.trim().into();
    }
    let plain = normalize(&text.chars().map(plain_form).collect::<String>());
    let mut tidy = String::with_capacity(plain.len());
    for word in plain.split(' ').filter(|word| !word.is_empty()) {
        if !tidy.is_empty() {
            tidy.push(' ');
        }
        tidy.push_str(word);
    }
    tidy
}

/// Most lines of an English archive are. The folds have no early exit, so that they vectorise.
fn is_tidy_ascii(text: &[u8]) -> bool {
    let pairs = text.iter().zip(text.iter().skip(1));
    text.iter().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(byte))
        && pairs.fold(true, |is_single, (&a, &b)| is_single & ((a != b' ') | (b != b' ')))
}

/// Lower case with no accents, for comparing names.
pub(crate) fn fold(text: &str) -> impl Iterator<Item = char> {
    text.nfkd().filter(|&c| !is_combining_mark(c) && !is_invisible(c)).flat_map(char::to_lowercase)
}

fn plain_form(c: char) -> char {
    match c {
        // The control codes are Windows-1252 quotes that were once read as Latin-1.
        '‘' | '’' | '\u{91}' | '\u{92}' => '\'',
        '“' | '”' | '„' | '″' | '\u{93}' | '\u{94}' => '"',
        c if c.is_whitespace() => ' ',
        c => c,
    }
}

/// The zero-width joiners are spared: emoji and some scripts need them.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alike_spellings_become_one() {
        let typed = "\u{200b} “Pa\u{303}o”\u{a0}\t isn’t \x1b[1mbr\u{ad}ead\r\n";
        assert_eq!(tidy(typed), "\"Pão\" isn't bread");
    }

    #[test]
    fn meaningful_characters_stay() {
        for text in ["1.º lugar, 20 m²", "👩\u{200d}🚀 東京 – Ελλάδα"] {
            assert_eq!(tidy(text), text);
        }
    }
}
