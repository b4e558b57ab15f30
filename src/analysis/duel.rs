//! Two rivals, over the cases in which both were measured.

use super::compare::MARGIN;
use super::significance::{self, BEYOND_CHANCE, SIGNIFICANCE};
use crate::model::{Better, Dataset, Estimate, Meaning, stats};

/// Gaps up to these shares are no lead, whatever the evidence: in a quality, and in anything else.
const NEGLIGIBLE: [f64; 2] = [0.005, 0.01];
/// Gaps up to these shares are called level where they are no lead.
const SMALL: [f64; 2] = [0.02, MARGIN];

pub struct Duel<'a> {
    pub dataset: &'a Dataset,
    pub metric: usize,
    /// For each case, the first's row and the second's. Never empty, and each row has a value.
    pub pairs: Vec<[usize; 2]>,
    pub is_geometric: bool,
}

/// How the first of two rivals stands to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Ahead,
    Level,
    /// The gap is wide, but noise or the choice of cases could explain it.
    Unsure,
    Behind,
}

impl Duel<'_> {
    pub fn values(&self, pair: [usize; 2]) -> [f64; 2] {
        pair.map(|row| self.dataset.rows.at(row).value(self.metric).unwrap_or(0.0))
    }

    pub fn centres(&self) -> [f64; 2] {
        [0, 1].map(|side| centre(self.pairs.iter().map(|pair| self.values(*pair)[side]).collect(), self.is_geometric))
    }

    /// How many times the larger centre is the smaller, if both are positive.
    pub fn gap(&self) -> Option<f64> {
        let [a, b] = self.centres();
        Some(a.max(b) / a.min(b)).filter(|gap| a.min(b) > 0.0 && gap.is_finite())
    }

    fn sign(&self) -> f64 {
        if self.dataset.metrics[self.metric].better == Some(Better::Lower) { -1.0 } else { 1.0 }
    }

    /// Above zero where the first is ahead.
    fn margin(&self, pair: [usize; 2]) -> f64 {
        let [a, b] = self.values(pair);
        self.sign() * if self.is_geometric { a.ln() - b.ln() } else { a - b }
    }

    fn margins(&self) -> Vec<f64> {
        self.pairs.iter().map(|pair| self.margin(*pair)).collect()
    }

    /// The case whose gap is nearest to the mean one.
    pub fn typical(&self) -> [usize; 2] {
        let mean = stats::mean(&self.margins()).unwrap_or(0.0);
        let distance = |pair: &[usize; 2]| (self.margin(*pair) - mean).abs();
        self.pairs.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    }

    pub fn edge(&self) -> Edge {
        let mut margins = self.margins();
        let side = stats::mean(&margins).unwrap_or(0.0);
        // A few cases in which both reach a ceiling say nothing against a lead.
        if margins.iter().filter(|margin| **margin == 0.0).count() * 2 < margins.len() {
            margins.retain(|margin| *margin != 0.0);
        }
        let kind = usize::from(self.dataset.metrics[self.metric].meaning != Meaning::Quality);
        let size = if side == 0.0 { 0.0 } else { self.gap().map_or(f64::INFINITY, |gap| gap - 1.0) };
        let wins = margins.iter().filter(|margin| **margin * side > 0.0).count();
        let cells = |pair: &[usize; 2]| {
            let [a, b] = pair.map(|row| self.dataset.rows.at(row).sound_cell(self.metric));
            a.zip(b)
        };
        let scores: Option<Vec<f64>> =
            self.pairs.iter().map(|pair| cells(pair).and_then(|(a, b)| significance::score(b, a))).collect();
        let is_apart =
            |(a, b): (&Estimate, &Estimate)| a.range().zip(b.range()).is_none_or(|(a, b)| a.1 < b.0 || b.1 < a.0);
        let is_negligible = |margin: &f64| self.is_geometric && margin.abs() <= NEGLIGIBLE[kind];
        let rests_on_one_case = margins.len() == 2 && margins.iter().any(is_negligible);
        let is_sure = match scores {
            Some(scores) => significance::pooled(&scores) * self.sign() * side.signum() > BEYOND_CHANCE,
            None if significance::paired(&margins).is_some_and(|p| p < SIGNIFICANCE) => true,
            None => {
                wins == margins.len()
                    && !rests_on_one_case
                    && self.pairs.iter().filter(|pair| self.margin(**pair) != 0.0).filter_map(cells).all(is_apart)
                    && (kind == 0 || size > MARGIN)
            }
        };
        match is_sure && wins * 5 >= margins.len() * 3 && size > NEGLIGIBLE[kind] {
            true if side > 0.0 => Edge::Ahead,
            true => Edge::Behind,
            false if size <= SMALL[kind] => Edge::Level,
            false => Edge::Unsure,
        }
    }
}

/// A lone value as it is, else the geometric or the plain mean.
pub fn centre(values: Vec<f64>, is_geometric: bool) -> f64 {
    match values[..] {
        [only] => only,
        _ if is_geometric => stats::geomean(values).unwrap_or(0.0),
        _ => stats::mean(&values).unwrap_or(0.0),
    }
}
