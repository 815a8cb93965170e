//! Removes what a site adds around a headline.
//!
//! A colon or a dash proves nothing: `Fauci: ...` and `... - minister` are content. So each rule
//! takes only what it knows by name or by a form that no headline has.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::date::month;
use super::{fold, normalize};

type Names = LazyLock<HashSet<String>>;

static LABELS: Names = LazyLock::new(|| names(include_str!("../../data/labels.txt")));
static OUTLETS: Names = LazyLock::new(|| names(include_str!("../../data/outlets.txt")));

const DASHES: [&str; 6] = [" - ", " | ", " – ", " — ", " · ", " • "];
const PICTOGRAMS: [char; 8] = ['▶', '►', '🔴', '🚨', '🎥', '•', '\u{fe0f}', ' '];
const READING_TIMES: [&str; 4] = [" min read", " minute read", "-minute read", " min de leitura"];
const INVITATIONS: [&str; 6] =
    ["see more", "read more", "continue reading", "ler mais", "leia mais", "saiba mais"];
const DOMAINS: [&str; 5] = [".com", ".org", ".co.uk", ".pt", ".com.br"];
const LONGEST_NAME: usize = 40;
/// More layers than any site adds.
const MOST_LAYERS: usize = 6;

/// What the source says about who published a story, which lets any outlet's signature be known.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlet<'a> {
    pub name: &'a str,
    pub url: &'a str,
}

impl Outlet<'_> {
    fn signs_as(self, signature: &str) -> bool {
        let is_domain = !signature.contains(' ') && DOMAINS.iter().any(|d| signature.ends_with(d));
        if is_domain {
            return true;
        }
        if signature.starts_with(char::is_lowercase) {
            return false;
        }
        let signature = key(signature);
        let host = self.url.split('/').nth(2).unwrap_or_default();
        // A feed is often named for its outlet and its section: `BBC News - World`.
        let own_names = self.name.split(['-', '|', ':']).chain([self.name]);
        let site = host.trim_start_matches("www.").split('.').next().filter(|site| site.len() > 3);
        OUTLETS.contains(&signature)
            || !signature.is_empty() && own_names.chain(site).any(|name| key(name) == signature)
    }
}

/// The headline without its debris. It must be tidy, and never comes back empty.
pub(super) fn strip(headline: &str, outlet: Outlet) -> String {
    let mut text = headline;
    for _ in 0..MOST_LAYERS {
        let stripped = (without_pictogram(text).or_else(|| without_leading_label(text)))
            .or_else(|| without_signature(text, outlet))
            .or_else(|| without_reading_time(text))
            .or_else(|| without_duration(text))
            .or_else(|| without_afterword(text));
        match stripped.map(str::trim).filter(|rest| rest.contains(char::is_alphabetic)) {
            Some(rest) => text = rest,
            None => break,
        }
    }
    let mut text = without_live_tag(text).unwrap_or_else(|| text.into());
    // What followed a label may start in lower case. A name such as `iPhone` is left as it is.
    let first_word = text.split(' ').next().unwrap_or_default();
    if !headline.starts_with(first_word) && first_word.chars().all(char::is_lowercase) {
        let initial = ..text.ceil_char_boundary(1);
        text.replace_range(initial, &normalize(&text[initial].to_uppercase()));
    }
    text
}

/// `Madeira AO MINUTO: ...`, where the topic before the tag is content.
fn without_live_tag(text: &str) -> Option<String> {
    let (topic, rest) = text.split_once(" AO MINUTO")?;
    let rest = rest.strip_prefix([':', ' '])?.trim_start_matches(['|', ' ']);
    rest.contains(char::is_alphabetic).then(|| format!("{topic}: {rest}"))
}

/// Whether a line of a pasted article is nothing but page furniture.
pub(super) fn is_furniture(line: &str) -> bool {
    line.len() <= LONGEST_NAME
        && (is_label(line)
            || is_afterword(line)
            || OUTLETS.contains(&key(line))
            || without_reading_time(line).is_some_and(str::is_empty))
}

fn without_pictogram(text: &str) -> Option<&str> {
    text.strip_prefix(PICTOGRAMS)
}

/// `Analysis: ...`, `Em direto/ ...`, `[Video] ...`
fn without_leading_label(text: &str) -> Option<&str> {
    if let Some(bracketed) = text.strip_prefix(['[', '(']) {
        return bracketed.split_once([']', ')']).filter(|(l, _)| is_label(l)).map(|(_, rest)| rest);
    }
    let at = text.find([':', '/', '|', '.', '-', '–', '—'])?;
    let (label, mut rest) = (&text[..at], text[at..].chars());
    let separates = match rest.next()? {
        // `Em direto. ...` is a label, but `Live. Laugh. Love.` and `Live-in nanny` have none.
        '.' => label.contains(' '),
        '-' => label.ends_with(' '),
        _ => true,
    };
    let rest = rest.as_str();
    (separates && !rest.starts_with(char::is_lowercase) && is_label(label)).then_some(rest)
}

/// `... - BBC News`, `... – live`, `... (video)`
fn without_signature<'a>(text: &'a str, outlet: Outlet) -> Option<&'a str> {
    if let Some(bracketed) = text.strip_suffix([']', ')']) {
        return bracketed
            .rsplit_once(['[', '('])
            .filter(|(_, l)| is_label(l))
            .map(|(rest, _)| rest);
    }
    let splits = DASHES.iter().filter_map(|dash| text.rsplit_once(dash));
    let (rest, signature) = splits.max_by_key(|(rest, _)| rest.len())?;
    (signature.len() <= LONGEST_NAME && (is_label(signature) || outlet.signs_as(signature)))
        .then_some(rest)
}

/// `4 min read`, at the start, or at the end with at most a picture credit after it.
fn without_reading_time(text: &str) -> Option<&str> {
    let (before, after) = READING_TIMES.iter().find_map(|phrase| text.split_once(phrase))?;
    let rest = before.strip_suffix(|c: char| c.is_ascii_digit())?;
    let rest = rest.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_gap = |c| " -–—|·•:()".contains(c);
    let (rest, after) = (rest.trim_end_matches(is_gap), after.trim_start_matches(is_gap));
    let is_credit = after.is_empty() || after.len() <= LONGEST_NAME && after.contains('/');
    match rest {
        "" => (!after.starts_with(char::is_lowercase)).then_some(after),
        _ => (is_credit && !rest.ends_with(" a")).then_some(rest),
    }
}

/// A clip's length, `02:57 ...`. Without the zero it could be the time of a train.
fn without_duration(text: &str) -> Option<&str> {
    match text.as_bytes() {
        [b'0', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b' ', b'A'..=b'Z', ..] => text.get(6..),
        _ => None,
    }
}

/// What follows the last sentence: `See more`, `8H ago`, `Oct 2`, or a stray full stop.
fn without_afterword(text: &str) -> Option<&str> {
    if text.ends_with("?.") || text.ends_with("!.") {
        return text.strip_suffix('.');
    }
    let (sentences, afterword) = text.split_at(text.rfind(['.', '?', '!'])? + 1);
    afterword.strip_prefix(' ').is_some_and(is_afterword).then_some(sentences)
}

fn is_afterword(text: &str) -> bool {
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let mut words = text.split(' ');
    let Some(first) = words.next().filter(|_| text.len() <= LONGEST_NAME) else { return false };
    let is_age = is_number(first) && text.ends_with(" ago") && !text.contains("year");
    let is_date = text.contains(' ') && words.clone().all(is_number) && month(first).is_some();
    is_age && words.count() <= 2
        || is_date
        || INVITATIONS.iter().any(|i| text.eq_ignore_ascii_case(i))
}

fn is_label(text: &str) -> bool {
    text.len() <= LONGEST_NAME && !text.contains(['"', '\'']) && LABELS.contains(&key(text))
}

fn key(name: &str) -> String {
    fold(name).filter(|c| c.is_alphanumeric()).collect()
}

fn names(list: &str) -> HashSet<String> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debris_is_removed() {
        let headlines = [
            "Rates rise. - BBC News",
            "Analysis: Rates rise. | Reuters",
            "WATCH: Rates rise. – live",
            "Em direto/ Rates rise. - Renascença",
            "🔴 Em direto. Rates rise.",
            "▶ Vídeo: Rates rise.",
            "AO MINUTO | Rates rise.",
            "[Updated] Rates rise. (video)",
            "Rates rise. 4 min read Ann Lee/Reuters",
            "12 min read · Rates rise.",
            "02:57 Rates rise.",
            "Rates rise. 8H ago",
            "Rates rise. Mar 28, 2024 03:27",
            "Rates rise. See more",
            "Rates rise. - example.com",
        ];
        let stripped = headlines.map(|headline| strip(headline, Outlet::default()));
        assert_eq!(stripped, ["Rates rise."; 15]);
    }

    #[test]
    fn what_remains_reads_as_a_headline() {
        let headlines =
            ["VÍDEO: égua foge", "Watch: iPhone bends", "Madeira AO MINUTO: Urnas fecham"];
        let expected = ["Égua foge", "iPhone bends", "Madeira: Urnas fecham"];
        assert_eq!(headlines.map(|headline| strip(headline, Outlet::default())), expected);
    }

    #[test]
    fn content_is_left_alone() {
        let headlines = [
            "Fauci: Masks are back",
            "Trains will run on time - minister",
            "Benfica - FC Porto",
            "'Watch: it will fall' - Alan Smith",
            "Watch how otters hold hands",
            "Live. Laugh. Leave.",
            "Live-in nanny wins case",
            "Live/work flats sell out",
            "Tolstoy is now a 4 minute read",
            "10:30 Mass is cancelled",
            "Panel reports on Jan. 6",
            "Match of the Day analysis: who won?",
            "Exclusive:",
        ];
        assert_eq!(headlines.map(|headline| strip(headline, Outlet::default())), headlines);
    }

    #[test]
    fn the_source_vouches_for_an_unknown_outlet() {
        let headline = "Rates rise - Otter Bugle";
        let named = Outlet { name: "Otter Bugle | Business", url: "" };
        let linked = Outlet { name: "", url: "https://www.otterbugle.example/rates" };
        assert_eq!([named, linked].map(|outlet| strip(headline, outlet)), ["Rates rise"; 2]);
        assert_eq!(strip(headline, Outlet::default()), headline);
    }
}
