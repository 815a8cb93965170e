//! What the ranker is told about a candidate.

use quipdesk_lang::{ArchivedWord, Gender, Language, Morph, Number, Pos};

use crate::{
    Method,
    bank::ArchivedEntry,
    candidate::{Candidate, Swap},
    fit::{Pull, Survey},
    keyword,
    models::ArchivedModels,
    pun,
};

const SWAP_SIGNALS: usize = 37;

/// The ranker's inputs. `bar` is the log of the summed exponentials of all entries' pulls, which
/// says how strong the competition is for this story.
pub(crate) fn signals(
    survey: &Survey,
    models: &ArchivedModels,
    candidate: &Candidate,
    pull: Pull,
    bar: f32,
) -> Vec<f32> {
    let entry = survey.bank.entry(candidate.entry);
    let mut signals = survey.features(entry).to_vec();
    signals.extend([pull.described, pull.taste, pull.appeal, pull.total() - bar, bar]);
    signals.extend([
        survey.gist.tone,
        survey.gist.keywords.len() as f32,
        entry.literal.terms.len().min(5) as f32,
    ]);
    signals.extend(
        [Method::Sound, Method::Substitution].map(|method| f32::from(candidate.method == method)),
    );
    signals.extend([f32::from(candidate.swaps.is_empty()), f32::from(candidate.swaps.len() > 1)]);
    signals.extend(
        candidate
            .swaps
            .first()
            .map_or([0.0; SWAP_SIGNALS], |swap| swap_signals(survey, models, entry, swap)),
    );
    signals
}

fn swap_signals(
    survey: &Survey,
    models: &ArchivedModels,
    entry: &ArchivedEntry,
    swap: &Swap,
) -> [f32; SWAP_SIGNALS] {
    let language = survey.bank.lang.language();
    let (vectors, words) = (language.vectors(), &entry.sentence.words);
    let (new, keyword, at) = (&swap.replacement, &swap.keyword, swap.replacement.at);
    let (old, spelling) = (&words[at], new.text.to_lowercase());
    let likeness = swap.likeness.unwrap_or_default();
    let sources = models.puns.get(spelling.as_str()).and_then(|tried| tried.get(old.form.as_str()));

    let terms = &survey.bank.contents.terms;
    let (gone, kept): (Vec<usize>, Vec<usize>) =
        entry.literal.terms().partition(|&term| terms[term].lemma == old.lemma);
    let most = |of: &[usize], measure: &dyn Fn(usize) -> f32| {
        of.iter().map(|&term| measure(term)).fold(0.0, f32::max)
    };
    let near_story = |term: usize| survey.bearings[term].near;
    let near_new = |term: usize| {
        keyword.row.zip(terms[term].row()).map_or(0.0, |(a, b)| vectors.similarity(a, b))
    };
    let tag_at = |offset: isize| {
        at.checked_add_signed(offset).and_then(|at| words.get(at)).map(|word| word.tag)
    };
    let everyday = language.readings(&spelling).find(|reading| reading.tag != Pos::Propn);
    [
        likeness.similarity,
        likeness.distance.min(3.0),
        f32::from(swap.likeness.is_some() && likeness.distance < 0.1),
        f32::from(likeness.rhymes),
        f32::from(likeness.same_vowel),
        f32::from(likeness.alliterates),
        f32::from(likeness.nested),
        f32::from(likeness.extra_syllables.abs()),
        strsim::normalized_levenshtein(&old.form, &spelling) as f32,
        f32::from(sources.is_some()),
        f32::from(sources.is_some_and(|sources| sources.contains(&entry.key))),
        keyword.salience,
        f32::from(keyword.via.is_none()),
        f32::from(keyword.via.is_none() && keyword.text == new.text),
        keyword.row.map_or(0.4, |row| vectors.cosine(row, &survey.gist.direction)),
        language.zipf(&spelling),
        spelling.len().min(10) as f32,
        f32::from(keyword.is_name()),
        f32::from(keyword.is_name() && everyday.is_some()),
        f32::from(new.tag == Pos::Noun),
        f32::from(new.tag == Pos::Verb),
        f32::from(pun::can_stand_for((new.tag, new.morph), old)),
        f32::from(everyday.is_some_and(|reading| reading.tag == old.tag)),
        f32::from(
            new.morph.gender != Gender::Any
                && !Morph { gender: new.morph.gender, ..old.morph }.agrees(old.morph),
        ),
        needs_article(language, swap, old, tag_at(-1)),
        f32::from(old.tag.is_content()),
        language.zipf(&old.form),
        f32::from(at == 0),
        f32::from(tag_at(1).is_none_or(|tag| tag == Pos::Punct)),
        f32::from(tag_at(-1) == Some(Pos::Det)),
        f32::from(tag_at(1) == Some(Pos::Noun)),
        kept.len().min(4) as f32,
        most(&kept, &|term| terms[term].rarity.to_native()),
        most(&kept, &near_story),
        most(&kept, &near_new),
        most(&gone, &near_story),
        most(&gone, &near_new),
    ]
}

/// How much more countable the new noun is than the old, where no article precedes it: "Time is
/// money" can take "oil" but not "airline".
fn needs_article(language: &Language, swap: &Swap, old: &ArchivedWord, before: Option<Pos>) -> f32 {
    let countability = |lemma| keyword::countability(language, lemma);
    let is_bare = swap.replacement.tag == Pos::Noun
        && old.morph.number != Number::Plural
        && before != Some(Pos::Det);
    if is_bare { countability(&swap.keyword.lemma) - countability(&old.lemma) } else { 0.0 }
}
