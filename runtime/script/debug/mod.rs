//! Looking into a cart's Lua, for the debugger, the profiler and the inspectors. Lua has one hook, and only this sets it.

mod calls;
mod values;

use std::ffi::c_int;
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::debug::DebugEvent;
use mlua::{HookTriggers, Lua, MultiValue, VmState, ffi};

use super::host::message_of;
use super::{Host, Script, modules, sandbox};
use crate::source::Files;
use crate::world::EntityRef;
pub use calls::CallFrame;
pub use values::Variable;

/// Lua allows a function 200 locals, and an expression needs a few registers.
const MOST_NAMES: usize = 180;
/// Between two looks of the profiler at the clock.
const INSTRUCTIONS: u32 = 500;

unsafe extern "C" {
    fn marrow_call_depth(state: *mut ffi::lua_State) -> c_int;
    fn marrow_next_line_of_code(state: *mut ffi::lua_State, from: c_int) -> c_int;
}

/// A Lua that waits, in the middle of a tick or between two. No [`Variable`] may be kept once it goes on.
#[derive(Clone, Copy)]
pub struct Paused<'a> {
    lua: &'a Lua,
    host: &'a Host,
}

pub struct EvaluationError {
    pub message: String,
    /// It is no Lua, or the watchdog stopped it, so trying again later is no use.
    pub is_final: bool,
}

/// A line that is about to run.
pub struct Line<'a> {
    /// `None` outside the cart's own files.
    pub file: Option<&'a str>,
    pub number: usize,
}

impl Script {
    pub fn paused(&self) -> Paused<'_> {
        Paused { lua: &self.vm, host: &self.host }
    }

    /// Looking makes values in Lua, which would move its collector's steps. This takes them away again.
    pub fn look_without_effect<T: 'static>(&self, look: impl FnOnce(Paused) -> T) -> T {
        let (before, objects_made) = (self.vm.snapshot(), self.host.handles.objects_made.get());
        let seen = look(self.paused());
        if before.and_then(|before| self.vm.restore(&before)).is_ok() {
            self.host.handles.objects_made.set(objects_made);
        }
        seen
    }

    /// Call it before the cart loads: a coroutine takes its hook from the one that makes it.
    pub fn on_each_line(&self, run: impl Fn(Paused, Line) + 'static) {
        self.hook(HookTriggers::EVERY_LINE, move |paused, debug| {
            let source = debug.source().source;
            let file = source.as_deref().and_then(|source| source.strip_prefix('@'));
            run(paused, Line { file, number: debug.current_line().unwrap_or(0) });
        });
    }

    /// Calls `sample` often, and before any function returns, with whether the console is just entering Lua. Likewise,
    /// call it before the cart loads.
    pub fn on_progress(&self, sample: impl Fn(Paused, bool) + 'static) {
        let main = self.vm.state();
        let triggers = HookTriggers::ON_RETURNS.on_calls().every_nth_instruction(INSTRUCTIONS);
        self.hook(triggers, move |paused, debug| match (paused.lua.state() == main, debug.event()) {
            (true, _) => sample(paused, true),
            (false, DebugEvent::Call | DebugEvent::TailCall) => {}
            (false, _) => sample(paused, false),
        });
    }

    fn hook(&self, triggers: HookTriggers, run: impl Fn(Paused, &mlua::debug::Debug) + 'static) {
        let host = Rc::downgrade(&self.host);
        let hook = move |lua: &Lua, debug: &mlua::debug::Debug| {
            host.upgrade().iter().for_each(|host| run(Paused { lua, host }, debug));
            Ok(VmState::Continue)
        };
        self.vm.set_global_hook(triggers, hook).expect("a global hook allocates nothing in Lua");
    }
}

impl Paused<'_> {
    pub fn tick(self) -> u64 {
        self.host.world.borrow().clock.tick
    }

    /// How many calls of the cart's own functions are in progress, through coroutines. It is 1 in a callback.
    pub fn depth(self) -> usize {
        // SAFETY: this is the running coroutine, and those that resumed it wait for it.
        unsafe { marrow_call_depth(self.lua.state()) as usize }
    }

    /// The time that has passed while it waited is not the cart's.
    pub fn resume(self) {
        self.host.watchdog.begin_callback();
    }

    /// Whether an expression is true. A statement is refused, as `=` for `==` would otherwise change the game.
    pub fn holds(self, condition: &str, names: &[Variable]) -> Result<bool, EvaluationError> {
        Ok(self.run(condition, names, false)?.first().is_some_and(Variable::is_true))
    }

    /// The values of an expression, or none of a statement. It sees copies of `names`, of which later ones hide earlier.
    pub fn evaluate(self, text: &str, names: &[Variable]) -> Result<Vec<Variable>, EvaluationError> {
        // What it prints is new, even in a tick that is being played again.
        let held = self.host.held_lines.take();
        let results = self.run(text, names, true);
        self.host.held_lines.replace(held);
        results
    }

    fn run(self, text: &str, names: &[Variable], may_be_statement: bool) -> Result<Vec<Variable>, EvaluationError> {
        let is_word = |name: &str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let used = names.iter().filter(|it| is_word(&it.name) && text.contains(&it.name));
        let used: Vec<_> = used.rev().take(MOST_NAMES).collect::<Vec<_>>().into_iter().rev().collect();
        let list: String = used.iter().map(|it| format!("{}, ", it.name)).collect();
        let compile = |body: String| {
            let source = format!("local {list}_ENV = ... {body}");
            self.lua.load(source).set_name("=expression").set_mode(ChunkMode::Text).into_function()
        };
        let function = compile(format!("return {text}"))
            .or_else(|error| may_be_statement.then(|| compile(text.into()).ok()).flatten().ok_or(error));
        let is_malformed = function.is_err();
        let values = used.iter().map(|it| it.value.clone()).chain([mlua::Value::Table(self.lua.globals())]);

        self.host.watchdog.begin_callback();
        let results = function.and_then(|function| function.call::<MultiValue>(values.collect::<MultiValue>()));
        let is_late = self.host.watchdog.stopped_at().is_some();
        self.host.watchdog.reset();
        self.host.watchdog.begin_callback();
        let results = results.map_err(|error| {
            let message = if is_late { "ran past the time limit, and was stopped".into() } else { message_of(&error) };
            EvaluationError {
                message: message.trim_start_matches("expression:1: ").into(),
                is_final: is_late || is_malformed,
            }
        })?;
        Ok(results.into_iter().map(|value| Variable { name: text.into(), value }).collect())
    }

    /// The globals that are not the console's own.
    pub fn globals(self) -> Vec<Variable> {
        let fresh = sandbox::new_lua();
        let is_standard =
            |name: &str| fresh.as_ref().is_ok_and(|lua| lua.globals().contains_key(name).unwrap_or(false));
        let is_api =
            |name: &str| name != "game" && super::api::items().any(|item| [item.owner(), item.name].contains(&name));
        let mut all = Variable { name: String::new(), value: mlua::Value::Table(self.lua.globals()) }.children();
        all.retain(|it| !is_standard(&it.name) && !is_api(&it.name) && !["print", "require"].contains(&&*it.name));
        all
    }

    pub fn entity(self, entity: EntityRef) -> Option<Variable> {
        let world = self.host.world.borrow();
        let name = world.entities.get(entity)?.name().map_or_else(|| entity.id.to_string(), |name| name.to_string());
        Some(Variable { name, value: self.host.handles.value(self.lua, &world, entity).ok()? })
    }

    /// The oldest, up to as many as a table shows.
    pub fn entities(self) -> Vec<Variable> {
        let all = self.host.world.borrow().entities.refs();
        all.into_iter().take(values::MOST_CHILDREN).filter_map(|entity| self.entity(entity)).collect()
    }
}

/// For each line of a cart's file, the first from there on that has code.
pub fn lines_of_code(files: &Files, path: &str, lines: &[usize]) -> Result<Vec<Option<usize>>, String> {
    let lua = sandbox::new_lua().map_err(|error| message_of(&error))?;
    let chunk = modules::compile_file(&lua, files, path).map_err(|faults| faults.to_string())?;
    let next = |&line: &usize| {
        let (from, mut found) = (c_int::try_from(line).ok()?, 0);
        // SAFETY: the one argument, on top of the stack, is a function written in Lua.
        unsafe { lua.exec_raw::<()>(&chunk, |state| found = marrow_next_line_of_code(state, from)) }.ok()?;
        (found > 0).then_some(found as usize)
    };
    Ok(lines.iter().map(next).collect())
}
