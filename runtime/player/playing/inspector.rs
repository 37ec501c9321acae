//! The entity that has been clicked: a panel of all that it is now, and the paths of its joints.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2, Vec3, vec2};

use crate::assets::color::Color;
use crate::frame::{Frame, Line};
use crate::game::Game;
use crate::player::frontend::Frontend;
use crate::player::run::Run;
use crate::player::ui::{ACCENT, Area, CELL, COOL, Canvas, DIM, PAD, TEXT, room_in, shortened};
use crate::script::debug::Variable;
use crate::source::short;
use crate::world::{EntityRef, Inherited, Transforms, World};

/// A rig with more has fingers, whose paths would hide the rest.
const MOST_JOINTS: usize = 32;
const NAME_COLUMNS: usize = 15;
const VALUE_COLUMNS: usize = 18;
const LINE: f32 = CELL.y;
/// These fields come first, and `x`, `y` and `z` say nothing that `position` does not.
const LEADING: [&str; 5] = ["model", "position", "rotation", "anim", "anim_time"];
const LEFT_OUT: [&str; 7] = ["x", "y", "z", "id", "name", "alive", "state"];

/// A name, its value, and the colour of the name.
type Row = (String, String, Color);

pub struct Inspector {
    /// It outlasts a replay into new code, which an [`EntityRef`] would not.
    id: u64,
    /// By tick, for about the last second.
    joints: BTreeMap<u64, Vec<Vec3>>,
    /// The rows, and the world and tick that they were read from.
    rows: (Vec<Row>, Option<(u64, u64)>),
    scroll: usize,
    /// Away from where the click was.
    is_on_right: bool,
}

/// The nearest entity on show whose box is under a point of the frame.
pub fn pick(world: &mut World, pixel: DVec2) -> Option<EntityRef> {
    let (origin, direction) = world.camera().ray(pixel, world.resolution);
    let all = world.entities.refs();
    let entry = |entity| {
        let own = &world.entities[entity];
        Inherited::along_chain(&world.entities, entity).filter(|_| own.figure.is_some())?;
        let (bounds, inward) = (world.local_box(entity)?, world.matrix(entity).inverse());
        let (from, along) = (inward.transform_point3(origin.as_vec3()), inward.transform_vector3(direction.as_vec3()));
        let [near, far] = [bounds.min, bounds.max].map(|corner| (corner - from) / along);
        let (enters, leaves) = (near.min(far).max_element(), near.max(far).min_element());
        // By where the ray leaves, so that a room or a hill does not hide what stands inside its box.
        (enters <= leaves && leaves > 0.0).then_some((leaves, entity))
    };
    all.into_iter().filter_map(entry).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entity)| entity)
}

impl Inspector {
    pub fn new(entity: EntityRef, is_on_right: bool) -> Self {
        Self { id: entity.id, joints: BTreeMap::new(), rows: Default::default(), scroll: 0, is_on_right }
    }

    /// For a run in which the same ticks may differ.
    pub fn forget(&mut self) {
        self.joints.clear();
    }

    pub fn scroll(&mut self, notches: f64) {
        self.scroll =
            self.scroll.saturating_add_signed((-3.0 * notches) as isize).min(self.rows.0.len().saturating_sub(1));
    }

    /// Call it once a frame. With `may_revisit`, it plays the last second again if it has not seen that.
    pub fn follow(&mut self, run: &mut Run, may_revisit: bool, front: &mut Frontend) {
        let (tick, second) = (run.session.tick_number(), u64::from(run.session.game.world().clock.rate));
        let first = tick.saturating_sub(second);
        self.joints.retain(|known, _| (first..=tick).contains(known));
        self.note_joints(&run.session.game);
        if may_revisit && (self.joints.len() as u64) <= tick - first {
            run.revisit(second, |run| self.note_joints(&run.session.game), front);
        }
        let moment = Some((run.session.game.world().id.number(), tick));
        if self.rows.1 != moment {
            self.rows = (self.read_rows(&run.session.game), moment);
        }
    }

    fn note_joints(&mut self, game: &Game) {
        let mut world = game.world_mut();
        let places = world.entities.with_id(self.id).map(|entity| {
            let (matrix, bones) = (world.matrix(entity), world.bones(entity));
            let joints = bones.iter().take(MOST_JOINTS).map(|bone| bone.affine().translation.into());
            [Vec3::ZERO].into_iter().chain(joints).map(|joint| matrix.transform_point3(joint)).collect()
        });
        self.joints.insert(world.clock.tick, places.unwrap_or_default());
    }

    fn read_rows(&self, game: &Game) -> Vec<Row> {
        let Some(entity) = game.world().entities.with_id(self.id) else {
            return vec![(format!("entity {}", self.id), "is not there in this tick".into(), ACCENT)];
        };
        let row = |color| move |it: &Variable| (it.name.clone(), it.rounded_summary(), color);
        let (mut fields, state) = game.script.look_without_effect(|paused| {
            let fields = paused.entity(entity).map(|entity| entity.children()).unwrap_or_default();
            let state = fields.iter().filter(|it| it.name == "state").flat_map(Variable::children);
            let state: Vec<Row> = state.map(|it| row(ACCENT)(&it)).collect();
            (fields.iter().filter(|it| !LEFT_OUT.contains(&&*it.name)).map(row(DIM)).collect::<Vec<Row>>(), state)
        });
        fields.retain(|(_, value, _)| value != "{}");
        let leading: Vec<Row> = fields.extract_if(.., |(name, ..)| LEADING.contains(&&**name)).collect();
        let in_machine: Vec<Row> = fields.extract_if(.., |(name, ..)| name == "anim_state").collect();
        [leading, in_machine, motion_rows(&game.world(), entity), state, fields].concat()
    }

    pub fn area(&self, canvas: Vec2) -> Area {
        // On the right it lies under the badge.
        let top = if self.is_on_right { 4.0 * PAD + 2.0 } else { PAD };
        let room = ((super::timeline::panel(canvas).corner.y - top - 3.0 * PAD) / LINE) as usize;
        let rows = (self.rows.0.len() - self.scroll.min(self.rows.0.len()) + 1).min(room);
        let longest = self.rows.0.iter().map(|(_, value, _)| value.chars().count()).max().unwrap_or(0);
        let width = ((NAME_COLUMNS + longest.min(VALUE_COLUMNS)) as f32 * CELL.x + 2.0 * PAD).min(canvas.x * 0.6);
        Area::new(
            if self.is_on_right { canvas.x - width - PAD } else { PAD },
            top,
            width,
            rows as f32 * LINE + 2.0 * PAD,
        )
    }

    pub fn draw(&self, canvas: &mut Canvas, world: &World) {
        let area = self.area(canvas.size);
        let (inner, entity) = (area.grown(-PAD), world.entities.with_id(self.id));
        let (columns, room) = (room_in(inner.size.x), (inner.size.y / LINE) as usize);
        canvas.panel(area);
        let title = entity.and_then(|entity| world.entities[entity].name()).map_or("entity", |name| name);
        canvas.write(inner.corner, &shortened(&format!("{title}, id {}", self.id), columns), TEXT);
        for (line, (name, value, color)) in (1..room).zip(self.rows.0.iter().skip(self.scroll)) {
            let at = inner.corner + vec2(0.0, line as f32 * LINE + 2.0);
            canvas.write(at, &shortened(name, NAME_COLUMNS - 1), *color);
            let value = shortened(value, columns.saturating_sub(NAME_COLUMNS));
            canvas.write(at + vec2(NAME_COLUMNS as f32 * CELL.x, 0.0), &value, TEXT);
        }
    }

    /// Its box, and paths that fade with their age.
    pub fn add_lines(&self, frame: &mut Frame, world: &mut World) {
        let Some(entity) = world.entities.with_id(self.id) else { return };
        world.local_box(entity).into_iter().for_each(|bounds| frame.add_box(bounds, &world.matrix(entity), ACCENT));
        for ((_, before), (tick, after)) in self.joints.iter().zip(self.joints.iter().skip(1)) {
            let age = world.clock.tick.saturating_sub(*tick) as f32 / world.clock.rate as f32;
            let color = COOL.with_alpha((255.0 - 200.0 * age) as u8);
            frame.lines.extend(before.iter().zip(after).map(|(&from, &to)| Line { from, to, color, on_top: true }));
        }
    }
}

/// Its machine's parameters, and its layers from the top down.
fn motion_rows(world: &World, entity: EntityRef) -> Vec<Row> {
    let parameters = world.parameters(entity).map(|(name, value)| (format!(" {name}"), short(value).to_string(), COOL));
    let layers = world.animator(entity).layers().iter().rev().filter_map(|layer| {
        let playing = layer.playing()?;
        let (clip, time, weight) = (playing.cursor.name()?, short(playing.cursor.seconds()), short(playing.weight));
        Some((format!("+{}", layer.name), format!("{clip} {time} s, weight {weight}"), COOL))
    });
    parameters.chain(layers).collect()
}
