//! The expressions of a machine, such as `speed > 0.1 and not swimming`: parsed once, into a tree over the parameters.
//!
//! Every value is a number. False is 0, true is 1, and all but 0 counts as true.

use unicode_normalization::char::is_combining_mark;

use crate::anim::Name;
use crate::source::composed;

/// Characters. It bounds the depth of the tree too.
const LONGEST: usize = 400;
/// Every character that runs the machine has a number for each.
const MOST_PARAMETERS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    None,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

const OPERATORS: [(&str, Operator, Precedence); 13] = [
    ("or", Operator::Or, Precedence::Or),
    ("and", Operator::And, Precedence::And),
    ("<", Operator::Less, Precedence::Comparison),
    ("<=", Operator::AtMost, Precedence::Comparison),
    (">", Operator::Greater, Precedence::Comparison),
    (">=", Operator::AtLeast, Precedence::Comparison),
    ("==", Operator::Equal, Precedence::Comparison),
    ("~=", Operator::Unequal, Precedence::Comparison),
    ("!=", Operator::Unequal, Precedence::Comparison),
    ("+", Operator::Add, Precedence::Sum),
    ("-", Operator::Subtract, Precedence::Sum),
    ("*", Operator::Multiply, Precedence::Product),
    ("/", Operator::Divide, Precedence::Product),
];

/// What other languages write, and what to write here.
const FOREIGN: [(&str, &str); 8] =
    [("&&", "and"), ("&", "and"), ("||", "or"), ("|", "or"), ("!", "not"), ("=", "=="), ("=>", ">="), ("=<", "<=")];

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f64),
    Parameter(usize),
    Abs(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
}

#[derive(Debug, PartialEq)]
pub struct SyntaxError {
    /// In bytes.
    pub offset: usize,
    pub message: String,
}

impl Expression {
    /// Names that `parameters` lacks are added to it.
    pub fn parse(text: &str, parameters: &mut Vec<Name>) -> Result<Self, SyntaxError> {
        if let Some((offset, _)) = text.char_indices().nth(LONGEST) {
            let message =
                format!("this is past the limit of {LONGEST} characters; work it out in Lua, and e:set the result");
            return Err(SyntaxError { offset, message });
        }
        let mut parser = Parser { text, rest: text.trim_start(), parameters };
        let expression = parser.expression(Precedence::None)?;
        if parser.rest.is_empty() { Ok(expression) } else { parser.expected("an operator, such as \"and\" or \">\"") }
    }

    /// `values` has one for each parameter. Leaves are read in place, so `speed > 1` takes a single call.
    #[inline(always)]
    pub fn value(&self, values: &[f64]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Parameter(parameter) => values[*parameter],
            Self::Abs(inner) => inner.magnitude(values),
            Self::Binary(operator, sides) => operator.apply(sides, values),
        }
    }

    #[inline(always)]
    pub fn is_true(&self, values: &[f64]) -> bool {
        self.value(values) != 0.0
    }

    fn magnitude(&self, values: &[f64]) -> f64 {
        self.value(values).abs()
    }
}

impl Operator {
    fn of(self, left: Expression, right: Expression) -> Expression {
        Expression::Binary(self, Box::new([left, right]))
    }

    fn apply(self, [left, right]: &[Expression; 2], values: &[f64]) -> f64 {
        let left = left.value(values);
        let right = match self {
            Self::Or if left != 0.0 => return 1.0,
            Self::And if left == 0.0 => return 0.0,
            _ => right.value(values),
        };
        match self {
            Self::Or | Self::And => (right != 0.0).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
        }
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || is_combining_mark(letter)
}

fn starts_number(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '.'
}

struct Parser<'a> {
    text: &'a str,
    /// From the next token on.
    rest: &'a str,
    parameters: &'a mut Vec<Name>,
}

impl<'a> Parser<'a> {
    /// The next token, which is empty at the end.
    fn peek(&self) -> &'a str {
        let rest = self.rest;
        let Some(first) = rest.chars().next() else { return rest };
        let continues = |at: usize, letter: char| match first {
            _ if starts_number(first) => {
                is_in_name(letter) || letter == '.' || "+-".contains(letter) && rest[..at].ends_with(['e', 'E'])
            }
            _ if is_in_name(first) => is_in_name(letter),
            _ => [first, letter].iter().all(|sign| "<>=~!&|".contains(*sign)),
        };
        let end = rest.char_indices().skip(1).find(|&(at, letter)| !continues(at, letter));
        &rest[..end.map_or(rest.len(), |(at, _)| at)]
    }

    fn skip(&mut self) {
        self.rest = self.rest[self.peek().len()..].trim_start();
    }

    fn fail<T>(&self, message: String) -> Result<T, SyntaxError> {
        Err(SyntaxError { offset: self.text.len() - self.rest.len(), message })
    }

    fn expected<T>(&self, what: &str) -> Result<T, SyntaxError> {
        let found = self.peek();
        self.fail(match FOREIGN.iter().find(|(foreign, _)| *foreign == found) {
            Some((_, own)) => format!("write {own:?} in place of {found:?}"),
            None if found.is_empty() => format!("expected {what}, found the end"),
            None => format!("expected {what}, found {found:?}"),
        })
    }

    /// Takes operands and operators for as long as those bind more tightly than `above`.
    fn expression(&mut self, above: Precedence) -> Result<Expression, SyntaxError> {
        let (mut left, mut last) = (self.operand()?, Precedence::None);
        while let Some(&(_, operator, precedence)) = OPERATORS.iter().find(|own| own.0 == self.peek() && own.2 > above)
        {
            if [last, precedence] == [Precedence::Comparison; 2] {
                return self.fail("comparisons don't chain; write \"a < b and b < c\"".into());
            }
            self.skip();
            left = operator.of(left, self.expression(precedence)?);
            last = precedence;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression, SyntaxError> {
        let (token, zero) = (self.peek(), Expression::Number(0.0));
        let is_call = self.rest[token.len()..].trim_start().starts_with('(');
        let leaf = match token {
            "(" => return self.bracketed(),
            "not" => return Ok(Operator::Equal.of(self.after_prefix(Precedence::And)?, zero)),
            "-" => return Ok(Operator::Subtract.of(zero, self.after_prefix(Precedence::Product)?)),
            "abs" if is_call => return Ok(Expression::Abs(Box::new(self.after_prefix(Precedence::Product)?))),
            "true" => Expression::Number(1.0),
            "false" => zero,
            _ if token.starts_with(starts_number) => match token.parse::<f64>() {
                Ok(number) if number.is_finite() => Expression::Number(number),
                _ => return self.expected("a number"),
            },
            _ if !token.starts_with(is_in_name) || ["and", "or"].contains(&token) => {
                return self.expected("a name or a number");
            }
            _ if is_call => return self.fail(format!("there is no function {token:?}; the only one is \"abs\"")),
            _ => Expression::Parameter(self.parameter(&composed(token))?),
        };
        self.skip();
        Ok(leaf)
    }

    fn after_prefix(&mut self, above: Precedence) -> Result<Expression, SyntaxError> {
        self.skip();
        self.expression(above)
    }

    fn bracketed(&mut self) -> Result<Expression, SyntaxError> {
        let inner = self.after_prefix(Precedence::None)?;
        if self.peek() != ")" {
            return self.expected("an operator or \")\"");
        }
        self.skip();
        Ok(inner)
    }

    fn parameter(&mut self, name: &str) -> Result<usize, SyntaxError> {
        let index = self.parameters.iter().position(|known| **known == *name).unwrap_or(self.parameters.len());
        if index == MOST_PARAMETERS {
            return self.fail(format!("{name:?} is past the limit of {MOST_PARAMETERS} parameters in a machine"));
        }
        self.parameters.extend((index == self.parameters.len()).then(|| name.into()));
        Ok(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Expression, SyntaxError> {
        Expression::parse(text, &mut ["a", "b", "off", "caf\u{e9}"].map(Name::from).into())
    }

    #[test]
    fn operators_bind_as_in_arithmetic_and_not_takes_a_whole_comparison() {
        for (text, value) in [
            ("a + b * 2", 8.0),
            ("(a + b) * 2", 10.0),
            ("a - b - 1", -2.0),
            ("12 / a / b", 2.0),
            ("-a + b", 1.0),
            ("abs(a - b) * -2", -2.0),
            ("a>-1e-3", 1.0),
            (".5*a", 1.0),
            ("a <= 2 and a >= 2 and a == 2 and a ~= 3 and a != 1", 1.0),
            ("a < 2 or a > 2", 0.0),
            ("a or off and off", 1.0),
            ("not a > 5", 1.0),
            ("not off and off", 0.0),
            ("not(off) == true", 1.0),
            ("off == false", 1.0),
            (" cafe\u{301} ", 7.0),
        ] {
            assert_eq!(parse(text).unwrap().value(&[2.0, 3.0, 0.0, 7.0]), value, "{text}");
        }
    }

    #[test]
    fn an_error_points_at_its_token() {
        for (text, offset, words) in [
            ("a >", 3, "expected a name or a number, found the end"),
            ("", 0, "found the end"),
            ("a > 1 && b", 6, "write \"and\" in place of \"&&\""),
            ("!off", 0, "write \"not\""),
            ("a = 1", 2, "write \"==\""),
            ("a >> 1", 2, "found \">>\""),
            ("a b", 2, "expected an operator"),
            ("a and or b", 6, "found \"or\""),
            ("(a > 1", 6, "\")\""),
            ("0 < a < 1", 6, "don't chain"),
            ("a > 1.2.3", 4, "expected a number"),
            ("a > 1e999", 4, "expected a number"),
            ("min(a)", 0, "no function \"min\""),
            (&"(".repeat(5000), 400, "limit of 400"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.offset == offset && error.message.contains(words), "{text}: {error:?}");
        }
    }

    #[test]
    fn any_text_is_parsed_or_refused_at_one_of_its_characters() {
        let pieces =
            ["a", "é", "\u{301}", "1", ".", "e", "-", "(", ")", " ", "not ", " and ", "<", "=", "abs", "漢", "/"];
        let (random, mut parsed) = (&mut fastrand::Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            match Expression::parse(&text, &mut Vec::new()) {
                Ok(_) => parsed += 1,
                Err(error) => assert!(text.is_char_boundary(error.offset), "{text}"),
            }
        }
        assert!(parsed > 100);
    }
}
