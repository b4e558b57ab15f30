//! Descriptive statistics of finite numbers.

pub fn mean(values: &[f64]) -> Option<f64> {
    let first = *values.first()?;
    if values.iter().all(|value| *value == first) {
        return Some(first);
    }
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    // The sum of huge values overflows where their mean does not.
    Some(if mean.is_finite() { mean } else { values.iter().map(|value| value / count).sum() })
}

/// The standard deviation that divides by n − 1.
pub fn sample_sd(values: &[f64]) -> Option<f64> {
    let mean = mean(values).filter(|_| values.len() > 1)?;
    // Scaling keeps the squares of 1e300 and 1e-300 representable.
    let scale = values.iter().fold(0.0, |most: f64, value| most.max((value - mean).abs()));
    if scale == 0.0 {
        return Some(0.0);
    }
    let squares: f64 = values.iter().map(|value| ((value - mean) / scale).powi(2)).sum();
    Some(scale * (squares / (values.len() - 1) as f64).sqrt()).filter(|sd| sd.is_finite())
}

pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

pub fn is_power_of_two(number: f64) -> bool {
    number.log2().fract() == 0.0
}

/// The value at position `share` · (n − 1) of ascending values.
pub fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let position = share.clamp(0.0, 1.0) * sorted.len().checked_sub(1)? as f64;
    let (below, beyond) = (position as usize, position - position as usize as f64);
    Some(interpolate(sorted[below], sorted[below + usize::from(beyond > 0.0)], beyond))
}

pub fn median(values: &[f64]) -> Option<f64> {
    let mut on_the_stack = [0.0; 16];
    let Some(few) = on_the_stack.get_mut(..values.len()) else { return quantile(&sorted(values), 0.5) };
    few.copy_from_slice(values);
    few.sort_unstable_by(f64::total_cmp);
    quantile(few, 0.5)
}

pub fn interpolate(low: f64, high: f64, share: f64) -> f64 {
    if low == high { low } else { low * (1.0 - share) + high * share }
}

/// The least and the greatest value.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    values.into_iter().fold(None, |extent, value| match extent {
        None => Some((value, value)),
        Some((low, high)) => Some((value.min(low), value.max(high))),
    })
}

/// The geometric mean of positive values.
pub fn geomean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs: Vec<f64> = values.into_iter().map(f64::ln).collect();
    mean(&logs).map(f64::exp)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries_match_numpy() {
        let values = [4.0, 1.0, 9.0, 2.0];
        assert_eq!(mean(&values), Some(4.0));
        assert!((sample_sd(&values).unwrap() - 3.559026084010437).abs() < 1e-14);
        assert_eq!(median(&values), Some(3.0));
        assert!((quantile(&sorted(&values), 0.9).unwrap() - 7.5).abs() < 1e-14);
    }

    #[test]
    fn extreme_values_stay_finite() {
        assert_eq!(mean(&[1.5e308, 1.7e308]), Some(1.6e308));
        assert!((sample_sd(&[1e-300, 3e-300]).unwrap() / 1e-300 - 2f64.sqrt()).abs() < 1e-12);
        assert_eq!((mean(&[]), sample_sd(&[1.0]), median(&[])), (None, None, None));
    }
}
