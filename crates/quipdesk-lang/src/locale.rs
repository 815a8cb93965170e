//! The languages and regions that quipdesk writes for.

use std::{fmt, str::FromStr, sync::LazyLock};

use rkyv::{Archive, Deserialize, Portable, Serialize, bytecheck::CheckBytes};
use strum::{Display, EnumString};

use crate::{Language, en, pt};

/// A supported language. Displays as its ISO 639-1 code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, serde::Serialize)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    /// English.
    En,
    /// Portuguese.
    Pt,
}

impl Lang {
    /// Every supported language, in the order of `lang as usize`.
    pub const ALL: [Self; 2] = [Self::En, Self::Pt];

    /// The language's embedded tables and rules.
    pub fn language(self) -> &'static Language {
        static EN: LazyLock<Language> = LazyLock::new(en::language);
        static PT: LazyLock<Language> = LazyLock::new(pt::language);
        match self {
            Self::En => &EN,
            Self::Pt => &PT,
        }
    }

    /// The language's name in English.
    pub fn name(self) -> &'static str {
        match self {
            Self::En => "English",
            Self::Pt => "Portuguese",
        }
    }
}

/// A country whose expressions, spelling and manners differ from the rest of its language.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Display,
    EnumString,
    Archive,
    Serialize,
    Deserialize,
    Portable,
    CheckBytes,
)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(u8)]
pub enum Region {
    /// The United Kingdom.
    #[strum(to_string = "GB", serialize = "UK")]
    Gb,
    /// The United States.
    Us,
    /// Portugal.
    Pt,
    /// Brazil.
    Br,
}

impl Region {
    /// The language written there.
    pub fn lang(self) -> Lang {
        match self {
            Self::Gb | Self::Us => Lang::En,
            Self::Pt | Self::Br => Lang::Pt,
        }
    }

    pub(crate) fn is_european(self) -> bool {
        matches!(self, Self::Gb | Self::Pt)
    }
}

/// A language and perhaps a region, written `en` or `pt-BR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Locale {
    /// The language.
    pub lang: Lang,
    /// The region, when readers are in only one.
    pub region: Option<Region>,
}

impl From<Lang> for Locale {
    fn from(lang: Lang) -> Self {
        Self { lang, region: None }
    }
}

/// A language tag that quipdesk has no pack for.
#[derive(Debug, thiserror::Error)]
#[error("expected en, en-GB, en-US, pt, pt-PT or pt-BR, not {0:?}")]
pub struct UnknownLocale(String);

impl FromStr for Locale {
    type Err = UnknownLocale;

    fn from_str(tag: &str) -> Result<Self, UnknownLocale> {
        let parse = || match tag.split_once(['-', '_']) {
            None => tag.parse::<Lang>().ok().map(Self::from),
            Some((lang, region)) => {
                let (lang, region) = (lang.parse().ok()?, region.parse::<Region>().ok()?);
                (region.lang() == lang).then_some(Self { lang, region: Some(region) })
            }
        };
        parse().ok_or_else(|| UnknownLocale(tag.to_owned()))
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.lang)?;
        self.region.map_or(Ok(()), |region| write!(f, "-{region}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_tags_as_people_type_them() {
        for (typed, tag) in [("EN", "en"), ("pt_br", "pt-BR"), ("en-uk", "en-GB")] {
            assert_eq!(typed.parse::<Locale>().unwrap().to_string(), tag);
        }
    }

    #[test]
    fn refuses_other_languages_and_mismatched_regions() {
        for tag in ["es", "en-BR", "pt-", ""] {
            assert!(tag.parse::<Locale>().is_err(), "{tag}");
        }
    }
}
