//! JSON, with comments and trailing commas, as a stream of events: a file of any size is read in constant memory.

use std::borrow::Cow;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::source::{Fault, Place, Spot, limits, stray_character};

const NO_JSON5: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The start of a value. What a list or an object holds follows it.
pub enum Event<'a> {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Cow<'a, str>),
    List,
    Object,
}

/// Take the [`Self::root`]; after each `List` take [`Self::item`]s, and after each `Object` [`Self::member`]s, until
/// there are none; then [`Self::finish`].
pub struct Events<'a> {
    file: &'a str,
    scanner: Scanner<'a>,
    /// Where each list and object that is still open starts.
    open: Vec<usize>,
    /// Whether the last token opened one, so that no comma is due.
    is_first: bool,
}

pub type Located<T> = (Spot, T);

impl<'a> Events<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, scanner: Scanner::new(text, &NO_JSON5), open: Vec::new(), is_first: false }
    }

    pub fn root(&mut self) -> Result<Located<Event<'a>>, Fault> {
        let token = self.token()?.ok_or_else(|| self.fault(0, "the file is empty; write JSON in it, or delete it"))?;
        self.value(token)
    }

    pub fn item(&mut self) -> Result<Option<Located<Event<'a>>>, Fault> {
        self.entry(Token::CloseBracket, ParseErrorKind::UnterminatedArray)?.map(|token| self.value(token)).transpose()
    }

    /// A key, and its value.
    #[expect(clippy::type_complexity)]
    pub fn member(&mut self) -> Result<Option<(Located<Cow<'a, str>>, Located<Event<'a>>)>, Fault> {
        let key = match self.entry(Token::CloseBrace, ParseErrorKind::UnterminatedObject)? {
            None => return Ok(None),
            Some(Token::String(key)) => (self.spot(), key),
            Some(Token::Word(_) | Token::Number(_) | Token::Boolean(_) | Token::Null) => {
                return Err(self.unexpected(ParseErrorKind::ExpectedStringObjectProperty));
            }
            Some(_) => return Err(self.unexpected(ParseErrorKind::UnexpectedTokenInObject)),
        };
        if self.token()? != Some(Token::Colon) {
            return Err(self.unexpected(ParseErrorKind::ExpectedColonAfterObjectKey));
        }
        let token = self.token()?.ok_or_else(|| self.unexpected(ParseErrorKind::ExpectedObjectValue))?;
        Ok(Some((key, self.value(token)?)))
    }

    /// Passes over all that a value holds, and counts it: its keys, its values and itself.
    pub fn skip(&mut self, value: &Event) -> Result<usize, Fault> {
        let mut count = 1;
        match value {
            Event::List => {
                while let Some((_, item)) = self.item()? {
                    count += self.skip(&item)?;
                }
            }
            Event::Object => {
                while let Some((_, (_, value))) = self.member()? {
                    count += 1 + self.skip(&value)?;
                }
            }
            _ => {}
        }
        Ok(count)
    }

    pub fn finish(&mut self) -> Result<(), Fault> {
        self.token()?.map_or(Ok(()), |_| Err(self.unexpected(ParseErrorKind::MultipleRootJsonValues)))
    }

    pub fn fault(&self, offset: usize, message: impl Into<String>) -> Fault {
        Fault::new(message).at(Place::at_offset(self.file, self.scanner.file_text(), offset))
    }

    /// The first token of the next item or member, or `None` once the list or object has closed.
    fn entry(&mut self, close: Token, unterminated: ParseErrorKind) -> Result<Option<Token<'a>>, Fault> {
        let (previous_end, mut token) = (self.scanner.token_end(), self.token()?);
        if !std::mem::take(&mut self.is_first) {
            match token {
                Some(Token::Comma) => token = self.token()?,
                None | Some(Token::CloseBrace | Token::CloseBracket | Token::Colon) => {}
                Some(_) => return Err(self.invalid(previous_end, &ParseErrorKind::ExpectedComma)),
            }
        }
        let token = token.ok_or_else(|| self.invalid(self.open.last().copied().unwrap_or(0), &unterminated))?;
        if token == close {
            self.open.pop();
            return Ok(None);
        }
        Ok(Some(token))
    }

    fn value(&mut self, token: Token<'a>) -> Result<Located<Event<'a>>, Fault> {
        let event = match token {
            Token::Null => Event::Null,
            Token::Boolean(truth) => Event::Bool(truth),
            Token::String(text) => Event::Text(text),
            Token::Number(digits) => match digits.parse() {
                Ok(integer) => Event::Integer(integer),
                Err(_) => Event::Float(digits.parse().unwrap_or(f64::NAN)),
            },
            Token::OpenBracket => self.enter().map(|()| Event::List)?,
            Token::OpenBrace => self.enter().map(|()| Event::Object)?,
            Token::CloseBracket => return Err(self.unexpected(ParseErrorKind::UnexpectedCloseBracket)),
            Token::CloseBrace => return Err(self.unexpected(ParseErrorKind::UnexpectedCloseBrace)),
            Token::Comma => return Err(self.unexpected(ParseErrorKind::UnexpectedComma)),
            Token::Colon => return Err(self.unexpected(ParseErrorKind::UnexpectedColon)),
            _ => return Err(self.unexpected(ParseErrorKind::UnexpectedWord)),
        };
        Ok((self.spot(), event))
    }

    fn enter(&mut self) -> Result<(), Fault> {
        let start = self.scanner.token_start();
        if self.open.len() == limits::NESTING {
            let limit = limits::NESTING;
            return Err(self.fault(start, format!("the nesting is deeper than the limit of {limit} levels")));
        }
        self.open.push(start);
        self.is_first = true;
        Ok(())
    }

    fn token(&mut self) -> Result<Option<Token<'a>>, Fault> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => return Err(self.invalid(error.range().start, error.kind())),
            }
        }
    }

    fn spot(&self) -> Spot {
        Spot(self.scanner.token_start() as u32)
    }

    fn unexpected(&self, kind: ParseErrorKind) -> Fault {
        self.invalid(self.scanner.token_start(), &kind)
    }

    fn invalid(&self, offset: usize, kind: &ParseErrorKind) -> Fault {
        let found = self.scanner.file_text().get(offset..).and_then(|rest| rest.chars().next());
        let stray = found.filter(|found| !found.is_ascii() && matches!(kind, ParseErrorKind::UnexpectedToken));
        let why = stray.map_or_else(|| kind.to_string(), stray_character);
        self.fault(offset, format!("this is not valid JSON: {why}"))
    }
}
