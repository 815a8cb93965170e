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
    let (mut plain, mut rest, mut is_normal) = (String::with_capacity(text.len()), text, true);
    // Most text is long runs of ASCII, which are copied whole.
    while let Some(at) = rest.bytes().position(|byte| !(b' '..=b'~').contains(&byte)) {
        let mut others = rest[at..].chars();
        let other = others.next().map_or(' ', plain_form);
        is_normal &= is_always_normal(other);
        plain.push_str(&rest[..at]);
        plain.push(other);
        rest = others.as_str();
    }
    plain.push_str(rest);
    let plain = if is_normal { plain } else { normalize(&plain) };
    if plain.contains("  ") || plain.trim().len() < plain.len() {
        plain.split_whitespace().collect::<Vec<_>>().join(" ")
    } else {
        plain
    }
}

/// Latin letters and usual punctuation, none of which [`normalize`] would touch.
fn is_always_normal(c: char) -> bool {
    matches!(c, ' '..='~' | '¡'..='ſ' | '–'..='…') && !is_invisible(c)
}

/// Lower case with no accents, for comparing names.
pub fn fold(text: &str) -> impl Iterator<Item = char> {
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
