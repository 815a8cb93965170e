//! Keeps the prose of a wiki page, in one pass over its markup.

/// Brackets nested deeper are left as text, so that closing them all takes linear time.
const DEEPEST: usize = 32;
/// Elements whose contents are not prose.
const ASIDES: [&str; 7] = ["ref", "math", "gallery", "timeline", "imagemap", "score", "table"];
/// A shorter line with no full stop is a caption or a sort key.
const FEWEST_WORDS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Template,
    Table,
    Link,
    WebLink,
}

/// The paragraphs, set apart by empty lines, without headings, lists, tables, notes or pictures.
pub(crate) fn wiki_prose(wikitext: &str) -> String {
    let text = without_brackets(&without_tags(wikitext)).replace("'''", "").replace("''", "");
    let paragraphs = text.lines().map(str::trim).filter(|line| is_prose(line));
    paragraphs.map(close_gaps).collect::<Vec<_>>().join("\n\n")
}

fn without_tags(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some((before, tag)) = rest.split_once('<') {
        text.push_str(before);
        rest = after_tag(tag).unwrap_or_else(|| {
            text.push('<');
            tag
        });
    }
    text + rest
}

/// What follows a tag, comment or aside. `None` if this `<` is only text.
fn after_tag(tag: &str) -> Option<&str> {
    let after = |end: &str| tag.split_once(end).map_or("", |(_, rest)| rest);
    if tag.starts_with("!--") {
        return Some(after("-->"));
    }
    let inside = &tag[..tag.find(['<', '>'])?];
    let rest = tag[inside.len()..].strip_prefix('>')?;
    let name = inside.split(' ').next()?;
    if ASIDES.contains(&name) && !inside.ends_with('/') {
        return Some(after(&format!("</{name}")).trim_start().trim_start_matches('>'));
    }
    name.trim_start_matches('/').starts_with(char::is_alphabetic).then_some(rest)
}

fn without_brackets(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    let mut open: Vec<(Bracket, usize)> = Vec::new();
    while let Some(at) = rest.find(['{', '}', '[', ']', '|']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let closed = open.pop_if(|(bracket, _)| rest.starts_with(bracket.end()));
        let opened = Bracket::at_start_of(rest).filter(|_| open.len() < DEEPEST);
        let length = if let Some((bracket, start)) = closed {
            let inside = text.split_off(start);
            text.push_str(&bracket.shown(&inside));
            bracket.end().len()
        } else if let Some(bracket) = opened {
            open.push((bracket, text.len()));
            bracket.end().len()
        } else {
            text.push_str(&rest[..1]);
            1
        };
        rest = &rest[length..];
    }
    text + rest
}

impl Bracket {
    fn at_start_of(text: &str) -> Option<Self> {
        let marks = [
            ("{{", Self::Template),
            ("{|", Self::Table),
            ("[[", Self::Link),
            ("[http", Self::WebLink),
        ];
        marks.into_iter().find(|(mark, _)| text.starts_with(mark)).map(|(_, bracket)| bracket)
    }

    /// As long as the mark that opens it.
    fn end(self) -> &'static str {
        match self {
            Self::Template => "}}",
            Self::Table => "|}",
            Self::Link => "]]",
            Self::WebLink => "]",
        }
    }

    /// What a reader would see of it in a sentence.
    fn shown(self, inside: &str) -> String {
        let parts: Vec<&str> = inside.split('|').collect();
        let shown = match (self, &parts[..]) {
            (
                Self::Template,
                ["convert" | "Convert" | "cvt", low, "to" | "-" | "–", high, unit, ..],
            ) => {
                return format!("{low} to {high} {unit}");
            }
            (Self::Template, ["convert" | "Convert" | "cvt", amount, unit, ..]) => {
                return format!("{amount} {unit}");
            }
            (Self::Template, ["nowrap", text] | ["lang", _, text]) => text.trim_start_matches("1="),
            (Self::Link, [target]) if !has_namespace(target) => *target,
            (Self::Link, [target, .., label]) if !is_file(target) => *label,
            (Self::WebLink, _) => inside.split_once(' ').map_or("", |(_, label)| label),
            _ => "",
        };
        shown.into()
    }
}

/// Tells `Category:Moons` from `Alien: Covenant`.
fn has_namespace(target: &str) -> bool {
    target.split_once(':').is_some_and(|(_, name)| !name.starts_with(' '))
}

/// Every language has its own name for the namespace of files, so the extension decides.
fn is_file(target: &str) -> bool {
    let extension = target.trim().rsplit_once('.').map_or("", |(_, extension)| extension);
    target.contains(':') && (3..=4).contains(&extension.len())
}

fn is_prose(line: &str) -> bool {
    let is_sentence = line.ends_with(['.', '!', '?']) && line.contains(' ');
    // A line that ends in a colon only introduces a list.
    !line.starts_with(['*', '#', ':', ';', '=', '|', '!'])
        && !line.ends_with(':')
        && (is_sentence || line.split_whitespace().nth(FEWEST_WORDS - 1).is_some())
}

/// Tidies the brackets that held only a pronunciation or a note.
fn close_gaps(line: &str) -> String {
    let mut pieces = line.split('(');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let piece = piece.trim_start_matches([' ', ';', ',']);
        match piece.strip_prefix(')') {
            Some(rest) => text.trim_end().to_owned() + rest,
            None => text + "(" + piece,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_gives_way_to_what_it_shows() {
        let cases = [
            (
                "'''Pão''' ({{IPA|pɐ̃w}}) is [[bread]], or [[Loaf|loaves]].",
                "Pão is bread, or loaves.",
            ),
            ("{{Box|a={{b|c}}\n|d=e|}}\nIt is {{convert|5|km|mi}} long.", "It is 5 km long."),
            ("A fact.<ref name=a>{{cite}}</ref> <ref name=b/><!-- x -->Yes.", "A fact. Yes."),
            ("[[Ficheiro:A.jpg|thumb|A [[b]] c]]See [[Alien: Covenant]].", "See Alien: Covenant."),
            ("{|\n|-\n| a cell of many words\n|}\nSo 1 < 2 <b>holds</b>.", "So 1 < 2 holds."),
            ("One [https://example.com site].\n== Two ==\nIt ends.", "One site.\n\nIt ends."),
        ];
        for (wikitext, prose) in cases {
            assert_eq!(wiki_prose(wikitext), prose);
        }
    }

    #[test]
    fn pages_that_only_point_elsewhere_have_no_prose() {
        let senses = "'''Mercury''' may refer to:\n* [[Mercury (planet)]], the nearest to the Sun.";
        for wikitext in ["#REDIRECT [[The Moon]]", senses, "[[Category:Moons of the Earth]]"] {
            assert_eq!(wiki_prose(wikitext), "");
        }
    }
}
