//! Lua source as tokens, without comments. It accepts any text: syntax errors are Lua's to report.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// An identifier or a keyword.
    Name(&'a str),
    /// A string literal, with its escapes as they are written.
    Text(&'a str),
    Number,
    Symbol(&'a str),
}

/// Each token with its line, counted from 1.
pub fn tokens(source: &str) -> impl Iterator<Item = (Token<'_>, usize)> {
    let (mut rest, mut line) = (source, 1);
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let (token, length) = first_token(rest);
            let (taken, first_line) = (&rest[..length], line);
            line += taken.bytes().filter(|&byte| byte == b'\n').count();
            rest = &rest[length..];
            if let Some(token) = token {
                return Some((token, first_line));
            }
        }
        None
    })
}

/// The first character outside strings and comments that is neither a blank nor a part of any token.
pub fn first_stray(mut source: &str) -> Option<char> {
    while !source.is_empty() {
        let (token, length) = first_token(source);
        let (taken, rest) = source.split_at(length);
        if token.is_none()
            && !taken.starts_with("--")
            && let Some(stray) = taken.chars().find(|it| !(it.is_ascii() && it.is_whitespace()))
        {
            return Some(stray);
        }
        source = rest;
    }
    None
}

/// What `text` starts with, and its length in bytes. A blank or a comment is no token.
fn first_token(text: &str) -> (Option<Token<'_>>, usize) {
    let run = |goes_on: fn(u8) -> bool| text.bytes().take_while(|&byte| goes_on(byte)).count();
    match text.as_bytes() {
        [b'-', b'-', ..] => {
            let block = long_bracket(&text[2..]).map(|(_, length)| 2 + length);
            (None, block.unwrap_or_else(|| run(|byte| byte != b'\n')))
        }
        [b'"' | b'\'', ..] => {
            let (inside, length) = quoted(text);
            (Some(Token::Text(inside)), length)
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (Some(Token::Number), run(|byte| byte.is_ascii_alphanumeric() || byte == b'.'))
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = run(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            (Some(Token::Name(&text[..length])), length)
        }
        [b'.', b'.', b'.', ..] => (Some(Token::Symbol("...")), 3),
        [b'.', b'.', ..] | [b':', b':', ..] | [b'=' | b'~' | b'<' | b'>', b'=', ..] => {
            (Some(Token::Symbol(&text[..2])), 2)
        }
        [byte, ..] if byte.is_ascii_graphic() => match long_bracket(text) {
            Some((inside, length)) => (Some(Token::Text(inside)), length),
            None => (Some(Token::Symbol(&text[..1])), 1),
        },
        _ => (None, run(|byte| !byte.is_ascii_graphic())),
    }
}

/// The inside and the length of the quoted string that `text` starts with.
fn quoted(text: &str) -> (&str, usize) {
    let (bytes, mut end) = (text.as_bytes(), 1);
    while end < bytes.len() && bytes[end] != bytes[0] {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    (&text[1..end.min(text.len())], text.len().min(end + 1))
}

/// The inside and the length of a `[==[ … ]==]` that `text` starts with.
fn long_bracket(text: &str) -> Option<(&str, usize)> {
    let level = text.strip_prefix('[')?.bytes().take_while(|&byte| byte == b'=').count();
    let body = text[1 + level..].strip_prefix('[')?;
    let (inside, after) = body.split_once(&format!("]{}]", "=".repeat(level))).unwrap_or((body, ""));
    Some((inside, text.len() - after.len()))
}

#[cfg(test)]
mod tests {
    use super::Token::{Name, Number, Symbol, Text};
    use super::*;

    #[test]
    fn strings_and_comments_hide_what_is_in_them() {
        let source = "a.b = 'x\\'--' -- \"y\"\n--[=[ ]]\n]=] c[ [[\"]] ] ~= 0x1F .. .5";
        let first = [Name("a"), Symbol("."), Name("b"), Symbol("="), Text("x\\'--")].map(|token| (token, 1));
        let third = [Name("c"), Symbol("["), Text("\""), Symbol("]"), Symbol("~="), Number, Symbol(".."), Number];
        assert_eq!(tokens(source).collect::<Vec<_>>(), [&first[..], &third.map(|token| (token, 3))].concat());
    }

    #[test]
    fn any_text_ends_within_its_lines() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["\"", "'", "\\", "[", "]", "=", "-", ".", "é", "\n", "1", "a", " ", "\0"];
        for _ in 0..5000 {
            let source: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(tokens(&source).all(|(_, line)| line <= source.lines().count()), "{source:?}");
        }
    }
}
