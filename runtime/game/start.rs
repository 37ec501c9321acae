//! Loading: from a cart to tick 0.

use std::sync::Arc;

use super::{Cart, Game};
use crate::assets::scene::Scene;
use crate::saves::Saves;
use crate::script::{Printer, Script};
use crate::source::Faults;
use crate::world::{EntityRef, World};

pub struct Options {
    pub seed: u64,
    /// In place of the cart's first scene.
    pub scene: Option<String>,
    pub is_headless: bool,
    pub printer: Printer,
    pub saves: Saves,
}

/// A headless run whose printing is dropped, and whose saves stay in memory.
impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, scene: None, is_headless: true, printer: Box::new(|_| true), saves: Saves::default() }
    }
}

impl Game {
    /// Plays tick 0.
    pub fn start(cart: &Cart, options: Options) -> Result<Self, Faults> {
        let game = Self::prepare(cart, options)?;
        game.load()?;
        Ok(game)
    }

    /// The first half of [`Self::start`], for a caller that needs the world even if loading fails.
    pub fn prepare(cart: &Cart, options: Options) -> Result<Self, Faults> {
        let mut world = World::new(cart.library.clone(), &cart.manifest, options.seed);
        world.is_headless = options.is_headless;
        world.scene.next = options.scene.or_else(|| cart.first_scene());
        let script = Script::new(world, cart.files.clone(), options.saves, options.seed, options.printer)?;
        Ok(Self { cart: cart.clone(), script, frames: Default::default() })
    }

    /// The second half of [`Self::start`].
    pub fn load(&self) -> Result<(), Faults> {
        let first = self.world_mut().scene.next.take();
        let (scene, entities) = self.enter_scene(first.as_deref())?;
        self.script.publish_time()?;
        self.script.run_main()?;
        self.script.init_kinds(&scene, &entities)?;
        self.script.call_game("init", None::<&str>)?;
        self.script.warn_of_misspelt_callbacks();
        self.finish_tick(&mut |_| {})
    }

    pub(super) fn enter_scene(&self, name: Option<&str>) -> Result<(Arc<Scene>, Vec<EntityRef>), Faults> {
        let scene = match name {
            Some(name) => self.world().library.scenes.get(name)?.clone(),
            None => Arc::new(Scene::empty()),
        };
        let entities = self.world_mut().enter_scene(name, &scene)?;
        self.script.release_departed()?;
        self.script.give_states(&scene, &entities)?;
        Ok((scene, entities))
    }
}
