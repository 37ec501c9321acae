//! The model on its floor. It is an entity in a game of the editor's own, so springs and effects run as in a cart.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::orbit::Orbit;
use crate::anim::{Clip, Ending, Play};
use crate::assets::Library;
use crate::assets::catalog::Catalog;
use crate::assets::color::Color;
use crate::assets::figure::{Figure, Worn};
use crate::assets::manifest::Manifest;
use crate::assets::scene::light::Sun;
use crate::assets::scene::picture::{Lighting, Picture};
use crate::assets::scene::view::Environment;
use crate::frame::{Frame, Line};
use crate::game::{Cart, Game, Options};
use crate::mesh::Aabb;
use crate::source::{Faults, Files};
use crate::world::{EntityRef, Transforms, World};

pub const TICK_RATE: f64 = 60.0;

/// What the user has chosen, by name, so that it outlives the assets.
#[derive(Clone, Default)]
pub struct Choices {
    pub clip: Option<String>,
    pub time: f64,
    /// Bottom first.
    pub skins: Vec<String>,
    /// A part, and the variant that it shows whatever the clip says.
    pub swaps: BTreeMap<String, String>,
}

pub struct Preview {
    game: Game,
    subject: EntityRef,
    pub model: String,
    pub figure: Arc<Figure>,
    /// Around the figure at rest, skins included.
    pub bounds: Aabb,
    pub choices: Choices,
    /// Every skin of the cart, and whether it fits on top of those that are on.
    pub wardrobe: Vec<(Worn, bool)>,
}

impl Preview {
    /// Keeps as many of the choices as still apply.
    pub fn new(library: &Library, model: &str, choices: Choices) -> Result<Self, Faults> {
        let script = [("main.lua".to_owned(), Cow::Borrowed(&include_bytes!("stage.lua")[..]))];
        let files = Arc::new(Files::from_memory("editor", script.into()));
        let library = Library { scenes: Catalog::new("scene"), ..library.clone() };
        let game = Game::start(&Cart { files, manifest: Manifest::named("editor"), library }, Options::default())?;
        let (subject, figure) = set_up(&mut game.world_mut(), model, &choices)?;
        let mut stage =
            Self { game, subject, model: model.into(), figure, bounds: Aabb::EMPTY, choices, wardrobe: Vec::new() };
        stage.take_stock();
        stage.choices.swaps.retain(|part, variant| stage.game.world_mut().swap(subject, part, Some(variant)).is_ok());
        Ok(stage)
    }

    pub fn clip(&self) -> Option<&Clip> {
        Some(self.figure.rig.clip(self.choices.clip.as_deref()?)?.shown())
    }

    pub fn length(&self) -> f64 {
        self.clip().map_or(0.0, |clip| clip.length)
    }

    /// Changes the skins. Nothing changes if they don't fit.
    pub fn dress(&mut self, change: impl FnOnce(&mut World, EntityRef) -> Result<(), Faults>) -> Result<(), Faults> {
        let outcome = change(&mut self.game.world_mut(), self.subject);
        self.take_stock();
        outcome
    }

    /// Shows a part's next variant. After the last, the clip decides again.
    pub fn next_variant(&mut self, part: usize) -> Result<(), Faults> {
        let Some(part) = self.figure.parts.get(part) else { return Ok(()) };
        let shown = self.choices.swaps.remove(&*part.name).map_or(0, |variant| part.variant(&variant));
        let next = part.variants.get(shown);
        self.choices.swaps.extend(next.map(|variant| (part.name.to_string(), variant.to_string())));
        self.game.world_mut().swap(self.subject, &part.name, next.map(|variant| &**variant))
    }

    /// Puts the entity at the chosen moment of the chosen clip, and lets springs and effects run for `ticks`.
    pub fn advance(&mut self, ticks: usize) -> Result<(), Faults> {
        {
            let (mut world, Choices { clip, time, .. }) = (self.game.world_mut(), &self.choices);
            let playing = world.animator(self.subject).name().map(|name| &**name);
            if playing != clip.as_deref() || world.anim_state(self.subject).is_some() {
                world.play(self.subject, clip.as_deref(), HELD)?;
            }
            world.animate(self.subject, |animator| {
                animator.set_speed(0.0);
                animator.seek(*time);
            });
        }
        (0..ticks).try_for_each(|_| self.game.tick())
    }

    pub fn frame(&self, orbit: &Orbit, size: [u32; 2]) -> Frame {
        let mut world = self.game.world_mut();
        world.resolution = size;
        world.set_camera(orbit.camera());
        let floor = Floor::under(&self.figure);
        let is_above = orbit.camera().position.y > floor.center.y;
        let shadow_distance = Some(orbit.camera().position.distance(floor.center) + 2.0 * floor.radius);
        world.scene.environment = Environment {
            background: Color::rgb(0x222834).into(),
            sun: Sun { direction: orbit.sunlight(), shadow_distance, ..Sun::STUDIO },
            fog: None,
            picture: Some(Picture { lighting: Lighting::Physical, smooth: true, ..Picture::default() }),
        };
        if let Some(entity) = world.entities.find("floor") {
            world.entities[entity].visible = is_above;
            world.change_transform(entity, |own| {
                (own.position, own.scale) = (floor.center.as_dvec3(), DVec3::splat(floor.radius.into()));
            });
        }
        drop(world);
        let mut frame = self.game.frame();
        frame.lines.extend(floor.grid());
        frame
    }

    /// Each bone's matrix and each part's variant, as they are on show.
    pub fn pose(&self) -> (Vec<glam::Affine3A>, Vec<usize>) {
        let mut world = self.game.world_mut();
        let bones = world.bones(self.subject).iter().map(|bone| bone.affine()).collect();
        (bones, world.variants(self.subject).to_vec())
    }

    fn take_stock(&mut self) {
        let world = &mut *self.game.world_mut();
        self.figure = world.entities[self.subject].figure.clone().unwrap_or_else(|| self.figure.clone());
        self.bounds = Aabb::around(self.figure.posed_points(
            self.figure.rig.skeleton.rest_matrices(),
            &[],
            &self.figure.default_weights,
        ));
        self.choices.skins = self.figure.skins.iter().map(|worn| worn.name.to_string()).collect();
        self.choices.clip.take_if(|clip| self.figure.rig.clip(clip).is_none());
        let offer = |worn: Worn| {
            let mut stack = self.figure.skins.clone();
            worn.clone().put_on(&mut stack);
            let mut fits = |stack: &[Worn]| world.figures.get(&self.figure.model, stack, &world.library.models).is_ok();
            let fits = fits(&stack) || fits(std::slice::from_ref(&worn));
            (worn, fits)
        };
        self.wardrobe = Worn::all(&world.library.skins).map(offer).collect();
        // What doesn't fit the bare model goes last, in an order that dressing doesn't change.
        self.wardrobe.sort_by_cached_key(|(worn, _)| {
            let fits = world.figures.get(&self.figure.model, std::slice::from_ref(worn), &world.library.models).is_ok();
            (!fits, worn.skin.slot.clone())
        });
    }
}

/// The editor moves through a clip itself, so the clip must neither loop nor go on to another.
const HELD: Play = Play { fade: None, ending: Some(Ending::Hold) };

fn set_up(world: &mut World, model: &str, choices: &Choices) -> Result<(EntityRef, Arc<Figure>), Faults> {
    let subject = world.entity_named("subject")?;
    world.set_model(subject, Some(model))?;
    for skin in &choices.skins {
        _ = world.add_skin(subject, skin);
    }
    let figure = world.entities[subject].figure.clone().ok_or("the model shows nothing")?;
    Ok((subject, figure))
}

struct Floor {
    center: Vec3,
    radius: f32,
}

impl Floor {
    /// At y = 0, unless the model reaches below that.
    fn under(figure: &Figure) -> Self {
        let bounds = figure.model.bounds;
        if bounds.is_empty() {
            return Self { center: Vec3::ZERO, radius: 1.0 };
        }
        let radius = (bounds.size().length() * 0.62).max(1e-4);
        Self { center: bounds.center().with_y(bounds.min.y.min(0.0) - radius * 0.002), radius }
    }

    /// Lines a round length apart, through the model's origin.
    fn grid(&self) -> impl Iterator<Item = Line> {
        let step = 10f32.powf(self.radius.log10().round()) / 4.0;
        let (center, radius) = (self.center + Vec3::Y * self.radius * 0.001, self.radius);
        [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)].into_iter().flat_map(move |(across, along)| {
            let middle = center.dot(across);
            (-13..=13).filter_map(move |count| {
                let at = ((middle / step).round() + count as f32) * step;
                let (aside, color) = (at - middle, Color::WHITE.with_alpha(if at == 0.0 { 70 } else { 22 }));
                let (point, half) = (center + across * aside, along * (radius * radius - aside * aside).sqrt());
                (aside.abs() < radius).then_some(Line { from: point - half, to: point + half, color, on_top: false })
            })
        })
    }
}
