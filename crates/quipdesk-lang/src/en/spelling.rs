//! Guesses the sound of an English word that the dictionary lacks.

use crate::Language;

/// Spellings and their usual sounds, longest first.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 42] = [
    ("tion", "ʃən"), ("igh", "Y"), ("tch", "ʧ"), ("ch", "ʧ"), ("sh", "ʃ"), ("th", "θ"), ("ph", "f"),
    ("ck", "k"), ("ng", "ŋ"), ("qu", "kw"), ("wh", "w"), ("ce", "sɛ"), ("ci", "sɪ"), ("ee", "i"),
    ("ea", "i"), ("ie", "i"), ("oo", "u"), ("ou", "W"), ("ow", "o"), ("oa", "o"), ("ai", "e"),
    ("ay", "e"), ("ey", "i"), ("oi", "O"), ("oy", "O"), ("au", "ɔ"), ("aw", "ɔ"), ("ar", "ɑr"),
    ("or", "ɔr"), ("er", "ɝ"), ("ir", "ɝ"), ("ur", "ɝ"), ("a", "æ"), ("e", "ɛ"), ("i", "ɪ"),
    ("o", "ɑ"), ("u", "ʌ"), ("y", "i"), ("c", "k"), ("j", "ʤ"), ("q", "k"), ("x", "ks"),
];
const VOWELS: &str = "iɪeɛæɑʌəɝɔouYWO";

pub fn pronounce(language: &Language, form: &str) -> String {
    let listed = |part: &str| language.listed_sound(part).map(|sound| sound.symbols());
    let plural = || Some(listed(form.strip_suffix('s')?)? + "z");
    let compound = || {
        (3..form.len().saturating_sub(2).min(16)).rev().find_map(|middle| {
            let (head, tail) = form.split_at_checked(middle)?;
            Some(listed(head)? + &listed(tail)?.replace('ˈ', ""))
        })
    };
    plural().or_else(compound).unwrap_or_else(|| by_letters(form))
}

/// Reads letter by letter, with the stress on the first vowel.
fn by_letters(form: &str) -> String {
    let mut symbols = String::new();
    let mut rest = form.strip_suffix('e').filter(|stem| stem.len() > 2).unwrap_or(form);
    while let Some(letter) = rest.chars().next() {
        let itself = &rest[..letter.len_utf8()];
        let rule = SPELLINGS.into_iter().find(|(letters, _)| rest.starts_with(letters));
        let (letters, sound) = rule.unwrap_or((itself, itself));
        if !symbols.ends_with(sound) {
            symbols += sound;
        }
        rest = &rest[letters.len()..];
    }
    if let Some(vowel) = symbols.find(|symbol| VOWELS.contains(symbol)) {
        symbols.insert(vowel, 'ˈ');
    }
    symbols
}

#[cfg(test)]
mod tests {
    use crate::Lang;

    #[test]
    fn sounds_out_unlisted_words() {
        for (word, symbols) in [("catgate", "kˈætget"), ("zeech", "zˈiʧ"), ("blupp", "blˈʌp")]
        {
            assert_eq!(Lang::En.language().sound(word).symbols(), symbols);
        }
    }
}
