//! Pronunciations, and how alike two of them are to the ear.

use std::sync::LazyLock;

use rkyv::{Archive, Deserialize, Serialize};

/// Each vowel's symbol, height, backness and glide (1 towards "ee", 2 towards "oo", 3 into "r").
#[rustfmt::skip]
const VOWELS: [(char, [u8; 3]); 17] = [
    ('i', [0, 0, 0]), ('ɪ', [1, 0, 0]), ('e', [2, 0, 1]), ('ɛ', [3, 0, 0]), ('æ', [4, 1, 0]),
    ('a', [5, 2, 0]), ('ɑ', [5, 3, 0]), ('ʌ', [3, 2, 0]), ('ə', [2, 2, 0]), ('ɝ', [2, 2, 3]),
    ('ɔ', [4, 4, 0]), ('o', [2, 4, 2]), ('ʊ', [1, 3, 0]), ('u', [0, 4, 0]), ('Y', [5, 1, 1]),
    ('W', [5, 2, 2]), ('O', [3, 4, 1]),
];
/// Each consonant's symbol, place (lips to throat), manner (stop to glide) and voicing.
#[rustfmt::skip]
const CONSONANTS: [(char, [u8; 3]); 27] = [
    ('p', [0, 0, 0]), ('b', [0, 0, 1]), ('t', [2, 0, 0]), ('d', [2, 0, 1]), ('k', [4, 0, 0]),
    ('g', [4, 0, 1]), ('ʧ', [3, 1, 0]), ('ʤ', [3, 1, 1]), ('f', [0, 2, 0]), ('v', [0, 2, 1]),
    ('θ', [1, 2, 0]), ('ð', [1, 2, 1]), ('s', [2, 2, 0]), ('z', [2, 2, 1]), ('ʃ', [3, 2, 0]),
    ('ʒ', [3, 2, 1]), ('h', [5, 2, 0]), ('m', [0, 4, 1]), ('n', [2, 4, 1]), ('ɲ', [3, 4, 1]),
    ('ŋ', [4, 4, 1]), ('l', [2, 6, 1]), ('ʎ', [3, 6, 1]), ('r', [2, 7, 1]), ('R', [4, 7, 1]),
    ('w', [0, 8, 1]), ('j', [3, 8, 1]),
];
const PHONES: usize = VOWELS.len() + CONSONANTS.len();
/// Set on the phone of the stressed vowel.
const STRESS: u8 = 0x80;
const LONGEST: usize = 31;

/// What it costs to hear one phone as another, from 0 to 1, or 2 for a vowel as a consonant.
static CONFUSION: LazyLock<[[f32; PHONES]; PHONES]> = LazyLock::new(|| {
    let apart = |a: [u8; 3], b: [u8; 3], weights: [f32; 3]| {
        let gaps = (0..3)
            .map(|feature| f32::from(a[feature].abs_diff(b[feature]).min(3)) * weights[feature]);
        (0.2 + gaps.sum::<f32>()).min(1.0)
    };
    std::array::from_fn(|a| {
        std::array::from_fn(|b| match (a.checked_sub(VOWELS.len()), b.checked_sub(VOWELS.len())) {
            _ if a == b => 0.0,
            (None, None) => apart(VOWELS[a].1, VOWELS[b].1, [0.16, 0.16, 0.1]),
            (Some(a), Some(b)) => apart(CONSONANTS[a].1, CONSONANTS[b].1, [0.12, 0.15, 0.12]),
            _ => 2.0,
        })
    })
});

/// A word's phones, with its stress.
#[derive(Clone, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Sound {
    phones: Vec<u8>,
    outline: Outline,
}

/// A digest of a sound that rules most pairs out without comparing their phones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Outline {
    /// A bit for each phone used.
    inventory: u64,
    /// A hash of the phones from the stressed vowel on.
    rhyme: u32,
    syllables: u8,
}

/// How one sound compares with another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Likeness {
    /// The cost of turning one into the other; about 1 for each clearly different phone.
    pub distance: f32,
    /// From 1 for homophones down to 0, allowing for length.
    pub similarity: f32,
    /// They match from the stressed vowel on.
    pub rhymes: bool,
    /// They share the stressed vowel.
    pub same_vowel: bool,
    /// They share the first phone.
    pub alliterates: bool,
    /// One is heard whole inside the other.
    pub nested: bool,
    /// How many more syllables the second has.
    pub extra_syllables: i8,
}

fn index(phone: u8) -> usize {
    usize::from(phone & !STRESS)
}

fn is_vowel(phone: u8) -> bool {
    index(phone) < VOWELS.len()
}

impl Sound {
    /// Reads phonetic symbols, with `ˈ` before the stressed vowel. Other characters are skipped.
    pub(crate) fn parse(symbols: &str) -> Self {
        let mut phones = Vec::new();
        let mut stress = 0;
        for symbol in symbols.chars() {
            if let Some(phone) =
                VOWELS.iter().chain(&CONSONANTS).position(|known| known.0 == symbol)
            {
                phones.push(phone as u8 | stress);
            }
            stress = if symbol == 'ˈ' { STRESS } else { 0 };
        }
        Self::from_phones(&phones)
    }

    pub(crate) fn from_phones(phones: &[u8]) -> Self {
        let phones = &phones[..phones.len().min(LONGEST)];
        let outline = Outline {
            inventory: phones.iter().fold(0, |bits, &phone| bits | 1 << index(phone)),
            rhyme: rhyme(phones)
                .fold(0u32, |hash, phone| hash.wrapping_mul(67).wrapping_add(phone as u32 + 1)),
            syllables: phones.iter().filter(|&&phone| is_vowel(phone)).count() as u8,
        };
        Self { phones: phones.to_vec(), outline }
    }

    pub(crate) fn phones(&self) -> &[u8] {
        &self.phones
    }

    /// The sound in the symbols that [`Sound::parse`] reads.
    pub(crate) fn symbols(&self) -> String {
        let symbol =
            |phone: u8| VOWELS.iter().chain(&CONSONANTS).nth(index(phone)).map(|known| known.0);
        let marked = self
            .phones
            .iter()
            .flat_map(|&phone| [(phone & STRESS != 0).then_some('ˈ'), symbol(phone)]);
        marked.flatten().collect()
    }

    pub(crate) fn starts_with_vowel(&self) -> bool {
        self.phones.first().copied().is_some_and(is_vowel)
    }

    /// The sound's digest.
    pub fn outline(&self) -> Outline {
        self.outline
    }
}

impl Outline {
    /// Whether the sounds could be close enough for a pun.
    #[inline]
    pub fn resembles(self, other: Self) -> bool {
        // Clearing the lowest bit a few times is quicker than counting bits on baseline x86.
        let pardon = |bits: u64| bits & bits.wrapping_sub(1);
        let past_two = pardon(pardon(self.inventory ^ other.inventory));
        let gap = self.syllables.abs_diff(other.syllables);
        let unpardoned = if gap == 0 && self.syllables > 1 { pardon(past_two) } else { past_two };
        (gap <= 1) & ((self.rhyme == other.rhyme) | (unpardoned == 0))
    }
}

impl ArchivedSound {
    /// The sound's digest.
    #[inline]
    pub fn outline(&self) -> Outline {
        let ArchivedOutline { inventory, rhyme, syllables } = &self.outline;
        Outline {
            inventory: inventory.to_native(),
            rhyme: rhyme.to_native(),
            syllables: *syllables,
        }
    }

    /// How well `other` could pass for this sound.
    pub fn likeness(&self, other: &Sound) -> Likeness {
        let (a, b) = (self.phones.as_slice(), other.phones.as_slice());
        let distance = distance(a, b);
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        let same = |a: &[u8], b: &[u8]| a.iter().map(|&x| index(x)).eq(b.iter().map(|&x| index(x)));
        Likeness {
            distance,
            similarity: (1.0 - distance / long.len().max(1) as f32).max(0.0),
            rhymes: self.outline.rhyme == other.outline.rhyme,
            same_vowel: rhyme(a).next() == rhyme(b).next(),
            alliterates: a.first() == b.first(),
            nested: short.len() > 1 && long.windows(short.len()).any(|window| same(window, short)),
            extra_syllables: other.outline.syllables as i8 - self.outline.syllables as i8,
        }
    }
}

/// The phones from the stressed vowel on, or from the first vowel of an unstressed word.
fn rhyme(phones: &[u8]) -> impl Iterator<Item = usize> {
    let stressed = phones.iter().rposition(|phone| phone & STRESS != 0);
    let start = stressed.or_else(|| phones.iter().position(|&phone| is_vowel(phone)));
    phones[start.unwrap_or(0)..].iter().map(|&phone| index(phone))
}

/// An edit distance in which near phones cost less and the stressed vowel costs more.
fn distance(a: &[u8], b: &[u8]) -> f32 {
    let confusion = &*CONFUSION;
    let gap = |phone: u8| {
        if phone & STRESS != 0 {
            1.6
        } else if is_vowel(phone) {
            1.0
        } else {
            0.7
        }
    };
    let mut row = [0.0f32; LONGEST + 1];
    for (j, &y) in b.iter().enumerate() {
        row[j + 1] = row[j] + gap(y);
    }
    for &x in a {
        let mut diagonal = row[0];
        row[0] += gap(x);
        for (j, &y) in b.iter().enumerate() {
            let heard = confusion[index(x)][index(y)];
            let swap = match (x & STRESS, y & STRESS) {
                (0, 0) => heard,
                (STRESS, STRESS) => 1.6 * heard,
                _ => heard + 0.4,
            };
            let best = (diagonal + swap).min(row[j + 1] + gap(x)).min(row[j] + gap(y));
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lang;

    fn compare(lang: Lang, a: &str, b: &str) -> Likeness {
        let stored = rkyv::to_bytes::<rkyv::rancor::Error>(&lang.language().sound(a)).unwrap();
        let stored = rkyv::access::<ArchivedSound, rkyv::rancor::Error>(&stored).unwrap();
        stored.likeness(&lang.language().sound(b))
    }

    #[test]
    fn hears_sounds_not_spellings() {
        assert_eq!(compare(Lang::En, "plain", "plane").distance, 0.0);
        assert_eq!(compare(Lang::Pt, "conserto", "concerto").distance, 0.0);
        assert!(compare(Lang::En, "pot", "yacht").rhymes);
        assert!(!compare(Lang::En, "though", "tough").rhymes);
    }

    #[test]
    fn near_phones_are_closer_than_far_ones() {
        assert!(
            compare(Lang::En, "pat", "bat").distance < compare(Lang::En, "pat", "rat").distance
        );
    }

    #[test]
    fn outlines_keep_puns_and_drop_strangers() {
        let outline = |word| Lang::En.language().sound(word).outline();
        assert!(outline("trees").resembles(outline("fees")));
        assert!(!outline("trees").resembles(outline("baggage")));
    }
}
