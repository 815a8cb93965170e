//! Turns pairs into the prompts and targets of each recipe.

use quipdesk_lang::{Lang, sentences};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use rayon::prelude::*;
use twox_hash::XxHash3_64;

use super::{Card, pairs::Pair};
use crate::{
    Recipe,
    pitch::closest_sentence,
    prompt::{self, SENTENCE_WORDS, one_line, plain_case},
    terms::{Term, Terms},
};

/// Headlines for the same news follow one prompt, which is then read only once.
const LINES_PER_PROMPT: usize = 6;
/// How often a line is cued by one of the news's words, and by any of its own. The second teaches
/// the model to work in a word that the editor gives.
const STORY_CUES: f32 = 0.5;
const OWN_CUES: f32 = 0.12;
const TOPIC_WORDS: usize = 2;

/// What to write after what.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Lesson {
    pub prompt: String,
    pub target: String,
    pub is_held_out: bool,
}

pub(super) fn lessons(pairs: &[Pair], card: Card) -> Vec<Lesson> {
    let lesson = |pair: &Pair, prompt| Lesson {
        prompt,
        target: plain_case(&pair.headline),
        is_held_out: pair.is_held_out,
    };
    match card.recipe {
        Recipe::House => {
            let same_news = |a: &Pair, b: &Pair| {
                !a.context.is_empty()
                    && (&a.context, &a.background, a.is_held_out)
                        == (&b.context, &b.background, b.is_held_out)
                    && is_one_sentence(&a.context)
            };
            let groups = pairs.chunk_by(same_news).flat_map(|group| group.chunks(LINES_PER_PROMPT));
            groups.collect::<Vec<_>>().into_par_iter().map(house).collect()
        }
        recipe if recipe.has_encoder() => pairs
            .par_iter()
            .map(|pair| lesson(pair, prompt::source(card.cut(&one_line(&pair.context)))))
            .collect(),
        _ => pairs.par_iter().map(|pair| lesson(pair, String::new())).collect(),
    }
}

fn house(group: &[Pair]) -> Lesson {
    let (language, first) = (Lang::En.language(), &group[0]);
    let premise = premise(first);
    let news = Terms::of(language, &premise);
    let cued = |pair: &Pair| {
        let headline = plain_case(&pair.headline);
        let terms = Terms::of(language, &headline);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(XxHash3_64::oneshot(headline.as_bytes()));
        let cues: Vec<&Term> = match rng.random::<f32>() {
            ..STORY_CUES => news.0.iter().filter(|term| terms.has(term)).collect(),
            roll if roll < STORY_CUES + OWN_CUES => {
                terms.0.iter().filter(|it| it.is_nominal).collect()
            }
            _ => Vec::new(),
        };
        prompt::cue(cues.choose(&mut rng).map(|term| &*term.text)) + &prompt::line(&headline)
    };
    let background = first.background.as_deref().map(one_line);
    Lesson {
        prompt: prompt::news(&premise, background.as_deref()),
        target: group.iter().map(cued).collect(),
        is_held_out: first.is_held_out,
    }
}

/// The one sentence of a pair's context that bears on its headline or, if there is none, the
/// headline's own topic words.
fn premise(Pair { headline, context, .. }: &Pair) -> String {
    if !context.is_empty() && is_one_sentence(context) {
        return one_line(context);
    }
    let terms = Terms::of(Lang::En.language(), &plain_case(headline));
    closest_sentence(sentences(Lang::En, context), &terms, Lang::En.into()).map_or_else(
        || {
            let topics = terms.subjects().into_iter().take(TOPIC_WORDS);
            topics.map(|term| &*term.text).collect::<Vec<_>>().join(", ")
        },
        one_line,
    )
}

fn is_one_sentence(context: &str) -> bool {
    context.split_whitespace().nth(SENTENCE_WORDS).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn teach(recipe: Recipe, pairs: &[(&str, &str)]) -> Vec<Lesson> {
        let pair = |&(context, headline): &(&str, &str)| Pair {
            headline: headline.into(),
            context: context.into(),
            ..Pair::default()
        };
        let card = Card { recipe, context_words: 3.try_into().ok() };
        lessons(&pairs.iter().map(pair).collect::<Vec<_>>(), card)
    }

    #[test]
    fn headlines_for_the_same_news_share_a_prompt() {
        let pairs =
            [("Fares rise", "Bus sorry"), ("Fares rise", "Man walks"), ("Rain", "Duck glad")];
        let [fares, rain] = &teach(Recipe::House, &pairs)[..] else { panic!("two prompts") };
        assert_eq!([&fares.prompt, &rain.prompt], ["News: Fares rise\n", "News: Rain\n"]);
        let lines: Vec<_> = fares.target.lines().filter_map(|it| it.split("> ").nth(1)).collect();
        assert_eq!(lines, ["Bus sorry", "Man walks"]);
    }

    #[test]
    fn a_long_context_gives_its_closest_sentence_and_none_gives_topic_words() {
        let context = "It was a dull and rainy day in town. ".repeat(5) + "The zoo has a flamingo.";
        let headline = "Flamingo regrets the zoo";
        let lessons = teach(Recipe::House, &[(&context, headline), ("", headline)]);
        assert_eq!(lessons[0].prompt, "News: The zoo has a flamingo.\n");
        assert_eq!(lessons[1].prompt.to_lowercase(), "news: flamingo, zoo\n");
    }

    #[test]
    fn only_an_encoder_is_given_the_context() {
        let pairs = [("Fares rise again today", "Bus Says Sorry")];
        assert_eq!(teach(Recipe::DContext, &pairs)[0].prompt, "summarize: Fares rise again");
        assert_eq!(teach(Recipe::Gpt2Satire, &pairs)[0].prompt, "");
    }
}
