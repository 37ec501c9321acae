//! The simulation: plain data that can be cloned, with its assets shared. It opens no file, and drawing only reads it.
//! Each subject adds its own `impl World`.

mod animation;
mod appearance;
pub mod camera;
mod clock;
mod effects;
mod entities;
mod generated;
pub mod gizmos;
pub mod hud;
pub mod input;
pub mod nav;
pub mod physics;
mod size;
pub mod solids;
pub mod sound;
mod trace;
mod warnings;

pub use animation::Contacts;
pub use appearance::PartLook;
#[cfg(test)]
pub use effects::RibbonPoint;
pub use effects::{Ribbon, Sprite, effect_sources};
pub use entities::{Entity, EntityRef, Identity, Inherited, Lookups, Transform, Transforms, label};

use crate::assets::figure::Figures;
use crate::assets::manifest::Manifest;
use crate::assets::scene::view::Environment;
use crate::assets::{Library, fresh_id};

#[derive(Clone)]
pub struct World {
    pub id: WorldId,
    /// The cart's assets, with those that this run has generated.
    pub library: Library,
    pub figures: Figures,

    pub resolution: [u32; 2],
    pub seed: u64,
    pub is_headless: bool,
    pub has_quit: bool,
    /// The cart wants a window to show its timings.
    pub shows_timings: bool,

    pub clock: clock::Clock,
    pub input: input::Input,
    pub scene: SceneState,
    pub entities: entities::Entities,
    solids: solids::Solids,
    navigation: nav::Navigation,
    pub physics: physics::Physics,
    pub animation: animation::Animation,
    pub effects: effects::Effects,

    pub typesetter: hud::Typesetter,
    pub hud: hud::Hud,
    /// Whether `game.draw` or `game.view` is running.
    pub is_drawing: bool,
    /// Whether the cart had a `game.view` when the last tick ended.
    pub has_view: bool,
    pub gizmos: gizmos::Gizmos,
    pub mixer: sound::Mixer,
    pub traces: trace::Traces,
    pub warnings: warnings::Warnings,
}

/// The scene that is being played, apart from its entities.
#[derive(Clone, Default)]
pub struct SceneState {
    pub name: Option<String>,
    /// The scene that takes over in step 5.
    pub next: Option<String>,
    /// How many scenes have been entered.
    pub count: u64,
    /// The entities up to this id were made before the scene.
    pub last_earlier_id: u64,
    pub environment: Environment,
    viewpoint: camera::Viewpoint,
}

/// Tells a world from every other, its clones included: once they are played on, one revision of an animator means
/// a different pose in each. It is for caches outside the world, and has no effect on a run.
pub struct WorldId(u64);

impl WorldId {
    pub fn number(&self) -> u64 {
        self.0
    }
}

impl Clone for WorldId {
    fn clone(&self) -> Self {
        Self(fresh_id())
    }
}

impl World {
    pub fn new(library: Library, manifest: &Manifest, seed: u64) -> Self {
        Self {
            id: WorldId(fresh_id()),
            library,
            figures: Figures::default(),

            resolution: manifest.resolution,
            seed,
            is_headless: true,
            has_quit: false,
            shows_timings: false,

            clock: clock::Clock::new(manifest.tick_rate),
            input: input::Input::new(manifest.buttons.clone()),
            scene: SceneState::default(),
            entities: Default::default(),
            solids: Default::default(),
            navigation: Default::default(),
            physics: Default::default(),
            animation: Default::default(),
            effects: effects::Effects::new(seed),

            typesetter: hud::Typesetter::new(manifest),
            hud: Default::default(),
            is_drawing: false,
            has_view: false,
            gizmos: Default::default(),
            mixer: Default::default(),
            traces: Default::default(),
            warnings: Default::default(),
        }
    }
}
