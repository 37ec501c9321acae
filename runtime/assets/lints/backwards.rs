//! A lint on scripts that play a clip backwards from its start.

use super::MOST_ALIKE;
use crate::assets::library::Library;
use crate::assets::spelling::Token::{Name, Number, Symbol, Text};
use crate::assets::spelling::{Token, tokens};
use crate::source::{Fault, Faults, Files, extension};

/// What lies between two of these runs straight through.
const BRANCHES: [&str; 8] = ["then", "else", "elseif", "end", "do", "function", "repeat", "until"];
/// An `anim_time` within this many lines of the call may be its seek.
const SEEK_LINES: usize = 10;

/// `e:play` beside a negative `e.anim_speed`, for a clip that doesn't loop, with no seek. Doubts count for the cart.
pub fn done_at_once(library: &Library, files: &Files) -> Faults {
    let never_loops = |name: &str| {
        let mut clips = library.models.all().filter_map(|model| model.rig.clip(name)).peekable();
        clips.peek().is_some() && clips.all(|clip| !clip.loops())
    };
    let mut faults = Vec::new();
    for path in files.paths().iter().filter(|path| extension(path) == "lua") {
        let script = files.read_text(path).unwrap_or_default();
        let all: Vec<_> = tokens(&script).collect();
        let may_seek =
            |line: usize| all.iter().any(|it| it.0 == Name("anim_time") && it.1.abs_diff(line) <= SEEK_LINES);
        let runs = all.split(|(token, _)| matches!(token, Name(word) if BRANCHES.contains(word)));
        for (clip, line) in runs.filter_map(played_backwards) {
            if faults.len() < MOST_ALIKE && never_loops(clip) && !may_seek(line) {
                let message = format!(
                    "{clip:?} starts at time 0, so going backwards it is done at once; after play, seek to its end \
                     with anim_time = 99"
                );
                faults.push(Fault::new(message).at(files.place(path, line)).lint("ANIM_DONE_AT_ONCE"));
            }
        }
    }
    Faults(faults)
}

/// The clip that a run of statements leaves playing backwards, and the line that starts it.
fn played_backwards<'a>(run: &[(Token<'a>, usize)]) -> Option<(&'a str, usize)> {
    let speed = run.iter().rposition(|it| it.0 == Name("anim_speed"))?.checked_sub(2)?;
    let code: Vec<Token> = run.iter().map(|it| it.0).collect();
    let [Name(entity), Symbol("."), _, Symbol("="), Symbol("-"), Number, ref rest @ ..] = code[speed..] else {
        return None;
    };
    let is_computed = matches!(rest.first(), Some(Symbol(symbol)) if *symbol != ";");
    let play = code.windows(3).rposition(|call| *call == [Name(entity), Symbol(":"), Name("play")])?;
    let [Symbol("("), Text(clip), Symbol(")" | ","), ..] = code[play + 3..] else { return None };
    // A function that is given the entity afterwards may seek.
    let is_passed_on =
        code[play..].windows(2).any(|it| matches!(it, [Name(name), Symbol(")" | ",")] if *name == entity));
    (!is_computed && !is_passed_on && !code.contains(&Name("loop"))).then_some((clip, run[play].1))
}
