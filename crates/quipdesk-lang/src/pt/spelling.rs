//! Reads Portuguese spelling aloud, keeping only what Portugal and Brazil agree on.

const WRITTEN_STRESS: [char; 8] = ['á', 'â', 'é', 'ê', 'í', 'ó', 'ô', 'ú'];
/// Without a written accent, these endings put the stress on the last syllable but one.
const WEAK_ENDINGS: [&str; 9] = ["a", "e", "o", "as", "es", "os", "am", "em", "ens"];

fn vowel(letter: char) -> Option<char> {
    let families = [("aáàâã", 'a'), ("eéê", 'ɛ'), ("iíy", 'i'), ("oóôõ", 'ɔ'), ("uúü", 'u')];
    families.into_iter().find(|(letters, _)| letters.contains(letter)).map(|(_, symbol)| symbol)
}

pub fn pronounce(form: &str) -> String {
    let letters: Vec<char> = form.chars().collect();
    let at = |index: usize| letters.get(index).copied().unwrap_or(' ');
    let mut symbols = Vec::new();
    // Each syllable's vowel: its place among the symbols, and its letter.
    let mut nuclei: Vec<(usize, char)> = Vec::new();
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (at(index.wrapping_sub(1)), at(index + 1));
        let follows_nucleus = nuclei.last().is_some_and(|&(place, _)| place + 1 == symbols.len());
        // In "sair", "ainda" and "rainha" the second vowel is a syllable of its own.
        let stands_apart = "lmnrz".contains(after) && vowel(at(index + 2)).is_none();
        match (letter, vowel(letter)) {
            ('u', _) if "qg".contains(before) && "eéêií".contains(after) => {}
            ('u' | 'ü', _) if "qg".contains(before) && vowel(after).is_some() => symbols.push('w'),
            ('o', _) if before == 'ã' => symbols.extend(['w', 'ŋ']),
            ('e', _) if "ãõ".contains(before) => symbols.extend(['j', 'ŋ']),
            ('i', _) if follows_nucleus && !stands_apart => symbols.push('j'),
            ('u', _) if follows_nucleus && !stands_apart => symbols.push('w'),
            (_, Some(symbol)) => {
                nuclei.push((symbols.len(), letter));
                symbols.push(symbol);
            }
            (_, None) => symbols.extend(consonant(before, letter, after)),
        }
    }
    let weak = WEAK_ENDINGS.iter().any(|ending| form.ends_with(ending));
    let stressed = nuclei
        .iter()
        .find(|nucleus| WRITTEN_STRESS.contains(&nucleus.1))
        .or_else(|| nuclei.last().filter(|nucleus| "ãõ".contains(nucleus.1)))
        .or_else(|| nuclei.iter().nth_back(usize::from(weak)))
        .or(nuclei.first());
    if let Some(&(place, _)) = stressed {
        symbols.insert(place, 'ˈ');
    }
    symbols.into_iter().collect()
}

fn consonant(before: char, letter: char, after: char) -> Option<char> {
    let softened = "eéêií".contains(after);
    Some(match (letter, after) {
        _ if letter == before && letter != 'c' => return None,
        ('h', _) => return None,
        ('s' | 'x', 'c' | 'ç') | ('s', 's') | ('ç', _) | ('z', ' ') => 's',
        ('c' | 's', 'h') | ('x', _) => 'ʃ',
        ('l', 'h') => 'ʎ',
        ('n', 'h') => 'ɲ',
        ('c', _) if softened && "sx".contains(before) => return None,
        ('c', _) if softened => 's',
        ('c' | 'q', _) => 'k',
        ('g', _) if softened => 'ʒ',
        ('j', _) => 'ʒ',
        ('r', _) if after == 'r' || " nls".contains(before) => 'R',
        ('s', _) if vowel(before).and(vowel(after)).is_some() => 'z',
        ('m' | 'n', _) if vowel(after).is_none() => 'ŋ',
        _ => letter,
    })
}

#[cfg(test)]
mod tests {
    use super::pronounce;

    #[test]
    fn finds_phones_and_stress() {
        for (word, symbols) in [
            ("casa", "kˈaza"),
            ("guerra", "gˈɛRa"),
            ("coração", "kɔrasˈawŋ"),
            ("chuveiro", "ʃuvˈɛjrɔ"),
            ("rainha", "Raˈiɲa"),
            ("nascer", "nasˈɛr"),
            ("água", "ˈagwa"),
            ("falam", "fˈalaŋ"),
        ] {
            assert_eq!(pronounce(word), symbols);
        }
    }
}
