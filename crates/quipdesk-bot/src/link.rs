//! Story links: the form that is posted, and the key that tells whether two are the same.

use url::{Position, Url};

const TRACKING_PREFIXES: [&str; 9] =
    ["utm_", "at_", "ns_", "mc_", "pk_", "mtm_", "wt_", "wt.", "_hs"];
const TRACKING_NAMES: &str = "_ga _gl cmp cmpid dclid emc fbclid gbraid gclid icid igshid intcmp \
    ito maca mkt_tok msclkid ncid ocid ref ref_src smid smtyp srsltid taid traffic_source twclid \
    wbraid xtor yclid";
/// Under any name, these only say how the reader came.
const TRACKING_VALUES: [&str; 3] = ["rss", "atom", "feed"];
/// At the end of a link, Mastodon would take these for the sentence's punctuation.
const PUNCTUATION: &str = ".,;:!?'*$~&|@()[]";

/// The web address that `text` means in the feed at `base`, fit to post.
pub(crate) fn clean(text: &str, base: &Url) -> Option<Url> {
    let mut url = base.join(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    // A relative link inherits the feed's credentials, and a bare fragment even its query.
    if url[..Position::AfterQuery] == base[..Position::AfterQuery] {
        return None;
    }
    url.set_username("").ok()?;
    url.set_password(None).ok()?;
    url.set_fragment(None);
    let query = parameters(&url).join("&").replace('@', "%40");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    let mut link = String::from(url);
    if let Some(last) = link.chars().next_back().filter(|&last| PUNCTUATION.contains(last)) {
        link.pop();
        link += &format!("%{:02X}", u32::from(last));
    }
    link.parse().ok()
}

/// The same for every spelling of a story's address.
pub(crate) fn key(url: &Url) -> String {
    let place = &url[Position::BeforeHost..Position::AfterPath];
    let mut parameters = parameters(url);
    parameters.sort_unstable();
    format!("{}?{}", place.trim_start_matches("www.").trim_end_matches('/'), parameters.join("&"))
}

/// The parameters that choose the page, spelled as the site spelled them.
fn parameters(url: &Url) -> Vec<&str> {
    let all = url.query().unwrap_or_default().split('&');
    all.filter(|parameter| !parameter.is_empty() && !is_tracking(parameter)).collect()
}

fn is_tracking(parameter: &str) -> bool {
    let parameter = parameter.to_lowercase();
    let (name, value) = parameter.split_once('=').unwrap_or((&parameter, &parameter));
    TRACKING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || TRACKING_NAMES.split(' ').any(|known| known == name)
        || TRACKING_VALUES.contains(&value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(text: &str) -> Option<Url> {
        clean(text, &"https://ana:hunter2@example.org/feeds/rss?key=1".parse().unwrap())
    }

    #[test]
    fn a_link_loses_tracking_and_credentials_and_stays_clickable() {
        for (written, posted) in [
            ("https://example.org/a?utm_source=x&id=7&CMP=y#top", "https://example.org/a?id=7"),
            ("/pão?from=rss", "https://example.org/p%C3%A3o"),
            ("/@ana/a?by=(@rui)", "https://example.org/@ana/a?by=(%40rui%29"),
            ("/rates-rise.", "https://example.org/rates-rise%2E"),
        ] {
            assert_eq!(cleaned(written).unwrap().as_str(), posted);
        }
        assert_eq!(["javascript:alert(1)", "#top"].map(cleaned), [None, None]);
    }

    #[test]
    fn spellings_of_one_address_share_a_key() {
        let key = |text| key(&cleaned(text).unwrap());
        let story = key("https://example.org/a?id=7&p=2");
        assert_eq!(key("http://WWW.example.org/a/?p=2&fbclid=1&id=7#comments"), story);
        assert_ne!(key("https://example.org/a?id=8&p=2"), story);
        assert_ne!(key("https://example.com/a?id=7&p=2"), story);
    }
}
