//! What the cells of one comparison say together.

use super::compare::{MARGIN, speedup};
use crate::model::{Better, ComparedCell, Comparison, Dataset, DimensionKind, Verdict, stats};

/// An untested cell this near to 1 is a tie, and makes no winner flip.
const TIE: f64 = 1.02;
/// One case this far ahead is a lead, where the other side has none.
const WIDE: f64 = 1.25;

/// A comparison in speed-ups: above 1, the candidate is ahead.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub pattern: Pattern,
    pub geomean: f64,
    pub least: f64,
    pub most: f64,
    pub wins: usize,
    pub losses: usize,
    pub tested: usize,
    pub significant: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Every interval lies within the margin.
    Equivalent,
    /// Tested, with nothing significant and no steady lead.
    Undetected,
    /// Every ratio lies within the margin, and neither side has a significant lead of its own.
    Close,
    /// Each side is clearly ahead somewhere.
    Flips,
    /// Neither side is ahead often enough, or by enough, to be named.
    Unclear,
    /// One side is ahead.
    Lead,
}

impl Outcome {
    pub fn of(comparison: &Comparison, better: Option<Better>) -> Self {
        let cells = &comparison.cells;
        let gain = |cell: &ComparedCell| speedup(cell.ratio, better);
        let count = |holds: &dyn Fn(&ComparedCell) -> bool| cells.iter().filter(|cell| holds(cell)).count();
        let (least, most) = stats::extent(cells.iter().map(gain)).unwrap_or((1.0, 1.0));
        let (wins, losses) = (count(&|cell| gain(cell) > 1.0), count(&|cell| gain(cell) < 1.0));
        let (tested, significant) = (count(&|cell| cell.test.is_some()), count(&|cell| cell.verdict.is_significant()));
        let is_small = |gain: f64| gain.max(1.0 / gain) <= 1.0 + MARGIN;
        let is_steady = cells.len() > 1 && wins.max(losses) == cells.len() && !is_small(comparison.geomean);
        let is_divided = [true, false].iter().all(|ahead| count(&|c| is_clear(c) && (gain(c) > 1.0) == *ahead) > 0);
        let agrees = |cell: &ComparedCell| (cell.ratio > 1.0) == (comparison.geomean > 1.0) && cell.ratio != 1.0;
        let is_led = count(&|cell| agrees(cell) && cell.verdict.is_significant()) > 0
            || (count(&agrees) * 2 > cells.len() && !is_small(comparison.geomean))
            || count(&|cell| agrees(cell) && is_clear(cell) && cell.ratio.max(1.0 / cell.ratio) > WIDE) > 0
            || count(&agrees) == cells.len();
        let pattern = if count(&|cell| cell.verdict == Verdict::Equivalent) == cells.len() {
            Pattern::Equivalent
        } else if tested == cells.len() && significant == 0 && !is_steady {
            Pattern::Undetected
        } else if (significant == 0 || is_divided) && is_small(least) && is_small(most) {
            Pattern::Close
        } else if is_divided {
            Pattern::Flips
        } else if is_steady || is_led {
            Pattern::Lead
        } else {
            Pattern::Unclear
        };
        Self { pattern, geomean: speedup(comparison.geomean, better), least, most, wins, losses, tested, significant }
    }
}

/// Whether a cell has a winner that noise does not explain, as far as the file lets one tell.
fn is_clear(cell: &ComparedCell) -> bool {
    let distance = |ratio: f64| ratio.max(1.0 / ratio);
    match cell.test {
        Some(test) => test.low > 1.0 || test.high < 1.0,
        None if cell.ranges_overlap == Some(true) => distance(cell.ratio) > 1.0 + MARGIN,
        None => distance(cell.ratio) > TIE,
    }
}

/// A dimension whose levels alone tell which side is ahead.
#[derive(Debug, PartialEq)]
pub struct Divide {
    pub dimension: usize,
    /// The levels at which the candidate is ahead, ascending.
    pub ahead: Vec<usize>,
    pub behind: Vec<usize>,
}

pub fn divide(dataset: &Dataset, comparison: &Comparison) -> Option<Divide> {
    let better = dataset.metrics[comparison.metric].better;
    dataset.others(comparison.dimension).find_map(|dimension| {
        let levels = |holds: fn(f64) -> bool| {
            let cells = comparison.cells.iter().filter(|cell| holds(speedup(cell.ratio, better)));
            let mut levels: Vec<usize> = cells.map(|cell| dataset.rows[cell.candidate_row].key[dimension]).collect();
            levels.sort_unstable();
            levels.dedup();
            levels
        };
        let (ahead, behind) = (levels(|gain| gain > 1.0), levels(|gain| gain < 1.0));
        let is_split =
            !ahead.is_empty() && !behind.is_empty() && ahead.iter().all(|l| behind.binary_search(l).is_err());
        // Scattered levels of a sweep, or hundreds of names with one case each, tell nothing.
        let is_threshold = ahead.last() < behind.first() || behind.last() < ahead.first();
        let is_sweep = dataset.dimensions[dimension].kind == DimensionKind::Sweep;
        (is_split && if is_sweep { is_threshold } else { ahead.len().max(behind.len()) <= 4 }).then_some(Divide {
            dimension,
            ahead,
            behind,
        })
    })
}
