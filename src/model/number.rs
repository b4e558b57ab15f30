//! The one number formatter, for prose, tables, figures and LaTeX.

const MINUS: char = '−';

/// About three significant digits: `1,061`, `25.4`, `1.70`, `0.02`, `3.10e-9`.
/// Zeros that the value does not have are left off, so a stored 0.62 is not shown as 0.620.
pub fn rounded(value: f64) -> String {
    significant(value, 3)
}

/// As [`rounded`], with another number of digits. Whole digits are never dropped.
pub fn significant(value: f64, digits: usize) -> String {
    let mut text = String::with_capacity(16);
    push_significant(&mut text, value, digits);
    text
}

pub fn push_significant(text: &mut String, value: f64, digits: usize) {
    if !value.is_finite() || value == 0.0 {
        return with_exact(value, |exact| text.push_str(exact));
    }
    text.extend((value < 0.0).then_some(MINUS));
    match in_units(value.abs(), digits) {
        Some((units, decimals)) => push_decimal(text, units, decimals),
        None => text.push_str(&by_exact_digits(value.abs(), digits)),
    }
}

/// An everyday size as a whole number of its last digit, and that digit's place. Pages hold thousands of numbers, and
/// this is many times quicker than exact digits. None where it could differ from them.
fn in_units(size: f64, digits: usize) -> Option<(u64, usize)> {
    const POWERS: [f64; 9] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
    let least = POWERS.get(digits.checked_sub(1).filter(|_| digits <= 4 && (1e-4..1e9).contains(&size))?)?;
    let (mut decimals, scaled) =
        POWERS.iter().map(|power| size * power).enumerate().find(|(_, scaled)| scaled >= least)?;
    let mut units = (scaled + 0.5) as u64;
    let error = (scaled - units as f64).abs();
    if error == 0.5 {
        // What the product lost decides, or else the even digit.
        let lost = size.mul_add(POWERS[decimals], -scaled);
        units -= u64::from(lost < 0.0 || (lost == 0.0 && units % 2 == 1));
    }
    if decimals > 0 && units as f64 >= least * 10.0 {
        return None;
    }
    while error <= scaled * 1e-12 && decimals > 0 && units.is_multiple_of(10) {
        (units, decimals) = (units / 10, decimals - 1);
    }
    Some((units, decimals))
}

fn push_decimal(text: &mut String, units: u64, decimals: usize) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(units);
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    push_grouped(text, if whole.is_empty() { "0" } else { whole });
    if decimals > 0 {
        text.push('.');
        (fraction.len()..decimals).for_each(|_| text.push('0'));
        text.push_str(fraction);
    }
}

fn by_exact_digits(size: f64, digits: usize) -> String {
    let scientific = format!("{size:.*e}", digits.saturating_sub(1));
    let exponent: i32 = scientific.split_once('e').and_then(|(_, power)| power.parse().ok()).unwrap_or(0);
    if !(-5..15).contains(&exponent) {
        return scientific;
    }
    let decimals = (digits as i32 - 1 - exponent).max(0) as usize;
    let fixed = format!("{size:.decimals$}");
    let is_exact = decimals > 0 && fixed.parse().is_ok_and(|back: f64| (back - size).abs() <= size * 1e-12);
    group_thousands(if is_exact { fixed.trim_end_matches('0').trim_end_matches('.') } else { &fixed })
}

/// With so many decimals: `0.840`, `1,061.0`. A size that has no short spelling of that kind is [`rounded`].
pub fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() || value.abs() >= 1e15 {
        return rounded(value);
    }
    let scaled = value.abs() * 10f64.powi(decimals as i32);
    let units = (scaled + 0.5) as u64;
    // Near a half, the error of the product could decide.
    if decimals <= 15 && (scaled - units as f64).abs() < 0.5 - scaled * f64::EPSILON * 4.0 {
        let mut text = String::with_capacity(16);
        text.extend((value < 0.0 && units > 0).then_some(MINUS));
        push_decimal(&mut text, units, decimals);
        return text;
    }
    fixed_by_exact_digits(value, decimals)
}

fn fixed_by_exact_digits(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
    is_negative.then_some(MINUS).into_iter().chain(group_thousands(&digits).chars()).collect()
}

/// With up to so many digits, and no zeros after the last that counts: `417.8667`, `0.3`, `1e-9`.
pub fn trimmed(value: f64, digits: usize) -> String {
    let mut text = String::with_capacity(16);
    push_trimmed(&mut text, value, digits);
    text
}

pub fn push_trimmed(text: &mut String, value: f64, digits: usize) {
    let size = value.abs();
    text.extend((value < 0.0).then_some(MINUS));
    if size < 1e14 && size == size as u64 as f64 {
        return push_decimal(text, size as u64, 0);
    }
    let digits = digits.max(size.log10().clamp(0.0, 15.0) as usize + 1);
    match trimmed_units(size, digits) {
        Some((units, decimals)) => push_decimal(text, units, decimals),
        None => text.push_str(&trimmed_by_exact_digits(size, digits)),
    }
}

/// As [`in_units`], for [`trimmed`].
fn trimmed_units(size: f64, digits: usize) -> Option<(u64, usize)> {
    (digits <= 15 && (1e-4..1e14).contains(&size)).then_some(())?;
    let least = 10u64.pow(digits as u32 - 1) as f64;
    let powers = std::iter::successors(Some(1.0), |power| Some(power * 10.0));
    let (mut decimals, scaled) = powers.map(|power| size * power).enumerate().find(|(_, scaled)| *scaled >= least)?;
    let mut units = (scaled + 0.5) as u64;
    // Near a half, the error of the product could decide.
    ((scaled - units as f64).abs() < 0.5 - scaled * f64::EPSILON).then_some(())?;
    while decimals > 0 && units.is_multiple_of(10) {
        (units, decimals) = (units / 10, decimals - 1);
    }
    Some((units, decimals))
}

fn trimmed_by_exact_digits(size: f64, digits: usize) -> String {
    match format!("{size:.*e}", digits - 1).parse().unwrap_or(size) {
        size if size == 0.0 || (1e-5..1e15).contains(&size) => group_thousands(&exact(size)),
        size => format!("{size:e}"),
    }
}

/// Every digit, as a setting is printed and as CSV stores a number.
pub fn exact(value: f64) -> String {
    with_exact(value, str::to_owned)
}

/// Hands the text of [`exact`] to `take`, without allocating for everyday numbers.
pub fn with_exact<T>(value: f64, take: impl FnOnce(&str) -> T) -> T {
    match value.abs() {
        size if size < 1e15 && value == value as i64 as f64 => take(itoa::Buffer::new().format(value as i64)),
        size if (1e-4..1e15).contains(&size) => take(zmij::Buffer::new().format_finite(value)),
        size if size.is_finite() && !(1e-7..1e21).contains(&size) => take(&format!("{value:e}")),
        _ => take(&value.to_string()),
    }
}

/// `2.54×`. Near 1 it keeps a digit more, so that `1.005×` does not read as `1.01×`.
pub fn ratio(value: f64) -> String {
    let text = match (value - 1.0).abs() {
        f64::INFINITY => "over 1e308".to_owned(),
        distance if distance < 0.00995 => fixed(value, 3),
        _ if (0.1..9.995).contains(&value) => fixed(value, 2),
        _ => rounded(value),
    };
    text + "×"
}

/// A share of 1 as `73%` or `1.7%`. It rounds to neither 0% nor 100% unless it is so.
pub fn percent(share: f64) -> String {
    let points = share * 100.0;
    let nearly_all = (99.5..100.0 - 1e-9).contains(&points);
    let text = if nearly_all { format!("{:.1}", points.min(99.9)) } else { significant(points, 2) };
    text + "%"
}

/// As [`percent`], with digits enough to show which side of a limit it is on.
pub fn percent_beside(share: f64, limit: Option<f64>) -> String {
    let is_apart = |digits: &usize| {
        limit.is_none_or(|limit| {
            limit == share || significant(share * 100.0, *digits) != significant(limit * 100.0, *digits)
        })
    };
    significant(share * 100.0, (2..7).find(is_apart).unwrap_or(2)) + "%"
}

/// The change from 1 to `ratio`, with its sign: `+24%`, `−1.7%`.
pub fn change(ratio: f64) -> String {
    let sign = if ratio > 1.0 { "+" } else { "" };
    format!("{sign}{}", percent(ratio - 1.0))
}

/// `0.032`, `< 0.001`
pub fn p_value(p: f64) -> String {
    match p {
        _ if p < 0.001 => "< 0.001".to_owned(),
        // Rounding must not carry a p across the threshold of its verdict.
        _ if (0.0495..0.05).contains(&p) => "0.049".to_owned(),
        _ if p < 0.1 => fixed(p, 3),
        _ => format!("{p:.2}"),
    }
}

/// As [`rounded`], but with a prefix where there is little room: `250k`, `19.8M`.
pub fn compact(value: f64) -> String {
    let prefixes = [(1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e5, 1e3, "k")];
    match prefixes.into_iter().find(|(from, ..)| (*from..1e12).contains(&value.abs())) {
        Some((_, size, prefix)) => rounded(value / size) + prefix,
        None => rounded(value),
    }
}

/// `2,176`
pub fn count(count: usize) -> String {
    let mut text = String::with_capacity(16);
    push_decimal(&mut text, count as u64, 0);
    text
}

/// `1 run`, `3 runs`, for nouns whose plural adds an s.
pub fn counted(how_many: usize, noun: &str) -> String {
    count(how_many) + " " + noun + if how_many == 1 { "" } else { "s" }
}

fn group_thousands(digits: &str) -> String {
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let mut grouped = String::with_capacity(digits.len() + whole.len() / 3);
    push_grouped(&mut grouped, whole);
    grouped + fraction
}

fn push_grouped(text: &mut String, whole: &str) {
    let (before, last) = whole.split_at(whole.len().saturating_sub(3));
    if !before.is_empty() {
        push_grouped(text, before);
        text.push(',');
    }
    text.push_str(last);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn three_digits_without_false_precision() {
        let cases = [
            (1060.9, "1,061"),
            (417.87, "418"),
            (1.6995, "1.70"),
            (0.62, "0.62"),
            (0.02, "0.02"),
            (28.0, "28"),
            (100.0, "100"),
            (999.7, "1,000"),
            (9.996, "10.0"),
            (-0.018047, "−0.0180"),
            (3.1e-9, "3.10e-9"),
            (1e300, "1.00e300"),
            (-0.0, "0"),
        ];
        for (value, text) in cases {
            assert_eq!(rounded(value), text);
        }
    }

    #[test]
    fn ratios_shares_and_settings() {
        assert_eq!([ratio(1.00549), ratio(2.5388), ratio(0.903), ratio(54.8)], ["1.005×", "2.54×", "0.90×", "54.8×"]);
        assert_eq!([percent(0.7318), percent(0.017), percent(0.9996), percent(1.0)], ["73%", "1.7%", "99.9%", "100%"]);
        assert_eq!([change(1.24), change(0.983), change(1.0)], ["+24%", "−1.7%", "0%"]);
        assert_eq!(
            [exact(65535.0), exact(0.5), exact(f64::INFINITY), exact(1e-300)],
            ["65535", "0.5", "inf", "1e-300"]
        );
        assert_eq!([fixed(0.84, 3), fixed(-1061.04, 1), fixed(-0.001, 1)], ["0.840", "−1,061.0", "0.0"]);
        assert_eq!([trimmed(0.1 + 0.2, 12), trimmed(-1234567.8, 4), trimmed(1e-9, 6)], ["0.3", "−1,234,568", "1e-9"]);
        assert_eq!([88_498.0, 249_729.0, 19_801_310.0].map(compact), ["88,498", "250k", "19.8M"]);
        assert_eq!([p_value(0.0004), p_value(0.0499), p_value(0.5)], ["< 0.001", "0.049", "0.50"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_quick_paths_agree_with_exact_digits(whole in 1..200_000u32, power in -9..8, digits in 1..5usize) {
            let size: f64 = format!("{whole}e{power}").parse().unwrap();
            prop_assert_eq!(significant(size, digits), by_exact_digits(size, digits));
            prop_assert_eq!(fixed(-size, digits - 1), if size < 1e15 { fixed_by_exact_digits(-size, digits - 1) } else { rounded(-size) });
            prop_assert!(size < 1e-7 || exact(size) == size.to_string());
        }

        #[test]
        fn trimming_agrees_with_exact_digits(whole in 1..u64::MAX, cut in 0..20u32, power in -22..4, digits in 1..17usize) {
            let size: f64 = format!("{}e{power}", whole / 10u64.pow(cut)).parse().unwrap();
            let all = digits.max(size.log10().clamp(0.0, 15.0) as usize + 1);
            prop_assert_eq!(trimmed(size, digits), trimmed_by_exact_digits(size, all));
        }

        #[test]
        fn text_reads_back_within_half_a_percent(digits in -10.0..10.0f64, power in prop_oneof![-8..16, -300..300]) {
            let value = digits * 10f64.powi(power);
            let back: f64 = rounded(value).replace(',', "").replace(MINUS, "-").parse().unwrap();
            prop_assert!((back - value).abs() <= value.abs() * 0.005001);
            prop_assert_eq!(exact(value).parse(), Ok(value));
        }
    }
}
