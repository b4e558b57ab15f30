//! Arithmetic over named numbers.
//!
//! exmex evaluates it, from a text that is first spelled anew. Left to itself, exmex knows no `ttft.p99` or `1e6`,
//! reads `max_tokens` as an operator and a name, loses its place in nested `min`, and makes 4 of `-2^2`.

use exmex::{Express, FlatEx};
use indexmap::IndexSet;

use crate::diagnostic::choices;

const FUNCTIONS: [&str; 11] = ["min", "max", "abs", "sqrt", "exp", "ln", "log2", "log10", "floor", "ceil", "round"];
const LONGEST: usize = 1000;

pub struct Formula {
    /// In the order in which `evaluate` takes their values.
    pub names: IndexSet<String>,
    operands: Vec<Operand>,
    expression: FlatEx<f64>,
}

#[derive(Clone, Copy)]
enum Operand {
    Number(f64),
    Name(usize),
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err(format!("it is over {LONGEST} characters long; split it into several derived metrics"));
        }
        let mut speller = Speller { rest: text, ..Speller::default() };
        speller.spell()?;
        let expression = exmex::parse(&speller.spelled).map_err(|error| error.to_string())?;
        Ok(Self { names: speller.names, operands: speller.operands, expression })
    }

    /// None where the result is not finite.
    pub fn evaluate(&self, values: &[f64]) -> Option<f64> {
        let value = |operand: &Operand| match operand {
            Operand::Number(number) => Some(*number),
            Operand::Name(index) => values.get(*index).copied(),
        };
        let operands: Vec<f64> = self.operands.iter().map(value).collect::<Option<_>>()?;
        self.expression.eval(&operands).ok().filter(|result| result.is_finite())
    }
}

#[derive(Default)]
struct Speller<'a> {
    rest: &'a str,
    spelled: String,
    names: IndexSet<String>,
    operands: Vec<Operand>,
    /// The open parentheses, each with its function and whether a `^` after it would be ambiguous.
    open: Vec<(&'a str, bool)>,
    /// The last operand follows a `^`, or a sign that follows an operator.
    is_unclear_base: bool,
}

impl<'a> Speller<'a> {
    fn spell(&mut self) -> Result<(), String> {
        loop {
            self.operand()?;
            while self.takes(")") {
                let (function, was_unclear) = self.open.pop().ok_or("a `)` has no `(`")?;
                self.spelled += if is_binary(function) { "))" } else { ")" };
                self.is_unclear_base = was_unclear;
            }
            if self.rest.is_empty() {
                return if self.open.is_empty() { Ok(()) } else { Err("a `(` is not closed".into()) };
            }
            self.operator()?;
        }
    }

    fn operand(&mut self) -> Result<(), String> {
        loop {
            if self.takes("-") {
                self.sign();
            } else if self.takes("(") {
                self.enter("");
            } else if self.takes("{") {
                let (name, rest) = self.rest.split_once('}').ok_or("a `{` is not closed")?;
                self.rest = rest;
                self.push_name(name);
                return Ok(());
            } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
                return self.number();
            } else {
                match self.word() {
                    "" => return Err(self.expected("a number or a name")),
                    name if !self.takes("(") => {
                        self.push_name(name);
                        return Ok(());
                    }
                    name if FUNCTIONS.contains(&name) => self.enter(name),
                    name => return Err(format!("there is no function `{name}`; {}", choices(name, FUNCTIONS))),
                }
            }
        }
    }

    fn operator(&mut self) -> Result<(), String> {
        if self.takes("**") || self.takes("^") {
            if std::mem::replace(&mut self.is_unclear_base, true) {
                return Err("put parentheses around the power, to say what is raised".into());
            }
            self.spelled += "^";
            return Ok(());
        }
        self.is_unclear_base = false;
        if let Some(operator) = ["+", "-", "*", "/"].into_iter().find(|operator| self.takes(operator)) {
            self.spelled += operator;
        } else if let Some(&(function, _)) = self.open.last().filter(|(function, _)| is_binary(function))
            && self.takes(",")
        {
            self.spelled += &format!(") {function} (");
        } else {
            return Err(self.expected("one of + - * / ^"));
        }
        Ok(())
    }

    /// A leading sign becomes a subtraction, which binds less tightly than a power.
    fn sign(&mut self) {
        if self.spelled.is_empty() || self.spelled.ends_with('(') {
            self.push(Operand::Number(0.0));
        } else {
            self.is_unclear_base = true;
        }
        self.spelled += "-";
    }

    fn enter(&mut self, function: &'a str) {
        self.open.push((function, std::mem::take(&mut self.is_unclear_base)));
        self.spelled += if is_binary(function) { "(" } else { function };
        self.spelled += "(";
    }

    fn number(&mut self) -> Result<(), String> {
        let mut text = self.word().replace('_', "");
        if text.ends_with(['e', 'E'])
            && let Some(sign) = ["+", "-"].into_iter().find(|sign| self.takes(sign))
        {
            text += sign;
            text += self.word();
        }
        self.push(Operand::Number(text.parse().map_err(|_| format!("`{text}` is no number"))?));
        Ok(())
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn takes(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn push_name(&mut self, name: &str) {
        let (index, _) = self.names.insert_full(name.to_owned());
        self.push(Operand::Name(index));
    }

    /// exmex takes its variables in the order of their names.
    fn push(&mut self, operand: Operand) {
        self.spelled += &format!("{{{:04}}}", self.operands.len());
        self.operands.push(operand);
    }

    fn expected(&self, what: &str) -> String {
        if self.rest.is_empty() {
            format!("expected {what} at its end")
        } else {
            format!("expected {what} before `{}`", self.rest)
        }
    }
}

fn is_binary(function: &str) -> bool {
    matches!(function, "min" | "max")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn value(text: &str, values: &[f64]) -> Option<f64> {
        Formula::parse(text).unwrap().evaluate(values)
    }

    #[test]
    fn reads_arithmetic_as_school_does() {
        let cases = [
            ("0.72 / (max_tokens * 3600) * 1e6", 100.0),
            ("-ttft.p99^2", -4.0),
            ("2 * -x", -4.0),
            ("x ** -1 + 2.5e-1 + 1_000", 1000.75),
            ("10 - {time (ms)} - 3", 5.0),
            ("16 / x / 2", 4.0),
            ("max(1, min(e, 5) + 1, 2) * 2", 6.0),
            ("sqrt(x + 3 + 4)", 3.0),
        ];
        for (text, expected) in cases {
            assert!((value(text, &[2.0]).unwrap() - expected).abs() < 1e-9, "{text}");
        }
        assert_eq!([value("1 / x", &[0.0]), value("ln(x)", &[-1.0])], [None, None]);
    }

    #[test]
    fn refuses_what_is_broken_or_ambiguous() {
        for text in ["", "a +", "a b", "(a", "a)", "2x", "sqr(a)", "sqrt(a, b)", "2^3^2", "2 * -a^2", "{a", "$1"] {
            assert!(Formula::parse(text).is_err(), "{text}");
        }
    }

    /// A formula's text and value. Nested terms are in parentheses, and the chains of operators within them are not.
    fn formulas() -> impl Strategy<Value = (String, f64)> {
        let leaf = (0..9).prop_map(|n: i32| if n == 0 { ("x".to_owned(), 1.5) } else { (n.to_string(), f64::from(n)) });
        leaf.prop_recursive(4, 24, 3, |inner| {
            (inner.clone(), inner.clone(), inner, 0..9).prop_map(|((a, x), (b, y), (c, z), form)| match form {
                0 => (format!("({a} - {b} + {c})"), x - y + z),
                1 => (format!("({a} / {b} * {c})"), x / y * z),
                2 => (format!("(-{a}^2 + {b} * {c})"), -x * x + y * z),
                3 => (format!("max({a}, {b} - {c})"), x.max(y - z)),
                4 => (format!("min({a}, {b}, {c})"), x.min(y).min(z)),
                5 => (format!("abs({a} - {b} - {c})"), (x - y - z).abs()),
                6 => (format!("({a} * -{b} - -{c})"), x * -y + z),
                7 => (format!("abs({a} * {b} - {c} + {a})"), (x * y - z + x).abs()),
                _ => (format!("({a} / {b} / {c})"), x / y / z),
            })
        })
        .prop_filter("short", |(text, _)| text.len() <= LONGEST)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_rust((text, expected) in formulas()) {
            let found = value(&text, &[1.5]);
            let is_close = |found: f64| (found - expected).abs() <= 1e-9 * (1.0 + expected.abs());
            let agrees = found.map_or(!expected.is_finite(), is_close);
            prop_assert!(agrees, "{text} gave {found:?}, not {expected}");
        }

        #[test]
        fn no_text_panics(text in "([-+*/^(){}, .1e]|min|abs|é){0,16}") {
            let _ = Formula::parse(&text).map(|formula| formula.evaluate(&[1.0; 16]));
        }
    }
}
