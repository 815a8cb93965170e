//! What can go wrong.

use std::ops::RangeInclusive;

use crate::{
    ItemId,
    design::{MOST_ITEMS, MOST_SYSTEMS},
    metrics::MOST_CONTEXTS,
};

/// How many of a sheet's bad rows a message lists.
const SHOWN_ROWS: usize = 10;

/// Why a survey or a measurement could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] quipdesk_ingest::Error),
    /// No row of a file has a value that is needed.
    #[error("{origin}: no row has a value for {wanted}; the columns are: {}", found.join(", "))]
    EmptyColumn {
        /// The file.
        origin: String,
        /// The column that was looked for.
        wanted: String,
        /// The columns that it has.
        found: Vec<String>,
    },
    /// Some rows of a filled sheet cannot be used.
    #[error("nothing was imported:{}", listed(.0))]
    BadRows(Vec<quipdesk_ingest::Error>),
    /// An import would replace a rating.
    #[error("nothing was imported: {rater} has already given other answers for item {item}")]
    Contradiction {
        /// The rater's name.
        rater: String,
        /// The item.
        item: ItemId,
    },
    /// Stories are matched by id, and one has none.
    #[error("{system} gives no id for this story: {story}")]
    NoStoryId {
        /// The system whose row it is.
        system: String,
        /// The story's text.
        story: String,
    },
    /// There would be no items.
    #[error("there is nothing to rate: no lines, or for a pairwise survey no two that differ")]
    NothingToRate,
    /// There would be more items than anyone could rate.
    #[error("a survey holds {MOST_ITEMS} items at most")]
    TooManyItems,
    /// There would be more systems than any study compares.
    #[error("a survey compares {MOST_SYSTEMS} systems at most")]
    TooManySystems,
    /// Comparing every line with every context would take too long.
    #[error("relevance compares every line with every context, and takes {MOST_CONTEXTS} at most")]
    TooManyContexts,
    /// Making the survey would replace another.
    #[error("there is already a survey named {0}")]
    NameTaken(String),
    /// The store has no such survey.
    #[error("no survey is named {0}")]
    NoSurvey(String),
    /// The key is not, or is no longer, that of a rater.
    #[error("this link opens no survey")]
    NoRater,
    /// The survey has no such item.
    #[error("this survey has no item {0}")]
    NoItem(ItemId),
    /// The item got its raters while this one was away.
    #[error("others have rated item {0} in the meantime")]
    Taken(ItemId),
    /// There are more or fewer answers than questions.
    #[error("expected {0} answers")]
    AnswerCount(usize),
    /// An answer is missing, or is not one of the choices.
    #[error("{question} should be {} to {}, not {given:?}", scale.start(), scale.end())]
    OffScale {
        /// The question's name.
        question: &'static str,
        /// Its values.
        scale: RangeInclusive<u8>,
        /// What was answered.
        given: String,
    },
    /// The database could not be opened.
    #[error(transparent)]
    Open(#[from] quipdesk_store::Error),
    /// The database could not be read or written.
    #[error("cannot use the surveys' database: {0}")]
    Database(#[from] rusqlite::Error),
    /// The database holds what no quipdesk would write.
    #[error("the surveys' database is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    /// The system has no randomness to make a link of.
    #[error("cannot make a rater's key: {0}")]
    Randomness(getrandom::Error),
}

fn listed(rows: &[quipdesk_ingest::Error]) -> String {
    let shown = rows.iter().take(SHOWN_ROWS).map(|row| format!("\n  {row}"));
    let more = rows.len().saturating_sub(SHOWN_ROWS);
    shown.chain((more > 0).then(|| format!("\n  and {more} more"))).collect()
}
