//! The state of a running game, and what a frame of it shows. Each subject adds its own `impl World`.

mod animation;
pub mod camera;
mod clock;
mod costume;
mod effects;
mod entities;
mod entity;
mod generated;
mod hierarchy;
pub mod hud;
mod inherited;
pub mod input;
mod looks;
pub mod nav;
mod outfit;
pub mod solids;
pub mod sound;
mod spawn;
mod swaps;
mod touching;
mod trace;
mod wardrobe;
mod warnings;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use animation::Contacts;
pub use costume::{Choices, Costume, Painted, PartLook};
pub use effects::{Ribbon, RibbonPoint, Sprite};
pub use entity::{Entity, EntityRef, Transform, label};
pub use inherited::{Identity, Inherited};
pub use spawn::Lookups;

use crate::assets::Library;
use crate::assets::figure::Figures;
use crate::assets::manifest::Manifest;

pub struct World {
    /// The cart's assets, with those that this run has generated.
    pub library: Library,
    pub figures: Figures,
    /// The entities that show each model, up close or from afar.
    wearers: entities::Groups,
    pub resolution: [u32; 2],
    pub seed: u64,
    pub is_headless: bool,
    pub has_quit: bool,
    /// The cart wants a window to show its timings.
    pub shows_timings: bool,
    pub clock: clock::Clock,
    pub input: input::Input,
    pub hud: hud::Hud,
    /// Whether `game.draw` is running.
    pub is_drawing: bool,
    pub environment: crate::assets::view::Environment,
    viewpoint: camera::Viewpoint,
    pub scenes_entered: u64,
    pub effects: effects::Effects,
    pub wardrobe: wardrobe::Wardrobe,
    pub mixer: sound::Mixer,

    pub entities: entities::Entities,
    solids: solids::Solids,
    pub animation: animation::Animation,
    /// The entities that ride a bone.
    riders: BTreeSet<EntityRef>,
    /// One copy of each kind's name.
    kinds: BTreeSet<Arc<str>>,
    /// Despawned, and to go in step 5.
    despawned: Vec<EntityRef>,
    /// Gone, and still known to Lua.
    pub departed: Vec<EntityRef>,

    pub scene_name: Option<String>,
    /// The scene that takes over in step 5.
    pub next_scene: Option<String>,
    pub traces: trace::Traces,
    pub warnings: warnings::Warnings,
}

impl World {
    pub fn new(library: Library, manifest: &Manifest, seed: u64) -> Self {
        Self {
            library,
            figures: Figures::default(),
            wearers: Default::default(),
            resolution: manifest.resolution,
            seed,
            is_headless: true,
            has_quit: false,
            shows_timings: false,
            clock: clock::Clock::new(manifest.tick_rate),
            input: Default::default(),
            hud: Default::default(),
            is_drawing: false,
            environment: Default::default(),
            viewpoint: Default::default(),
            scenes_entered: 0,
            effects: effects::Effects::new(seed),
            wardrobe: Default::default(),
            mixer: Default::default(),

            entities: Default::default(),
            solids: Default::default(),
            animation: Default::default(),
            riders: BTreeSet::new(),
            kinds: BTreeSet::new(),
            despawned: Vec::new(),
            departed: Vec::new(),

            scene_name: None,
            next_scene: None,
            traces: Default::default(),
            warnings: Default::default(),
        }
    }
}
