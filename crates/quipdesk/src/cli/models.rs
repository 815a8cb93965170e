//! `quipdesk models`, and the download that any command may need.

use std::collections::HashMap;

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use quipdesk::neural::{Checkpoint, Download, ModelStore};

use super::{Failure, say, tell, wrong_call};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the models in the Hugging Face cache (the default)
    List,
    /// Download a model, or finish an interrupted download
    Fetch {
        /// Its Hugging Face name, such as google-t5/t5-small
        model: String,
    },
    /// Delete a model from the cache, which other programs share
    Remove {
        /// Its Hugging Face name
        model: String,
    },
}

pub fn run(args: Args) -> Result<(), Failure> {
    let store = store()?;
    let rows = match args.action.unwrap_or(Action::List) {
        Action::List => {
            let models = store.list()?;
            if models.is_empty() {
                tell("note", format!("no models in {}", store.cache().display()));
            }
            let state = |is_whole| if is_whole { "" } else { "  (incomplete)" };
            let rows = models.iter().map(|model| {
                format!(
                    "{:>10}  {}{}",
                    DecimalBytes(model.bytes).to_string(),
                    model.name,
                    state(model.folder.is_some())
                )
            });
            rows.collect()
        }
        Action::Fetch { model } => vec![store.fetch(&model, announce())?.display().to_string()],
        Action::Remove { model } => {
            vec![format!("freed {}", DecimalBytes(store.remove(&model).map_err(wrong_call)?))]
        }
    };
    Ok(rows.iter().try_for_each(say)?)
}

/// Opens a model by name or folder, downloading it first if need be.
pub fn open(model: &str) -> Result<Checkpoint, Failure> {
    store()?.open(model, announce()).map_err(wrong_call)
}

pub fn store() -> Result<ModelStore, Failure> {
    ModelStore::from_env().map_err(wrong_call)
}

/// States a download's size, even where no progress bar can be drawn.
pub fn announce() -> impl FnMut(Download) {
    let mut bars = HashMap::new();
    move |Download { model, done, total }| {
        let bar = bars.entry(model.to_owned()).or_insert_with(|| {
            tell("downloading", format!("{model} ({}); no story is sent", DecimalBytes(total)));
            let style = ProgressStyle::with_template("{bar:30} {decimal_bytes}, {eta} left");
            ProgressBar::new(total).with_style(style.expect("the template is valid"))
        });
        bar.set_position(done);
    }
}
