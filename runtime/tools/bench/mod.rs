//! `console bench`: how long each kind of work takes in a tick.

pub mod profile;
pub mod rewind_cost;

use std::time::Instant;

use serde::Serialize;

use crate::game::{Game, Stage};
use crate::player::Failure;
use crate::recording::Playthrough;
use crate::render::{Renderer, Stats};
use crate::world::World;

/// Milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
}

impl Spread {
    /// Each figure is one of the samples: the smallest that at least that share of them doesn't exceed.
    pub fn of(samples: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<f64> = samples.collect();
        sorted.sort_by(f64::total_cmp);
        let rank =
            |percent: usize| (sorted.len() * percent).div_ceil(100).checked_sub(1).map_or(0.0, |index| sorted[index]);
        Self { median: rank(50), p99: rank(99), worst: rank(100) }
    }
}

#[derive(Debug, Serialize)]
pub struct Times {
    pub tick: Spread,
    pub script: Spread,
    pub animation: Spread,
    pub world: Spread,
    /// The sum of the two below.
    pub render: Spread,
    /// The processor's share of a frame, as a window would draw it.
    pub prepare: Spread,
    /// The wait until that is drawn.
    pub gpu: Spread,
}

/// The counts are those of the last tick.
#[derive(Debug, Serialize)]
pub struct Report {
    pub ms: Times,
    pub triangles: usize,
    pub bones: usize,
    pub draw_calls: usize,
    /// Fewer than were asked for, if the cart quit.
    pub ticks: usize,
    pub threads: usize,
    pub adapter: Option<String>,
}

#[derive(Clone, Copy)]
enum Work {
    Script,
    Animation,
    World,
    Prepare,
    Gpu,
}

/// Shares one tick's time out among the kinds of work.
struct Stopwatch {
    nanoseconds: [u64; 5],
    running: (Work, Instant),
}

impl Stopwatch {
    fn turn_to(&mut self, work: Work) {
        let now = Instant::now();
        let (before, since) = std::mem::replace(&mut self.running, (work, now));
        self.nanoseconds[before as usize] += (now - since).as_nanos() as u64;
    }
}

/// Times ticks 1 to `play.ticks` of a game that stands at tick 0. With no renderer, every skeleton is posed instead.
pub fn measure(
    game: &mut Game,
    play: &Playthrough,
    mut renderer: Option<Renderer>,
    after_tick: impl Fn(),
) -> Result<Report, Failure> {
    let start = || Stopwatch { nanoseconds: [0; 5], running: (Work::World, Instant::now()) };
    game.interpolate_frames();
    // Tick 0 uploads the meshes and compiles the clips, which no later tick has to do.
    let (mut stats, mut samples) = (show(game, &mut renderer, &mut start())?, Vec::new());
    while (samples.len() as u64) < play.ticks && !game.has_quit() {
        play.feed(game);
        let mut watch = start();
        let mut begin = |stage| match stage {
            Stage::Script => watch.turn_to(Work::Script),
            Stage::Animation => watch.turn_to(Work::Animation),
            Stage::World => watch.turn_to(Work::World),
        };
        game.tick_in_stages(&mut begin)?;
        stats = show(game, &mut renderer, &mut watch)?;
        watch.turn_to(Work::World);
        samples.push(watch.nanoseconds);
        after_tick();
    }
    let Stats { triangles, bones, draw_calls } = stats.unwrap_or_else(|| count_all(&game.world()));
    let spread = |pick: &dyn Fn(&[u64; 5]) -> u64| Spread::of(samples.iter().map(|sample| pick(sample) as f64 / 1e6));
    let works = [Work::Script, Work::Animation, Work::World, Work::Prepare, Work::Gpu];
    let [script, animation, world, prepare, gpu] = works.map(|work| spread(&|sample| sample[work as usize]));
    let render = spread(&|sample| sample[Work::Prepare as usize] + sample[Work::Gpu as usize]);
    Ok(Report {
        ms: Times { tick: spread(&|sample| sample.iter().sum()), script, animation, world, render, prepare, gpu },
        triangles,
        bones,
        draw_calls,
        ticks: samples.len(),
        threads: game.world().animation.crowd.threads,
        adapter: renderer.as_ref().map(Renderer::adapter),
    })
}

fn show(game: &Game, renderer: &mut Option<Renderer>, watch: &mut Stopwatch) -> Result<Option<Stats>, Failure> {
    let Some(renderer) = renderer else {
        watch.turn_to(Work::Animation);
        game.world_mut().pose_all();
        return Ok(None);
    };
    watch.turn_to(Work::Prepare);
    let stats = renderer.draw(&game.frame().between_ticks(0.5))?;
    watch.turn_to(Work::Gpu);
    renderer.finish()?;
    Ok(Some(stats))
}

/// All that the entities have, in view or not.
fn count_all(world: &World) -> Stats {
    let mut stats = Stats::default();
    for figure in world.entities.iter().filter_map(|(_, body)| body.figure.as_ref()) {
        stats.triangles += figure.triangle_count(&[]);
        stats.bones += figure.rig.skeleton.len();
    }
    stats
}

#[cfg(test)]
mod tests {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::cell::Cell;

    use super::*;
    use crate::game::{Cart, Options};

    thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

    struct Counting;

    // SAFETY: all the work is the system's allocator's, and counting allocates nothing.
    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            ALLOCATIONS.set(ALLOCATIONS.get() + 1);
            unsafe { System.alloc(layout) }
        }

        unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
            unsafe { System.dealloc(memory, layout) }
        }
    }

    #[global_allocator]
    static ALLOCATOR: Counting = Counting;

    const WALKERS: &str = r#"
        local swing = {{t = 0, rotation_deg = {20, 0, 0}}, {t = 0.1, rotation_deg = {-20, 0, 0}}}
        local bones = {{name = "hips"}, {name = "thigh", parent = "hips"}, {name = "shin", parent = "thigh", position = {0, -1, 0}},
                       {name = "foot", parent = "shin", position = {0, -2, 0}}}
        local function build(name) mesh.model(name, {bones = bones, feet = {{bone = "foot"}}, parts = {{shape = "box", size = {1, 1, 1}}},
          animations = {walk = {loop = true, length = 0.2, tracks = {thigh = swing}, events = {{t = 0.1, name = "step"}}},
                        run = {loop = true, length = 0.2, tracks = {shin = swing}, stride = 1},
                        mix = {blend = {{anim = "walk", at = -1}, {anim = "run", at = 1}}}}}) end
        build("plain")
        bones[5] = {name = "tail", parent = "hips", spring = {}}
        build("fancy")
        local fly = scene.spawn{}
        kinds.walker = {update = function(e) e:move(0, 0, 0.01) e.anim = engine.tick % 8 < 4 and "walk" or "run" fly:move(0.1, 0, 0) end}
        for _ = 1, COUNT do
          scene.spawn{model = "plain", anim = "mix"}
          scene.spawn{parent = scene.spawn{kind = "walker", model = "plain", anim_fade = 0.05}, bone = "foot"}
          local e = scene.spawn{kind = "walker", model = "fancy"}
          e.grounded, e.foot_lock = true, true
          e:add_layer("top", {anim = "walk"})
          e:look_at("hips", fly)
        end"#;

    fn walkers(count: usize) -> (tempfile::TempDir, Game) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("main.lua"), WALKERS.replace("COUNT", &count.to_string())).unwrap();
        let cart = Cart::open(folder.path(), &mut Default::default()).unwrap();
        (folder, Game::start(&cart, Options::default()).unwrap())
    }

    fn idle(ticks: u64) -> Playthrough {
        Playthrough { ticks, ..Playthrough::default() }
    }

    fn steady_allocations(count: usize) -> usize {
        let (_folder, mut game) = walkers(count);
        game.world_mut().animation.crowd.threads = 1;
        let mut play = || {
            let before = ALLOCATIONS.get();
            assert!(measure(&mut game, &idle(24), None, || {}).is_ok_and(|report| report.bones == 13 * count));
            ALLOCATIONS.get() - before
        };
        play();
        play()
    }

    #[test]
    fn a_steady_tick_allocates_nothing_for_each_character() {
        let (few, many) = (steady_allocations(10), steady_allocations(210));
        assert!(few > 0 && many < few + 50, "{few} allocations with 30 characters, {many} with 630");
    }

    #[test]
    fn with_no_renderer_a_timed_tick_poses_every_skeleton() {
        let (_folder, mut game) = walkers(20);
        let posed = |game: &Game| {
            let world = game.world();
            world.entities.iter().filter(|(entity, body)| body.figure.is_some() && world.is_posed(*entity)).count()
        };
        game.tick().unwrap();
        assert!(posed(&game) < 60);
        assert!(measure(&mut game, &idle(3), None, || {}).is_ok());
        assert_eq!(posed(&game), 60);
    }

    #[test]
    fn a_spread_picks_samples_by_rank() {
        assert_eq!(Spread::of((1..=200).rev().map(f64::from)), Spread { median: 100.0, p99: 198.0, worst: 200.0 });
        assert_eq!(Spread::of([3.0, 1.0, 2.0].into_iter()), Spread { median: 2.0, p99: 3.0, worst: 3.0 });
        assert_eq!(Spread::of(std::iter::empty()), Spread { median: 0.0, p99: 0.0, worst: 0.0 });
    }
}
