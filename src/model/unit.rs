//! Units that convert into each other, and the choice of one for display.

use super::{number, stats};

/// Each ladder gives its units' sizes in the smallest unit of their kind.
type Ladder = &'static [(&'static str, f64)];

const TIME: Ladder = &[("ns", 1.0), ("us", 1e3), ("ms", 1e6), ("s", 1e9), ("min", 60e9), ("h", 3600e9)];
const BINARY: Ladder =
    &[("B", 1.0), ("KiB", 1024.0), ("MiB", 1048576.0), ("GiB", 1073741824.0), ("TiB", 1099511627776.0)];
const DECIMAL: Ladder = &[("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12)];

/// A unit taken apart: `ns/op` is 1 on the time ladder, per `op`.
struct Rung<'a> {
    ladder: Ladder,
    size: f64,
    per: &'a str,
}

fn rung(unit: &str) -> Option<Rung<'_>> {
    let (head, per) = unit.split_at(unit.find('/').unwrap_or(unit.len()));
    // Sizes read best in binary units, and rates in decimal ones.
    let ladders = if per == "/s" { [TIME, DECIMAL, BINARY] } else { [TIME, BINARY, DECIMAL] };
    ladders.into_iter().find_map(|ladder| {
        let (_, size) = ladder.iter().find(|(name, _)| *name == head)?;
        Some(Rung { ladder, size: *size, per })
    })
}

/// `value` in the unit `to`, if the two units measure the same thing.
pub fn convert(value: f64, from: &str, to: &str) -> Option<f64> {
    if from == to {
        return Some(value);
    }
    // `ops/ms` is a thousand `ops/s`.
    if let Some(((amount, per), (other_amount, other_per))) = from.split_once('/').zip(to.split_once('/'))
        && per != other_per
        && is_time(per)
    {
        return convert(convert(value, amount, other_amount)?, other_per, per);
    }
    let (from, to) = (rung(from)?, rung(to)?);
    let same_kind = from.per == to.per && from.ladder.first() == to.ladder.first();
    same_kind.then(|| rescale(value, from.size, to.size))
}

/// Multiplies or divides by a whole factor, so that 1000 ms is exactly 1 s.
fn rescale(value: f64, from: f64, to: f64) -> f64 {
    if from >= to { value * (from / to) } else { value / (to / from) }
}

/// Whether a unit is a logarithm, so that a ratio of two values means nothing.
pub fn is_logarithmic(unit: Option<&str>) -> bool {
    matches!(unit, Some("dB" | "dBm"))
}

pub fn is_time(unit: &str) -> bool {
    let head = unit.split_once('/').map_or(unit, |(head, _)| head);
    TIME.iter().any(|(name, _)| *name == head)
}

/// The unit in which one column, axis or sentence shows its numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct DisplayUnit {
    /// As people read it: `µs`.
    pub name: Option<String>,
    from: f64,
    to: f64,
}

impl DisplayUnit {
    /// Keeps the stored unit while the values read well in it, else takes the one nearest their middle.
    pub fn choose(unit: Option<&str>, values: impl IntoIterator<Item = f64>) -> Self {
        let kept = Self { name: unit.map(spelled), from: 1.0, to: 1.0 };
        let sizes = values.into_iter().map(f64::abs).filter(|size| *size > 0.0 && size.is_finite());
        let Some((unit, (least, most))) = unit.and_then(|unit| Some((unit, stats::extent(sizes)?))) else {
            return kept;
        };
        let middle = least.max(most / 1e4).sqrt() * most.sqrt();
        let reads_well = most < 1e4 && middle >= 0.3;
        let Some(stored) = (!reads_well).then(|| rung(unit)).flatten() else { return kept };
        // Nobody reads a benchmark's seconds as minutes.
        let offered = stored.ladder.iter().filter(|(name, _)| !matches!(*name, "min" | "h"));
        let fitting = offered.take_while(|(_, size)| *size == 1.0 || middle * stored.size / size >= 0.5).last();
        fitting.map_or(kept, |(name, size)| Self {
            name: Some(spelled(&format!("{name}{}", stored.per))),
            from: stored.size,
            to: *size,
        })
    }

    /// The unit `wanted`, if values in the stored one can be shown in it. A share or a ratio can be a percentage.
    pub fn named(stored: Option<&str>, wanted: &str) -> Option<Self> {
        let (from, to) = match stored {
            None | Some("×") if wanted == "%" => (100.0, 1.0),
            None => (1.0, 1.0),
            Some(stored) if stored == wanted => (1.0, 1.0),
            Some(stored) => {
                convert(1.0, stored, wanted).and(rung(stored).zip(rung(wanted))).map(|(a, b)| (a.size, b.size))?
            }
        };
        Some(Self { name: Some(spelled(wanted)), from, to })
    }

    pub fn scale(&self, value: f64) -> f64 {
        rescale(value, self.from, self.to)
    }

    /// The number alone, for a column or axis that names the unit.
    pub fn number(&self, value: f64) -> String {
        number::rounded(self.scale(value))
    }

    /// Appends the [`span`](super::wording::span) of two such numbers. Most cells and tooltips have one.
    pub fn push_span(&self, text: &mut String, low: f64, high: f64) {
        let start = text.len();
        number::push_significant(text, self.scale(low), 3);
        let end = text.len();
        text.push_str(if text[start..].starts_with('−') { " to " } else { "–" });
        let second = text.len();
        number::push_significant(text, self.scale(high), 3);
        if text[start..end] == text[second..] {
            text.truncate(end);
        }
    }

    /// `418 ms`, `45%`
    pub fn quantity(&self, value: f64) -> String {
        self.with_name(self.number(value))
    }

    /// Puts the unit after a number or range that is already in it.
    pub fn after(&self, text: &str) -> String {
        self.with_name(text.to_owned())
    }

    pub fn with_name(&self, mut text: String) -> String {
        match self.name.as_deref() {
            None => {}
            Some(sign @ ("%" | "×")) => text.push_str(sign),
            Some(name) => text.extend([" ", name]),
        }
        text
    }

    /// `TTFT (ms)`, or the unit alone for no label.
    pub fn heading(&self, label: &str) -> String {
        match &self.name {
            None => label.to_owned(),
            Some(name) if label.is_empty() => name.clone(),
            Some(name) => format!("{label} ({name})"),
        }
    }
}

/// One value in the unit that suits it.
pub fn quantity(value: f64, unit: Option<&str>) -> String {
    DisplayUnit::choose(unit, [value]).quantity(value)
}

fn spelled(unit: &str) -> String {
    match unit.strip_prefix("us") {
        Some(per) if per.is_empty() || per.starts_with('/') => format!("µs{per}"),
        _ => unit.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_within_a_kind_only() {
        assert_eq!(convert(1000.0, "ms", "s"), Some(1.0));
        assert_eq!(convert(1.0, "MiB", "kB"), Some(1048.576));
        assert_eq!(convert(2.0, "us/op", "ns/op"), Some(2000.0));
        assert_eq!([convert(2.0, "ops/ms", "ops/s"), convert(1.0, "MB/ms", "GB/s")], [Some(2000.0), Some(1.0)]);
        assert_eq!([convert(1.0, "ms", "MB"), convert(1.0, "MB/s", "MB")], [None, None]);
    }

    #[test]
    fn one_unit_suits_all_values() {
        assert_eq!(DisplayUnit::choose(Some("ms"), [418.0, 1060.9]).quantity(1060.9), "1,061 ms");
        assert_eq!(DisplayUnit::choose(Some("ms"), [1699.5, 93012.0]).quantity(1699.5), "1.70 s");
        assert_eq!(quantity(25576030208.0, Some("B")), "23.8 GiB");
        assert_eq!(quantity(0.000_012_34, Some("s")), "12.3 µs");
        assert_eq!(quantity(123456.0, Some("tok/s")), "123,456 tok/s");
    }
}
