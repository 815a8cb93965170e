//! `quipdesk context`.

use anstyle::Style;
use clap::value_parser;
use jiff::civil::Date;
use quipdesk::{
    Desk, Locale, Story,
    context::{ContextOptions, ContextReport, Ranked},
    ingest::parse_date,
};

use super::{
    Failure,
    batch::Batch,
    options::{InputOptions, OutputOptions},
    print::{MARK, NOTE, Outcome, Palette, Printer, STRONG},
    retrieval::{RecipeOptions, RetrievalOptions},
    tell,
};

const EXCERPT_CHARS: usize = 150;
const COLUMNS: [&str; 6] = ["lang", "entities", "documents", "synthetic", "failures", "error"];

#[derive(clap::Args)]
pub struct Args {
    /// How many documents to list
    #[arg(short = 'n', long, default_value_t = 5, value_parser = value_parser!(u8).range(1..=100))]
    count: u8,
    /// en or pt [default: detected]
    #[arg(short, long)]
    lang: Option<Locale>,
    /// The story's day: only news within a week of it is used [default: the story's own, else any]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day)]
    date: Option<Date>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    retrieval: RetrievalOptions,
    #[command(flatten)]
    recipe: RecipeOptions,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let lang = args.lang.map(|locale| locale.lang);
    let likely = lang.or_else(|| args.input.likely_lang());
    let batch = Batch::open(args.input)?;
    let columns = COLUMNS.map(String::from).into();
    let printer = Printer::open(&args.output, &batch, args.retrieval.feeds(), columns)?;
    let desk = args.retrieval.equip(Desk::default(), likely)?;
    if !desk.retriever().has_sources() {
        tell("note", "there is nowhere to look for documents; give --index, --feed or --online");
    }
    let options = ContextOptions { lang, count: args.count.into(), recipe: args.recipe.recipe() };
    batch.run_in_turn(printer, |story| {
        desk.context(&Story { date: args.date.or(story.date), ..story.clone() }, &options)
    })
}

fn day(text: &str) -> Result<Date, &'static str> {
    parse_date(text).ok_or("expected a date such as 2024-04-25")
}

impl Outcome for ContextReport {
    fn failure(story: &Story, error: String) -> Self {
        Self { error: Some(error), ..Self::new(story) }
    }

    fn text(&self, palette: Palette) -> Vec<String> {
        let section = |heading, rows: Vec<String>, otherwise| {
            let rows = if rows.is_empty() { vec![palette.paint(NOTE, otherwise)] } else { rows };
            [vec![palette.paint(STRONG, heading)], rows].concat()
        };
        let entities = self.entities.iter().map(|entity| {
            let kind = palette.paint(NOTE, &format!("({})", entity.kind));
            format!("    {} {kind}", palette.paint(Style::new(), &entity.text))
        });
        let documents =
            (1..).zip(&self.documents).map(|(rank, ranked)| listing(palette, rank, ranked));
        let parts = self.parts.iter().map(|part| {
            let text = palette.paint(Style::new(), &self.synthetic[part.bytes.clone()]);
            format!("    {text} {}", palette.paint(MARK, &format!("[{}]", part.rank)))
        });
        [
            section("Entities", entities.collect(), "    None."),
            section("Documents", documents.collect(), "    None."),
            section("Synthetic document", parts.collect(), "    No document is relevant enough."),
        ]
        .concat()
    }

    fn cells(&self) -> Vec<String> {
        let list = |items: Vec<String>| items.join("; ");
        vec![
            self.lang.map(|lang| lang.to_string()).unwrap_or_default(),
            list(self.entities.iter().map(|entity| entity.text.clone()).collect()),
            list(self.documents.iter().map(|ranked| ranked.document.id.clone()).collect()),
            self.synthetic.clone(),
            list(self.warnings()),
            self.error.clone().unwrap_or_default(),
        ]
    }

    fn warnings(&self) -> Vec<String> {
        self.failures.iter().map(ToString::to_string).collect()
    }
}

fn listing(palette: Palette, rank: usize, Ranked { document, source, score }: &Ranked) -> String {
    let title = if document.title.is_empty() { &document.id } else { &document.title };
    let place = match (document.paragraph, document.date) {
        (Some(number), _) => format!("paragraph {number}"),
        (None, Some(date)) => format!("news of {date}"),
        (None, None) => "news".into(),
    };
    let mut excerpt: String = document.text.chars().take(EXCERPT_CHARS).collect();
    excerpt.extend((excerpt.len() < document.text.len()).then_some('…'));
    format!(
        "{rank:>2}. {}  {}\n    {}",
        palette.paint(MARK, title),
        palette.paint(NOTE, &format!("({score:.2}, {source}, {place})")),
        palette.paint(Style::new(), &excerpt.replace('\n', " "))
    )
}
