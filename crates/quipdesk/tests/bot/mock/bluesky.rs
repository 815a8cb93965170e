//! A Bluesky personal data server with one account.

use std::collections::BTreeMap;

use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use super::{Request, Response, graphemes, language, require};

pub const PASSWORD: &str = "s3cret-password";
const DID: &str = "did:plc:bot";
const COLLECTION: &str = "app.bsky.feed.post";

#[derive(Default)]
pub struct Bluesky {
    /// By record key.
    pub records: BTreeMap<String, Value>,
    /// When each session began. Only the last can be refreshed.
    sessions: Vec<Timestamp>,
}

impl Bluesky {
    pub(super) fn answer(
        &mut self,
        request: &Request,
        now: Timestamp,
    ) -> Result<Response, &'static str> {
        require(request.method == "POST", "procedures are posted")?;
        let error = |status, name| Ok(Response::json(status, json!({ "error": name })));
        let session = |kind: &str| {
            let number = request.bearer().strip_prefix(kind).and_then(|number| number.parse().ok());
            number.map(|number: usize| (number, self.sessions[number])).ok_or("the wrong token")
        };
        match request.path.trim_start_matches("/xrpc/com.atproto.") {
            "server.createSession" => {
                if request.json()? != json!({ "identifier": "bot.test", "password": PASSWORD }) {
                    return error(401, "AuthenticationRequired");
                }
                Ok(self.open_session(now))
            }
            "server.refreshSession" => {
                require(request.body.is_empty(), "a refresh has no body")?;
                let (number, began) = session("s3cret-refresh-")?;
                if number + 1 < self.sessions.len() || now > began + (90 * 24).hours() {
                    return error(400, "ExpiredToken");
                }
                Ok(self.open_session(now))
            }
            "repo.putRecord" => {
                if now > session("s3cret-access-")?.1 + 2.hours() {
                    return error(400, "ExpiredToken");
                }
                self.put(&request.json()?)
            }
            _ => Err("no such method"),
        }
    }

    fn open_session(&mut self, now: Timestamp) -> Response {
        let [access, refresh] =
            ["access", "refresh"].map(|kind| format!("s3cret-{kind}-{}", self.sessions.len()));
        self.sessions.push(now);
        Response::json(200, json!({ "did": DID, "accessJwt": access, "refreshJwt": refresh }))
    }

    fn put(&mut self, body: &Value) -> Result<Response, &'static str> {
        let (key, record) = (body["rkey"].as_str().ok_or("no record key")?, &body["record"]);
        let is_tid =
            key.len() == 13 && key.chars().all(|c| matches!(c, '2'..='7' | 'a'..='z')) && key < "k";
        require(is_tid, "the key is not a TID")?;
        require(body["repo"] == DID && body["collection"] == COLLECTION, "the wrong place")?;
        require(record["$type"] == COLLECTION, "not a post")?;
        let created_at = record["createdAt"].as_str().unwrap_or_default();
        require(created_at.parse::<Timestamp>().is_ok(), "no creation time")?;
        let text = record["text"].as_str().ok_or("no text")?;
        require(record["langs"] == json!([language(text)]), "no language")?;
        require(graphemes(text) <= 300 && text.len() <= 3000, "too long")?;
        check_link(text, &record["facets"])?;
        let stored = self.records.entry(key.into()).or_insert_with(|| record.clone());
        require(stored == record, "a post was overwritten")?;
        Ok(Response::json(200, json!({ "uri": format!("at://{DID}/{COLLECTION}/{key}") })))
    }
}

/// The one facet must cover, in bytes, exactly the text that stands for its link.
fn check_link(text: &str, facets: &Value) -> Result<(), &'static str> {
    let Some([facet]) = facets.as_array().map(Vec::as_slice) else { return Err("not one facet") };
    let offset = |name| facet["index"][name].as_u64().unwrap_or_default() as usize;
    let label =
        text.get(offset("byteStart")..offset("byteEnd")).ok_or("a facet splits a letter")?;
    let feature = &facet["features"][0];
    let uri = feature["uri"].as_str().unwrap_or_default();
    require(feature["$type"] == "app.bsky.richtext.facet#link", "not a link")?;
    require(text.lines().last() == Some(label), "the facet is misplaced")?;
    require(uri.starts_with(label.trim_end_matches('…')), "the label misleads")
}
