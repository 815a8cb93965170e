//! The `sound` method: finds words of the bank that a story's words could be heard as.

use std::rc::Rc;

use quipdesk_lang::{
    ArchivedWord, Gender, Inflection, Language, Likeness, Morph, Person, Pos, Replacement,
};

use crate::{
    Method,
    bank::ArchivedSlot,
    candidate::{Candidate, Swap, best},
    fit::Survey,
    keyword::Keyword,
    models::ArchivedModels,
};

/// How many words from outside the story are tried, and how close to it they must be.
const EVOKED_WORDS: usize = 24;
const EVOKED_CLOSENESS: f32 = 0.42;
/// A sound this close carries a pun even into the wrong part of speech: "Plane sailing".
const NEAR_HOMOPHONE: f32 = 0.4;

/// One way to write a keyword, and the parts of speech it then has.
struct Form {
    text: String,
    readings: Vec<(Pos, Morph)>,
}

/// A pun that has not been weighed yet.
struct Hearing<'a> {
    entry: usize,
    at: usize,
    word: &'a (Rc<Keyword>, Form),
    reading: (Pos, Morph),
    likeness: Likeness,
}

/// The most promising sound-alike swaps. `pull` gives an entry's pull on the story, or `None` if
/// the entry may not be used.
pub(crate) fn puns(
    survey: &Survey,
    models: &ArchivedModels,
    count: usize,
    pull: impl Fn(usize) -> Option<f32>,
) -> Vec<Candidate> {
    let (bank, language) = (survey.bank, survey.bank.lang.language());
    let keywords = survey.gist.keywords.iter().cloned().chain(evoked(survey)).map(Rc::new);
    let words: Vec<(Rc<Keyword>, Form)> = keywords
        .flat_map(|keyword| {
            forms(language, &keyword).into_iter().map(move |form| (keyword.clone(), form))
        })
        .collect();
    let outlines: Vec<_> = bank.contents.slots.iter().map(|slot| slot.sound.outline()).collect();

    let mut hearings = Vec::new();
    for word @ (keyword, form) in &words {
        let spelling = form.text.to_lowercase();
        let sound = language.sound(&spelling);
        let tried = models.puns.get(spelling.as_str());
        let is_tried =
            |slot: &ArchivedSlot| tried.is_some_and(|tried| tried.contains_key(slot.form.as_str()));
        let alike = outlines
            .iter()
            .zip(bank.contents.slots.iter())
            .filter(|(outline, _)| outline.resembles(sound.outline()));
        let known =
            tried.into_iter().flat_map(|tried| tried.keys()).filter_map(|old| bank.slot(old));
        for slot in alike.map(|(_, slot)| slot).filter(|slot| !is_tried(slot)).chain(known) {
            let likeness = slot.sound.likeness(&sound);
            let sources = tried.and_then(|tried| tried.get(slot.form.as_str()));
            if (sources.is_none() && !is_audible(likeness))
                || (likeness.distance == 0.0 && is_same_word(language, keyword, slot))
            {
                continue;
            }
            for place in slot.places.iter() {
                let (entry, at) = (place.0.to_native() as usize, usize::from(place.1));
                let old = &bank.entry(entry).sentence.words[at];
                let is_proven =
                    sources.is_some_and(|sources| sources.contains(&bank.entry(entry).key));
                let fitting = form.readings.iter().find(|&&reading| can_stand_for(reading, old));
                let reading = fitting.or(form
                    .readings
                    .first()
                    .filter(|_| is_proven || likeness.distance <= NEAR_HOMOPHONE));
                let is_new = old.lemma != keyword.lemma && old.form != spelling;
                if let Some((&reading, pull)) = reading.filter(|_| is_new).zip(pull(entry)) {
                    let promise = 4.0 * likeness.similarity
                        + f32::from(likeness.rhymes)
                        + 3.0 * keyword.salience
                        + 0.25 * pull
                        + f32::from(sources.is_some())
                        + 2.0 * f32::from(is_proven);
                    hearings.push((Hearing { entry, at, word, reading, likeness }, promise));
                }
            }
        }
    }
    best(count, hearings).into_iter().map(|(hearing, _)| hearing.candidate()).collect()
}

impl Hearing<'_> {
    fn candidate(self) -> Candidate {
        let ((keyword, form), (tag, morph)) = (self.word, self.reading);
        let replacement = Replacement { at: self.at, text: form.text.clone(), tag, morph };
        let swap = Swap { replacement, keyword: keyword.clone(), likeness: Some(self.likeness) };
        Candidate { entry: self.entry, method: Method::Sound, swaps: vec![swap] }
    }
}

/// "Judgment" for "judgement" is no pun.
fn is_same_word(language: &Language, keyword: &Keyword, slot: &ArchivedSlot) -> bool {
    let rows = keyword.row.zip(language.row(language.vectors(), &slot.form));
    rows.is_some_and(|(new, old)| language.vectors().similarity(new, old) > 0.8)
}

/// A rhyme keeps the beat. Otherwise nearly every phone must match.
fn is_audible(likeness: Likeness) -> bool {
    let least = match (likeness.rhymes, likeness.extra_syllables) {
        (true, 0) => 0.45,
        (true, _) => 0.55,
        (false, 0) if likeness.same_vowel => 0.7,
        (false, _) => 0.76,
    };
    likeness.similarity >= least
}

/// Whether the sentence stays grammatical, once a noun's dependants have been made to agree.
pub(crate) fn can_stand_for((tag, morph): (Pos, Morph), old: &ArchivedWord) -> bool {
    match tag {
        Pos::Propn => old.tag.is_nominal(),
        Pos::Noun => {
            old.tag.is_nominal() && Morph { gender: Gender::Any, ..morph }.agrees(old.morph)
        }
        _ => tag == old.tag && morph.agrees(old.morph),
    }
}

/// Words of the bank that belong to the story's subject without being in the story.
fn evoked(survey: &Survey) -> impl Iterator<Item = Keyword> {
    let bearings = survey.bearings.iter().enumerate().filter(|(_, bearing)| bearing.exact == 0.0);
    let closeness = bearings.map(|(term, bearing)| (term, (bearing.near + bearing.central) / 2.0));
    let closest =
        best(EVOKED_WORDS, closeness.filter(|&(_, closeness)| closeness >= EVOKED_CLOSENESS));
    closest.into_iter().filter_map(|(term, closeness)| {
        let keyword = &survey.gist.keywords[usize::from(survey.bearings[term].keyword)];
        keyword.evoking(
            survey.bank.lang.language(),
            &survey.bank.contents.terms[term].lemma,
            closeness,
        )
    })
}

/// The keyword as it stands, and the other forms of it that sayings tend to use.
fn forms(language: &Language, keyword: &Keyword) -> Vec<Form> {
    let mut forms =
        vec![Form { text: keyword.text.clone(), readings: vec![(keyword.tag, keyword.morph)] }];
    if keyword.is_name() {
        return forms;
    }
    // A pun is free to hear "charges" the noun as "charges" the verb.
    let others = language
        .readings(&keyword.text)
        .filter(|reading| reading.tag.is_content() && reading.tag != Pos::Propn);
    forms[0].readings.extend(others.map(|reading| (reading.tag, reading.morph)));
    let is_usual = |text: &str, morph: Morph| {
        use Inflection::{Gerund, Infinitive, Participle, Past, Plain, Present};
        matches!(morph.inflection, Plain | Infinitive | Gerund | Participle | Present | Past)
            && matches!(morph.person, Person::Any | Person::Third)
            && language.zipf(text) >= 3.0
    };
    for (text, morph) in
        language.forms(&keyword.lemma, keyword.tag).filter(|(text, morph)| is_usual(text, *morph))
    {
        match forms.iter_mut().find(|form| form.text == text) {
            Some(form) => form.readings.push((keyword.tag, morph)),
            None => forms.push(Form { text, readings: vec![(keyword.tag, morph)] }),
        }
    }
    forms
}
