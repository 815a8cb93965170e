//! Decides which new story, if any, gets a post.

use quipdesk_core::{Assignment, Brief, Rejection, Report, Screen, Story};

use crate::{Event, Post, Skip, State, words::Words};

/// A story that has not been considered yet.
pub(crate) struct Candidate {
    /// The address of the feed that brought it.
    pub feed: String,
    pub story: Story,
    pub is_live: bool,
}

impl Candidate {
    /// Why it is not worth writing for. The brief's avoided words are the muted ones.
    pub fn objection(&self, brief: &Brief) -> Option<Skip> {
        if self.is_live {
            return Some(Skip::LiveBlog);
        }
        let words = Words::of(&format!("{} {}", self.story.headline, self.story.opening()));
        brief.avoid.iter().find(|word| words.contain(word)).cloned().map(Skip::Muted)
    }
}

/// The post that a story would get. A line close to one in the owner's archive is passed over.
pub(crate) fn draft(story: &Story, brief: &Brief, report: Report) -> Result<Post, Skip> {
    if let Some(reason) = report.error.map(Skip::Unwritten).or(report.withheld.map(Skip::Withheld))
    {
        return Err(reason);
    }
    let caution = screen_headline(story, brief)?;
    let line = report.suggestions.into_iter().find(|line| line.close_to.is_none());
    let line = line.filter(|line| line.score >= brief.min_score).ok_or(Skip::Weak)?;
    Ok(Post {
        source: line.joke().map(String::from),
        line: line.text,
        style: line.style,
        headline: story.headline.clone(),
        link: story.url.clone().unwrap_or_default(),
        lang: report.lang.map(|lang| lang.to_string()),
        score: line.score,
        why: line.why,
        caution: report.caution.or(caution),
        ..Post::default()
    })
}

/// The headline is posted too, so it faces the same screen as the line. Gives a caution.
fn screen_headline(story: &Story, brief: &Brief) -> Result<Option<String>, Skip> {
    let brief = Brief { max_chars: None, ..brief.clone() };
    let assignment =
        Assignment::new(story, &brief).map_err(|error| Skip::Unwritten(error.to_string()))?;
    match Screen::new(&assignment).check(&story.headline) {
        Ok(()) | Err(Rejection::TooLong) => Ok(None),
        Err(Rejection::Slur(_)) => Err(Skip::Slur),
        Err(Rejection::Avoided(word)) => Err(Skip::Muted(word)),
        Err(Rejection::Profanity(word) | Rejection::Accusation(word)) => {
            Ok(Some(format!("the headline may offend ({word})")))
        }
    }
}

/// The best draft. Where posts need no approval but that one needs a person, it waits for one,
/// and the best of those that do not goes out.
pub(crate) fn pick(mut drafts: Vec<Post>, approve: bool, tell: &mut dyn FnMut(Event)) -> Vec<Post> {
    drafts.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut picks = Vec::<Post>::new();
    for draft in drafts {
        let needs_review = approve || draft.caution.is_some();
        let is_picked = match &picks[..] {
            [] => true,
            [best] => {
                let repeats = best.source.is_some() && best.source == draft.source;
                best.state == State::Waiting && !needs_review && !repeats
            }
            _ => false,
        };
        if is_picked {
            let state = if needs_review { State::Waiting } else { State::Approved };
            picks.push(Post { state, ..draft });
        } else {
            tell(Event::Skipped { headline: draft.headline, reason: Skip::Outdone });
        }
    }
    picks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picks(approve: bool, drafts: &[(&str, f32, bool)]) -> Vec<String> {
        let drafts = drafts.iter().map(|&(source, score, is_delicate)| Post {
            source: Some(source.into()),
            score,
            caution: is_delicate.then(String::new),
            ..Post::default()
        });
        let picks = pick(drafts.collect(), approve, &mut drop);
        picks.into_iter().map(|post| format!("{} {}", post.source.unwrap(), post.state)).collect()
    }

    #[test]
    fn the_best_line_wins() {
        let drafts = [("a", 0.5, true), ("b", 0.9, false), ("c", 0.7, false)];
        assert_eq!(picks(true, &drafts), ["b waiting"]);
        assert_eq!(picks(false, &drafts), ["b approved"]);
    }

    #[test]
    fn a_caution_waits_without_silencing_the_bot() {
        let drafts = [("a", 0.9, true), ("b", 0.8, true), ("a", 0.7, false), ("c", 0.6, false)];
        assert_eq!(picks(false, &drafts), ["a waiting", "c approved"]);
        assert_eq!(picks(true, &drafts), ["a waiting"]);
    }
}
