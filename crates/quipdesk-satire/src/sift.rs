//! Drops the drafts that must not be shown or are not worth judging.

use std::collections::BTreeSet;

use quipdesk_core::{Assignment, Brief, Passage, Screen, Sensitivity, Story};
use quipdesk_lang::{capitalise, pack::Pack, plain_words};

use crate::{Draft, Pitch, Seen, prompt::one_line, strangers::Cast, terms::Terms};

const FEWEST_WORDS: usize = 4;
const MOST_WORDS: usize = 30;
/// With fewer content words of its own, a line only says the story again.
const FEWEST_FRESH_WORDS: usize = 2;

/// A draft that may be shown.
pub(crate) struct Candidate {
    pub text: String,
    /// The editor's or the story's word that it uses.
    pub angle: Option<String>,
    pub fluency: Option<f32>,
    pub terms: Terms,
    /// Its content words that the story lacks.
    pub twist: Terms,
}

/// Why a draft is dropped.
#[derive(Debug, PartialEq, Eq)]
enum Fault {
    /// The screen that every style shares stops it.
    Screened,
    Stranger,
    Grim,
    Copy,
    /// Its twist has been used on another story.
    Retold,
    Malformed,
    Restatement,
    /// It lacks the word that the editor asked for.
    OffAngle,
}

/// The rules for one story's drafts.
pub(crate) struct Sieve<'a> {
    pitch: &'a Pitch<'a>,
    screen: Screen<'a>,
    cast: Cast,
    story: Terms,
    /// The lines that were used before.
    told: Vec<Terms>,
    seen: &'a [Pack<Seen>],
    /// Whether to drop lines that are merely poor. The paper's models show theirs.
    is_choosy: bool,
}

impl<'a> Sieve<'a> {
    pub fn new(
        assignment: &'a Assignment,
        pitch: &'a Pitch,
        context: &[Passage],
        seen: &'a [Pack<Seen>],
        is_choosy: bool,
    ) -> Self {
        let Assignment { story, brief, locale, headline } = assignment;
        let screen = Screen::new(assignment);
        let retrieved = context.iter().flat_map(|passage| [&*passage.title, &passage.text]);
        let mut cast =
            Cast::new(locale.lang, [&*story.headline, &story.body].into_iter().chain(retrieved));
        brief.about.iter().map(String::as_str).chain([pitch.start]).for_each(|it| cast.invite(it));
        // Any words or motive invented for a suspect could read as a confession.
        if screen.story_alleges() {
            cast.dismiss_people();
        }
        let story = Terms::in_sentence(assignment.language(), headline);
        let told =
            brief.used_sources.iter().map(|line| Terms::of(assignment.language(), line)).collect();
        Self { pitch, screen, cast, story, told, seen, is_choosy }
    }

    /// The drafts that pass, each once and in the same order.
    pub fn sift(&self, drafts: Vec<Draft>) -> Vec<Candidate> {
        let mut met = BTreeSet::new();
        let is_new = |draft: &Draft| met.insert(plain_words(&draft.text).collect::<Vec<_>>());
        drafts.into_iter().filter(is_new).filter_map(|draft| self.pass(draft).ok()).collect()
    }

    fn pass(&self, Draft { text, angle, fluency }: Draft) -> Result<Candidate, Fault> {
        let (language, text) = (self.pitch.locale.lang.language(), tidy(&text));
        let line = language.analyse(&text);
        let terms = Terms::in_sentence(language, &line);
        let twist = terms.without(&self.story);
        let uses = |angle: &String| {
            Terms::of(language, angle).shared(&terms) > 0
                || plain_words(&text).any(|word| word == angle.to_lowercase())
        };
        let angle = angle.into_iter().chain(self.pitch.angles.iter().cloned()).find(uses);

        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        require(!line.words.is_empty(), Fault::Malformed)?;
        require(self.screen.check(&text).is_ok(), Fault::Screened)?;
        require(self.cast.stranger(&line).is_none(), Fault::Stranger)?;
        require(self.pitch.brief.allow_sensitive || !self.is_grim(&text), Fault::Grim)?;
        require(!self.is_retold(&twist), Fault::Retold)?;
        if self.is_choosy {
            require(is_well_formed(&text), Fault::Malformed)?;
            require(twist.keys().len() >= FEWEST_FRESH_WORDS, Fault::Restatement)?;
            require(!self.seen.iter().any(|seen| seen.has(&text)), Fault::Copy)?;
        }
        require(angle.is_some() || self.pitch.brief.about.is_empty(), Fault::OffAngle)?;
        Ok(Candidate { text, angle, fluency, terms, twist })
    }

    fn is_retold(&self, twist: &Terms) -> bool {
        let most = (2 * twist.keys().len()).div_ceil(3).max(FEWEST_FRESH_WORDS);
        self.told.iter().any(|line| twist.shared(line) >= most)
    }

    /// A harmless story must not come back as a joke about death or self-harm.
    fn is_grim(&self, text: &str) -> bool {
        let (story, brief) =
            (Story::new(text), Brief { locale: Some(self.pitch.locale), ..Brief::default() });
        Assignment::new(&story, &brief)
            .is_ok_and(|line| matches!(Sensitivity::of(&line), Sensitivity::Grim(_)))
    }
}

/// On one line, with a capital and without a final full stop.
fn tidy(text: &str) -> String {
    let text = one_line(text);
    let last = text.rsplit(' ').next().unwrap_or_default();
    let is_abbreviated = last.matches('.').count() > 1;
    capitalise(if is_abbreviated { &text } else { text.trim_end_matches(['.', ' ']) })
}

fn is_well_formed(text: &str) -> bool {
    let words: Vec<String> = plain_words(text).collect();
    let mut pairs = BTreeSet::new();
    (FEWEST_WORDS..=MOST_WORDS).contains(&text.split(' ').count())
        && words.windows(2).all(|pair| pair[0] != pair[1] && pairs.insert(pair))
        && text.matches('"').count().is_multiple_of(2)
        && !text.contains(['>', '|', '\u{fffd}'])
}

#[cfg(test)]
mod tests {
    use super::{Fault::*, *};

    fn pass(brief: &Brief, line: &str) -> Result<Candidate, Fault> {
        let story = Story::new("Council closes library to save money");
        let assignment = Assignment::new(&story, brief).unwrap();
        let pitch = Pitch::new(&assignment, &[], "");
        let seen = [Seen::of(&["Library told to whisper its goodbyes"])];
        let draft = Draft { text: line.into(), angle: None, fluency: None };
        Sieve::new(&assignment, &pitch, &[], &seen, true).pass(draft)
    }

    #[test]
    fn each_common_fault_is_caught() {
        for (line, fault) in [
            ("Council saves money by closing the library again", Restatement),
            ("Obama offers library his spare bookshelf", Stranger),
            ("Council admits it never read this shit anyway", Screened),
            ("Three librarians found dead after fatal shelf collapse", Grim),
            ("Library is told to whisper its goodbyes", Copy),
            ("Council shelves plan to shelves plan for books", Malformed),
            (" . ", Malformed),
        ] {
            assert_eq!(pass(&Brief::default(), line).err(), Some(fault), "{line}");
        }
    }

    #[test]
    fn nobody_is_named_in_a_joke_on_an_allegation() {
        let brief = Brief::default();
        for (story, passes) in [
            ("Elon Musk faces questions over missing funds", false),
            ("Elon Musk raises funds", true),
        ] {
            let story = Story::new(story);
            let assignment = Assignment::new(&story, &brief).unwrap();
            let pitch = Pitch::new(&assignment, &[], "");
            let sieve = Sieve::new(&assignment, &pitch, &[], &[], true);
            let pass = |line: &str| {
                sieve.pass(Draft { text: line.into(), angle: None, fluency: None }).is_ok()
            };
            assert_eq!(pass("Musk says funds were left with a friendly neighbour"), passes);
            assert!(pass("Funds ask for privacy during difficult holiday"));
        }
    }

    #[test]
    fn a_good_line_is_tidied_and_gets_its_angle() {
        let line = pass(&Brief::default(), " library  fined for returning books late.").unwrap();
        assert_eq!(line.text, "Library fined for returning books late");
        assert_eq!(line.angle.as_deref(), Some("library"));
        assert_eq!(tidy("Library moves to U.S."), "Library moves to U.S.");
    }

    #[test]
    fn a_joke_told_of_another_story_is_not_told_again() {
        let used_sources = ["Airline Calls Legroom a Top Priority for Its Successor".into()].into();
        let brief = Brief { used_sources, ..Brief::default() };
        assert_eq!(
            pass(&brief, "Council calls books a top priority for its successor").err(),
            Some(Retold)
        );
        assert!(pass(&brief, "Council calls library far too full of books").is_ok());
    }

    #[test]
    fn the_editors_angle_is_required_and_may_name_someone() {
        let brief = Brief { about: vec!["dickens".into()], ..Brief::default() };
        assert!(pass(&brief, "Council asks Dickens to write shorter books").is_ok());
        assert_eq!(pass(&brief, "Library fined for returning books late").err(), Some(OffAngle));
    }
}
