//! The kinds of news that a saying's figurative sense can suit.

use rkyv::{Archive, Deserialize, Portable, Serialize, bytecheck::CheckBytes};
use strum::{EnumCount, EnumString, IntoStaticStr, VariantNames};

/// What happens in a story, whatever its subject.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    EnumCount,
    EnumString,
    IntoStaticStr,
    VariantNames,
    Archive,
    Serialize,
    Deserialize,
    Portable,
    CheckBytes,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(u8)]
pub enum Situation {
    /// Something goes up, grows, booms.
    Rise,
    /// Something drops, declines, slows.
    Fall,
    /// Prices, fees, bills, taxes, expense.
    Cost,
    /// Cutting jobs, spending or services; saving.
    Cuts,
    /// Profit, funding, prize money, wealth.
    Windfall,
    /// Debt, bankruptcy, poverty, money lost.
    Broke,
    /// Buying, selling, auction, takeover.
    Sale,
    /// Agreement, alliance, merger, truce.
    Deal,
    /// Break-up, division, leaving a union.
    Split,
    /// Dispute, feud, clash, retaliation.
    Row,
    /// Someone is criticised, mocked or blamed; backlash.
    Criticism,
    /// Strike, demonstration, revolt.
    Protest,
    /// Ban, restriction, new rule, crackdown.
    Ban,
    /// Go-ahead, law passed, restriction lifted, endorsement.
    Approval,
    /// Rejection, denial, veto, snub.
    Refusal,
    /// Reversal, backing down, change of mind.
    Uturn,
    /// Postponement, waiting, slowness, deadlock.
    Delay,
    /// Closure, cancellation, last edition, extinction.
    Ending,
    /// Someone resigns, retires or is fired.
    Exit,
    /// Appointment, signing, successor, newcomer.
    Arrival,
    /// Launch, opening, debut, release.
    Start,
    /// Return, revival, reopening, repeat.
    Comeback,
    /// Victory, success.
    Win,
    /// Defeat, failure, flop.
    Loss,
    /// Race, election campaign, rivalry, close match, draw.
    Contest,
    /// Record, first ever, biggest, milestone.
    Record,
    /// Award, tribute, celebration, festival.
    Honour,
    /// A find, a research result.
    Discovery,
    /// Open question, doubt, uncertainty.
    Mystery,
    /// Leak, revelation, cover-up, spying, privacy.
    Secret,
    /// Investigation, inspection, scrutiny.
    Probe,
    /// Lawsuit, trial, ruling.
    Court,
    /// Fine, sanction, suspension, getting caught.
    Penalty,
    /// Fraud, lies, fakes, corruption.
    Cheating,
    /// Theft, smuggling, hacking, copying.
    Theft,
    /// Mistake, glitch, outage, recall, embarrassment.
    Blunder,
    /// Apology, admission, regret.
    Apology,
    /// Warning, risk, threat, fear.
    Warning,
    /// Trouble, pressure, struggle, chaos.
    Crisis,
    /// Scarcity, running out.
    Shortage,
    /// Too much, crowds, glut, waste.
    Excess,
    /// Help, support, protection, generosity.
    Rescue,
    /// Improvement, repair, relief, hope.
    Recovery,
    /// Reform, makeover, renaming, replacement.
    Change,
    /// Plan, promise, proposal, ambition.
    Plan,
    /// A call for action, appeal, ultimatum.
    Demand,
    /// Meeting, negotiation, summit, debate.
    Talks,
    /// Persistence, holding firm, beating the odds.
    Defiance,
    /// On the loose, lost, missing, narrow escape.
    Escape,
    /// Travel, move, visit, expedition.
    Journey,
    /// New technology, clever idea.
    Invention,
    /// Romance, wedding, friendship.
    Love,
    /// Birth, parents, children, dynasty.
    Family,
    /// Old age, youth, nostalgia, anniversary.
    Age,
    /// Going viral, popularity, publicity, trend.
    Fame,
    /// Surprise, bizarre event, unlikely guest.
    Oddity,
    /// Tips, lessons, explainers, guides.
    Advice,
    /// Inequality, favouritism, hypocrisy.
    Unfairness,
    /// Control, influence, dominance, leadership.
    Power,
    /// Speaking out, remarks, gaffes, silence.
    Speech,
}
