//! One level of a treatment against its baseline.

use super::claim::Claim;
use crate::analysis::{
    Analysis, Contest, Duel, Merit, Outcome, Pattern, divide, is_clear, is_geometric, is_named, speedup, tail_rank,
};
use crate::model::unit::DisplayUnit;
use crate::model::wording::{aside, list, share_of};
use crate::model::{Better, ComparedCell, Comparison, Estimate, Finding, FindingKind, Metric, number, stats};
use crate::report::words;

pub const ONE_VALUE: &str = " With one value a side, no interval is possible.";

/// A comparison, ready to be put in words.
struct Pair<'a> {
    analysis: &'a Analysis<'a>,
    comparison: &'a Comparison,
    metric: &'a Metric,
    outcome: Outcome,
}

/// The comparison of the candidate that does best on the first metric that can be compared.
pub fn best_comparison<'a>(analysis: &'a Analysis, dimension: usize) -> Option<&'a Comparison> {
    analysis.headline.iter().find_map(|metric| {
        let better = analysis.dataset.metrics[*metric].better;
        let widest = analysis.compared(dimension, *metric).map(|comparison| comparison.cells.len()).max()?;
        let well_covered =
            analysis.compared(dimension, *metric).filter(|comparison| comparison.cells.len() * 2 > widest);
        well_covered.min_by(|a, b| speedup(b.geomean, better).total_cmp(&speedup(a.geomean, better)))
    })
}

/// The first metric in full. Of the others, those that agree share a sentence, and each that does not gets its own.
pub fn findings(analysis: &Analysis, dimension: usize, with_caveat: bool) -> Vec<Finding> {
    let Some(first) = best_comparison(analysis, dimension).map(|comparison| Pair::of(analysis, comparison)) else {
        return Vec::new();
    };
    let of_metric = |metric: &usize| {
        analysis.compared(dimension, *metric).find(|comparison| comparison.candidate == first.comparison.candidate)
    };
    let others = analysis.headline.iter().filter(|metric| **metric != first.comparison.metric).filter_map(of_metric);
    let breakdown = analysis.breakdown.as_ref().filter(|breakdown| breakdown.whole == first.comparison.metric);
    let is_part = |pair: &Pair| breakdown.is_some_and(|breakdown| breakdown.parts.contains(&pair.comparison.metric));
    let others =
        others.map(|comparison| Pair::of(analysis, comparison)).filter(|pair| !is_part(pair) && !pair.echoes(&first));
    let (agreeing, rest): (Vec<Pair>, Vec<Pair>) =
        others.partition(|pair| pair.winner().is_some() && pair.winner() == first.winner());

    let caveat = if with_caveat { first.caveat() } else { String::new() };
    let mut found = vec![first.claim(FindingKind::Comparison).worded(first.sentence() + &caveat)];
    let tails = analysis.headline.iter().filter_map(of_metric).filter_map(|typical| Pair::of(analysis, typical).tail());
    found.extend(tails.take(1).map(|tail| tail.claim(FindingKind::Comparison).worded(tail.sentence())));
    let is_traded = |pair: &&Pair| {
        first.winner().is_some() && pair.winner().is_some() && Merit::of(pair.metric) != Merit::of(first.metric)
    };
    let (mut trades, rest): (Vec<&Pair>, Vec<&Pair>) = rest.iter().partition(is_traded);
    trades.dedup_by_key(|pair| Merit::of(pair.metric));
    found.extend(
        trades.iter().map(|pair| pair.claim(FindingKind::TradeOff).worded(format!("In return, {}", pair.sentence()))),
    );
    if let Some((winner, also)) = first.winner().zip(agreeing.first()) {
        let claim = Claim {
            metrics: agreeing.iter().map(|pair| pair.comparison.metric).collect(),
            ..also.claim(FindingKind::Comparison)
        };
        found.push(claim.worded(format!(
            "{} also leads on {}.",
            first.name(winner),
            list(agreeing.iter().take(3).map(Pair::margin))
        )));
    }
    let (mut telling, silent): (Vec<&Pair>, Vec<&Pair>) = rest.into_iter().partition(|pair| pair.is_telling());
    telling.retain(|pair| pair.metric.better.is_some() || first.metric.better.is_none());
    telling.extend(silent.into_iter().filter(|_| first.is_telling()).take(1));
    found.extend(telling.into_iter().map(|pair| pair.claim(FindingKind::Comparison).worded(pair.sentence())));
    found
}

impl<'a> Pair<'a> {
    fn of(analysis: &'a Analysis, comparison: &'a Comparison) -> Self {
        Self {
            analysis,
            comparison,
            metric: &analysis.dataset.metrics[comparison.metric],
            outcome: analysis.outcome(comparison),
        }
    }

    fn claim(&self, kind: FindingKind) -> Claim<'a> {
        let Comparison { metric, dimension, cells, unrated, .. } = self.comparison;
        let rated = cells.iter().flat_map(|cell| [cell.baseline_row, cell.candidate_row]);
        let rows = unrated.iter().flat_map(|case| [case.baseline_row, case.candidate_row]).chain(rated);
        let kind = if self.metric.better.is_some() { kind } else { FindingKind::Description };
        Claim {
            winner: self.winner().map(|level| (*dimension, level)),
            ..Claim::on(self.analysis.dataset, kind, *metric, rows)
        }
    }

    /// Whether this is the other comparison over again, as a rate is of its time.
    fn echoes(&self, other: &Self) -> bool {
        let gains = |pair: &Self| -> Vec<f64> {
            pair.comparison.cells.iter().map(|cell| speedup(cell.ratio, pair.metric.better)).collect()
        };
        let (these, others) = (gains(self), gains(other));
        self.comparison.unrated.is_empty()
            && Merit::of(self.metric) == Merit::of(other.metric)
            && these.len() == others.len()
            && these.iter().zip(&others).all(|(a, b)| (a / b - 1.0).abs() < 0.02)
    }

    /// The same wait at its highest percentile, where that tells of a far larger gap.
    fn tail(&self) -> Option<Self> {
        const FAR_LARGER: f64 = 1.5;
        let Comparison { dimension, candidate, .. } = *self.comparison;
        let metrics = &self.analysis.dataset.metrics;
        let siblings = (0..metrics.len())
            .filter(|other| metrics[*other].quantity == self.metric.quantity && words::is_wait(self.metric));
        let ranked =
            siblings.filter_map(|other| Some((tail_rank(metrics[other].stat).filter(|rank| *rank <= 99.0)?, other)));
        let (_, highest) =
            ranked.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(_, metric)| !self.analysis.headline.contains(metric))?;
        let tail = Self::of(
            self.analysis,
            self.analysis.compared(dimension, highest).find(|other| other.candidate == candidate)?,
        );
        let reach = |pair: &Self| pair.outcome.most.max(1.0 / pair.outcome.least);
        (tail.winner().is_some() && reach(&tail) > reach(self) * FAR_LARGER).then_some(tail)
    }

    fn is_telling(&self) -> bool {
        matches!(self.outcome.pattern, Pattern::Lead | Pattern::Flips) || !self.comparison.unrated.is_empty()
    }

    /// The level that is better, where one is.
    fn winner(&self) -> Option<usize> {
        let level = if self.is_ahead() { self.comparison.candidate } else { self.comparison.baseline };
        (self.outcome.pattern == Pattern::Lead && self.metric.better.is_some()).then_some(level)
    }

    /// Whether one side wins all but a few scattered cases, which are then exceptions and no flip.
    fn is_lopsided(&self) -> bool {
        const FEW: usize = 8;
        let [_, losses] = self.winner_first([self.outcome.wins, self.outcome.losses]);
        losses * FEW <= self.outcome.cases && divide(self.analysis.dataset, self.comparison).is_none()
    }

    fn is_ahead(&self) -> bool {
        self.outcome.geomean >= 1.0
    }

    fn name(&self, level: usize) -> String {
        self.analysis.dataset.dimensions[self.comparison.dimension].level_phrase(level)
    }

    /// The candidate's and the baseline's.
    fn names(&self) -> [String; 2] {
        [self.comparison.candidate, self.comparison.baseline].map(|level| self.name(level))
    }

    /// Puts the candidate's and the baseline's in the order of winner and loser.
    fn winner_first<T>(&self, [candidate, baseline]: [T; 2]) -> [T; 2] {
        if self.is_ahead() { [candidate, baseline] } else { [baseline, candidate] }
    }

    fn for_winner(&self, gain: f64) -> f64 {
        if self.is_ahead() { gain } else { 1.0 / gain }
    }

    fn only_cell(&self) -> Option<&ComparedCell> {
        self.comparison.cells.first().filter(|_| self.outcome.cases == 1)
    }

    /// The candidate's and the baseline's value in one case.
    fn values(&self, cell: &ComparedCell) -> [String; 2] {
        let values = [cell.candidate_value, cell.baseline_value];
        let unit = DisplayUnit::choose(self.metric.unit.as_deref(), values);
        values.map(|value| unit.quantity(value))
    }

    fn place(&self, cell: &ComparedCell) -> String {
        let dataset = self.analysis.dataset;
        dataset.phrase(dataset.rows.at(cell.candidate_row), dataset.others(self.comparison.dimension))
    }

    fn sentence(&self) -> String {
        let said = match self.outcome.pattern {
            Pattern::Equivalent => self.equivalent(),
            Pattern::Undetected => self.undetected(),
            Pattern::Close => self.close(),
            Pattern::Unclear => self.unclear(),
            Pattern::Flips if self.is_lopsided() => self.lead(),
            Pattern::Flips => self.flips(),
            Pattern::Lead => self.lead(),
        };
        match self.without_ratio() {
            Some(told) if self.comparison.cells.iter().all(|cell| cell.ratio == 1.0) => {
                format!("{told} Elsewhere they are equal.")
            }
            Some(told) => format!("{said} {told}"),
            None => said,
        }
    }

    /// A change from zero is a change, though it has no ratio.
    fn without_ratio(&self) -> Option<String> {
        let (dataset, ([candidate, baseline], (case, more))) =
            (self.analysis.dataset, (self.names(), self.comparison.unrated.split_first()?));
        let value = |row: usize| dataset.rows.at(row).value(self.comparison.metric);
        let [after, before] = [value(case.candidate_row)?, value(case.baseline_row)?]
            .map(|value| crate::model::unit::quantity(value, self.metric.unit.as_deref()));
        let place = dataset.phrase(dataset.rows.at(case.candidate_row), dataset.others(self.comparison.dimension));
        let more = if more.is_empty() {
            String::new()
        } else {
            format!("; a zero or negative value leaves {} more without a ratio", number::count(more.len()))
        };
        Some(format!(
            "At {place}, {} goes from {before} for {baseline} to {after} for {candidate}{more}.",
            self.metric.noun()
        ))
    }

    /// The candidate's and the baseline's mean over the cases, where they are scores of one scale.
    fn means(&self) -> Option<[f64; 2]> {
        let cells = &self.comparison.cells;
        let mean = |side: fn(&ComparedCell) -> f64| stats::mean(&cells.iter().map(side).collect::<Vec<_>>());
        let means = self
            .means_with_zeros()
            .or(mean(|cell| cell.candidate_value).zip(mean(|cell| cell.baseline_value)).map(Into::into))?;
        let is_score =
            !is_geometric(self.metric, cells.iter().flat_map(|cell| [cell.candidate_value, cell.baseline_value]));
        (is_score && self.metric.better.is_some() && (means[0] >= means[1]) == (self.comparison.geomean >= 1.0))
            .then_some(means)
    }

    /// A score of 0 has no ratio, and counts in a mean like any other.
    fn means_with_zeros(&self) -> Option<[f64; 2]> {
        let (dataset, Comparison { dimension, metric, candidate, baseline, .. }) =
            (self.analysis.dataset, self.comparison);
        dataset.rows.iter().find(|row| row.value(*metric).is_some_and(|value| value <= 0.0))?;
        let duel = Contest::of(dataset, *dimension, *metric)?.meeting(*candidate, *baseline)?;
        Some(Duel { is_geometric: false, ..duel }.centres())
    }

    /// `, most at batch size 8 (1.11 s against 4.54 s)`
    fn widest(&self) -> String {
        let gain = |cell: &&ComparedCell| self.for_winner(speedup(cell.ratio, self.metric.better));
        let widest = self.comparison.cells.iter().max_by(|a, b| gain(a).total_cmp(&gain(b)));
        widest
            .map(|cell| {
                format!("; most at {} ({})", self.place(cell), self.winner_first(self.values(cell)).join(" against "))
            })
            .unwrap_or_default()
    }

    /// `: 418 ms against 1,061 ms` for one case, else the range over the cases.
    fn extent(&self) -> String {
        match self.only_cell() {
            Some(cell) => self.values(cell).join(" against ") + &aside(&self.place(cell)),
            None => {
                let (range, cells) = (words::ratio_span(self.outcome.least, self.outcome.most), &self.comparison.cells);
                let typical = cells.iter().min_by(|a, b| {
                    (a.ratio - self.comparison.geomean).abs().total_cmp(&(b.ratio - self.comparison.geomean).abs())
                });
                let typical =
                    typical.map(|cell| format!(" ({} at {})", self.values(cell).join(" against "), self.place(cell)));
                format!("{range} over {}{}", number::counted(cells.len(), "case"), typical.unwrap_or_default())
            }
        }
    }

    /// As [`Self::extent`], for a sentence that names the baseline first.
    fn before_and_after(&self) -> String {
        let Some(cell) = self.only_cell() else { return self.extent() };
        let [after, before] = self.values(cell);
        format!("{before} → {after}{}", aside(&self.place(cell)))
    }

    fn equivalent(&self) -> String {
        let ([candidate, baseline], noun) = (self.names(), self.metric.noun());
        let which = if self.only_cell().is_some() { "the" } else { "every" };
        // A few points of accuracy are no trifle.
        let stands = if Merit::of(self.metric) == Merit::Quality { "within 5% of" } else { "equivalent to" };
        format!(
            "{candidate} is {stands} {baseline} on {noun}: {}, with {which} 95% interval inside ±5%.",
            self.extent()
        )
    }

    fn close(&self) -> String {
        let [candidate, baseline] = self.names();
        format!("{candidate} is within 5% of {baseline} on {}: {}.", self.metric.noun(), self.extent())
    }

    fn unclear(&self) -> String {
        let ([candidate, baseline], gain) = (self.names(), words::gain_name(self.metric));
        format!(
            "{candidate} and {baseline} show no clear gap in {}: the {gain} spans {}.",
            self.metric.noun(),
            self.extent()
        )
    }

    fn undetected(&self) -> String {
        let ([candidate, baseline], gain) = (self.names(), words::gain_name(self.metric));
        let evidence = match self.only_cell().and_then(|cell| cell.test) {
            Some(test) => {
                let [a, b] = [test.low, test.high].map(|end| speedup(end, self.metric.better));
                format!(
                    "{}, and the 95% interval of the {gain} is {}",
                    self.before_and_after(),
                    words::ratio_span(a.min(b), a.max(b))
                )
            }
            None if self.outcome.tested == 0 => format!("{}, within their standard errors", self.before_and_after()),
            None => format!(
                "the {gain} is {} (geometric mean), and 0 of {} cases are significant",
                number::ratio(self.outcome.geomean),
                self.comparison.cells.len()
            ),
        };
        format!("No change in {} is detectable from {baseline} to {candidate}: {evidence}.", self.metric.noun())
    }

    fn lead(&self) -> String {
        let ([winner, loser], noun) = (self.winner_first(self.names()), self.metric.noun());
        let factor = number::ratio(self.for_winner(self.outcome.geomean));
        let means = self.means();
        let claim = match self.metric.better {
            _ if means.is_some() => format!("{winner} is ahead of {loser} on {noun}"),
            _ if words::is_wait(self.metric) && noun == "time" => format!("{winner} is {factor} faster than {loser}"),
            _ if words::is_wait(self.metric) => format!("{winner} is {factor} faster than {loser} on {noun}"),
            Some(Better::Lower) => format!("{winner} has {factor} lower {noun} than {loser}"),
            _ => format!("{winner} has {factor} the {noun} of {loser}"),
        };
        let Some(cell) = self.only_cell() else {
            let verb = if self.metric.better.is_some() { "leads" } else { "is higher" };
            let significant = match (self.outcome.tested, self.outcome.significant) {
                (0, _) => String::new(),
                (_, 0) => ", though no single case is significant".into(),
                (_, all) if all == self.outcome.cases => ", significantly in each".into(),
                (_, some) => format!("; {some} {} significant", if some == 1 { "is" } else { "are" }),
            };
            let ends = [self.outcome.least, self.outcome.most].map(|end| self.for_winner(end));
            let range = words::ratio_span(ends[0].min(ends[1]), ends[0].max(ends[1]));
            let spread = match means {
                Some(means) => format!(
                    ": {} on average",
                    self.winner_first(words::quantities(means, self.metric)).join(" against ")
                ),
                None if range == factor => String::new(),
                None => format!(" (geometric mean; range {range})"),
            };
            let widest = if means.is_some() { String::new() } else { self.widest() };
            return format!("{claim}{spread}. It {verb} in {}{significant}{widest}.", self.wins());
        };
        let interval = cell.test.map(|test| {
            let [a, b] = [test.low, test.high].map(|end| self.for_winner(speedup(end, self.metric.better)));
            format!(
                "95% interval{} {}",
                if means.is_some() { " of the ratio" } else { "" },
                words::ratio_span(a.min(b), a.max(b))
            )
        });
        let details: Vec<String> =
            [self.place(cell)].into_iter().chain(interval).filter(|text| !text.is_empty()).collect();
        format!("{claim}: {}{}.", self.winner_first(self.values(cell)).join(" against "), aside(&details.join("; ")))
    }

    fn wins(&self) -> String {
        share_of(self.winner_first([self.outcome.wins, self.outcome.losses])[0], self.outcome.cases, "case")
    }

    /// `request time (1.92×, in all 6 cases)`
    fn margin(&self) -> String {
        let factor = number::ratio(self.for_winner(self.outcome.geomean));
        let extent = match self.only_cell() {
            Some(cell) => self.winner_first(self.values(cell)).join(" against "),
            None if let Some(means) = self.means().filter(|_| !self.comparison.unrated.is_empty()) => {
                format!("{} on average", self.winner_first(words::quantities(means, self.metric)).join(" against "))
            }
            None => format!("{factor}, in {}", self.wins()),
        };
        format!("{} ({extent})", self.metric.noun())
    }

    /// Where each side is ahead. A mean over both would describe neither.
    fn flips(&self) -> String {
        let (dataset, [candidate, baseline]) = (self.analysis.dataset, self.names());
        let (noun, count) = (self.metric.noun(), self.outcome.cases);
        let (which, verb) = if self.metric.better.is_some() { ("winner on", "leads") } else { ("higher", "is higher") };
        let divide = divide(dataset, self.comparison);
        // Only a case that noise does not explain may be quoted.
        let margin = |ahead: bool, cases: usize| {
            let margin = |cell: &ComparedCell| speedup(cell.ratio, self.metric.better).powi(if ahead { 1 } else { -1 });
            let clear = self.comparison.cells.iter().filter(|cell| is_clear(cell) && margin(cell) > 1.0);
            match clear.max_by(|a, b| margin(a).total_cmp(&margin(b))) {
                None => String::new(),
                Some(cell) => {
                    let [candidate, baseline] = self.values(cell);
                    let values = if ahead { [candidate, baseline] } else { [baseline, candidate] }.join(" against ");
                    match cases == 1 && divide.is_some() {
                        true => format!(" ({values})"),
                        false => {
                            format!(", by up to {} ({values} at {})", number::ratio(margin(cell)), self.place(cell))
                        }
                    }
                }
            }
        };
        let (most, least) = (margin(true, self.outcome.wins), margin(false, self.outcome.losses));
        let (cause, [ahead, behind]) = match &divide {
            Some(divide) => {
                let factor = Some(&dataset.dimensions[divide.dimension]).filter(|factor| is_named(factor));
                (
                    format!("changes with {}", factor.map_or_else(|| "the case".to_owned(), |factor| factor.noun())),
                    words::sides(dataset, divide),
                )
            }
            None => (
                "depends on the case".into(),
                [format!("in {} of {count}", self.outcome.wins), format!("in {}", self.outcome.losses)],
            ),
        };
        format!("The {which} {noun} {cause}: {candidate} {verb} {ahead}{most}, and {baseline} {behind}{least}.")
    }

    /// Says once what stands behind an untested comparison.
    fn caveat(&self) -> String {
        let cells = &self.comparison.cells;
        let rows = cells.iter().flat_map(|cell| [cell.baseline_row, cell.candidate_row]);
        let mut sides = rows.filter_map(|row| self.analysis.dataset.rows.at(row).cell(self.comparison.metric));
        // The standard error of a lone curve's final level is only its jitter.
        let error = |side: &Estimate| side.se().filter(|_| self.analysis.dataset.sums_up.is_none());
        let has_spread =
            sides.any(|side| side.n() > Some(1) || side.sd().or(error(side)).is_some() || side.interval().is_some());
        let known = cells.iter().filter(|cell| cell.ranges_overlap.is_some()).count();
        match (self.outcome.tested, known, cells.iter().filter(|cell| cell.ranges_overlap == Some(true)).count()) {
            (1.., ..) => String::new(),
            _ if self.outcome.pattern == Pattern::Undetected => String::new(),
            (_, 0, _) if has_spread => {
                " This is untested, since a test needs the spread and number of runs on both sides.".into()
            }
            (_, 0, _) => ONE_VALUE.into(),
            (_, _, 0) => " This is untested, but the ranges of the runs do not overlap.".into(),
            (_, 1, _) => " This is untested, and the ranges of the runs overlap.".into(),
            (_, _, some) => {
                format!(" This is untested; the ranges of the runs overlap in {}.", share_of(some, known, "case"))
            }
        }
    }
}
