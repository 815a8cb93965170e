//! Reads one story.

use quipdesk_core::Story;

use crate::clean::{Article, Outlet};
use crate::formats::Content;
use crate::limits::STORY_BYTES;
use crate::{Cause, Error, Limit, ReadOptions, Source, Stories, http};

/// Reads a `TEXT` argument: a headline, a pasted article, or the URL of a page to fetch.
pub fn read_story(text: &str) -> Result<Story, Error> {
    match text.trim() {
        url if http::is_url(url) => read_pasted(&Source::Url(url.into())),
        _ => story_from_text(text),
    }
}

/// Finds the headline and body in a headline or a pasted article. It never fetches anything.
pub fn story_from_text(text: &str) -> Result<Story, Error> {
    let Article { headline, body } = Article::new("", text, Outlet::default())?;
    Ok(Story { headline, body, ..Story::default() })
}

/// Reads all of a source, usually [`Source::Stdin`], as one story whatever its line breaks.
///
/// A page or a JSON object is read as such, and a lone URL on standard input is fetched.
pub fn read_pasted(source: &Source) -> Result<Story, Error> {
    let locate = |cause: Cause| cause.within(source);
    let (content, progress) = Content::open(source).map_err(locate)?;
    let mut story = match content.into_prose() {
        Ok(text) => {
            let text = text.read(Limit::Story, STORY_BYTES).map_err(locate)?;
            if *source == Source::Stdin && http::is_url(text.trim()) {
                return read_story(&text);
            }
            story_from_text(&text).map_err(|error| locate(error.cause))?
        }
        Err(content) => {
            let options = ReadOptions::default();
            let mut rows = Stories::new(source, content, progress, &options).map_err(locate)?;
            match (rows.next(), rows.next()) {
                (Some(row), None) => row.story?,
                (Some(_), Some(_)) => return Err(locate(Cause::SeveralStories)),
                (None, _) => return Err(locate(Cause::EmptyStory)),
            }
        }
    };
    if let Source::Url(url) = source {
        story.url.get_or_insert_with(|| http::redact(url));
    }
    Ok(story)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_headline_is_only_cleaned() {
        assert_eq!(read_story(" Rates rise - BBC News\n").unwrap(), Story::new("Rates rise"));
    }

    #[test]
    fn text_with_no_words_is_an_error() {
        for text in ["", " \n", "\u{200b}", "?!"] {
            assert!(matches!(read_story(text).unwrap_err().cause, Cause::EmptyStory), "{text:?}");
        }
    }

    #[test]
    fn plain_text_never_reaches_the_network() {
        let error = story_from_text("https://news.invalid/a").unwrap_err();
        assert!(matches!(error.cause, Cause::OnlyLink));
    }

    #[test]
    fn several_lines_are_one_story_but_several_rows_are_not() {
        let story = read_pasted(&Source::memory("pipe", "Rates rise\nBanks cheer.")).unwrap();
        assert_eq!([story.headline, story.body], ["Rates rise", "Banks cheer."]);
        let error = read_pasted(&Source::memory("pipe", r#"["a", "b"]"#)).unwrap_err();
        assert!(matches!(error.cause, Cause::SeveralStories));
    }
}
