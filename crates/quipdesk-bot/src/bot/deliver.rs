//! Gets each approved post to each account exactly once: save the request, send it, record it.

use super::{Bot, Tell};
use crate::{
    Error, Event, Hold,
    config::Account,
    fault::Fault,
    outbox::{Attempt, Owed},
    publish::{self, Publisher, Verdict},
};

impl Bot<'_> {
    pub(super) fn deliver(&self, tell: Tell) -> Result<(), Error> {
        for (index, account) in self.config.accounts.iter().enumerate() {
            let publisher = self.live.as_ref().map(|live| &*live.publishers[index]);
            self.serve(account, publisher, tell)?;
        }
        Ok(())
    }

    /// Why the account may not post now.
    pub(super) fn hold(&self, account: &str) -> Result<Option<Hold>, Error> {
        let (policy, now) = (&self.config.policy, self.now());
        let gap_end = self.outbox.last_posted(account)?.map(|last| last + policy.gap());
        Ok((self.outbox.is_paused()?.then_some(Hold::Paused))
            .or(policy.is_quiet(now).then_some(Hold::Quiet))
            .or(gap_end.filter(|&end| now < end).map(Hold::Gap))
            .or(self.backing_off(account)?))
    }

    fn serve(
        &self,
        account: &Account,
        publisher: Option<&dyn Publisher>,
        tell: Tell,
    ) -> Result<(), Error> {
        let name = &account.name;
        while let Some(owed) = self.outbox.owed(name)? {
            if let Some(hold) = self.hold(name)? {
                tell(Event::Held { subject: name.clone(), hold });
                break;
            }
            let Some(publisher) = publisher else {
                let text = publish::preview(account, &owed.post);
                self.outbox.record(&owed, "", self.now())?;
                tell(Event::WouldPost { account: name.clone(), text });
                continue;
            };
            let (post, account) = (owed.post.id, name.clone());
            match self.attempt(&owed, publisher) {
                Ok(Some(Verdict::Posted(url))) => {
                    self.outbox.record(&owed, &url, self.now())?;
                    self.outbox.clear_setback(name)?;
                    tell(Event::Posted { post, account, url });
                }
                Ok(Some(Verdict::Stopped(reason))) => {
                    self.outbox.stop(&owed, &reason)?;
                    tell(Event::Stopped { post, account, reason });
                }
                Ok(None) => {}
                Err(Fault::Outbox(error)) => return Err(error),
                Err(fault) => return self.back_off(name, &fault, false, tell),
            }
        }
        Ok(())
    }

    /// One try. `None` if a person stepped in just before it, and the outbox must be read again.
    fn attempt(&self, owed: &Owed, publisher: &dyn Publisher) -> Result<Option<Verdict>, Fault> {
        let (post, now) = (&owed.post, self.now());
        let attempt = match &owed.doubt {
            Some(earlier) => match publisher.settle(post, earlier.tried_at, now)? {
                None => earlier.clone(),
                verdict => return Ok(verdict),
            },
            None => match publisher.prepare(post, now)? {
                Some(parcel) => Attempt { parcel, tried_at: now },
                None => return Ok(Some(Verdict::Stopped(publish::NO_ROOM.into()))),
            },
        };
        if !self.outbox.begin(owed, &attempt)? {
            return Ok(None);
        }
        let outcome = publisher.send(post, &attempt.parcel, &self.outbox);
        if outcome.as_ref().is_err_and(|fault| !fault.leaves_doubt()) {
            self.outbox.undo(owed)?;
        }
        outcome.map(Some)
    }
}
