//! Shares and averages, with their 95% intervals.

use std::fmt;

/// How many standard errors hold 95% of a normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A share of trials. It displays with its Wilson interval and its count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    /// The trials that succeeded.
    pub hits: usize,
    /// All of them.
    pub trials: usize,
}

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// Its bounds, unless there is too little to tell.
    pub interval: Option<[f64; 2]>,
}

impl Rate {
    /// Counts outcomes.
    pub fn of(outcomes: impl IntoIterator<Item = bool>) -> Self {
        outcomes.into_iter().fold(Self::default(), |Self { hits, trials }, is_hit| Self {
            hits: hits + usize::from(is_hit),
            trials: trials + 1,
        })
    }

    /// From 0 to 1, or not a number if there were no trials.
    pub fn share(self) -> f64 {
        self.hits as f64 / self.trials as f64
    }

    /// The Wilson score interval.
    pub fn interval(self) -> [f64; 2] {
        let (share, pull) = (self.share(), Z * Z / self.trials as f64);
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        [-reach, reach].map(|reach| ((share + pull / 2.0 + reach) / (1.0 + pull)).clamp(0.0, 1.0))
    }
}

impl Estimate {
    /// The mean of independent values, with the normal interval.
    pub(crate) fn mean(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        let value = mean(values.iter().copied())?;
        let variance = values.iter().map(|v| (v - value).powi(2)).sum::<f64>() / (count - 1.0);
        let reach = Z * (variance / count).sqrt();
        Some(Self { value, interval: (count > 1.0).then_some([value - reach, value + reach]) })
    }
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), v| (sum + v, n + 1.0));
    (count > 0.0).then_some(sum / count)
}

/// The value that a `share` of the values lie below, interpolated between its neighbours.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let place = share * values.len().checked_sub(1)? as f64;
    let [below, above] = [place.floor(), place.ceil()].map(|at| values[at as usize]);
    Some(below + (above - below) * place.fract())
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (share, [low, high]) = (100.0 * self.share(), self.interval().map(|end| 100.0 * end));
        write!(f, "{share:.1}% ({low:.0}-{high:.0}, {} of {})", self.hits, self.trials)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.value)?;
        self.interval.map_or(Ok(()), |[low, high]| write!(f, " ({low:.2} to {high:.2})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_shows_its_wilson_interval() {
        assert_eq!(Rate { hits: 40, trials: 100 }.to_string(), "40.0% (31-50, 40 of 100)");
        assert_eq!(Rate::of([false; 10]).to_string(), "0.0% (0-28, 0 of 10)");
    }

    #[test]
    fn averages_need_values() {
        assert_eq!(Estimate::mean(&[1.0, 2.0, 3.0]).unwrap().to_string(), "2.00 (0.87 to 3.13)");
        assert_eq!(Estimate::mean(&[1.0]).unwrap().to_string(), "1.00");
        assert_eq!(quantile(&mut [4.0, 1.0, 2.0, 1.0], 0.5), Some(1.5));
        assert_eq!((Estimate::mean(&[]), quantile(&mut [], 0.5)), (None, None));
    }
}
