//! Repairs English around a swapped word: "a" or "an", and agreement in number.

use crate::{Inflection, Language, Morph, Number, Person, Pos, case, rewrite::Piece};

/// Singular and plural. A plural noun loses its indefinite article.
const DETERMINERS: [[&str; 2]; 6] = [
    ["this", "these"],
    ["that", "those"],
    ["a", ""],
    ["an", ""],
    ["another", "more"],
    ["every", "all"],
];
const AUXILIARIES: [[&str; 2]; 5] =
    [["is", "are"], ["was", "were"], ["has", "have"], ["does", "do"], ["'s", "'re"]];
/// The letters whose names begin with a vowel.
const VOWEL_LETTERS: [char; 12] = ['A', 'E', 'F', 'H', 'I', 'L', 'M', 'N', 'O', 'R', 'S', 'X'];

pub fn repair(language: &Language, pieces: &mut [Piece], at: usize, old: Morph) {
    let number = pieces[at].morph.number;
    let modifies_next = pieces.get(at + 1).is_some_and(|next| next.tag.is_nominal());
    let changed = number != old.number && ![number, old.number].contains(&Number::Any);
    if pieces[at].tag == Pos::Noun && changed && !modifies_next {
        agree_in_number(language, pieces, at, number);
    }
    if let Some(article) =
        at.checked_sub(1).filter(|&i| matches!(pieces[i].text.as_str(), "a" | "an"))
    {
        pieces[article].text =
            if opens_with_vowel(language, &pieces[at].text) { "an" } else { "a" }.into();
    }
}

fn agree_in_number(language: &Language, pieces: &mut [Piece], noun: usize, number: Number) {
    let is_modifier = |piece: &Piece| matches!(piece.tag, Pos::Adj | Pos::Noun);
    let mut before = pieces[..noun].iter().rposition(|piece| !is_modifier(piece));
    if let Some(determiner) = before.filter(|&i| pieces[i].tag == Pos::Det) {
        exchange(&mut pieces[determiner], &DETERMINERS, number);
        before = determiner.checked_sub(1);
    }
    let is_subject = before.is_none_or(|i| !matches!(pieces[i].tag, Pos::Adp | Pos::Verb));
    let next = pieces[noun + 1..].iter_mut().find(|piece| piece.tag != Pos::Adv);
    if let Some(verb) = next.filter(|piece| is_subject && piece.tag.is_verbal()) {
        let is_present =
            matches!(verb.morph.inflection, Inflection::Present | Inflection::Infinitive);
        if !exchange(verb, &AUXILIARIES, number) && verb.tag == Pos::Verb && is_present {
            let person = if number == Number::Singular { Person::Third } else { Person::Any };
            verb.inflect(
                language,
                Morph { number, person, inflection: Inflection::Present, ..Morph::default() },
            );
        }
    }
}

/// Gives a word that one of `pairs` holds the form for `number`, and says whether one does.
fn exchange(piece: &mut Piece, pairs: &[[&str; 2]], number: Number) -> bool {
    let pair = pairs.iter().find(|pair| pair.contains(&piece.text.as_str()));
    pair.inspect(|pair| piece.text = pair[usize::from(number == Number::Plural)].into()).is_some()
}

fn opens_with_vowel(language: &Language, text: &str) -> bool {
    let word = text.split([' ', '-']).next().unwrap_or(text);
    if case::is_acronym(word) && word.len() <= 3 {
        return word.starts_with(VOWEL_LETTERS);
    }
    language.sound(&word.to_lowercase()).starts_with_vowel()
}

#[cfg(test)]
mod tests {
    use crate::{Lang, Pos, rewrite::swapped};

    #[test]
    fn repairs_articles_and_number() {
        for (text, old, new, line) in [
            ("An apple a day", "apple", "union", "A union a day"),
            ("Give a dog a bone", "dog", "heir", "Give an heir a bone"),
            ("A star is born", "star", "cars", "Cars are born"),
            ("This dog bites back", "dog", "fees", "These fees bite back"),
            ("The walls have ears", "walls", "mall", "The mall has ears"),
            ("The price of love is high", "love", "gloves", "The price of gloves is high"),
        ] {
            assert_eq!(swapped(Lang::En, text, old, new, Pos::Noun), line);
        }
        assert_eq!(swapped(Lang::En, "Call a doctor", "doctor", "MP", Pos::Propn), "Call an MP");
    }
}
