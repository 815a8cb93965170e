//! What the editor asks for, whatever the style.

use std::collections::BTreeSet;

use quipdesk_lang::{Case, Locale};

/// How many lines to write, for whom, and within what limits.
#[derive(Clone, Debug, PartialEq)]
pub struct Brief {
    /// The story's language and the readers' region. By default the language is detected.
    pub locale: Option<Locale>,
    /// How many lines to show.
    pub count: usize,
    /// Fixes every choice left to chance.
    pub seed: u64,
    /// Write even for stories of death, violence, abuse, disaster or grave illness.
    pub allow_sensitive: bool,
    /// Allow swearing. Slurs are never allowed.
    pub allow_profanity: bool,
    /// The longest line that fits the page, in characters.
    pub max_chars: Option<usize>,
    /// The house style for capitals. By default a line keeps its source's.
    pub case: Option<Case>,
    /// Words to play on before the story's own.
    pub about: Vec<String>,
    /// Words or phrases that no line may contain, in any inflection.
    pub avoid: Vec<String>,
    /// Lines that score less are not shown.
    pub min_score: f32,
    /// Expressions that have been used already, or satirical lines whose jokes have been told.
    pub used_sources: BTreeSet<String>,
}

impl Default for Brief {
    fn default() -> Self {
        Self {
            locale: None,
            count: 5,
            seed: 0,
            allow_sensitive: false,
            allow_profanity: false,
            max_chars: None,
            case: None,
            about: Vec::new(),
            avoid: Vec::new(),
            min_score: 0.0,
            used_sources: BTreeSet::new(),
        }
    }
}
