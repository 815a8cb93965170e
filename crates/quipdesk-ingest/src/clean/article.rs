//! Finds the headline and the body in whatever text a story came as.

use super::debris::{self, Outlet};
use super::markup::plain_text;
use super::unicode::tidy;
use crate::limits::STORY_BYTES;
use crate::{Cause, Limit, http, parse_date};

/// Anything longer is an article, and its first sentence stands in for the headline.
const HEADLINE_CHARS: usize = 300;
/// Fewer letters make a kicker, as in `Banca. Lucros sobem`.
const SHORTEST_SENTENCE: usize = 15;
/// No editor wraps lines shorter than this.
const SHORTEST_WRAP: usize = 50;

/// A story's text, cleaned.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Article {
    pub headline: String,
    /// A paragraph a line.
    pub body: String,
}

impl Article {
    /// Cleans a headline and a body, either of which may be missing.
    pub fn new(headline: &str, body: &str, outlet: Outlet) -> Result<Self, Cause> {
        Limit::Story.check(headline.len() + body.len(), STORY_BYTES)?;
        let title = tidy(&plain_text(headline)?);
        let mut body = paragraphs(&plain_text(body)?);
        // Scrapers put the link where they found no title.
        let is_stand_in = http::is_url(&title) && !body.is_empty();
        let title = if is_stand_in || !title.contains(char::is_alphanumeric) {
            take_headline(&mut body)
        } else if fits_headline(&title) {
            title
        } else {
            let mut article = paragraphs(&plain_text(headline)?);
            let title = take_headline(&mut article);
            if body.is_empty() {
                body = article;
            }
            title
        };
        if http::is_url(&title) {
            return Err(Cause::OnlyLink);
        }
        if !title.contains(char::is_alphanumeric) {
            return Err(Cause::EmptyStory);
        }
        let headline = debris::strip(&title, outlet);
        if body.first().is_some_and(|first| *first == title || *first == headline) {
            body.remove(0);
        }
        Ok(Self { headline, body: body.join("\n") })
    }

    /// Cleans a title and a body without making either out of the other.
    pub fn as_titled(title: &str, body: &str) -> Result<Self, Cause> {
        Limit::Story.check(title.len() + body.len(), STORY_BYTES)?;
        let (headline, body) = (tidy(&plain_text(title)?), paragraphs(&plain_text(body)?));
        if headline.is_empty() && body.is_empty() {
            return Err(Cause::EmptyStory);
        }
        Ok(Self { headline, body: body.join("\n") })
    }
}

fn fits_headline(text: &str) -> bool {
    text.chars().nth(HEADLINE_CHARS).is_none()
}

/// Tidy paragraphs, with the lines that an editor or a mail program wrapped joined again.
fn paragraphs(text: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut previous = String::new();
    for line in text.lines().flat_map(|line| line.split(['\r', '\u{2028}', '\u{2029}'])).map(tidy) {
        // A first line with no full stop is a headline, however long.
        let after_first = paragraphs.len() == 1 && paragraphs[0] == previous;
        let unfinished = previous.len() >= SHORTEST_WRAP && !ends_sentence(&previous);
        let continues = line.starts_with(char::is_lowercase) && !http::is_url(&line)
            || previous.ends_with(',')
            || unfinished && !after_first;
        match paragraphs.last_mut() {
            _ if line.is_empty() => {}
            Some(paragraph) if continues && !previous.is_empty() => paragraph.extend([" ", &line]),
            _ => paragraphs.push(line.clone()),
        }
        previous = line;
    }
    paragraphs
}

/// Drops the page furniture above the headline and returns the headline.
fn take_headline(paragraphs: &mut Vec<String>) -> String {
    let is_furniture = |line: &str| {
        let is_date = line.split(' ').count() <= 3 && parse_date(line).is_some();
        is_date
            || http::is_url(line)
            || debris::is_furniture(line)
            || !line.contains(char::is_alphabetic)
    };
    paragraphs.drain(..paragraphs.iter().position(|line| !is_furniture(line)).unwrap_or(0));
    let Some(first) = paragraphs.first() else { return String::new() };
    if fits_headline(first) && (paragraphs.len() == 1 || !first.ends_with('.')) {
        return paragraphs.remove(0).trim_start_matches("# ").into();
    }
    first_sentence(first).into()
}

/// The first sentence, or as many of its words as fit in a headline.
fn first_sentence(paragraph: &str) -> &str {
    let limit = paragraph.char_indices().nth(HEADLINE_CHARS).map(|(at, _)| at);
    let opening = &paragraph[..limit.unwrap_or(paragraph.len())];
    let mut breaks = opening.match_indices(' ').map(|(at, _)| at);
    let end = breaks.clone().find(|&at| {
        let word = opening[..at].rsplit(' ').next().unwrap_or_default();
        ends_sentence(word)
            && opening[..at].matches(char::is_alphabetic).count() >= SHORTEST_SENTENCE
            && !is_abbreviation(word)
            && !opening[at + 1..].starts_with(char::is_lowercase)
    });
    end.or(limit.and(breaks.next_back())).map_or(opening, |end| &opening[..end])
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', ')', '»']).ends_with(['.', '!', '?', '…'])
}

/// `Dr.`, `Prof.`, `U.S.`: taking a short name for one only makes the headline longer.
fn is_abbreviation(word: &str) -> bool {
    word.strip_suffix('.').is_some_and(|stem| {
        stem.contains('.') || stem.chars().count() <= 4 && stem.starts_with(char::is_uppercase)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pasted(text: &str) -> [String; 2] {
        let article = Article::new("", text, Outlet::default()).unwrap();
        [article.headline, article.body]
    }

    #[test]
    fn line_breaks_do_not_change_the_story() {
        let expected = ["Otters take over marina", "Boats were boarded at dawn.\nNobody was hurt."];
        let pastes = [
            "Otters take over marina\nBoats were boarded at dawn.\nNobody was hurt.",
            "\r\nOtters take over marina\r\n\r\nBoats were boarded\r\nat dawn.\r\n\r\nNobody was hurt.",
            "# Otters take\nover marina\n\nBoats were boarded at dawn.\n\n\nNobody was hurt.\n",
            "Analysis\n4 min read\n25 March 2024\nOtters take over marina - BBC News\n\
             Boats were boarded at dawn.\nNobody was hurt.",
        ];
        for paste in pastes {
            assert_eq!(pasted(paste), expected, "{paste:?}");
        }
    }

    #[test]
    fn the_first_sentence_stands_in_for_a_missing_headline() {
        let text = format!("A Dra. Sá abriu a loja.{}", " Vendeu pão toda a manhã.".repeat(20));
        assert_eq!(pasted(&text), ["A Dra. Sá abriu a loja.", &text]);
    }

    #[test]
    fn a_link_for_a_title_gives_way_to_the_text() {
        let article = Article::new("https://example.com/a", "Otters win.", Outlet::default());
        assert_eq!(article.unwrap().headline, "Otters win.");
    }

    #[test]
    fn a_headline_of_two_sentences_stays_whole() {
        let headline = "Banca. Lucros sobem outra vez.";
        assert_eq!(pasted(headline), [headline, ""]);
    }

    #[test]
    fn an_endless_sentence_is_cut_between_words() {
        let [headline, _] = pasted(&"ação ".repeat(200));
        assert_eq!(headline, ["ação"; 60].join(" "));
    }
}
