//! What the routes share: the desk, the database, and a lane for each kind of work.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::uri::Authority;
use quipdesk_ingest::{Cause, Source, http, read_pasted, story_from_text};

use super::{
    Error, Settings,
    fetch::fetch,
    lane::Lane,
    problem::Problem,
    store::{OwnExpression, Store},
};
use crate::{Desk, Expression, Setup, Story};

/// With bodies of a megabyte at most, this bounds the memory that waiting work can hold.
const PLACES: usize = 256;
/// A download may take half a minute and tens of megabytes, so few run and few wait.
const FETCH_THREADS: usize = 4;
const FETCH_PLACES: usize = 16;

/// The state of a running server.
pub struct Newsroom {
    /// Replaced when the desk's own expressions change. Work under way keeps the one it began with.
    desk: Mutex<Arc<Desk>>,
    store: Mutex<Store>,
    private_hosts: Vec<Authority>,
    #[cfg(feature = "bot")]
    bot_folder: std::path::PathBuf,
    writing: Lane,
    fetching: Lane,
    filing: Lane,
    #[cfg(feature = "satire")]
    pub studio: Arc<super::studio::Studio>,
}

impl Newsroom {
    pub fn open(settings: &Settings) -> Result<Self, Error> {
        let store = Store::open(&settings.folder)?;
        Ok(Self {
            desk: Mutex::new(desk_with(&store.expressions()?)?),
            store: Mutex::new(store),
            private_hosts: settings.private_hosts.clone(),
            #[cfg(feature = "bot")]
            bot_folder: settings.bot_folder.clone(),
            writing: Lane::new(0, PLACES)?,
            fetching: Lane::new(FETCH_THREADS, FETCH_PLACES)?,
            filing: Lane::new(1, PLACES)?,
            #[cfg(feature = "satire")]
            studio: Arc::new(super::studio::Studio::new(Arc::clone(&settings.loader))?),
        })
    }

    /// The desk that writes wordplay.
    pub fn desk(&self) -> Arc<Desk> {
        Arc::clone(&lock(&self.desk))
    }

    /// Does quick work on the story that `text` holds or points to. Reading it is work too, so it
    /// waits for the same turn.
    pub async fn with_story<T: Send + 'static>(
        self: &Arc<Self>,
        text: String,
        work: impl FnOnce(Story) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        if !http::is_url(text.trim()) {
            return self.writing.run(move || work(story_from_text(&text)?)).await;
        }
        let url = Some(http::redact(text.trim()));
        let page = self.read(text, one_story).await?;
        self.writing.run(move || work(Story { url: page.url.or(url), ..page })).await
    }

    /// Fetches a document and reads it.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        url: String,
        read: impl FnOnce(&Source) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let room = Arc::clone(self);
        self.fetching.run(move || read(&fetch(url.trim(), &room.private_hosts)?)).await
    }

    /// Works on the database.
    pub async fn with_store<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Store) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let room = Arc::clone(self);
        self.filing.run(move || work(&lock(&room.store))).await
    }

    /// Changes the desk's own expressions, puts them to use and returns them.
    pub async fn change_expressions(
        self: &Arc<Self>,
        change: impl FnOnce(&Store) -> rusqlite::Result<()> + Send + 'static,
    ) -> Result<Vec<OwnExpression>, Problem> {
        let room = Arc::clone(self);
        self.with_store(move |store| {
            change(store)?;
            let expressions = store.expressions()?;
            *lock(&room.desk) = desk_with(&expressions).map_err(Problem::internal)?;
            Ok(expressions)
        })
        .await
    }

    /// Works on the bot's state folder.
    #[cfg(feature = "bot")]
    pub async fn with_bot_folder<T: Send + 'static>(
        &self,
        work: impl FnOnce(&std::path::Path) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let folder = self.bot_folder.clone();
        self.filing.run(move || work(&folder)).await
    }
}

fn one_story(source: &Source) -> Result<Story, Problem> {
    read_pasted(source).map_err(|error| match error.cause {
        Cause::SeveralStories => {
            Problem::invalid("the address holds several stories; send them one at a time")
        }
        _ => error.into(),
    })
}

fn desk_with(own: &[OwnExpression]) -> Result<Arc<Desk>, crate::Error> {
    let added_expressions =
        own.iter().map(|own| Expression::new(&own.text)).collect::<Result<_, _>>()?;
    Desk::new(Setup { added_expressions, ..Setup::default() }).map(Arc::new)
}

/// A panic leaves neither the desk nor the database half changed.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
