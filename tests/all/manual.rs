//! The manual against the product: its examples run, and its links lead somewhere.
//!
//! A block fenced as `lua` is a cart's `main.lua`. One whose fence names a file, such as `json models/arm.json`, is
//! that file for the rest of its page.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::{Cart, Ran, console, dejavu, files_under, repository};

struct Block {
    line: usize,
    language: String,
    file: Option<String>,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    [vec![repository("README.md")], files_under("docs", "md")].concat()
}

/// A page's fenced blocks, and the rest of its text.
fn split(page: &Path) -> (Vec<Block>, String) {
    let (mut blocks, mut prose, mut open) = (Vec::new(), String::new(), None::<Block>);
    for (index, line) in std::fs::read_to_string(page).unwrap().lines().enumerate() {
        match (line.trim_start().strip_prefix("```"), &mut open) {
            (Some(_), Some(_)) => blocks.extend(open.take()),
            (Some(fence), None) => {
                let mut words = fence.split_whitespace().map(String::from);
                let (language, file) = (words.next().unwrap_or_default(), words.next());
                open = Some(Block { line: index + 1, language, file, text: String::new() });
            }
            (None, Some(block)) => block.text += &format!("{line}\n"),
            (None, None) => prose += &format!("{line}\n"),
        }
    }
    (blocks, prose)
}

/// What is wrong with the cart that the page has built up by this block, if anything.
fn try_block(block: &Block, files: &BTreeMap<String, String>) -> Option<String> {
    let cart = Cart::new("");
    files.iter().for_each(|(file, text)| cart.write(file, text));
    for font in ["DejaVuSans", "DejaVuSans-Bold"] {
        if files.values().any(|text| text.contains(font)) {
            cart.write(&format!("{font}.ttf"), dejavu::read(font));
        }
    }
    let ran = match &block.file {
        Some(file) if block.text.contains("\"scenario/1\"") => cart.console(&["scenario", "--update", file]),
        Some(file) if file != "main.lua" => return None,
        _ => cart.run(90),
    };
    (ran.status != Some(0)).then(|| ran.stdout + &ran.stderr)
}

#[test]
fn every_example_runs() {
    let (mut problems, mut examples) = (Vec::new(), 0);
    for page in pages() {
        let mut files = BTreeMap::new();
        let blocks = split(&page).0;
        for block in blocks.iter().filter(|block| block.language == "lua" || block.file.is_some()) {
            files.insert(block.file.clone().unwrap_or("main.lua".into()), block.text.clone());
            problems.extend(try_block(block, &files).map(|why| format!("{}:{}\n{why}", page.display(), block.line)));
            examples += 1;
        }
        // Files that come after the page's last script are read too.
        let last = Block { line: 0, language: "lua".into(), file: None, text: String::new() };
        problems.extend(try_block(&last, &files).map(|why| format!("{}, at its end\n{why}", page.display())));
        for block in blocks.iter().filter(|block| block.language == "json" && block.file.is_none()) {
            let is_asset = block.text.contains("\"veduta\"");
            problems.extend(is_asset.then(|| format!("{}:{}: name this file", page.display(), block.line)));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    assert!(examples > 50, "only {examples} examples were found");
}

fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words.replace(' ', "-").replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    split(page).1.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn links_lead_somewhere_and_every_page_and_picture_is_linked() {
    let (mut linked, mut broken) = (Vec::new(), Vec::new());
    for page in pages() {
        let prose = split(&page).1;
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').map_or((link, None), |(file, anchor)| (file, Some(anchor)));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            match target.canonicalize() {
                Ok(target) if anchor.is_none_or(|anchor| anchors(&target).contains(&anchor.into())) => {
                    linked.push(target)
                }
                _ => broken.push(format!("{}: {link}", page.display())),
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    let all = ["md", "png", "gif"].into_iter().flat_map(|extension| files_under("docs", extension));
    let orphans: Vec<_> = all.filter(|file| !linked.contains(&file.canonicalize().unwrap())).collect();
    assert!(orphans.is_empty(), "nothing links to {orphans:#?}");
}

#[test]
fn every_command_and_flag_is_in_the_manual_and_has_an_example() {
    let page = std::fs::read_to_string(repository("docs/commands.md")).unwrap();
    let help = |words: &[&str]| Ran::of(console().args(words).arg("--help")).passes().stdout;
    let overview = help(&[]);
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.contains(&"render"), "{overview}");
    for command in commands {
        let text = help(if command == "inspect" { &["inspect", "model"] } else { std::slice::from_ref(&command) });
        assert!(text.contains("Example") && text.contains(&format!(" console {command}")), "no example in:\n{text}");
        let section = page.split("\n## ").find(|section| section.starts_with(command));
        let section = section.unwrap_or_else(|| panic!("docs/commands.md has no section on {command}"));
        let flags =
            text.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| word.starts_with("--"));
        flags.for_each(|flag| assert!(section.contains(flag), "docs/commands.md lacks {command} {flag}"));
    }
}
