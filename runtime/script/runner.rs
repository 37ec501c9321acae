//! A cart's Lua, as the game sees it: something to start, and to call back into.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, IntoLua, Lua, Value};

use super::handles::{Handle, Handles};
use super::vm::Vm;
use super::{Host, Printer, Probe, api, bind, kinds, modules, sandbox, stack, tables, typos, vm, watchdog};
use crate::assets::scene::Scene;
use crate::saves::Saves;
use crate::source::{Data, Fault, Faults, Files, Place, limits};
use crate::world::{EntityRef, World};

pub struct Script {
    run_job: Function,
    pub(super) probes: RefCell<Option<Vec<Probe>>>,
    pub(super) vm: Vm,
    /// It is dropped after Lua, which points at it.
    pub(super) host: Rc<Host>,
}

impl Script {
    pub fn new(world: World, files: Arc<Files>, saves: Saves, seed: u64, printer: Printer) -> Result<Self, Faults> {
        let vm = sandbox::new_lua()?;
        let host = Rc::new(Host {
            world: RefCell::new(world),
            files,
            saves: RefCell::new(saves),
            handles: Handles::new(&vm)?,
            watchdog: Default::default(),
            printer: RefCell::new(printer),
            held_lines: Default::default(),
            lua_warnings: Default::default(),
            prelude: Default::default(),
            invariant_names: Default::default(),
            invariants: vm.create_table()?,
            last_raised: Default::default(),
        });
        let mut script = Self { run_job: vm::run_function(&vm)?, probes: RefCell::default(), vm, host };
        let (lua, host) = (script.lua(), &script.host);
        // SAFETY: the script keeps the host for longer than Lua.
        unsafe { host.watchdog.watch(lua) };
        bind::install(lua, host)?;
        let prelude = sandbox::install(lua, host, seed)?;
        host.prelude.get_or_init(|| prelude);
        script.vm.fix_references()?;
        script.vm.set_memory_limit(limits::LUA_BYTES);
        Ok(script)
    }

    fn lua(&self) -> &Lua {
        &self.vm
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.host.world.borrow()
    }

    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.host.world.borrow_mut()
    }

    pub fn saves_mut(&self) -> RefMut<'_, Saves> {
        self.host.saves.borrow_mut()
    }

    pub fn saves(&self) -> Ref<'_, Saves> {
        self.host.saves.borrow()
    }

    /// Runs cart code under the watchdog. After an error the script cannot run again until it is restored.
    fn run(&self, job: &Function, first: impl IntoLua, second: impl IntoLua) -> Result<Value, Faults> {
        let host = &self.host;
        host.watchdog.begin_callback();
        let outcome = self.run_job.call::<(bool, Value)>((job, first, second));
        let locate_stop = |frames: &Vec<_>| stack::locate(watchdog::MESSAGE.into(), frames, &host.files);
        let stop = host.watchdog.stopped_at().as_ref().map(locate_stop);
        let mut faults = match stop {
            Some(faults) => faults,
            None => {
                let warnings = std::mem::take(&mut host.lua_warnings.borrow_mut().waiting);
                warnings.into_iter().for_each(|warning| self.world_mut().warnings.add(warning));
                let (succeeded, value) = outcome?;
                if succeeded {
                    return Ok(value);
                }
                self.vm.set_memory_limit(2 * limits::LUA_BYTES);
                // SAFETY: Lua keeps the coroutine that has just failed, and it is not running.
                host.explain(&value, &unsafe { stack::frames(vm::runner(self.lua())) })
            }
        };
        let unplaced = faults.0.iter_mut().filter(|fault| fault.place.is_none());
        unplaced.for_each(|fault| fault.place = Some(Place::file(host.files.main())));
        Err(faults)
    }

    fn run_prelude(&self, job: &str, first: impl IntoLua, second: impl IntoLua) -> Result<(), Faults> {
        self.run(&self.host.prelude(job)?, first, second).map(drop)
    }

    pub fn run_main(&self) -> Result<(), Faults> {
        let main = modules::compile_file(self.lua(), &self.host.files, self.host.files.main())?;
        self.run(&main, Value::Nil, Value::Nil).map(drop)
    }

    pub fn warn_of_misspelt_callbacks(&self) {
        typos::warn_of_uncalled_functions(self.lua(), &self.host);
    }

    /// Calls `game.<name>`, if the cart has it.
    pub fn call_game(&self, name: &str, argument: impl IntoLua) -> Result<(), Faults> {
        self.run_prelude("call_game", name, argument)
    }

    /// `game.draw`, then the overlays. Says whether the cart has a `game.view`.
    pub fn draw(&self) -> Result<bool, Faults> {
        Ok(self.run(&self.host.prelude("draw")?, Value::Nil, Value::Nil)? == Value::Boolean(true))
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
        let departed = std::mem::take(&mut self.world_mut().entities.departed);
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

    /// What is at `keys` in a living entity's `state`; `None` if nothing is. A key of digits may be a list's index,
    /// and `x` to `w` a part of a `vec3` or a `quat`.
    pub fn state(&self, entity: EntityRef, keys: &[&str]) -> Result<Option<serde_json::Value>, Faults> {
        self.note_probe(|| Probe::State(entity, keys.iter().map(|&key| key.into()).collect()));
        let mut value: Value = self.host.handles.states.raw_get(self.value_of(entity)?)?;
        for key in keys {
            let Value::Table(table) = value else { return Ok(None) };
            value = match (table.raw_get(*key)?, key.parse::<i64>()) {
                (Value::Nil, Ok(index)) => table.raw_get(index)?,
                (Value::Nil, _) => match ["x", "y", "z", "w"].iter().position(|axis| axis == key) {
                    Some(axis) => table.raw_get(axis + 1)?,
                    None => Value::Nil,
                },
                (found, _) => found,
            };
        }
        if let Some(handle) = Handle::of(&value) {
            return Ok(Some(handle.name.map_or(handle.entity.id.into(), Into::into)));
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
        self.host.invariant_names.borrow().clone()
    }

    /// Whether one of [`Self::invariants`] holds now.
    pub fn holds(&self, invariant: &str) -> Result<bool, Faults> {
        self.note_probe(|| Probe::Invariant(invariant.into()));
        let found: Option<Function> = self.host.invariants.raw_get(invariant)?;
        let predicate = found.ok_or_else(|| Fault::new(format!("the cart registers no invariant {invariant:?}")))?;
        Ok(!matches!(self.run(&predicate, Value::Nil, Value::Nil)?, Value::Nil | Value::Boolean(false)))
    }

    pub fn memory_bytes(&self) -> usize {
        self.lua().used_memory()
    }
}
