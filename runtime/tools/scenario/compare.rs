//! How a found value is compared with an expected one, and how both are shown.

use serde_json::Value;

pub const OPERATORS: [(&str, Operator); 7] = [
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<", Operator::Less),
    ("<=", Operator::AtMost),
    (">", Operator::Greater),
    (">=", Operator::AtLeast),
    ("contains", Operator::Contains),
];
pub const USUAL_TOLERANCE: f64 = 1e-4;
/// A cart's table can be far longer than anyone would read.
const MOST_SHOWN: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub operator: Operator,
    pub value: Value,
    pub tolerance: f64,
}

impl Comparison {
    /// Values that the operator cannot compare never pass.
    pub fn accepts(&self, found: &Value) -> bool {
        let (wanted, tolerance) = (&self.value, self.tolerance);
        match self.operator {
            Operator::Equal => equal(found, wanted, tolerance),
            Operator::Unequal => !equal(found, wanted, tolerance),
            Operator::Less => ordered(found, wanted, &|a, b| a < b),
            Operator::AtMost => ordered(found, wanted, &|a, b| a <= b + tolerance),
            Operator::Greater => ordered(found, wanted, &|a, b| a > b),
            Operator::AtLeast => ordered(found, wanted, &|a, b| a >= b - tolerance),
            Operator::Contains => match (found, wanted) {
                (Value::Array(items), _) => items.iter().any(|item| equal(item, wanted, tolerance)),
                (Value::String(text), Value::String(part)) => text.contains(part),
                _ => false,
            },
        }
    }

    /// Such as `to be at most 3`.
    pub fn wish(&self) -> String {
        let verb = match self.operator {
            Operator::Equal => "be",
            Operator::Unequal => "differ from",
            Operator::Less => "be less than",
            Operator::AtMost => "be at most",
            Operator::Greater => "be greater than",
            Operator::AtLeast => "be at least",
            Operator::Contains => "contain",
        };
        let within = (self.tolerance != USUAL_TOLERANCE).then(|| format!(" (tolerance {})", self.tolerance));
        format!("to {verb} {}{}", self.show(&self.value), within.unwrap_or_default())
    }

    /// A value with one digit more than the tolerance tells apart.
    pub fn show(&self, value: &Value) -> String {
        let text = show(value, (10.0 / self.tolerance.min(USUAL_TOLERANCE)).log10().ceil());
        if text.len() > MOST_SHOWN { format!("{}…", &text[..text.floor_char_boundary(MOST_SHOWN)]) } else { text }
    }
}

fn show(value: &Value, digits: f64) -> String {
    match value {
        Value::Number(number) if number.is_f64() => match number.as_f64().unwrap_or_default() {
            number if digits > 15.0 || number.abs() > 1e15 => format!("{number:?}"),
            number => (format!("{number:.*}", digits as usize).parse().unwrap_or(number) + 0.0).to_string(),
        },
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| show(item, digits)).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

fn equal(found: &Value, wanted: &Value, tolerance: f64) -> bool {
    match (found, wanted) {
        (Value::Number(a), Value::Number(b)) => match (a.as_i64(), b.as_i64()) {
            (Some(a), Some(b)) => a.abs_diff(b) as f64 <= tolerance,
            _ => ordered(found, wanted, &|a, b| (a - b).abs() <= tolerance),
        },
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b, tolerance))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b, tolerance)))
        }
        // Lua has one kind of empty table.
        (Value::Array(a), Value::Object(b)) => a.is_empty() && b.is_empty(),
        _ => found == wanted,
    }
}

/// Of two numbers, or of each component of two vectors.
fn ordered(found: &Value, wanted: &Value, holds: &dyn Fn(f64, f64) -> bool) -> bool {
    match (found, wanted) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| ordered(a, b, holds)),
        _ => found.as_f64().zip(wanted.as_f64()).is_some_and(|(a, b)| holds(a, b)),
    }
}
