//! A cart's Lua, as the game sees it: something to start, and to call back into.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, IntoLua, Lua, Thread, Value};

use super::handles::{Handle, Handles};
use super::watchdog::{self, Watchdog};
use super::{Host, Printer, api, bind, kinds, modules, sandbox, slips, stack, tables};
use crate::assets::scene::Scene;
use crate::source::{Data, Fault, Faults, Files, Place, limits};
use crate::world::{EntityRef, World};

pub struct Script {
    /// Taken when the script is dropped, so that finalizers run under the watchdog and before the host goes.
    lua: Option<Lua>,
    runner: Thread,
    resume: Function,
    host: Rc<Host>,
}

impl Script {
    pub fn new(world: World, files: Arc<Files>, seed: u64, printer: Printer) -> Result<Self, Faults> {
        let lua = sandbox::new_lua()?;
        let watchdog = Watchdog::start(files.clone()).map_err(|error| format!("cannot start a thread: {error}"))?;
        let (world, printer, handles) = (RefCell::new(world), RefCell::new(printer), Handles::new(&lua)?);
        let (prelude, invariants, last_raised) = Default::default();
        let host = Rc::new(Host { world, files, handles, watchdog, printer, prelude, invariants, last_raised });
        bind::install(&lua, &host)?;
        let prelude = sandbox::install(&lua, &host, seed)?;
        let (runner, resume) = (lua.create_thread(prelude.raw_get("serve")?)?, prelude.raw_get("resume")?);
        prelude.raw_set("runner", &runner)?;
        host.prelude.get_or_init(|| prelude);
        lua.set_memory_limit(limits::LUA_BYTES)?;
        Ok(Self { lua: Some(lua), runner, resume, host })
    }

    fn lua(&self) -> &Lua {
        self.lua.as_ref().expect("Lua is taken only when the script is dropped")
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.host.world.borrow()
    }

    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.host.world.borrow_mut()
    }

    /// Runs cart code under the watchdog. After an error the script cannot run again.
    fn run(&self, job: &Function, first: impl IntoLua, second: impl IntoLua) -> Result<Value, Faults> {
        let watchdog = &self.host.watchdog;
        watchdog.callback(|| {
            let resume = || self.resume.call::<(bool, Value)>((&self.runner, job, first, second));
            let (succeeded, value) = watchdog.resuming(&self.runner, resume)?;
            if succeeded && !watchdog.has_overrun() {
                return Ok(value);
            }
            self.lua().set_memory_limit(2 * limits::LUA_BYTES)?;
            // SAFETY: we hold the coroutine, and it is not running.
            let frames = unsafe { stack::frames(self.runner.to_pointer() as *mut _) };
            let mut faults = match watchdog.has_overrun() {
                true => stack::locate(watchdog::MESSAGE.into(), &frames, &self.host.files),
                false => self.host.explain(&value, &frames),
            };
            let unplaced = faults.0.iter_mut().filter(|fault| fault.place.is_none());
            unplaced.for_each(|fault| fault.place = Some(Place::file(self.host.files.main())));
            Err(faults)
        })
    }

    fn run_prelude(&self, job: &str, first: impl IntoLua, second: impl IntoLua) -> Result<(), Faults> {
        self.run(&self.host.prelude(job)?, first, second).map(drop)
    }

    pub fn run_main(&self) -> Result<(), Faults> {
        let main = modules::compile_file(self.lua(), &self.host.files, self.host.files.main())?;
        self.run(&main, Value::Nil, Value::Nil).map(drop)
    }

    pub fn warn_of_misspelt_callbacks(&self) {
        for warning in slips::misspelt_callbacks(self.lua(), &self.host.files) {
            self.world_mut().warnings.add(warning);
        }
    }

    /// Calls `game.<name>`, if the cart has it.
    pub fn call_game(&self, name: &str, argument: Option<&str>) -> Result<(), Faults> {
        self.run_prelude("call_game", name, argument)
    }

    /// `game.draw`, then the overlays.
    pub fn draw(&self) -> Result<(), Faults> {
        self.run_prelude("draw", Value::Nil, Value::Nil)
    }

    pub fn update_game(&self) -> Result<(), Faults> {
        self.run_prelude("begin_updates", Value::Nil, Value::Nil)
    }

    pub fn update_kinds(&self) -> Result<(), Faults> {
        let is_paused = self.world().clock.is_paused();
        self.run_prelude("update_kinds", is_paused, Value::Nil)
    }

    /// Brings `engine`'s fields up to date.
    pub fn publish_time(&self) -> Result<(), Faults> {
        Ok(api::engine::publish(&self.host, &self.world())?)
    }

    /// Gives a new scene's entities the `state` that it wrote for them.
    pub fn give_states(&self, scene: &Scene, entities: &[EntityRef]) -> Result<(), Faults> {
        for (&entity, state) in
            entities.iter().zip(&scene.entities).filter_map(|(entity, spec)| Some((entity, spec.state.as_ref()?)))
        {
            self.host
                .handles
                .states
                .raw_set(self.value_of(entity)?, tables::from_json(self.lua(), &state.to_json())?)?;
        }
        Ok(())
    }

    /// Runs `init` for a new scene's entities, in id order.
    pub fn init_kinds(&self, scene: &Scene, entities: &[EntityRef]) -> Result<(), Faults> {
        let (mut faults, mut actors) = (Faults::default(), Vec::new());
        for (&entity, spec) in entities.iter().zip(&scene.entities) {
            let (kind, spot) = (spec.kind_name(), spec.kind.as_ref().map(|kind| kind.spot).unwrap_or_default());
            let defined = kinds::is_defined(self.lua(), kind).map_err(|message| scene.document.fault(spot, message));
            if faults.keep(defined) == Some(true) && self.world().entities.is_alive(entity) {
                kinds::enlist(&self.host, &self.value_of(entity)?, kind)?;
                actors.push(entity);
            }
        }
        if faults.has_errors() {
            return Err(faults);
        }
        self.run_prelude("sort_actors", Value::Nil, Value::Nil)?;
        actors.into_iter().try_for_each(|entity| self.run_prelude("init", self.value_of(entity)?, Value::Nil))
    }

    /// Lets go of the entities that have left the world. Must come before any more Lua runs.
    pub fn release_departed(&self) -> Result<(), Faults> {
        let departed = std::mem::take(&mut self.world_mut().departed);
        for entity in departed {
            let value = self.host.handles.release(entity)?;
            if !value.is_nil() {
                kinds::dismiss(&self.host, &value)?;
            }
        }
        Ok(())
    }

    fn value_of(&self, entity: EntityRef) -> mlua::Result<Value> {
        self.host.handles.value(self.lua(), &self.world(), entity)
    }

    /// What is at `keys` in a living entity's `state`; `None` if nothing is. A key of digits may be a list's index.
    pub fn state(&self, entity: EntityRef, keys: &[&str]) -> Result<Option<serde_json::Value>, Faults> {
        let mut value: Value = self.host.handles.states.raw_get(self.value_of(entity)?)?;
        for key in keys {
            let Value::Table(table) = value else { return Ok(None) };
            value = match (table.raw_get(*key)?, key.parse::<i64>()) {
                (Value::Nil, Ok(index)) => table.raw_get(index)?,
                (found, _) => found,
            };
        }
        if let Some(handle) = Handle::of(&value) {
            return Ok(Some(handle.name.map_or(handle.entity.id.into(), |name| (*name).into())));
        }
        let root = tables::to_document(&value, &[])?.root;
        match root.data {
            Data::Null => Ok(None),
            Data::Foreign(what) => Err(format!("it is {what}, which cannot be compared").into()),
            Data::Float(number) if !number.is_finite() => Err(format!("it is {number}").into()),
            _ => Ok(Some(root.to_json())),
        }
    }

    /// The names given to `invariant`, in that order.
    pub fn invariants(&self) -> Vec<String> {
        self.host.invariants.borrow().iter().map(|(name, _)| name.clone()).collect()
    }

    /// Whether one of [`Self::invariants`] holds now.
    pub fn holds(&self, invariant: &str) -> Result<bool, Faults> {
        let found =
            self.host.invariants.borrow().iter().find(|(name, _)| name == invariant).map(|(_, test)| test.clone());
        let predicate = found.ok_or_else(|| Fault::new(format!("the cart registers no invariant {invariant:?}")))?;
        Ok(!matches!(self.run(&predicate, Value::Nil, Value::Nil)?, Value::Nil | Value::Boolean(false)))
    }

    pub fn memory_bytes(&self) -> usize {
        self.lua().used_memory()
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        self.host.watchdog.callback(|| drop(self.lua.take()));
    }
}
