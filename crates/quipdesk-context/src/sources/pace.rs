//! Keeps requests within a rate limit.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const MINUTE: Duration = Duration::from_secs(60);

/// Lets a minute's requests go at once, so that only a batch of stories ever waits.
pub(super) struct Pace {
    per_minute: usize,
    sent: VecDeque<Instant>,
}

impl Pace {
    pub fn new(per_minute: usize) -> Self {
        Self { per_minute, sent: VecDeque::new() }
    }

    /// Books a request, and says how long it must wait.
    pub fn book(&mut self, now: Instant) -> Duration {
        let oldest = (self.sent.len() >= self.per_minute).then(|| self.sent.pop_front()).flatten();
        let turn = oldest.map_or(now, |oldest| now.max(oldest + MINUTE));
        self.sent.push_back(turn);
        turn - now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_minute_holds_more_than_its_share() {
        let (mut pace, start) = (Pace::new(2), Instant::now());
        let waits = [0, 10, 20, 60, 200].map(|at| pace.book(start + Duration::from_secs(at)));
        assert_eq!(waits.map(|wait| wait.as_secs()), [0, 0, 40, 10, 0]);
    }
}
