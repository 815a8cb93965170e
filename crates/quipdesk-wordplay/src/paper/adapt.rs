//! The paper's three ways to put a story's words into an expression.

use std::rc::Rc;

use quipdesk_lang::{Direction, Language, Morph, Number, Pos, Vectors};

use crate::{
    Bank, Method,
    candidate::{Candidate, Swap, best},
    keyword::{Keyword, countability},
};

const NEIGHBOURS: usize = 5;
/// New words are sought among this many of the commonest; beyond lie typos and obscure names.
const VOCABULARY: usize = 30_000;
/// How many nearest words are looked through for ones that can be used.
const NEAREST: usize = 25;

pub(crate) struct Adapter<'a> {
    pub bank: &'a Bank,
    pub vectors: &'a Vectors,
}

impl Adapter<'_> {
    fn language(&self) -> &'static Language {
        self.bank.lang.language()
    }

    /// The entry's nouns, verbs and adjectives that stand alone, rarest first.
    pub fn open_words(&self, entry: usize) -> Vec<usize> {
        let sentence = self.bank.entry(entry).sentence.to_sentence();
        let names = self.language().names(&sentence);
        let in_long_name =
            |at: &usize| names.iter().any(|name| name.len() > 1 && name.contains(at));
        let open = (0..sentence.words.len()).filter(|&at| {
            sentence.words[at].tag.is_content() && !sentence.is_bound(at) && !in_long_name(&at)
        });
        let rarity = open.map(|at| (at, -self.language().zipf(&sentence.words[at].form)));
        best(usize::MAX, rarity).into_iter().map(|(at, _)| at).collect()
    }

    /// Drops the candidates in which no reader would hear the source, unless that is all of them.
    pub fn keep_recognisable(&self, candidates: &mut Vec<Candidate>) {
        let keeps_a_word = |candidate: &Candidate| {
            self.bank.entry(candidate.entry).literal.terms.len() > candidate.swaps.len()
        };
        if candidates.iter().any(keeps_a_word) {
            candidates.retain(keeps_a_word);
        }
    }

    /// The five words closest to a keyword, other forms of it aside.
    pub fn neighbours(&self, keyword: &Keyword) -> Vec<Keyword> {
        let mut neighbours: Vec<Keyword> = Vec::new();
        for neighbour in
            self.near(&self.blend(&[(&keyword.text, 1.0)]).unwrap_or_default(), keyword)
        {
            if neighbours.len() < NEIGHBOURS
                && neighbours.iter().all(|other| other.lemma != neighbour.lemma)
            {
                neighbours.push(neighbour);
            }
        }
        neighbours
    }

    /// Substitution: each keyword that can stand for the word at `at`.
    pub fn substitutions(
        &self,
        entry: usize,
        at: usize,
        keywords: &[Rc<Keyword>],
    ) -> Vec<Candidate> {
        let swaps = keywords.iter().filter_map(|keyword| self.swap(entry, at, keyword));
        swaps
            .map(|swap| Candidate { entry, method: Method::Substitution, swaps: vec![swap] })
            .collect()
    }

    /// Analogy: the entry's rarest words a and a* become b and b* = b - a + a*.
    pub fn analogy(&self, entry: usize, b: &Rc<Keyword>) -> Option<Candidate> {
        let &[a, a_star] = self.open_words(entry).first_chunk()?;
        let first = self.swap(entry, a, b)?;
        let target = self.blend(&[
            (&b.text, 1.0),
            (self.form(entry, a), -1.0),
            (self.form(entry, a_star), 1.0),
        ])?;
        let second =
            self.near(&target, b).find_map(|b_star| self.swap(entry, a_star, &Rc::new(b_star)))?;
        Some(Candidate { entry, method: Method::Analogy, swaps: vec![first, second] })
    }

    /// Vector difference: b and b* replace the pair a and a* whose difference is most like theirs.
    pub fn vecdiff(
        &self,
        entry: usize,
        b: &Rc<Keyword>,
        b_star: &Rc<Keyword>,
    ) -> Option<Candidate> {
        let difference = |x: &str, y: &str| self.blend(&[(x, 1.0), (y, -1.0)]);
        let wanted = difference(&b.text, &b_star.text).filter(|_| b.lemma != b_star.lemma)?;
        let open = self.open_words(entry);
        let [firsts, seconds] = [b, b_star].map(|keyword| {
            open.iter().filter_map(|&at| self.swap(entry, at, keyword)).collect::<Vec<_>>()
        });
        let pairs =
            firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)));
        let scored = pairs.filter_map(|(first, second)| {
            let [a, a_star] = [first, second].map(|swap| self.form(entry, swap.replacement.at));
            Some(((first, second), difference(a, a_star).filter(|_| a != a_star)?.cosine(&wanted)))
        });
        let ((first, second), _) = best(1, scored).pop()?;
        Some(Candidate {
            entry,
            method: Method::Vecdiff,
            swaps: vec![first.clone(), second.clone()],
        })
    }

    /// `None` if the keyword is the wrong part of speech or is in the entry already.
    fn swap(&self, entry: usize, at: usize, keyword: &Rc<Keyword>) -> Option<Swap> {
        let words = &self.bank.entry(entry).sentence.words;
        let (language, old) = (self.language(), &words[at]);
        // A count noun needs an article or a plural where "money" needed neither.
        let opens_phrase = at == 0 || matches!(words[at - 1].tag, Pos::Verb | Pos::Adp | Pos::Aux);
        let is_bare = old.tag == Pos::Noun
            && opens_phrase
            && words.get(at + 1).is_none_or(|next| next.tag != Pos::Noun);
        let needs_plural = is_bare
            && countability(language, &old.lemma) < -1.5
            && countability(language, &keyword.lemma) > -0.6;
        let morph =
            if needs_plural { Morph { number: Number::Plural, ..old.morph } } else { old.morph };
        let replacement = keyword.standing_for(language, at, old.tag, morph)?;
        let is_new =
            words.iter().all(|word| word.lemma != keyword.lemma && word.form != replacement.text);
        is_new.then(|| Swap { replacement, keyword: keyword.clone(), likeness: None })
    }

    fn form(&self, entry: usize, at: usize) -> &str {
        &self.bank.entry(entry).sentence.words[at].form
    }

    /// A signed sum of words, if all have vectors. A name of several words is known by its last.
    fn blend(&self, terms: &[(&str, f32)]) -> Option<Direction> {
        let row = |text: &str| {
            let last = text.rsplit(' ').next()?;
            self.vectors
                .row(last)
                .or_else(|| self.language().row(self.vectors, &last.to_lowercase()))
        };
        let rows: Option<Vec<_>> =
            terms.iter().map(|&(text, sign)| Some((row(text)?, sign))).collect();
        Some(self.vectors.blend(rows?))
    }

    fn near(&self, direction: &Direction, keyword: &Keyword) -> impl Iterator<Item = Keyword> {
        let nearest = self
            .vectors
            .nearest(direction, NEAREST, VOCABULARY)
            .into_iter()
            .filter(|&(_, cosine)| cosine > 0.0);
        nearest.filter_map(move |(row, cosine)| {
            keyword.evoking(self.language(), self.vectors.word(row), cosine)
        })
    }
}
