//! Pure functions of an experiment: comparisons, serving figures, breakdowns and audits.

pub mod adjust;
pub mod audit;
mod baseline;
mod breakdown;
mod compare;
mod contest;
pub mod contrast;
mod curves;
mod derived;
mod duel;
pub mod gates;
mod headline;
pub mod history;
mod level_sets;
mod likeness;
mod objections;
mod objective;
mod outcome;
mod output;
mod overview;
mod restraint;
mod rivals;
mod rows;
mod scaling;
mod significance;
#[cfg(test)]
pub mod simulation;
mod slo;
mod standings;
mod survival;
pub mod thinning;
mod trials;
mod whole;
mod words;
mod workers;

pub use baseline::{BaselineReason, baseline, baseline_with_reason};
pub use breakdown::{Breakdown, is_additive};
pub use compare::{MARGIN, Pairing, compare, compare_pairs, compare_rows, speedup};
pub use contest::{Contest, Stretch, is_geometric};
pub use curves::Landmark;
pub use derived::Analysis;
pub use duel::{Duel, Edge};
pub use level_sets::level_sets;
pub use likeness::{Likeness, is_note};
pub use objections::{is_second_contest, objection};
pub use objective::{Merit, is_preparation};
pub use outcome::{Divide, Outcome, Pattern, divide, is_clear};
pub use output::{slow_for_less, unlike_lengths};
pub use overview::{Highlights, overview};
pub use rivals::{
    FEW_LEVELS, Likelihood, control, is_knob, is_named, is_seldom_varied, is_swappable, is_telling, likelihood,
    treatments,
};
pub use rows::{
    Sweep, best_row, differing_settings, group_sizes, groups, lines, measured, reference_line, steady_part, sweeps,
};
pub use scaling::{Curve, LEAST_GAIN, Scaling, greatest_gain, pareto_front};
pub use significance::{Spread, chosen_bar};
pub use slo::{Slo, SloTest, limit_on, tail_rank};
pub use survival::Survival;
pub use trials::{Knob, Trials};
pub use whole::analyse;
pub use workers::{SpeedUp, SpeedUps, Workers};

/// Adds the dataset that sums up the main one, if that holds learning curves or many cases.
pub fn add_summary(experiment: &mut crate::model::Experiment) {
    let summary =
        |main: Analysis| if main.has_learning_curves() { curves::summary(&main) } else { standings::standings(&main) };
    let summary = Analysis::main(experiment).and_then(summary);
    experiment.datasets.extend(summary);
}
