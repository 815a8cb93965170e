//! Keeps text from commanding the terminal.

use std::borrow::Cow;

const ESCAPE: char = '\x1b';

/// The text without escape sequences, control codes and direction overrides.
///
/// Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let mut printable = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((at, command)) = rest.match_indices(is_command).next() {
        printable.push_str(&rest[..at]);
        rest = &rest[at + command.len()..];
        if command.starts_with(ESCAPE) {
            rest = after_sequence(rest).unwrap_or(rest);
        }
    }
    (printable + rest).into()
}

fn is_command(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Skips the arguments of an escape, which would be harmless but read as noise.
fn after_sequence(text: &str) -> Option<&str> {
    if let Some(arguments) = text.strip_prefix('[') {
        let last = arguments.trim_start_matches(|c| matches!(c, ' '..='?'));
        last.strip_prefix(|c| matches!(c, '@'..='~'))
    } else if text.starts_with(']') {
        text.find(['\x07', ESCAPE]).map(|end| &text[end..])
    } else {
        text.strip_prefix('\\')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_go_and_their_text_stays() {
        let texts = [
            "\x1b[1;31mpão\x1b[0m",
            "\x1b]0;new title\x07pão",
            "\x1b]8;;https://example.com\x1b\\pão\x1b]8;;\x1b\\",
            "p\x08\u{9b}ã\r\u{202e}o\x1b",
        ];
        assert_eq!(texts.map(printable), ["pão"; 4]);
    }

    #[test]
    fn clean_text_is_borrowed() {
        assert!(matches!(printable("東京\t[1m\n"), Cow::Borrowed("東京\t[1m\n")));
    }
}
