//! The web desk and the HTTP API.
//!
//! A request passes the guard (host, origin, token), is parsed by its route, and waits in a bounded
//! lane for a thread. The one asynchronous thread only moves bytes.
//!
//! ```no_run
//! use quipdesk::web::{Server, Settings};
//!
//! let server = Server::bind(Settings::local(8642, &quipdesk::default_home()?))?;
//! println!("http://{}/", server.address());
//! server.run()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod assets;
mod fetch;
mod guard;
mod lane;
#[cfg(feature = "satire")]
mod loader;
mod newsroom;
mod problem;
mod routes;
mod store;
#[cfg(feature = "satire")]
mod studio;
#[cfg(feature = "study")]
mod survey;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    path::{Path, PathBuf},
};

use axum::Router;
pub use axum::http::uri::Authority;

use guard::{Guard, SHORTEST_TOKEN};
#[cfg(feature = "satire")]
pub use loader::{LoadError, Loader, Shipped};
use newsroom::Newsroom;

/// Where a server listens, whom it lets in and what it may reach.
#[derive(Clone)]
pub struct Settings {
    /// The address to listen on. Any but loopback needs a token.
    pub address: SocketAddr,
    /// The secret that every API request must carry as a bearer token.
    pub token: Option<String>,
    /// The domain names that visitors may use, besides `localhost`. They need a token too.
    pub names: Vec<Authority>,
    /// Hosts to fetch from although their address is private. One without a port means any port.
    pub private_hosts: Vec<Authority>,
    /// Where starred lines and the desk's own expressions are kept.
    pub folder: PathBuf,
    /// Where the surveys are that raters' links open.
    #[cfg(feature = "study")]
    pub survey_folder: PathBuf,
    /// The state folder of the bot whose lines are reviewed.
    #[cfg(feature = "bot")]
    pub bot_folder: PathBuf,
    /// Loads the models and sources for satire and context, once a request needs them.
    #[cfg(feature = "satire")]
    pub loader: std::sync::Arc<dyn Loader>,
}

impl Settings {
    /// A desk for this machine only, with its state under `home`.
    pub fn local(port: u16, home: &Path) -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, port).into(),
            token: None,
            names: Vec::new(),
            private_hosts: Vec::new(),
            folder: home.join("desk"),
            #[cfg(feature = "study")]
            survey_folder: home.join("surveys"),
            #[cfg(feature = "bot")]
            bot_folder: home.join("bot"),
            #[cfg(feature = "satire")]
            loader: std::sync::Arc::new(Shipped),
        }
    }
}

/// Why a server could not start, or could not keep its state.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Other machines could reach the desk, and nothing would keep them out.
    #[error("a desk that other machines can reach needs a token")]
    NoToken,
    /// The token could be guessed, or could not be sent in a header.
    #[error("a token needs {SHORTEST_TOKEN} or more ASCII characters and no spaces")]
    WeakToken,
    /// The address is taken, or is not this machine's.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// The address that was asked for.
        address: SocketAddr,
        /// The system's reason.
        cause: io::Error,
    },
    /// The database could not be opened.
    #[error(transparent)]
    Open(#[from] quipdesk_store::Error),
    /// The database could not be read or written.
    #[error("cannot use the desk's database: {0}")]
    Database(#[from] rusqlite::Error),
    /// The surveys could not be opened.
    #[cfg(feature = "study")]
    #[error(transparent)]
    Surveys(#[from] crate::study::Error),
    /// The saved expressions could not be used.
    #[error(transparent)]
    Desk(#[from] crate::Error),
    /// The system would start no more threads.
    #[error("cannot start the desk's threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// A desk that holds its port and is ready to answer.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Server {
    /// Checks the settings, opens the database and takes the port.
    pub fn bind(settings: Settings) -> Result<Self, Error> {
        let guard = Guard::new(&settings)?;
        let public = assets::router();
        #[cfg(feature = "study")]
        let public = public.merge(survey::router(&settings)?);
        let router = routes::router(guard, Newsroom::open(&settings)?, public);
        let refused = |cause| Error::Listen { address: settings.address, cause };
        let listener = TcpListener::bind(settings.address).map_err(refused)?;
        Ok(Self { address: listener.local_addr().map_err(refused)?, listener, router })
    }

    /// Where it listens, with the port that the system chose if the settings gave 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers until the process ends, which it may at any moment: a change is on disk before it
    /// is acknowledged.
    ///
    /// # Panics
    ///
    /// If called from an asynchronous task.
    pub fn run(self) -> io::Result<()> {
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, self.router).await
        })
    }
}
