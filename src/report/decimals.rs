//! Like decimals for numbers that are read together.

/// Gives a measured 0.2 its zero back where it stands beside 0.45, up to the usual three digits.
pub fn pad_decimals<'a>(texts: impl Iterator<Item = &'a mut String>) {
    let decimals = |text: &str| text.bytes().rev().position(|byte| byte == b'.').unwrap_or(0);
    let is_number = |text: &str| text != "0" && text.bytes().all(|c| c.is_ascii_digit() || c == b'.');
    let mut numbers: Vec<(usize, &mut String)> = Vec::with_capacity(texts.size_hint().1.unwrap_or(0));
    numbers.extend(texts.filter(|text| is_number(text)).map(|text| (decimals(text), text)));
    let most = numbers.iter().map(|(decimals, _)| *decimals).max().unwrap_or(0);
    for (decimals, text) in numbers.into_iter().filter(|(decimals, _)| *decimals < most) {
        let digits = text.bytes().filter(u8::is_ascii_digit).skip_while(|digit| *digit == b'0').count();
        let zeros = 3usize.saturating_sub(digits).min(most - decimals);
        text.extend((zeros > 0 && decimals == 0).then_some('.'));
        text.extend(std::iter::repeat_n('0', zeros));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_like_decimals_and_no_more_than_three_digits() {
        let mut texts = ["0.2", "0.45", "0", "92", "159", "failed"].map(String::from);
        pad_decimals(texts.iter_mut());
        assert_eq!(texts, ["0.20", "0.45", "0", "92.0", "159", "failed"]);
    }
}
