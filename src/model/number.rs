//! The one number formatter, for prose, tables, figures and LaTeX.

const MINUS: char = '−';

/// About three significant digits: `1,061`, `25.4`, `1.70`, `0.02`, `3.10e-9`.
/// Zeros that the value does not have are left off, so a stored 0.62 is not shown as 0.620.
pub fn rounded(value: f64) -> String {
    significant(value, 3)
}

/// As [`rounded`], with another number of digits. Whole digits are never dropped.
pub fn significant(value: f64, digits: usize) -> String {
    if !value.is_finite() || value == 0.0 {
        return exact(value);
    }
    let size = value.abs();
    let scientific = format!("{size:.*e}", digits.saturating_sub(1));
    let exponent: i32 = scientific.split_once('e').and_then(|(_, power)| power.parse().ok()).unwrap_or(0);
    let text = if (-5..15).contains(&exponent) {
        let decimals = (digits as i32 - 1 - exponent).max(0) as usize;
        let fixed = format!("{size:.decimals$}");
        let is_exact = decimals > 0 && fixed.parse().is_ok_and(|back: f64| (back - size).abs() <= size * 1e-12);
        group_thousands(if is_exact { fixed.trim_end_matches('0').trim_end_matches('.') } else { &fixed })
    } else {
        scientific
    };
    if value < 0.0 { format!("{MINUS}{text}") } else { text }
}

/// Every digit, as a setting is printed and as CSV stores a number.
pub fn exact(value: f64) -> String {
    let is_extreme = value != 0.0 && value.is_finite() && !(1e-7..1e21).contains(&value.abs());
    if is_extreme { format!("{value:e}") } else { (value + 0.0).to_string() }
}

/// `2.54×`. Near 1 it keeps a digit more, so that `1.005×` does not read as `1.01×`.
pub fn ratio(value: f64) -> String {
    let text = match (value - 1.0).abs() {
        f64::INFINITY => "over 1e308".to_owned(),
        distance if distance < 0.00995 => format!("{value:.3}"),
        _ if (0.1..9.995).contains(&value) => format!("{value:.2}"),
        _ => rounded(value),
    };
    text + "×"
}

/// A share of 1 as `73%` or `1.7%`. It rounds to neither 0% nor 100% unless it is so.
pub fn percent(share: f64) -> String {
    let points = share * 100.0;
    let nearly_all = points < 100.0 - 1e-9 && points >= 99.5;
    let text = if nearly_all { format!("{:.1}", points.min(99.9)) } else { significant(points, 2) };
    text + "%"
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
        _ if p < 0.1 => format!("{p:.3}"),
        _ => format!("{p:.2}"),
    }
}

/// `2,176`
pub fn count(count: usize) -> String {
    group_thousands(&count.to_string())
}

/// `1 run`, `3 runs`, for nouns whose plural adds an s.
pub fn counted(how_many: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(how_many), if how_many == 1 { "" } else { "s" })
}

fn group_thousands(digits: &str) -> String {
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut grouped = String::with_capacity(digits.len() + whole / 3);
    for (index, digit) in digits.char_indices() {
        if index > 0 && index < whole && (whole - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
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
        assert_eq!([p_value(0.0004), p_value(0.0499), p_value(0.5)], ["< 0.001", "0.049", "0.50"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_reads_back_within_half_a_percent(digits in -10.0..10.0f64, power in prop_oneof![-8..16, -300..300]) {
            let value = digits * 10f64.powi(power);
            let back: f64 = rounded(value).replace(',', "").replace(MINUS, "-").parse().unwrap();
            prop_assert!((back - value).abs() <= value.abs() * 0.005001);
            prop_assert_eq!(exact(value).parse(), Ok(value));
        }
    }
}
