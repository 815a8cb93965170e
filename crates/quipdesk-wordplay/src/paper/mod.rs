//! The methods of Mendes and Gonçalo Oliveira (2020), "Amplifying the Range of News Stories with
//! Creativity": recommending an expression by similarity, and adapting one through word vectors.

mod adapt;
mod similarity;
mod surface;

use std::{iter, rc::Rc};

pub(crate) use adapt::Adapter;
use quipdesk_core::Assignment;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
pub(crate) use similarity::Similarity;
pub use similarity::{Embeddings, Encoder, EncoderError};
pub(crate) use surface::{Surface, TermIndex};

use crate::{
    Error, Method, Select,
    bank::key,
    candidate::{Candidate, best},
    gist,
    keyword::Keyword,
};

/// Each third of the pool of expressions that get adapted.
const POOL_SHARE: usize = 30;
const KEYWORDS: usize = 2;

/// The expressions that the brief allows, closest to the story first.
pub(crate) fn recommend(
    similarity: &Similarity,
    assignment: &Assignment,
    method: Method,
) -> Result<Vec<(Candidate, f32)>, Error> {
    let ranked = similarity.rank(method, &assignment.story.headline)?.into_iter();
    let allowed = ranked.filter(|&(entry, _)| similarity.bank.entry(entry).suits(assignment));
    Ok(allowed.map(|(entry, score)| (Candidate::unchanged(entry, method), score)).collect())
}

/// The adaptations of the pool, closest to the story first.
pub(crate) fn adapt(
    similarity: &Similarity,
    assignment: &Assignment,
    method: Method,
    select: Select,
) -> Result<Vec<(Candidate, f32)>, Error> {
    let adapter = Adapter { bank: similarity.bank, vectors: similarity.vectors };
    let families: Vec<Vec<Rc<Keyword>>> = relevant_words(assignment)
        .into_iter()
        .map(|keyword| {
            iter::once(keyword.clone()).chain(adapter.neighbours(&keyword)).map(Rc::new).collect()
        })
        .collect();
    let first = families.first().ok_or(Error::NoUsableWord)?;

    let mut candidates = Vec::new();
    for entry in pool(similarity, assignment, select)? {
        match method {
            Method::Analogy => candidates
                .extend(first.iter().filter_map(|keyword| adapter.analogy(entry, keyword))),
            Method::Vecdiff => {
                let pairs =
                    first.iter().flat_map(|a| families[1..].iter().flatten().map(move |b| (a, b)));
                candidates.extend(pairs.filter_map(|(a, b)| adapter.vecdiff(entry, a, b)));
            }
            _ => {
                let rarest = adapter.open_words(entry).into_iter().take(1);
                candidates.extend(
                    rarest.flat_map(|at| adapter.substitutions(entry, at, &families.concat())),
                );
            }
        }
    }
    // Similarity would favour a line made only of the story's words.
    adapter.keep_recognisable(&mut candidates);
    let lines: Vec<String> =
        candidates.iter().map(|candidate| candidate.line(similarity.bank)).collect();
    let scores = similarity.compare(select, &assignment.story.headline, &lines)?;
    Ok(best(usize::MAX, candidates.into_iter().zip(scores)))
}

/// The top 30 by TF-IDF, the top 30 by meaning, and 30 more at random.
fn pool(
    similarity: &Similarity,
    assignment: &Assignment,
    select: Select,
) -> Result<Vec<usize>, Error> {
    let by_meaning = if select == Select::Encoder { Method::Encoder } else { Method::Vectors };
    let mut pool = Vec::new();
    for method in [Method::Tfidf, by_meaning] {
        pool.extend(
            recommend(similarity, assignment, method)?
                .iter()
                .take(POOL_SHARE)
                .map(|(candidate, _)| candidate.entry),
        );
    }
    let bank = similarity.bank;
    let others: Vec<usize> = (0..bank.len())
        .filter(|entry| !pool.contains(entry) && bank.entry(*entry).suits(assignment))
        .collect();
    let mut rng =
        Xoshiro256PlusPlus::seed_from_u64(assignment.brief.seed ^ key(&assignment.story.headline));
    pool.extend(others.sample(&mut rng, POOL_SHARE));
    pool.sort_unstable();
    pool.dedup();
    Ok(pool)
}

/// The words that the brief chooses, then the headline's rarest nouns, verbs, adjectives and names.
fn relevant_words(assignment: &Assignment) -> Vec<Keyword> {
    let (language, headline) = (assignment.language(), &assignment.headline);
    let names = language.names(headline);
    let single = (0..headline.words.len()).filter(|at| {
        gist::is_playable(&headline.words[*at]) && !names.iter().any(|name| name.contains(at))
    });
    let spans = single.map(|at| at..at + 1).chain(names.iter().cloned());
    let rarity = spans.map(|span| {
        let zipf = headline.words[span.clone()]
            .iter()
            .map(|word| language.zipf(&word.form))
            .fold(f32::MAX, f32::min);
        // As in the paper, a word that is never met is not the most relevant, but the least.
        (Keyword::new(language, headline, span, 1.0), if zipf > 0.0 { -zipf } else { f32::MIN })
    });
    let in_story: Vec<Keyword> =
        best(usize::MAX, rarity).into_iter().map(|(keyword, _)| keyword).collect();
    let mut keywords = gist::chosen_words(assignment, &in_story);
    for keyword in in_story {
        if keywords.iter().all(|other| other.lemma != keyword.lemma) {
            keywords.push(keyword);
        }
    }
    keywords.truncate(KEYWORDS);
    keywords
}

#[cfg(test)]
mod tests {
    use quipdesk_core::{Brief, Story};

    use super::*;

    #[test]
    fn relevant_words_are_the_rarest_with_names_whole() {
        let (story, brief) =
            (Story::new("People see Angela Merkel buy a new accordion"), Brief::default());
        let keywords = relevant_words(&Assignment::new(&story, &brief).unwrap());
        assert_eq!(
            keywords.iter().map(|keyword| &keyword.text).collect::<Vec<_>>(),
            ["accordion", "Angela Merkel"]
        );
    }
}
