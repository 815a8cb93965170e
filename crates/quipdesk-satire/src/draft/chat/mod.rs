//! A larger model, on any OpenAI-compatible chat server.

mod error;
mod lines;
mod prompt;
mod server;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use error::ChatError;
use quipdesk_lang::{Lang, plain_words};
use serde_json::{Value, json};
pub use server::Server;
use twox_hash::XxHash3_64;

use super::{Draft, Drafter};
use crate::{Pitch, Result};

/// The environment variable that the command line takes a server's key from.
pub const KEY_VARIABLE: &str = "QUIPDESK_API_KEY";

/// Lines asked for, for a shortlist of five.
const USUAL_DRAFTS: usize = 24;
const DRAFTS_PER_FURTHER_LINE: usize = 2;
const TEMPERATURE: f64 = 0.9;
/// About twice what a request's lines take in Portuguese.
const MOST_TOKENS: usize = 600;
const SETTINGS: usize = 5;

/// Asks a chat server for lines, in English or Portuguese. The story and its context are sent to it.
pub struct Chat {
    server: Server,
    /// `None` for a server that lists none.
    model: Option<String>,
    listed: Vec<String>,
    drafts: Option<usize>,
    /// Which of the [`settings`] the server has complained of. They are not sent again.
    refused: [AtomicBool; SETTINGS],
}

impl Chat {
    /// Checks that the server is there and, unless a `model` is named, takes its only one.
    pub fn connect(server: Server, model: Option<&str>) -> Result<Self, ChatError> {
        let listed = match server.models() {
            Ok(listed) => listed,
            // Not every server has a list, nor may every key read it.
            Err(ChatError::Status { .. }) => Vec::new(),
            Err(ChatError::WrongKey) if model.is_some() => Vec::new(),
            Err(error) => return Err(error),
        };
        let model = model
            .map(String::from)
            .or_else(|| listed.first().cloned().filter(|_| listed.len() == 1));
        let listed: Vec<_> = listed.iter().map(|name| server.quote(name)).collect();
        if model.is_none() && !listed.is_empty() {
            return Err(ChatError::SeveralModels(listed));
        }
        Ok(Self { server, model, listed, drafts: None, refused: Default::default() })
    }

    /// Asks for about so many lines for each story, in place of the usual number.
    #[must_use]
    pub fn with_drafts(self, drafts: Option<usize>) -> Self {
        Self { drafts, ..self }
    }

    /// One request, repeated without any setting that the server complains of.
    fn ask(&self, pitch: &Pitch, round: usize) -> Result<Value, ChatError> {
        loop {
            let settings = settings(pitch.brief.seed, round).into_iter().zip(&self.refused);
            let sent: Vec<_> =
                settings.filter(|(_, is_refused)| !is_refused.load(Relaxed)).collect();
            let mut request: Value = sent.iter().map(|(setting, _)| setting.clone()).collect();
            request["messages"] = prompt::messages(pitch, round);
            if let Some(model) = &self.model {
                request["model"] = model.as_str().into();
            }
            let error = match self.server.complete(&request) {
                Ok(choice) => return Ok(choice),
                Err(error) => error,
            };
            let blamed = sent.iter().find(|((name, _), _)| {
                matches!(&error, ChatError::Status { status: 400 | 422, detail, .. } if detail.contains(name))
            });
            let (_, is_refused) = blamed.ok_or_else(|| self.naming_models(error))?;
            is_refused.store(true, Relaxed);
        }
    }

    /// A name is not checked beforehand, since servers accept more than they list.
    fn naming_models(&self, error: ChatError) -> ChatError {
        match (&error, &self.model) {
            (ChatError::Status { status: 400 | 404, detail, .. }, Some(wanted))
                if detail.contains(wanted)
                    && !self.listed.is_empty()
                    && !self.listed.contains(wanted) =>
            {
                ChatError::UnknownModel { wanted: wanted.clone(), listed: self.listed.clone() }
            }
            _ => error,
        }
    }

    /// The lines of one answer, or why it has none.
    fn read(&self, pitch: &Pitch, choice: &Value) -> Result<Vec<String>, ChatError> {
        let (message, finish) = (&choice["message"], &choice["finish_reason"]);
        let content = content(&message["content"]);
        let said = lines::without_thoughts(&content);
        let mut lines = lines::headlines(said, finish == "length");
        let has_whole_line = !lines.is_empty();
        lines.retain(|line| {
            opens_with(line, pitch.start) && !prompt::is_example(pitch.locale.lang, line)
        });
        let has = |field: &str| message[field].as_str().is_some_and(|text| !text.is_empty());
        let has_thought =
            said.len() < content.len() || has("reasoning") || has("reasoning_content");
        match said.trim() {
            _ if !lines.is_empty() => Ok(lines),
            _ if has("refusal") || finish == "content_filter" => Err(ChatError::Declined),
            "" if has_thought => Err(ChatError::OnlyThought),
            _ if finish == "length" && !has_whole_line => Err(ChatError::Cut),
            "" => Err(ChatError::Empty),
            said => Err(ChatError::NoHeadlines(self.server.quote(said))),
        }
    }
}

impl Drafter for Chat {
    fn method(&self) -> &'static str {
        "chat"
    }

    fn writes(&self, _: Lang) -> bool {
        true
    }

    /// Asks several times over, since few servers give several choices at once. An answer without
    /// lines is an error only if no other has any.
    fn draft(&self, pitch: &Pitch) -> Result<Vec<Draft>> {
        let usual = USUAL_DRAFTS + DRAFTS_PER_FURTHER_LINE * pitch.further_lines();
        let (mut lines, mut fault) = (Vec::new(), None);
        for round in 0..self.drafts.unwrap_or(usual).div_ceil(prompt::LINES_PER_REQUEST) {
            let answer = match self.ask(pitch, round) {
                // What has been paid for is kept.
                Err(_) if !lines.is_empty() => break,
                answer => answer?,
            };
            match self.read(pitch, &answer) {
                Ok(more) => lines.extend(more),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
        match fault {
            Some(error) if lines.is_empty() => Err(error.into()),
            _ => Ok(lines
                .into_iter()
                .map(|text| Draft { text, angle: None, fluency: None })
                .collect()),
        }
    }
}

/// What a request can do without. Each is refused by some server or model.
fn settings(seed: u64, round: usize) -> [(&'static str, Value); SETTINGS] {
    // Neighbouring seeds share no request, and every server's integer type holds 31 bits.
    let seed = XxHash3_64::oneshot_with_seed(seed, &(round as u64).to_le_bytes()) >> 33;
    [
        // Thinking is turned off in Ollama's way, and in that of vLLM and llama.cpp.
        ("reasoning_effort", json!("none")),
        ("chat_template_kwargs", json!({"enable_thinking": false})),
        ("max_tokens", json!(MOST_TOKENS)),
        ("temperature", json!(TEMPERATURE)),
        ("seed", json!(seed)),
    ]
}

/// A message's text, which some servers send in parts.
fn content(content: &Value) -> String {
    let parts = content.as_array().into_iter().flatten().map(|part| &part["text"]);
    parts.chain([content]).filter_map(Value::as_str).collect()
}

fn opens_with(line: &str, start: &str) -> bool {
    let mut words = plain_words(line);
    plain_words(start).all(|word| words.next() == Some(word))
}
