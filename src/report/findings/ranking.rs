//! The best of three or more levels of a treatment.

use crate::analysis::{Pairing, Pattern, Study, best_row, compare_rows, groups, measured};
use crate::model::unit::DisplayUnit;
use crate::model::wording::{aside, share_of, short_list};
use crate::model::{Better, Dataset, Dimension, Metric, number};
use crate::report::words;

/// Levels that were all measured in the same cases.
struct Field<'a> {
    study: &'a Study<'a>,
    dimension: usize,
    metric: usize,
    /// For each case, the row of each level.
    cases: Vec<Vec<usize>>,
}

/// A sentence for the first metric, and for each other that has another winner.
pub fn findings(study: &Study, dimension: usize) -> Vec<String> {
    let fields: Vec<Field> = study.headline.iter().filter_map(|metric| Field::of(study, dimension, *metric)).collect();
    let Some((first, others)) = fields.split_first() else { return Vec::new() };
    let agrees = |own: &&Field| {
        own.metric().better.is_some() && own.sole_winner().is_some() && own.sole_winner() == first.sole_winner()
    };
    let (agreeing, differing): (Vec<&Field>, Vec<&Field>) = others.iter().partition(agrees);
    let mut found = vec![first.sentence()];
    if let Some(winner) = first.sole_winner().filter(|_| !agreeing.is_empty()) {
        let also = if first.metric().better.is_some() { "also " } else { "" };
        let nouns = words::metric_nouns(study.dataset, &agreeing.iter().map(|own| own.metric).collect::<Vec<_>>());
        found.push(format!("{} is {also}best on {nouns}.", first.treatment().level_phrase(winner)));
    }
    found.extend(differing.into_iter().take(2).map(Field::sentence));
    found
}

impl<'a> Field<'a> {
    /// Takes the cases that have the widest set of levels, since a mean over different cases would not be fair.
    fn of(study: &'a Study, dimension: usize, metric: usize) -> Option<Self> {
        let dataset = study.dataset;
        let is_last = |row: &usize| {
            study
                .timeline()
                .is_none_or(|time| dataset.rows[*row].key[time] + 1 == dataset.dimensions[time].levels.len())
        };
        let others: Vec<usize> = dataset.others(dimension).collect();
        let mut cases = groups(dataset, measured(dataset, metric).filter(is_last), &others);
        let levels = |case: &Vec<usize>| case.iter().map(|row| dataset.rows[*row].key[dimension]).collect::<Vec<_>>();
        let widest = levels(cases.iter().rev().max_by_key(|case| case.len()).filter(|case| case.len() > 1)?);
        cases.retain(|case| levels(case) == widest);
        let differs = |case: &Vec<usize>| {
            case.iter().any(|row| dataset.rows[*row].value(metric) != dataset.rows[case[0]].value(metric))
        };
        cases.iter().any(differs).then_some(Self { study, dimension, metric, cases })
    }

    fn dataset(&self) -> &'a Dataset {
        self.study.dataset
    }

    fn metric(&self) -> &'a Metric {
        &self.dataset().metrics[self.metric]
    }

    fn treatment(&self) -> &'a Dimension {
        &self.dataset().dimensions[self.dimension]
    }

    fn level(&self, row: usize) -> usize {
        self.dataset().rows[row].key[self.dimension]
    }

    fn name(&self, row: usize) -> String {
        self.treatment().level_phrase(self.level(row))
    }

    fn value(&self, row: usize) -> f64 {
        self.dataset().rows[row].value(self.metric).unwrap_or(0.0)
    }

    /// The best row of each case.
    fn winners(&self) -> Vec<usize> {
        self.cases.iter().filter_map(|case| best_row(self.dataset(), case.iter().copied(), self.metric)).collect()
    }

    fn sole_winner(&self) -> Option<usize> {
        let levels: Vec<usize> = self.winners().into_iter().map(|row| self.level(row)).collect();
        levels.first().copied().filter(|first| levels.iter().all(|level| level == first))
    }

    /// The places of the levels within a case, from the best to the worst over all cases.
    fn order(&self) -> Vec<usize> {
        let is_positive = self.cases.iter().flatten().all(|row| self.value(*row) > 0.0);
        let sign = if self.metric().better == Some(Better::Lower) { 1.0 } else { -1.0 };
        let cost = |place: usize| -> f64 {
            let values = self.cases.iter().map(|case| self.value(case[place]));
            values.map(|value| sign * if is_positive { value.ln() } else { value }).sum()
        };
        let mut order: Vec<(f64, usize)> = (0..self.cases[0].len()).map(|place| (cost(place), place)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        order.into_iter().map(|(_, place)| place).collect()
    }

    /// One place against another, over the cases.
    fn versus(&self, candidate: usize, baseline: usize) -> Option<crate::analysis::Outcome> {
        let [candidate_level, baseline] = [candidate, baseline].map(|place| self.level(self.cases[0][place]));
        let pairing = Pairing {
            dataset: self.study.index,
            metric: self.metric,
            dimension: self.dimension,
            baseline,
            candidate: candidate_level,
        };
        Some(self.study.outcome(&compare_rows(self.dataset(), pairing, self.cases.iter().map(|case| case[candidate]))?))
    }

    /// `lowest` and `highest`, the best first.
    fn extremes(&self) -> [&'static str; 2] {
        if self.metric().better == Some(Better::Lower) { ["lowest", "highest"] } else { ["highest", "lowest"] }
    }

    fn sentence(&self) -> String {
        match self.cases.as_slice() {
            [only] => self.in_one_case(only),
            _ if self.sole_winner().is_some() => self.in_every_case(),
            _ => self.divided(),
        }
    }

    fn among(&self) -> String {
        format!("{} {}", number::count(self.cases[0].len()), words::plural(self.treatment()))
    }

    fn in_one_case(&self, rows: &[usize]) -> String {
        let (order, [best, worst], dataset) = (self.order(), self.extremes(), self.dataset());
        let [first, second, last] = [0, 1, order.len() - 1].map(|rank| rows[order[rank]]);
        let unit = DisplayUnit::choose(self.metric().unit.as_deref(), [first, second].map(|row| self.value(row)));
        let told = |row: usize| format!("{} ({})", self.name(row), unit.quantity(self.value(row)));
        let place = aside(&dataset.phrase(&dataset.rows[first], dataset.others(self.dimension)));
        let doubt = match self.versus(order[0], order[1]).map(|outcome| outcome.pattern) {
            _ if self.value(first) == self.value(second) => "level with",
            Some(Pattern::Undetected | Pattern::Equivalent) => "though not significantly apart from",
            Some(Pattern::Close) => "within 5% of",
            _ => "followed by",
        };
        let rear = if last == second {
            String::new()
        } else {
            let own = crate::model::unit::quantity(self.value(last), self.metric().unit.as_deref());
            let shown = if (0.01..100.0).contains(&(self.value(last) / self.value(first))) {
                unit.quantity(self.value(last))
            } else {
                own
            };
            format!("; {} has the {worst} ({shown})", self.name(last))
        };
        let (noun, value) = (self.metric().noun(), unit.quantity(self.value(first)));
        format!(
            "Of {}{place}, {} has the {best} {noun} ({value}), {doubt} {}{rear}.",
            self.among(),
            self.name(first),
            told(second)
        )
    }

    fn in_every_case(&self) -> String {
        let (order, rows) = (self.order(), &self.cases[0]);
        let claim = format!(
            "Of {}, {} has the {} {} in {}",
            self.among(),
            self.name(rows[order[0]]),
            self.extremes()[0],
            self.metric().noun(),
            share_of(self.cases.len(), self.cases.len(), "case")
        );
        let mut rivals = vec![order[1], order[order.len() - 1]];
        rivals.dedup();
        let margin = |rival: &usize| {
            Some(format!("{} from {}", number::ratio(self.versus(order[0], *rival)?.geomean), self.name(rows[*rival])))
        };
        let margins: Vec<String> = rivals.iter().filter_map(margin).collect();
        let is_weak = self.versus(order[0], order[1]).is_some_and(|own| own.tested > 0 && own.significant == 0);
        let doubt = if is_weak { ", and the first of these gaps is significant in no case" } else { "" };
        match margins.is_empty() {
            true => format!("{claim}."),
            false => format!(
                "{claim}. By geometric mean it is {}{doubt}.",
                margins.join(" and ").replace(" from ", " ahead of ")
            ),
        }
    }

    fn divided(&self) -> String {
        let (dataset, winners) = (self.dataset(), self.winners());
        let mut tally = groups(dataset, winners.iter().copied(), &[self.dimension]);
        tally.sort_by_key(|wins| std::cmp::Reverse(wins.len()));
        let others: Vec<usize> = dataset.others(self.dimension).collect();
        let scope = |wins: &Vec<usize>| match (wins.as_slice(), others.as_slice()) {
            ([only], _) => format!("at {}", dataset.phrase(&dataset.rows[*only], others.iter().copied())),
            (_, [other]) if wins.len() <= 4 => {
                let levels: Vec<usize> = wins.iter().map(|row| dataset.rows[*row].key[*other]).collect();
                format!("at {}", words::levels(&dataset.dimensions[*other], &levels))
            }
            _ => format!("in {} of {} cases", wins.len(), winners.len()),
        };
        let rest = tally.split_off(tally.len().min(3));
        let leaders = tally.iter().map(|wins| format!("{} {}", self.name(wins[0]), scope(wins)));
        let rest = (!rest.is_empty())
            .then(|| format!("{} elsewhere", short_list(rest.iter().map(|wins| self.name(wins[0])), 1)));
        let (noun, best) = (self.metric().noun(), self.extremes()[0]);
        format!(
            "Which of {} has the {best} {noun} depends on the case: {}.",
            self.among(),
            leaders.chain(rest).collect::<Vec<_>>().join("; ")
        )
    }
}
