//! `quipdesk probe`.

use clap::value_parser;
use quipdesk::{
    Brief, Desk, Error, Report, Story, Style, Swap,
    satire::{
        SatireOptions,
        probe::{Change, Distance, Plan, Probe, Summary, Tally, Variant},
    },
};
use quipdesk_core::Assignment;
use strum::VariantArray;

use super::{
    Failure,
    batch::Batch,
    options::{BriefOptions, InputOptions, OutputOptions, one_of},
    print::{MARK, NOTE, Outcome, Palette, Printer, STRONG},
    satire::SatiristOptions,
    tell,
};

const NO_LINE: &str = "(no line passed)";

#[derive(clap::Args)]
// Only the first line is compared.
#[command(mut_arg("count", |count| count.hide(true)))]
pub struct Args {
    /// What to change [default: the [a/b] alternatives or, without any, the other three]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = one_of::<Change>())]
    change: Vec<Change>,
    /// The most variants of each automatic kind
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=20))]
    most: u8,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    brief: BriefOptions,
    #[command(flatten)]
    satirist: SatiristOptions,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let brief = Brief::from(args.brief);
    let lang = brief.locale.map(|locale| locale.lang);
    let likely = lang.or_else(|| args.input.likely_lang());
    let batch = Batch::open(args.input)?;
    let inputs = args.satirist.archive().into_iter().collect();
    let printer = Printer::open(&args.output, &batch, inputs, columns())?;
    let (satirist, desk) = (args.satirist.load(likely)?, Desk::default());
    let plan = Plan { changes: &args.change, most: args.most.into() };
    let (is_batch, mut total) = (batch.source.is_some(), Summary::default());
    let outcome = batch.run_in_turn(printer, |story| {
        let mut options = SatireOptions { brief: brief.clone(), ..SatireOptions::default() };
        let probe = Probe::run(story, plan, |variant| {
            // A new name must not tip a short story into another language.
            let locale = Assignment::new(variant, &options.brief)?.locale;
            options.brief.locale = Some(locale);
            match desk.satire(&satirist, variant, &options) {
                Err(Error::NoLine) => {
                    Ok(Report { lang: Some(locale.lang), ..Report::new(variant) })
                }
                report => report,
            }
        })?;
        total.add(&probe.variants);
        Ok(probe)
    });
    if is_batch {
        tallies(&total).for_each(|tally| tell("all stories", tally));
    }
    outcome
}

fn columns() -> Vec<String> {
    let by_kind = Change::VARIANTS.iter().flat_map(|change| {
        ["variants", "moved", "words", "meaning"].map(|name| format!("{change}_{name}"))
    });
    let own = ["lang", "withheld", "error", "line", "style", "variants"].map(String::from);
    own.into_iter().chain(by_kind).collect()
}

impl Outcome for Probe {
    fn failure(story: &Story, error: String) -> Self {
        Self { error: Some(error), ..Self::new(story) }
    }

    fn text(&self, palette: Palette) -> Vec<String> {
        if self.withheld.is_some() {
            return Report { withheld: self.withheld.clone(), ..Report::default() }.text(palette);
        }
        let entry = |change: &str, line: &str, note: &str| {
            let [change, line] = [palette.paint(MARK, change), palette.paint(STRONG, line)];
            format!("{change}\n    {line}  {}", palette.paint(NOTE, note))
        };
        let mut rows =
            vec![entry("unchanged", self.line.as_deref().unwrap_or(NO_LINE), "(satire)")];
        for variant in &self.variants {
            rows.push(
                entry(&change(variant), &line(variant), &movement(variant)).trim_end().into(),
            );
        }
        if self.variants.is_empty() {
            let advice = "Found nothing to change; mark alternatives as in [makes/disputes].";
            rows.push(palette.paint(NOTE, advice));
        }
        rows.extend(tallies(&self.summary).map(|tally| palette.paint(NOTE, &tally)));
        rows
    }

    fn cells(&self) -> Vec<String> {
        let variants = self.variants.iter().map(|it| {
            format!("{} | {} {}", change(it), line(it), movement(it)).trim_end().to_owned()
        });
        let own = [
            self.lang.map(|lang| lang.to_string()),
            self.withheld.clone(),
            self.error.clone(),
            self.line.clone(),
            Some(Style::Satire.to_string()),
            Some(variants.collect::<Vec<_>>().join("\n")),
        ];
        let by_kind = Change::VARIANTS.iter().flat_map(|change| {
            let cells = |&Tally { variants, moved, distance }| {
                let [words, meaning] =
                    [distance.words, distance.meaning].map(|it| format!("{it:.2}"));
                [variants.to_string(), moved.to_string(), words, meaning]
            };
            self.summary.0.get(change).map(cells).unwrap_or_default()
        });
        own.into_iter().map(Option::unwrap_or_default).chain(by_kind).collect()
    }
}

fn change(variant: &Variant) -> String {
    let shown = |text: &str| if text.is_empty() { "(nothing)" } else { text }.to_owned();
    let swap = |Swap { from, to }: &Swap| format!("{} → {}", shown(from), shown(to));
    format!("{}: {}", variant.change, variant.swaps.iter().map(swap).collect::<Vec<_>>().join(", "))
}

fn line(variant: &Variant) -> String {
    let withheld = variant.withheld.as_ref().map(|reason| format!("(withheld: {reason})"));
    variant.line.clone().or(withheld).unwrap_or_else(|| NO_LINE.into())
}

fn movement(variant: &Variant) -> String {
    match variant.distance {
        None => String::new(),
        Some(Distance { words: 0.0, .. }) => "(same)".into(),
        Some(distance) => format!("({})", measures(distance)),
    }
}

fn measures(Distance { words, meaning }: Distance) -> String {
    format!("words {words:.2}, meaning {meaning:.2}")
}

fn tallies(summary: &Summary) -> impl Iterator<Item = String> {
    summary.0.iter().map(|(change, Tally { variants, moved, distance })| {
        format!(
            "{change} changes moved {moved} of {variants} lines (mean: {})",
            measures(*distance)
        )
    })
}
