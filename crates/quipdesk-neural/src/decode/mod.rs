//! Choosing tokens: by beam search, of which greedy search is the narrowest case, or by sampling.

mod beam;
mod sample;
mod shortlist;

pub use beam::{Beam, LengthPenalty};
pub use sample::Sampling;

use crate::Result;
use crate::model::{LanguageModel, Logits, Node, Prompt, Session};

/// What any way of decoding may write. Lengths leave out the prompt's prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The tokens to write before the text may end.
    pub min_tokens: usize,
    /// The tokens after which it is cut, counting the one that ends it.
    pub max_tokens: usize,
    /// Whether to forbid a run of three tokens that the text already has.
    pub block_trigrams: bool,
    /// Tokens that end the text besides the model's own, such as a line break.
    pub stop: Vec<u32>,
    /// Tokens never to write.
    pub banned: Vec<u32>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            min_tokens: 1,
            max_tokens: 60,
            block_trigrams: false,
            stop: Vec::new(),
            banned: Vec::new(),
        }
    }
}

/// A text being written.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The prefix and what follows it, without the token that ended it.
    pub tokens: Vec<u32>,
    /// The model's own log-probability of the tokens chosen, including any that ended it.
    pub log_probability: f32,
    pub ended: bool,
    prefix: usize,
    node: Node,
}

/// What the searches share: the session, and the rules on what may come next.
struct Search<'a> {
    session: Session<'a>,
    rules: Rules<'a>,
    /// The limit on length, or less if the model has no room for that.
    steps: usize,
}

struct Rules<'a> {
    limits: &'a Limits,
    endings: Vec<u32>,
}

impl<'a> Search<'a> {
    /// Gives an empty draft for each prompt, and the logits of its first token.
    fn start(
        model: &'a LanguageModel,
        prompts: &[Prompt],
        limits: &'a Limits,
    ) -> Result<(Self, Vec<Draft>, Logits)> {
        let (session, ends, logits) = Session::start(model, prompts)?;
        let rules = Rules { limits, endings: [&model.endings[..], &limits.stop].concat() };
        let drafts = prompts.iter().zip(ends).map(|(Prompt { prefix, .. }, node)| Draft {
            tokens: prefix.clone(),
            log_probability: 0.0,
            ended: false,
            prefix: prefix.len(),
            node,
        });
        let steps = limits.max_tokens.min(session.room());
        Ok((Self { session, rules, steps }, drafts.collect(), logits))
    }

    /// Feeds the model the newest token of each draft, and gives the logits after each.
    fn advance<'d>(&mut self, drafts: impl Iterator<Item = &'d mut Draft>) -> Result<Logits> {
        for draft in drafts {
            draft.node = self.session.branch(draft.node, &draft.tokens[draft.tokens.len() - 1..]);
        }
        self.session.advance(usize::MAX)
    }
}

impl Rules<'_> {
    /// The `count` likeliest tokens allowed after `draft`, best first, with log-probabilities.
    fn choices(&self, draft: &Draft, logits: &[f32], count: usize) -> Vec<(u32, f32)> {
        let mut forbidden = self.limits.banned.clone();
        if draft.tokens.len() - draft.prefix < self.limits.min_tokens {
            forbidden.extend(&self.endings);
        }
        if let (true, Some(last)) = (self.limits.block_trigrams, draft.tokens.last_chunk::<2>()) {
            forbidden
                .extend(draft.tokens.windows(3).filter(|run| run[..2] == *last).map(|run| run[2]));
        }
        shortlist::likeliest(logits, count, &forbidden)
    }

    fn write(&self, draft: &mut Draft, (token, log_probability): (u32, f32)) {
        draft.log_probability += log_probability;
        draft.ended = self.endings.contains(&token);
        if !draft.ended {
            draft.tokens.push(token);
        }
    }
}
