//! How well a language's words and stories are read.

use anyhow::{Result, ensure};
use quipdesk::{Brief, Story};
use quipdesk_core::{Assignment, Sensitivity};
use quipdesk_lang::{Lang, capitalise};

use super::Rate;
use crate::{corpus::Fold, labels, treebank};

pub fn tagger(lang: Lang) -> Result<()> {
    let sentences = treebank::read(lang, "test")?;
    let floor = if lang == Lang::Pt { 0.94 } else { 0.92 };
    let measure = |case: &str, recase: fn(&str) -> String, floor: f64| {
        let right = Rate::of(sentences.iter().flat_map(|sentence| {
            let tokens: Vec<String> = sentence.iter().map(|(token, _)| recase(token)).collect();
            let tags = lang.language().tag(&tokens.iter().map(String::as_str).collect::<Vec<_>>());
            tags.into_iter().zip(sentence).map(|(tag, gold)| tag == gold.1)
        }));
        println!("{lang} tagger, {case}: {right}");
        ensure!(right.share() >= floor, "the tagger is below {floor}");
        Ok(())
    };
    measure("as written", str::to_owned, floor)?;
    measure("Title Case", capitalise, 0.9)?;
    measure("CAPITALS", str::to_uppercase, 0.9)
}

pub fn sensitivity(lang: Lang) -> Result<()> {
    let recent = labels::stories(lang)?.into_iter().filter(|story| story.fold == Fold::Test);
    withholding(
        lang,
        "recent",
        recent.map(|story| (story.story.headline, story.class)).collect(),
        0.95,
    )?;
    if labels::path("archive-test", lang).exists() {
        withholding(lang, "archive", labels::classed("archive-test", lang)?, 0.85)?;
    }
    Ok(())
}

fn withholding(lang: Lang, set: &str, headlines: Vec<(String, String)>, floor: f64) -> Result<()> {
    let brief = Brief { locale: Some(lang.into()), ..Brief::default() };
    let mut verdicts = Vec::new();
    for (headline, class) in headlines {
        verdicts.push((Sensitivity::of(&Assignment::new(&Story::new(headline), &brief)?), class));
    }
    let [grim, _, harmless] = ["grim", "borderline", "harmless"].map(|class| {
        let verdicts =
            || verdicts.iter().filter(|(_, label)| label == class).map(|(verdict, _)| verdict);
        let withheld = Rate::of(verdicts().map(|verdict| matches!(verdict, Sensitivity::Grim(_))));
        let cautioned =
            Rate::of(verdicts().map(|verdict| matches!(verdict, Sensitivity::Borderline(_))));
        println!(
            "{lang} {set} {class} headlines: withheld {withheld}, given a caution {cautioned}"
        );
        withheld.share()
    });
    ensure!(
        grim >= floor && harmless <= 0.08,
        "at least {floor} of grim and at most 0.08 of harmless headlines must be withheld"
    );
    Ok(())
}
