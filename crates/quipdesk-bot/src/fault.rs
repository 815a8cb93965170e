//! Trouble with one feed or account, and how long to leave it alone.

use jiff::{SignedDuration, Timestamp};

const FIRST_WAIT: SignedDuration = SignedDuration::from_mins(1);
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(6);
/// Bluesky's longest rate limit lasts a day. A server that asks for more is mistaken.
const LONGEST_REQUEST: SignedDuration = SignedDuration::from_hours(24);

/// Why a feed or an account could not be served.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("cannot connect: {0}")]
    Unreachable(String),
    #[error("no answer: {0}")]
    NoAnswer(String),
    #[error("the server answered {status}{}{detail}", if detail.is_empty() { "" } else { ": " })]
    Status {
        status: u16,
        /// The `error` and `message` of a JSON body.
        detail: String,
        retry: Option<Retry>,
    },
    #[error("cannot read the answer: {0}")]
    Unreadable(String),
    /// Not the service's fault, and the one kind that ends a pass.
    #[error(transparent)]
    Outbox(#[from] crate::Error),
}

/// When a server asked to be tried again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retry {
    After(SignedDuration),
    At(Timestamp),
}

impl Fault {
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }

    /// Whether the server turned the request down for good, rather than for now.
    pub fn is_refusal(&self) -> bool {
        self.status().is_some_and(|status| (400..500).contains(&status) && status != 429)
    }

    /// Whether the request may have been carried out. A gateway's 5xx can hide a success.
    pub fn leaves_doubt(&self) -> bool {
        !matches!(self, Self::Unreachable(_) | Self::Status { status: ..500, .. })
    }

    /// How long to wait after this fault, the last of `failures` in a row.
    pub fn wait(&self, failures: u32, now: Timestamp) -> SignedDuration {
        let doubling = FIRST_WAIT.saturating_mul(1 << (failures - 1).min(16)).min(LONGEST_WAIT);
        let asked = match self {
            Self::Status { retry: Some(Retry::After(wait)), .. } => *wait,
            Self::Status { retry: Some(Retry::At(time)), .. } => time.duration_since(now),
            Self::Status { status: 429 | 500.., .. } => return doubling,
            // A lost connection or a mistyped secret deserves one prompt second try.
            _ if failures == 1 => return SignedDuration::ZERO,
            _ => return doubling,
        };
        if asked.is_positive() { asked.min(LONGEST_REQUEST) } else { doubling }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answered(status: u16, retry: Option<Retry>) -> Fault {
        Fault::Status { status, detail: String::new(), retry }
    }

    #[test]
    fn waits_double_up_to_a_ceiling() {
        let minutes = |fault: Fault| [1, 2, 3, 99].map(|n| fault.wait(n, Timestamp::MIN).as_mins());
        assert_eq!(minutes(answered(503, None)), [1, 2, 4, 360]);
        assert_eq!(minutes(Fault::NoAnswer(String::new())), [0, 2, 4, 360]);
    }

    #[test]
    fn a_server_is_obeyed_within_reason() {
        let minutes = |retry| answered(429, Some(retry)).wait(1, Timestamp::UNIX_EPOCH).as_mins();
        assert_eq!(minutes(Retry::After(SignedDuration::from_mins(7))), 7);
        assert_eq!(minutes(Retry::At(Timestamp::MAX)), 24 * 60);
        assert_eq!(minutes(Retry::At(Timestamp::MIN)), 1);
    }
}
