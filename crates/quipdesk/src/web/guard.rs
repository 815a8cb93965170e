//! Decides who may ask, and tells browsers what the page may do.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, StatusCode, header, uri::Authority},
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;

use super::{Error, Settings, address, problem::Problem};

pub const SHORTEST_TOKEN: usize = 16;

/// Only the desk's own files run or load, and no script can turn a string into markup.
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

/// The names and the token that a request is checked against.
pub struct Guard {
    token: Option<String>,
    names: Vec<Authority>,
}

impl Guard {
    /// Refuses settings that would leave the desk open to other machines.
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        // A name means that a proxy lets others in, even on loopback.
        let is_shared = !settings.address.ip().is_loopback() || !settings.names.is_empty();
        let is_strong = |token: &str| {
            token.len() >= SHORTEST_TOKEN && token.bytes().all(|byte| byte.is_ascii_graphic())
        };
        match &settings.token {
            None if is_shared => Err(Error::NoToken),
            Some(token) if !is_strong(token) => Err(Error::WeakToken),
            token => Ok(Self { token: token.clone(), names: settings.names.clone() }),
        }
    }

    /// Anyone can point a domain of theirs at this machine, but not `localhost` or an address.
    fn answers_to(&self, authority: &Authority) -> bool {
        let host = authority.host();
        host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || address::is_listed(&self.names, host, authority.port_u16())
    }
}

/// Turns away requests that another site's page makes through a visitor's browser.
pub async fn check_site(
    State(guard): State<Arc<Guard>>,
    request: Request,
) -> Result<Request, Problem> {
    let forbidden = |reason| Err(Problem::new(StatusCode::FORBIDDEN, reason));
    let host = text(request.headers(), header::HOST);
    if !host.parse().is_ok_and(|host| guard.answers_to(&host)) {
        return forbidden("this desk answers to a domain only if --name gives it");
    }
    let origin = text(request.headers(), header::ORIGIN).split_once("://");
    let is_own = origin.is_some_and(|(_, site)| site.eq_ignore_ascii_case(host));
    if request.headers().contains_key(header::ORIGIN) && !is_own {
        return forbidden("this desk takes no requests from other sites");
    }
    Ok(request)
}

/// Turns away requests without the token, if there is one.
pub async fn check_token(
    State(guard): State<Arc<Guard>>,
    request: Request,
) -> Result<Request, impl IntoResponse> {
    let given = bearer(request.headers());
    if guard.token.as_ref().is_none_or(|token| token.as_bytes().ct_eq(given.as_bytes()).into()) {
        return Ok(request);
    }
    let problem = Problem::new(StatusCode::UNAUTHORIZED, "the token is missing or wrong");
    Err(([(header::WWW_AUTHENTICATE, "Bearer")], problem))
}

/// Adds the headers that every answer carries.
pub async fn add_policies(response: Response) -> impl IntoResponse {
    let policies = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // Stories may be unpublished.
        (header::CACHE_CONTROL, "no-store"),
    ];
    (policies, response)
}

/// The secret that a request carries. Empty if it has none.
pub fn bearer(headers: &HeaderMap) -> &str {
    text(headers, header::AUTHORIZATION)
        .split_once(' ')
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, token)| token)
}

/// A header's value. Empty if it is missing or is not text.
fn text(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_desk_for_this_machine_goes_without_a_token() {
        let on = |address: &str| Settings {
            address: address.parse().unwrap(),
            ..Settings::local(0, "home".as_ref())
        };
        assert!(Guard::new(&on("[::1]:0")).is_ok());
        assert!(matches!(Guard::new(&on("0.0.0.0:0")), Err(Error::NoToken)));
        let with = |token: &str| Settings { token: Some(token.into()), ..on("0.0.0.0:0") };
        assert!(matches!(Guard::new(&with("short")), Err(Error::WeakToken)));
        assert!(matches!(Guard::new(&with("comprida-mas-não-ascii")), Err(Error::WeakToken)));
        assert!(Guard::new(&with("sixteen-or-more-characters")).is_ok());
    }
}
