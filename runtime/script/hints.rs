//! What to write instead, for the errors of Lua's own that habits from other languages and engines lead to.

use super::{Role, api};
use crate::source::{Fault, built_in};

const LEFT_OUT: [(&str, &str); 4] = [
    ("os", "a cart has no `os`; use engine.time for the time, and math.random, which is seeded already"),
    ("io", "a cart has no `io`; use cart.data to read a file, `save` to keep a table, and print"),
    ("debug", "a cart has no `debug`; an error shows its traceback by itself"),
    ("package", "a cart has no `package`; require(\"folder.file\") finds any of its scripts"),
];

/// The token that Lua stops at, what the line then has, and the way to write that.
const SYNTAX: [(&str, &str, &str); 8] = [
    ("+", "+=", "Lua has no +=; write x = x + 1"),
    ("-", "-=", "Lua has no -=; write x = x - 1"),
    ("*", "*=", "Lua has no *=; write x = x * 2"),
    ("/", "/=", "Lua has no /=; write x = x / 2"),
    ("!", "!=", "Lua writes != as ~="),
    ("!", "!", "Lua writes ! as `not`"),
    ("&", "&&", "Lua writes && as `and`"),
    ("|", "||", "Lua writes || as `or`"),
];

/// Adds to the end of the message, if there is something to say.
pub fn with_hint(mut fault: Fault) -> Fault {
    let line = fault.place.as_ref().map_or("", |place| &place.excerpt);
    if let Some(hint) = for_syntax(&fault.message, line).or_else(|| for_value(&fault.message, line)) {
        fault.message = format!("{}; {hint}", fault.message);
    }
    fault
}

fn for_syntax(message: &str, line: &str) -> Option<String> {
    let token = message.rsplit_once(" near ")?.1.trim_matches('\'');
    // As // divides, Lua may stop at any later word.
    if token == "//" || line.trim_start().starts_with("//") {
        return Some("a comment starts with --".into());
    }
    SYNTAX.iter().find(|(stop, written, _)| *stop == token && line.contains(written)).map(|(.., hint)| (*hint).into())
}

fn for_value(message: &str, line: &str) -> Option<String> {
    let (found, variable) = message.strip_prefix("attempt to ")?.split_once(" value")?;
    let (scope, name) = variable.trim_matches([' ', '(', ')', '\'']).split_once(" '").unwrap_or_default();
    let methods = || api::items().filter(|item| item.owner() == "Entity" && matches!(item.role, Role::Function(_)));
    match (found.rsplit(' ').next()?, scope) {
        ("nil", "local" | "upvalue") if name == "dt" => Some("callbacks are given no time step; use engine.dt".into()),
        ("nil", "global") if is_module(name) => Some(format!("put local {name} = require(\"{name}\") at the top")),
        ("nil", "global") => LEFT_OUT.iter().find(|(library, _)| *library == name).map(|(_, hint)| (*hint).into()),
        ("function", "field") if methods().any(|item| item.key() == name) => {
            Some(format!("an entity's {name} is a method: call it, as e:{name}()"))
        }
        ("number", "") => {
            let name = methods().map(|item| item.key()).find(|name| line.contains(&format!(":{name}().")))?;
            Some(format!("e:{name}() gives plain numbers: write local x, y, z = e:{name}()"))
        }
        _ => None,
    }
}

fn is_module(name: &str) -> bool {
    [format!("lua/{name}.lua"), format!("lua/{name}/init.lua")].iter().any(|path| built_in::file(path).is_some())
}
