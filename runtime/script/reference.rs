//! The Lua Language Server's definitions and the manual's reference, written from the list of the API.

use std::collections::BTreeSet;

use super::{Item, Role, api};

/// A `---@meta` file that describes the whole API.
pub fn definitions() -> String {
    let mut blocks = vec!["---@meta\n-- Marrow's Lua API. The console writes this file; don't edit it.".to_owned()];
    blocks.extend(api::items().filter(|item| matches!(item.role, Role::Alias)).map(alias));
    for owner in api::items().map(Item::owner).collect::<BTreeSet<_>>() {
        let items = || api::items().filter(|item| item.owner() == owner);
        let values = items().filter(|item| matches!(item.role, Role::Field { .. } | Role::Described));
        match owner {
            "" => blocks.extend(
                values.map(|item| format!("---{}\n---@type {}\n{} = {{}}", item.doc, item.signature, item.name)),
            ),
            _ => blocks.push(class(owner, values)),
        }
        blocks.extend(items().filter(|item| matches!(item.role, Role::Function(_))).map(function));
    }
    blocks.join("\n\n") + "\n"
}

fn alias(item: &Item) -> String {
    format!("---{}\n---@alias {} {}", item.doc, item.name, item.signature)
}

fn class<'a>(owner: &str, fields: impl Iterator<Item = &'a Item>) -> String {
    let fields = fields.map(|item| {
        let optional = if matches!(item.role, Role::Described) { "?" } else { "" };
        format!("---{}\n---@field {}{optional} {}\n", item.doc, item.key(), item.signature)
    });
    let (prefix, local) = if owner.starts_with(char::is_uppercase) { ("", "local ") } else { ("marrow.", "") };
    format!("---@class {prefix}{owner}\n{}{local}{owner} = {{}}", fields.collect::<String>())
}

fn function(item: &Item) -> String {
    let (parameters, results) = item.parameters_and_results();
    let mut lines = vec![format!("---{}", item.doc)];
    let mut names = Vec::new();
    for parameter in parameters {
        let (name, kind) = parameter.split_once(": ").unwrap_or((parameter, "any"));
        lines.push(format!("---@param {name} {kind}"));
        names.push(name.trim_end_matches('?'));
    }
    if !results.is_empty() {
        lines.push(format!("---@return {results}"));
    }
    lines.extend(overloads(item));
    lines.push(format!("function {}({}) end", item.name, names.join(", ")));
    lines.join("\n")
}

/// One for each choice of the function's `x, y, z` that are given as vectors.
fn overloads(item: &Item) -> impl Iterator<Item = String> {
    let ((parameters, results), vectors) = (item.parameters_and_results(), item.vector_parameters());
    let owner = item.is_on_class().then(|| format!("self: {}", item.owner()));
    (1..1 << vectors.len()).map(move |choice: u32| {
        let mut parameters: Vec<String> = parameters.iter().map(|&text| text.into()).collect();
        for (_, &at) in vectors.iter().enumerate().rev().filter(|(bit, _)| choice >> bit & 1 == 1) {
            let name = parameters[at].split(':').next().unwrap_or_default().replace('x', "xyz");
            parameters.splice(at..at + 3, [format!("{name}: number[]")]);
        }
        let parameters: Vec<String> = owner.clone().into_iter().chain(parameters).collect();
        format!("---@overload fun({}){}{results}", parameters.join(", "), if results.is_empty() { "" } else { ": " })
    })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    const INTRODUCTION: &str = "# The Lua API

Every function and field that the console gives a cart. [Carts](carts.md) explains how they fit together.
Units are metres, seconds and degrees, and `?` marks what may be nil or left out. A wrong, NaN or infinite
argument is an error at the cart's line. One [`vec3`](vectors.md) can stand for any `x, y, z`.
This page is written from the runtime's own list of the API.
";

    fn row(item: &Item) -> String {
        let (shown, note) = match item.role {
            Role::Function(_) => (format!("{}{}", item.name, item.signature), ""),
            Role::Field { set: None, .. } => (format!("{}: {}", item.name, item.signature), " Read only."),
            Role::Alias => (format!("{} = {}", item.name, item.signature), ""),
            _ => (format!("{}: {}", item.name, item.signature), ""),
        };
        format!("| `{}` | {}{note} |\n", shown.replace('|', "\\|"), item.doc.replace('|', "\\|"))
    }

    fn manual_page() -> String {
        let section = |(heading, items): &(&str, &[Item])| {
            format!("\n## {heading}\n\n| | |\n|---|---|\n{}", items.iter().map(row).collect::<String>())
        };
        INTRODUCTION.to_owned() + &api::SUBJECTS.iter().map(section).collect::<String>()
    }

    #[test]
    fn the_written_files_are_in_step_with_the_api() {
        for (file, text) in [("docs/lua-api.md", manual_page()), ("lua/types/marrow.lua", definitions())] {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
            if std::env::var_os("MARROW_REWRITE").is_some() {
                std::fs::write(&path, &text).unwrap();
            }
            let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
            assert!(written == text, "{file} is out of date: run `./dev reference`");
        }
    }

    #[test]
    fn each_item_is_listed_once_and_documented() {
        let mut seen = BTreeSet::new();
        for item in api::items() {
            assert!(seen.insert((item.owner(), item.key())), "{} is listed twice", item.name);
            assert!(item.doc.ends_with('.') && !item.signature.is_empty(), "{} needs a sentence and a type", item.name);
        }
    }

    #[test]
    fn a_signature_splits_at_its_own_commas() {
        let item =
            Item::described("a.b", "(f: fun(x: number, y: number), t?: table<string, number>): integer, Entity?", "");
        let want = (vec!["f: fun(x: number, y: number)", "t?: table<string, number>"], "integer, Entity?");
        assert_eq!(item.parameters_and_results(), want);
        assert_eq!(Item::described("a.b", "()", "").parameters_and_results(), (vec![], ""));
    }
}
