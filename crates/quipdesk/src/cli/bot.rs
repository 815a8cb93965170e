//! `quipdesk bot`: running the bot, and reviewing what it chose.

use std::{
    env, io,
    path::{Path, PathBuf},
};

use anyhow::anyhow;
use quipdesk::{
    Brief, Desk, Report, Story, Style,
    bot::{self, Bot, Config, Error, Event, Outage, Outbox, Post, PostId, State},
};

use super::{Failure, say, tell, wrong_call};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The feeds, accounts and rules
    #[arg(short, long, global = true, value_name = "FILE", default_value = "bot.toml")]
    config: PathBuf,
    /// Where this bot keeps its outbox [default: bot, in QUIPDESK_HOME or the platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Make one pass and exit, for cron
    #[arg(long)]
    once: bool,
    /// Show what one pass would do, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[cfg(feature = "satire")]
    #[command(flatten)]
    satire: super::bot_satire::WriterOptions,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write a commented configuration to start from
    Init,
    #[command(flatten)]
    Review(Review),
}

#[derive(clap::Subcommand)]
enum Review {
    /// List the posts that wait or have yet to go out, and any failing feed or account
    #[command(visible_alias = "status")]
    Queue,
    /// Let posts go out
    Approve {
        /// Their numbers in the queue
        #[arg(required = true)]
        posts: Vec<PostId>,
    },
    /// Replace the line of a post that has not been sent
    Edit {
        /// Its number in the queue
        post: PostId,
        /// The new line
        line: String,
    },
    /// Keep posts from going out, approved or not
    Reject {
        /// Their numbers in the queue
        #[arg(required = true)]
        posts: Vec<PostId>,
    },
    /// Hold everything, approved posts too
    Pause,
    /// End a pause
    Resume,
    /// End every back-off and try stopped posts again
    Retry,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let folder = || args.state.clone().map_or_else(bot::default_folder, Ok).map_err(wrong_call);
    match &args.action {
        None => start(&args, &folder()?),
        Some(_) if args.once || args.dry_run => {
            Err(wrong_call(anyhow!("--once and --dry-run go with no other bot command")))
        }
        Some(Action::Init) => {
            Config::init(&args.config).map_err(wrong_call)?;
            Ok(say(format_args!("wrote {}", args.config.display()))?)
        }
        Some(Action::Review(action)) => review(action, &folder()?),
    }
}

/// Makes the writer ready first, so that a model that cannot load costs no story.
fn start(args: &Args, folder: &Path) -> Result<(), Failure> {
    let config = Config::read(&args.config).map_err(wrong_call)?;
    match config.style() {
        #[cfg(feature = "satire")]
        Style::Wordplay if args.satire.is_asked() => Err(wrong_call(anyhow!(
            "models and sources are for satire; put style = \"satire\" under [post] in {}",
            args.config.display()
        ))),
        Style::Wordplay => follow(args, folder, config, bot::wordplay(&Desk::default())),
        #[cfg(feature = "satire")]
        Style::Satire => {
            let (desk, satirist) = args.satire.load(&config)?;
            follow(args, folder, config, bot::satire(&desk, &satirist))
        }
        style => Err(wrong_call(anyhow!("this build of quipdesk writes no {style}"))),
    }
}

fn follow(
    args: &Args,
    folder: &Path,
    config: Config,
    write: impl Fn(&Story, &Brief) -> Result<Report, Outage>,
) -> Result<(), Failure> {
    let bot = if args.dry_run {
        tell("note", "this is a dry run: nothing is posted or saved");
        Bot::dry_run(config, folder, write)
    } else {
        Bot::start(config, folder, |name| env::var(name).ok(), write)
    };
    let bot = bot.map_err(failure)?;
    if !args.once && !args.dry_run {
        match bot.run(|event| log(&event))? {}
    }
    let mut failed = false;
    bot.pass(|event| {
        failed |= event.is_failure();
        log(&event);
    })?;
    if failed { Err(Failure::Stories) } else { Ok(()) }
}

fn log(event: &Event) {
    match event {
        // The outbox is the record, so a closed pipe is no reason to stop.
        Event::Chosen(_) | Event::Posted { .. } | Event::WouldPost { .. } => _ = say(event),
        _ => tell(if event.is_failure() { "error" } else { "note" }, event),
    }
}

fn review(action: &Review, folder: &Path) -> Result<(), Failure> {
    if !Outbox::exists(folder) {
        // Pausing the wrong folder must not look like pausing the bot.
        tell("warning", format!("no bot has run on this state folder: {}", folder.display()));
        // Making an outbox there would silence the warning next time.
        if matches!(action, Review::Queue) {
            return Ok(());
        }
    }
    let outbox = Outbox::open(folder)?;
    let each = |posts: &[PostId], change: &dyn Fn(PostId) -> Result<(), Error>| {
        posts.iter().try_for_each(|&id| {
            change(id).map_err(failure)?;
            // A closed pipe must not leave the rest undone.
            _ = show(&outbox.post(id)?);
            Ok::<_, Failure>(())
        })
    };
    match action {
        Review::Queue => {
            let queue = outbox.queue()?;
            if queue.is_empty() {
                tell("note", "the queue is empty");
            }
            queue.iter().try_for_each(show)?;
            outbox.setbacks()?.iter().for_each(|setback| tell("failing", setback));
        }
        Review::Approve { posts } => each(posts, &|id| outbox.approve(id))?,
        Review::Edit { post, line } => each(&[*post], &|id| outbox.edit(id, line))?,
        Review::Reject { posts } => each(posts, &|id| outbox.reject(id))?,
        Review::Pause => outbox.pause()?,
        Review::Resume => outbox.resume()?,
        Review::Retry => outbox.retry()?,
    }
    if outbox.is_paused()? {
        tell("paused", format!("nothing leaves {} until `quipdesk bot resume`", folder.display()));
    }
    Ok(())
}

fn show(post: &Post) -> io::Result<()> {
    let (Post { id, state, score, headline, link, why, .. }, line) = (post, post.labelled_line());
    say(format_args!("{id}  {state}  {score:.2}  {line}\n    {headline}\n    {link}\n    {why}"))?;
    if let Some(caution) = &post.caution {
        say(format_args!("    caution: {caution}"))?;
    }
    let mut deliveries = post.deliveries.iter().filter(|_| *state != State::Waiting);
    deliveries.try_for_each(|to| say(format_args!("    {}: {}", to.account, to.progress)))
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Open(_) | Error::Outbox(_) | Error::Running(_) => error.into(),
        _ => wrong_call(error),
    }
}
