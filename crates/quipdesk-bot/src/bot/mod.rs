//! The pass: read the feeds, choose a line, deliver what is owed.

mod deliver;

use std::{convert::Infallible, path::Path, thread, time::Duration};

use jiff::{Timestamp, tz::TimeZone};
use quipdesk_core::{Brief, Report, Story};

use crate::{
    Config, Error, Event, Hold, Outage, Outbox, Setback, choose,
    compose::LONGEST_LINE,
    config::Feed,
    fault::Fault,
    feed,
    lock::Lock,
    publish::{self, Publisher},
};

/// How soon an approval, the end of a gap or the end of a pause is noticed between passes.
const TICK: Duration = Duration::from_secs(15);

type Writer<'a> = Box<dyn Fn(&Story, &Brief) -> Result<Report, Outage> + 'a>;
type Tell<'a> = &'a mut dyn FnMut(Event);

/// Follows the feeds of one configuration and posts to its accounts.
pub struct Bot<'a> {
    config: Config,
    outbox: Outbox,
    write: Writer<'a>,
    clock: Box<dyn Fn() -> Timestamp + 'a>,
    /// `None` in a dry run.
    live: Option<Live>,
}

struct Live {
    /// One for each account, in order.
    publishers: Vec<Box<dyn Publisher>>,
    _lock: Lock,
}

impl<'a> Bot<'a> {
    /// Claims a state folder until the bot is dropped.
    ///
    /// `environment` looks up the variables that the configuration names. `write` must keep to the
    /// brief that it is given, and put a story's own failure in its report.
    pub fn start(
        config: Config,
        folder: &Path,
        environment: impl Fn(&str) -> Option<String>,
        write: impl Fn(&Story, &Brief) -> Result<Report, Outage> + 'a,
    ) -> Result<Self, Error> {
        let publisher =
            |account| Ok(publish::publisher(account, config.secret(account, &environment)?));
        let publishers = config.accounts.iter().map(publisher).collect::<Result<_, Error>>()?;
        let live = Live { publishers, _lock: Lock::claim(folder)? };
        Ok(Self::new(config, Outbox::open(folder)?, Box::new(write), Some(live)))
    }

    /// A bot that reads the feeds and changes nothing. It contacts no account and needs no secret.
    pub fn dry_run(
        config: Config,
        folder: &Path,
        write: impl Fn(&Story, &Brief) -> Result<Report, Outage> + 'a,
    ) -> Result<Self, Error> {
        Ok(Self::new(config, Outbox::copy(folder)?, Box::new(write), None))
    }

    fn new(config: Config, outbox: Outbox, write: Writer<'a>, live: Option<Live>) -> Self {
        Self { config, outbox, write, clock: Box::new(Timestamp::now), live }
    }

    /// Tells the time by something other than the system's clock.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Timestamp + 'a) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    /// Makes one pass. A feed or account that fails is an event, not an error.
    pub fn pass(&self, mut tell: impl FnMut(Event)) -> Result<(), Error> {
        if self.outbox.is_paused()? {
            tell(Event::Held { subject: "everything".into(), hold: Hold::Paused });
            return Ok(());
        }
        self.outbox.expire(self.now() - self.config.policy.max_age())?;
        for feed in &self.config.feeds {
            self.read(feed, &mut tell)?;
        }
        if self.is_time_to_choose()? {
            self.choose(&mut tell)?;
        }
        self.deliver(&mut tell)
    }

    /// Makes a pass every `poll_minutes`, and delivers what falls due in between. The process may
    /// be killed at any moment.
    pub fn run(&self, mut tell: impl FnMut(Event)) -> Result<Infallible, Error> {
        loop {
            self.pass(&mut tell)?;
            let next_pass = self.now() + self.config.poll;
            while self.now() < next_pass {
                thread::sleep(TICK);
                // The pass has said what waits, and why.
                self.deliver(&mut |event| match event {
                    Event::Held { .. } => {}
                    news => tell(news),
                })?;
            }
        }
    }

    fn now(&self) -> Timestamp {
        (self.clock)()
    }

    fn read(&self, feed: &Feed, tell: Tell) -> Result<(), Error> {
        let name = feed.name();
        if let Some(hold) = self.backing_off(&name)? {
            tell(Event::Held { subject: name, hold });
            return Ok(());
        }
        let known = self.outbox.validators(&feed.url)?;
        let (is_backlog, today) = (known.is_none(), TimeZone::UTC.to_datetime(self.now()).date());
        match feed::fetch(&feed.url, &known.unwrap_or_default(), today) {
            Ok(None) => {}
            Ok(Some(edition)) => {
                self.outbox.take_in(&feed.url, &edition, self.now())?;
                if is_backlog {
                    tell(Event::Backlog { feed: name.clone(), stories: edition.items.len() });
                }
            }
            Err(fault) => {
                let is_gone = fault.status() == Some(410);
                return self.back_off(&name, &fault, is_gone, tell);
            }
        }
        self.outbox.clear_setback(&name)
    }

    /// A line that needs no approval is chosen only when it can go out, so that it is the best
    /// since the last post and none grows stale in line.
    fn is_time_to_choose(&self) -> Result<bool, Error> {
        if self.config.policy.approve {
            return Ok(true);
        }
        for account in &self.config.accounts {
            if self.hold(&account.name)?.is_none() && self.outbox.owed(&account.name)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn choose(&self, tell: Tell) -> Result<(), Error> {
        let Config { feeds, accounts, policy, .. } = &self.config;
        let used_sources = self.outbox.sources_since(self.now() - policy.rest())?;
        let (mut drafts, mut had_outage) = (Vec::new(), false);
        for candidate in self.outbox.candidates()? {
            let Some(feed) = feeds.iter().find(|feed| feed.url.as_str() == candidate.feed) else {
                continue;
            };
            let brief = Brief {
                count: 1,
                max_chars: Some(LONGEST_LINE),
                avoid: policy.mute.clone(),
                min_score: policy.min_score,
                used_sources: used_sources.clone(),
                ..feed.brief.clone()
            };
            let draft = match candidate.objection(&brief) {
                Some(reason) => Err(reason),
                None => match (self.write)(&candidate.story, &brief) {
                    Ok(report) => choose::draft(&candidate.story, &brief, report),
                    Err(outage) => {
                        had_outage = true;
                        tell(Event::Outage(outage));
                        continue;
                    }
                },
            };
            match draft {
                Ok(draft) => drafts.push(draft),
                Err(reason) => tell(Event::Skipped { headline: candidate.story.headline, reason }),
            }
        }
        // The stories wait for the writer, but one that always fails it must not hold up a post.
        if had_outage && drafts.is_empty() {
            return Ok(());
        }
        let picks = choose::pick(drafts, policy.approve, tell);
        for post in self.outbox.enqueue(&picks, accounts, self.now())? {
            tell(Event::Chosen(post.into()));
        }
        Ok(())
    }

    fn backing_off(&self, subject: &str) -> Result<Option<Hold>, Error> {
        let setback = self.outbox.setback(subject)?;
        Ok(setback.filter(|setback| setback.holds_at(self.now())).map(Hold::Setback))
    }

    fn back_off(
        &self,
        subject: &str,
        fault: &Fault,
        for_good: bool,
        tell: Tell,
    ) -> Result<(), Error> {
        let failures = 1 + self.outbox.setback(subject)?.map_or(0, |last| last.failures);
        let now = self.now();
        let retry_at = (!for_good).then(|| now + fault.wait(failures, now));
        let setback =
            Setback { subject: subject.into(), reason: fault.to_string(), failures, retry_at };
        self.outbox.set_back(&setback)?;
        tell(Event::Failed(setback));
        Ok(())
    }
}
