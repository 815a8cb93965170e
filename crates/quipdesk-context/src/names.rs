//! Whole names from a BERT tagger.

use std::ops::Range;

use quipdesk_neural::EntityTagger;

use crate::{EntityKind, Error};

/// A name's kind, and its place in bytes.
pub type Name = (EntityKind, Range<usize>);

/// Every mention of a name in each text.
///
/// The model reads "U.S." or "Jean-Luc" as several words and often tags only the first, or each
/// one apart. Such names are put together again.
pub fn tag_names(tagger: &EntityTagger, texts: &[&str]) -> Result<Vec<Vec<Name>>, Error> {
    let names = texts.iter().zip(tagger.tag(texts)?).map(|(text, pieces)| {
        whole_names(
            text,
            pieces.into_iter().map(|piece| (EntityKind::of_label(&piece.kind), piece.bytes)),
        )
    });
    Ok(names.collect())
}

fn whole_names(text: &str, pieces: impl Iterator<Item = Name>) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    for (kind, piece) in pieces {
        let end = word_end(text, piece.clone());
        match names.last_mut() {
            Some((_, name)) if matches!(text.get(name.end..piece.start), None | Some("" | "-")) => {
                name.end = name.end.max(end)
            }
            _ if text[piece.clone()].contains(char::is_alphanumeric) => {
                names.push((kind, piece.start..end))
            }
            _ => {}
        }
    }
    names
}

/// Where a name ends once the capitalised words joined to it, and an initial's point, are added.
fn word_end(text: &str, Range { start, mut end }: Range<usize>) -> usize {
    let is_joined = |rest: &&str| rest.starts_with(char::is_uppercase);
    while let Some(rest) = text[end..].strip_prefix(['.', '-', '&', '\'']).filter(is_joined) {
        end = text.len() - rest.trim_start_matches(char::is_alphanumeric).len();
    }
    let ends_in_initial = text[start..end].chars().nth_back(1) == Some('.');
    end + usize::from(ends_in_initial && text[end..].starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_a_name_are_joined_and_nothing_else() {
        let text = "U.S. aide Jean-Luc O'Neil met AT&T's Zoë at Chick-fil-A.";
        let pieces = ["U", "S", "Jean", "Luc O", "AT", "Zoë", "Chick", "fil"].map(|piece| {
            let start = text.find(piece).unwrap();
            (EntityKind::Misc, start..start + piece.len())
        });
        let names = whole_names(text, pieces.into_iter());
        let names: Vec<_> = names.into_iter().map(|(_, bytes)| &text[bytes]).collect();
        assert_eq!(names, ["U.S.", "Jean-Luc O'Neil", "AT&T", "Zoë", "Chick-fil-A"]);
    }
}
