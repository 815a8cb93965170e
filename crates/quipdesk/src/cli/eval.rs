//! `quipdesk eval`.

use quipdesk::{
    Lang,
    ingest::Source,
    study::{Against, Offer, metrics, read_offers},
};

use super::{
    Failure,
    options::OutputOptions,
    systems::{self, Named},
    wrong_call,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    metric: Metric,
}

#[derive(clap::Subcommand)]
enum Metric {
    /// The satire paper's normalised Jaccard index of each line with its context
    Relevance {
        #[command(flatten)]
        language: Language,
        #[command(flatten)]
        lines: Lines,
    },
    /// How far the lines are from those that a model was trained on
    Novelty {
        /// The training lines: a table, or a plain list
        #[arg(long, value_name = "FILE")]
        training: String,
        /// Their column [default: line or headline]
        #[arg(long, value_name = "NAME")]
        training_field: Option<String>,
        #[command(flatten)]
        lines: Lines,
    },
    /// Distinct lines, words and pairs of words, and the commonest opening
    Variety {
        #[command(flatten)]
        lines: Lines,
    },
    /// The stock phrases that the lines repeat most
    Phrases {
        /// How many for each system
        #[arg(short = 'n', long, default_value_t = 5)]
        count: u8,
        #[command(flatten)]
        language: Language,
        #[command(flatten)]
        lines: Lines,
    },
}

#[derive(clap::Args)]
struct Lines {
    /// A table, or quipdesk's JSON Lines, of which each first suggestion is read (repeatable)
    #[arg(short, long, value_name = "[NAME=]FILE", required = true)]
    input: Vec<Named>,
    /// A table's column of lines (repeatable) [default: line]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    field: Vec<String>,
    #[command(flatten)]
    output: OutputOptions,
}

#[derive(clap::Args)]
struct Language {
    /// en or pt, for stop words and stems [default: detected]
    #[arg(short, long)]
    lang: Option<Lang>,
}

pub fn run(Args { metric }: Args) -> Result<(), Failure> {
    let mut inputs = Vec::new();
    let (table, lines) = match metric {
        Metric::Relevance { language, lines } => {
            let offers = lines.read(Against::Context)?;
            (metrics::relevance(&offers, language.of(&offers)).map_err(wrong_call)?, lines)
        }
        Metric::Novelty { training, training_field, lines } => {
            let source = Source::parse(&training);
            let known = read_offers(&source, None, Against::Nothing, training_field.as_slice());
            inputs.push(source);
            (metrics::novelty(&lines.read(Against::Nothing)?, &known.map_err(wrong_call)?), lines)
        }
        Metric::Variety { lines } => (metrics::variety(&lines.read(Against::Nothing)?), lines),
        Metric::Phrases { count, language, lines } => {
            let offers = lines.read(Against::Nothing)?;
            (metrics::stock_phrases(&offers, language.of(&offers), count.into()), lines)
        }
    };
    inputs.extend(lines.input.into_iter().map(|file| file.source));
    systems::print(&table.to_string(), &[table], &lines.output, &inputs)
}

impl Lines {
    fn read(&self, against: Against) -> Result<Vec<Offer>, Failure> {
        systems::read(&self.input, against, &self.field)
    }
}

impl Language {
    /// A few lines are enough to tell by. Lines of nonsense are counted as English.
    fn of(&self, offers: &[Offer]) -> Lang {
        let sample: Vec<_> = offers.iter().flat_map(|offer| offer.lines.clone()).take(20).collect();
        self.lang.or_else(|| quipdesk_lang::detect(&sample.join(" ")).ok()).unwrap_or(Lang::En)
    }
}
