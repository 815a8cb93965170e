//! Fetches a page or feed for a visitor, who must not reach what only this machine can.

use std::sync::{Arc, OnceLock};

use axum::http::{StatusCode, Uri, uri::Authority};
use quipdesk_ingest::{
    Source,
    http::{
        self,
        ureq::{
            self, Agent,
            config::Config,
            unversioned::{
                resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
                transport::{DefaultConnector, NextTimeout},
            },
        },
    },
};
use url::Url;

use super::{
    address,
    problem::{Code, Problem},
};

/// Downloads a document from the open internet or from one of `private_hosts`.
pub fn fetch(url: &str, private_hosts: &[Authority]) -> Result<Source, Problem> {
    let mut url = Url::parse(url).ok().filter(|_| http::is_url(url)).ok_or_else(|| {
        Problem::invalid("expected an http or https address").coded(Code::FetchFailed)
    })?;
    let resolver = PublicResolver { exempt: private_hosts.to_vec(), refused: Arc::default() };
    let refused = Arc::clone(&resolver.refused);
    let config = http::agent().config().clone();
    let agent = Agent::with_parts(config, DefaultConnector::default(), resolver);
    // A proxy would resolve the name itself, out of the resolver's sight.
    let request = agent.get(url.as_str()).config().proxy(None).build();
    let response = http::send(request).map_err(|cause| match refused.get() {
        Some(host) => Problem::new(
            StatusCode::FORBIDDEN,
            format!("this desk fetches no private address unless --allow-fetch names it: {host}"),
        )
        .coded(Code::PrivateAddress),
        None => Problem::new(StatusCode::BAD_GATEWAY, cause).coded(Code::FetchFailed),
    })?;
    // The name is a hint of the format, so it must end as the path does.
    url.set_query(None);
    url.set_fragment(None);
    Ok(Source::memory(http::redact(url.as_str()), response.body()))
}

/// The client asks its resolver before every connection, redirects included, and connects only to
/// what it returns. So a name cannot pass the check with one address and be fetched at another.
#[derive(Debug)]
struct PublicResolver {
    exempt: Vec<Authority>,
    refused: Arc<OnceLock<String>>,
}

impl Resolver for PublicResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        let host = uri.host().unwrap_or_default();
        if found.iter().all(|socket| {
            address::is_public(socket.ip())
                || address::is_listed(&self.exempt, host, Some(socket.port()))
        }) {
            return Ok(found);
        }
        self.refused.get_or_init(|| host.into());
        Err(ureq::Error::HostNotFound)
    }
}
