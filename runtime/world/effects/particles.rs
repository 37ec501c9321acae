//! The live particles. They have their own random number generator, so they never change a game.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Vec3, Vec4};

use crate::anim::INSTANT;
use crate::assets::effects::particles::{MOST_PARTICLES, Particles, Shape};
use crate::assets::scene::view::unit;

#[derive(Clone, Debug)]
pub struct ParticlePool {
    particles: Vec<Particle>,
    rng: Rng,
}

#[derive(Clone, Debug)]
struct Particle {
    kind: Arc<Particles>,
    position: Vec3,
    /// In the last tick.
    moved: Vec3,
    velocity: Vec3,
    age: f64,
    life: f32,
    tint: Vec4,
    layer: i32,
}

/// Where particles come from, and which.
pub struct Emitter<'a> {
    pub kind: &'a Arc<Particles>,
    pub matrix: Affine3A,
    pub tint: Vec4,
    pub layer: i32,
}

impl Particle {
    /// Exact for steady gravity and drag, so a path is the same at every tick rate.
    fn fly(&mut self, seconds: f32) {
        let (pull, drag) = (self.kind.acceleration, self.kind.drag);
        // The integrals of e^(−drag·t) over the step, once and twice.
        let (once, twice) = if drag * seconds < 1e-3 {
            (seconds * (1.0 - drag * seconds / 2.0), seconds * seconds / 2.0)
        } else {
            let once = -libm::expm1f(-drag * seconds) / drag;
            (once, (seconds - once) / drag)
        };
        self.moved = self.velocity * once + pull * twice;
        self.position += self.moved;
        self.velocity = self.velocity * (1.0 - drag * once) + pull * once;
    }
}

impl ParticlePool {
    pub fn new(seed: u64) -> Self {
        Self { particles: Vec::new(), rng: Rng::with_seed(seed ^ u64::from_be_bytes(*b"particle")) }
    }

    pub fn len(&self) -> usize {
        self.particles.len()
    }

    pub fn clear(&mut self) {
        self.particles.clear();
    }

    pub fn advance(&mut self, dt: f64) {
        self.particles.retain_mut(|particle| {
            particle.age += dt;
            particle.fly(dt as f32);
            particle.age + INSTANT < f64::from(particle.life) && particle.position.is_finite()
        });
    }

    pub fn burst(&mut self, emitter: &Emitter) {
        for _ in 0..self.room_for(emitter.kind.count as usize) {
            self.add(emitter);
        }
    }

    /// Spreads `count` over the tick, and over the emitter's way from `from`, so that a fast one leaves no clumps.
    pub fn stream(&mut self, emitter: &Emitter, count: usize, from: Vec3, dt: f32) {
        let (count, back) = (self.room_for(count), from - Vec3::from(emitter.matrix.translation));
        for number in 0..count {
            let (earlier, particle) = (number as f32 / count as f32, self.add(emitter));
            particle.position += back * earlier;
            particle.fly(dt * earlier);
            particle.moved -= back * (1.0 - earlier);
        }
    }

    fn room_for(&self, count: usize) -> usize {
        count.min(MOST_PARTICLES as usize - self.particles.len())
    }

    fn add(&mut self, &Emitter { kind, matrix, tint, layer }: &Emitter) -> &mut Particle {
        let axis = Some(unit(matrix.transform_vector3(kind.direction))).filter(|axis| axis.is_normalized());
        let velocity = self.within_cone(axis.unwrap_or(kind.direction), kind.spread) * self.between(kind.speed);
        let scatter = self.within_cone(Vec3::Y, 180.0) * kind.radius * libm::cbrtf(self.rng.f32());
        let (position, life) = (Vec3::from(matrix.translation) + scatter, self.between(kind.life));
        let (kind, moved) = (kind.clone(), Vec3::ZERO);
        self.particles.push_mut(Particle { kind, position, moved, velocity, age: 0.0, life, tint, layer })
    }

    fn between(&mut self, [least, most]: [f32; 2]) -> f32 {
        least + (most - least) * self.rng.f32()
    }

    /// Every direction within `degrees` of the axis is as likely.
    fn within_cone(&mut self, axis: Vec3, degrees: f32) -> Vec3 {
        let along = self.between([libm::cosf(degrees.min(180.0).to_radians()), 1.0]);
        let ((sine, cosine), (right, up)) = (libm::sincosf(TAU * self.rng.f32()), axis.any_orthonormal_pair());
        axis * along + (right * cosine + up * sine) * (1.0 - along * along).max(0.0).sqrt()
    }

    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.particles.iter().map(|&Particle { ref kind, position, moved, age, life, tint, layer, .. }| {
            let spent = age as f32 / life;
            let (size, color) = (kind.size.at(spent), kind.color.at(spent) * tint);
            Sprite { position, moved, size, color, shape: kind.shape, additive: kind.additive, layer }
        })
    }
}

/// A particle.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub position: Vec3,
    /// How far it has come since the tick before.
    pub moved: Vec3,
    pub size: f32,
    pub color: Vec4,
    pub shape: Shape,
    pub additive: bool,
    pub layer: i32,
}
