//! Negates a sentence, or takes its negation away.

use quipdesk_lang::{Inflection, Lang, Pos, Sentence, Word};

use super::changes::Edit;

/// What is left of these before "n't" is no word.
const CLIPPED: [(&str, &str); 4] = [("ca", "can"), ("wo", "will"), ("sha", "shall"), ("ai", "is")];
/// Pronouns that stay between "não" and their verb.
const CLITICS: [&str; 6] = ["se", "me", "te", "lhe", "lhes", "nos"];

/// `None` if the sentence has no verb to negate.
pub(super) fn flip(lang: Lang, sentence: &Sentence) -> Option<Edit> {
    match lang {
        Lang::En => affirm_english(sentence).or_else(|| negate_english(sentence)),
        Lang::Pt => portuguese(sentence),
    }
}

fn affirm_english(sentence: &Sentence) -> Option<Edit> {
    sentence.words.iter().enumerate().find_map(|(at, word)| match word.form.as_str() {
        "not" | "never" => Some((at..at + 1, String::new())),
        "cannot" => Some((at..at + 1, "can".into())),
        "n't" => {
            let host = at.checked_sub(1)?;
            let form = sentence.words[host].form.as_str();
            let whole = CLIPPED.iter().find(|(clipped, _)| *clipped == form);
            Some((host..at + 1, whole.map_or(form, |(_, whole)| whole).into()))
        }
        _ => None,
    })
}

fn negate_english(sentence: &Sentence) -> Option<Edit> {
    let words = &sentence.words;
    let subject = words.iter().position(|word| word.tag.is_nominal() || word.tag == Pos::Pron)?;
    // The tagger cannot tell a participle, as in "funded by" or "(born 1945)", from a past tense.
    let is_participle = |at: usize| {
        let next = words.get(at + 1).map_or("", |next| &next.form);
        let is_passive = words[at].tag == Pos::Verb && matches!(next, "by" | "as");
        words[at].form.ends_with("ing")
            || words[at - 1].form == "("
            || is_passive && !words[at].form.ends_with('s')
    };
    let at =
        (subject + 1..words.len()).find(|&at| words[at].tag.is_verbal() && !is_participle(at))?;
    let Word { form, lemma, tag, morph, .. } = &words[at];
    if words[at - 1].form == "to" {
        return Some((at - 1..at, "not to".into()));
    }
    let helps = *tag == Pos::Aux
        && (lemma != "have" || words[at + 1..].iter().take(2).any(|next| next.tag.is_verbal()));
    let negated = match morph.inflection {
        _ if helps || lemma == "be" => format!("{form} not"),
        Inflection::Past | Inflection::Participle => format!("did not {lemma}"),
        _ if form == lemma => format!("do not {lemma}"),
        _ => format!("does not {lemma}"),
    };
    Some((at..at + 1, negated))
}

fn portuguese(sentence: &Sentence) -> Option<Edit> {
    let words = &sentence.words;
    if let Some(at) = words.iter().position(|word| matches!(&*word.form, "não" | "nunca")) {
        return Some((at..at + 1, String::new()));
    }
    let verb = words.iter().position(|it| it.tag.is_verbal() && it.morph.inflection.is_finite())?;
    let clitic = verb.checked_sub(1).filter(|&at| CLITICS.contains(&words[at].form.as_str()));
    let at = clitic.unwrap_or(verb);
    Some((at..at + 1, format!("não {}", words[at].form)))
}
