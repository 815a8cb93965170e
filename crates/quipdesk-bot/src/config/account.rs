//! The `[[accounts]]` blocks.

use serde::{Deserialize, Serialize};
use toml::Spanned;
use url::{Position, Url};

use super::{Mistake, line_at, values};

const BLUESKY: &str = "https://bsky.social";

/// Somewhere to post.
pub(crate) struct Account {
    /// What the outbox and the messages call it.
    pub name: String,
    pub server: Url,
    pub service: Service,
    /// The environment variable that holds its secret.
    pub variable: String,
    pub variable_line: usize,
}

pub(crate) enum Service {
    Mastodon { visibility: Option<Visibility> },
    Bluesky { handle: String },
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Visibility {
    Public,
    Unlisted,
    Private,
}

/// The keys of every service side by side, since a tagged enum would lose their lines.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[accounts]] block")]
pub(super) struct Block {
    service: Kind,
    name: Option<String>,
    server: Option<values::Server>,
    token_env: Option<Spanned<String>>,
    visibility: Option<Spanned<Visibility>>,
    #[serde(alias = "identifier")]
    handle: Option<Spanned<String>>,
    password_env: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Mastodon,
    Bluesky,
}

impl Account {
    pub(super) fn new(block: Spanned<Block>, file: &[u8]) -> Result<Self, Mistake> {
        let start = block.span().start;
        let missing = |key| Mistake(start, format!("this account needs `{key}`"));
        let block = block.into_inner();
        let server = block.server.map(|server| server.0);
        let (service, server, variable) = match block.service {
            Kind::Mastodon => {
                forbid(block.handle, "handle")?;
                forbid(block.password_env, "password_env")?;
                (
                    Service::Mastodon { visibility: block.visibility.map(Spanned::into_inner) },
                    server.ok_or_else(|| missing("server"))?,
                    block.token_env.ok_or_else(|| missing("token_env"))?,
                )
            }
            Kind::Bluesky => {
                forbid(block.token_env, "token_env")?;
                forbid(block.visibility, "visibility")?;
                let handle = block.handle.ok_or_else(|| missing("handle"))?.into_inner();
                (
                    Service::Bluesky { handle: handle.trim_start_matches('@').to_lowercase() },
                    server.unwrap_or_else(|| BLUESKY.parse().expect("the address is valid")),
                    block.password_env.ok_or_else(|| missing("password_env"))?,
                )
            }
        };
        let (variable_start, variable) = (variable.span().start, variable.into_inner());
        // Anything else may be the secret itself, pasted by mistake, and must not be printed.
        if variable.is_empty() || variable.contains(|c| !matches!(c, 'A'..='Z' | '0'..='9' | '_')) {
            let problem = "expected the name of an environment variable, in capitals";
            return Err(Mistake(variable_start, problem.into()));
        }
        let user = match &service {
            Service::Mastodon { .. } => &variable,
            Service::Bluesky { handle } => handle,
        };
        let host = &server[Position::BeforeHost..Position::AfterPort];
        let name = block.name.unwrap_or_else(|| format!("{user}@{host}"));
        Ok(Self { name, server, service, variable, variable_line: line_at(file, variable_start) })
    }
}

fn forbid<T>(value: Option<Spanned<T>>, key: &str) -> Result<(), Mistake> {
    value.map_or(Ok(()), |value| {
        Err(Mistake(value.span().start, format!("this service has no `{key}`")))
    })
}
