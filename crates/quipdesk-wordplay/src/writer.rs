//! The wordplay [`Writer`]: runs the chosen method and writes its candidates out.

use quipdesk_core::{Assignment, Style, Suggestion, Suggestions, Swap, Writer};
use quipdesk_lang::{Vectors, Word};

use crate::{
    Bank, Embeddings, Encoder, Error, Method, Select,
    bank::key,
    candidate::Candidate,
    fit::Survey,
    gist,
    models::Models,
    paper::{self, Adapter, Similarity},
    search::Search,
    why::Why,
};

/// Writes wordplay from one bank, for stories in the bank's language.
#[derive(Clone, Copy)]
pub struct Wordplay<'a> {
    /// The expressions to draw on.
    pub bank: &'a Bank,
    /// How to find lines.
    pub method: Method,
    /// How to order the paper's adaptations.
    pub select: Select,
    /// Offer no expression unchanged.
    pub must_bend: bool,
    /// The vectors for the paper's methods, in place of the language's own.
    pub vectors: Option<&'a Vectors>,
    /// The model for [`Method::Encoder`] and [`Select::Encoder`].
    pub encoder: Option<&'a dyn Encoder>,
    /// Keeps the bank's vectors between stories. It must not be shared with a writer that has
    /// another bank, other vectors or another encoder.
    pub embeddings: Option<&'a Embeddings>,
}

impl<'a> Wordplay<'a> {
    /// The default method on a bank.
    pub fn new(bank: &'a Bank) -> Self {
        let (method, select) = Default::default();
        Self {
            bank,
            method,
            select,
            must_bend: false,
            vectors: None,
            encoder: None,
            embeddings: None,
        }
    }
}

impl Writer for Wordplay<'_> {
    type Error = Error;

    fn write<'a>(&'a self, assignment: &'a Assignment) -> Result<Suggestions<'a>, Error> {
        let (bank, method) = (self.bank, self.method);
        let is_known =
            |word: &Word| gist::is_playable(word) && assignment.language().zipf(&word.form) > 0.0;
        if !method.is_ranked() && !assignment.headline.words.iter().any(is_known) {
            return Err(Error::NoUsableWord);
        }
        let unshared = Embeddings::default();
        let similarity = Similarity {
            bank,
            vectors: self.vectors.unwrap_or(bank.lang.language().vectors()),
            encoder: self.encoder,
            embeddings: self.embeddings.unwrap_or(&unshared),
        };
        let (ranked, survey) = if method.is_ranked() {
            let search = Search::new(bank, Models::built_in(bank.lang), assignment)?;
            let adapter = Adapter { bank, vectors: similarity.vectors };
            let candidates =
                search.candidates(method, &adapter, assignment.brief.count.div_ceil(25).max(1));
            (search.rank(candidates), Some(search.survey))
        } else if method.adapts() {
            (paper::adapt(&similarity, assignment, method, self.select)?, None)
        } else {
            (paper::recommend(&similarity, assignment, method)?, None)
        };
        let wanted = ranked
            .into_iter()
            .filter(|(candidate, _)| !(self.must_bend && candidate.swaps.is_empty()));
        Ok(Box::new(wanted.filter_map(move |(candidate, score)| {
            suggestion(bank, assignment, survey.as_ref(), &candidate, score)
        })))
    }
}

/// `None` if the swaps only lead to another known expression, or the line repeats the headline.
pub(crate) fn suggestion(
    bank: &Bank,
    assignment: &Assignment,
    survey: Option<&Survey>,
    candidate: &Candidate,
    score: f32,
) -> Option<Suggestion> {
    let (text, headline) = (candidate.line(bank), &assignment.story.headline);
    let exists = |bank: &Bank| bank.find(&text).is_some();
    if !candidate.swaps.is_empty() && (exists(bank) || exists(Bank::built_in(bank.lang))) {
        return None;
    }
    if survey.is_some() && key(&text) == key(headline) {
        return None;
    }
    let source = bank.entry(candidate.entry).sentence.to_sentence();
    let swaps = candidate.swaps.iter().map(|swap| &swap.replacement);
    let why = Why::new(bank, candidate, survey, headline);
    Some(Suggestion {
        text,
        style: Style::Wordplay,
        method: candidate.method.into(),
        score: (score.clamp(0.0, 1.0) * 1000.0).round() / 1000.0,
        swaps: swaps
            .map(|new| Swap {
                from: source.written(new.at..new.at + 1).to_owned(),
                to: new.text.clone(),
            })
            .collect(),
        source: Some(source.text),
        why: why.text(),
        angle: None,
        close_to: None,
        hook: why.hook,
        sense: bank.entry(candidate.entry).meaning.to_string(),
    })
}
