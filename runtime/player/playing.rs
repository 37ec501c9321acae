//! A cart in the window: the console's keys, and what happens when files are saved.

use std::path::Path;
use std::sync::Arc;

use web_time::Instant;

use super::frontend::Frontend;
use super::outputs::new_output;
use super::reload::{Effect, Reload};
use super::run::Run;
use super::session::Session;
use super::states::{State, Transition};
use super::ui::Canvas;
use super::{Plan, notices, overlays};
use crate::frame::Frame;
use crate::game::Cart;
use crate::platform;
use crate::platform::bindings::Command;
use crate::platform::event::Event;
use crate::player::Failure;
use crate::render::Viewport;
use crate::source::Faults;
use crate::world::camera::Camera;
use crate::world::input::Input;

const SLOW_MOTION: usize = 4;

#[derive(Default)]
struct Switches {
    help: bool,
    timings: bool,
    bones: bool,
    paused: bool,
    slow: bool,
    /// The player has taken the mouse back from a cart that captures it, until the next click.
    mouse_freed: bool,
}

pub struct Playing<'a> {
    plan: &'a Plan,
    live: Option<Box<dyn Reload>>,
    has_menu: bool,
    seed: u64,
    run: Option<Run<'a>>,
    /// Why the files on the disk can't be played. The game waits, with its state.
    load_faults: Option<Faults>,
    on: Switches,
    /// The cart quit, its ticks ran out, or the player left for the menu.
    is_over: bool,
    last_frame: Instant,
}

impl<'a> State<'a> for Playing<'a> {
    fn frame(&mut self, front: &mut Frontend, events: &[Event]) -> Result<Transition<'a>, Failure> {
        for &event in events {
            match front.command(event) {
                Some(Command::Leave) if self.has_menu && !self.holds_mouse() && !self.on.help => {
                    self.is_over = true;
                    return Ok(Transition::Pop);
                }
                Some(command) => self.obey(front, command)?,
                None => self.pass_on(front, event),
            }
        }
        if let Some(cart) = self.live.as_mut().and_then(|live| live.was_saved().then(|| live.load())) {
            self.take(front, cart)?;
        }
        self.advance(front);
        // Nobody waits to mend a run that was given a number of ticks.
        let has_ended = |run: &Run| run.session.is_over() || self.plan.ticks.is_some() && run.fault.is_some();
        self.is_over = self.run.as_ref().is_some_and(has_ended);
        Ok(if self.is_over { Transition::Pop } else { Transition::Stay })
    }

    fn draw(&mut self, front: &mut Frontend) -> Result<(), Failure> {
        let began = Instant::now();
        let (frame, mut canvas) = (self.picture(), front.canvas());
        self.draw_overlays(front, &mut canvas);
        let stats = front.show(&frame, canvas, 26.0)?;
        self.run.iter_mut().for_each(|run| run.timings.note_frame(began.elapsed(), stats));
        Ok(())
    }

    fn finish(&mut self, front: &mut Frontend, events: &[Event]) -> Result<(), Failure> {
        for &event in events {
            if let Some(command @ (Command::SaveScenario | Command::SaveGif | Command::Screenshot)) =
                front.command(event)
            {
                self.save(front, command);
            }
        }
        front.window.system.capture_pointer(false);
        self.run.as_ref().map_or(Ok(()), |run| run.session.finish()).map_err(Failure::Call)?;
        let returns_to_menu = self.is_over && self.has_menu;
        if self.fault().is_some() && !returns_to_menu { Err(Failure::Reported) } else { Ok(()) }
    }
}

impl<'a> Playing<'a> {
    pub fn new(
        front: &mut Frontend,
        cart: Result<Cart, Faults>,
        plan: &'a Plan,
        live: Option<Box<dyn Reload>>,
        has_menu: bool,
    ) -> Result<Self, Failure> {
        let seed = plan.seed.unwrap_or_else(|| {
            let seed = platform::random_seed();
            (front.terminal.note)(&format!("seed {seed}"));
            seed
        });
        let (on, last_frame) = (Switches::default(), Instant::now());
        let mut playing =
            Self { plan, live, has_menu, seed, run: None, load_faults: None, on, is_over: false, last_frame };
        playing.take(front, cart)?;
        Ok(playing)
    }

    fn fault(&self) -> Option<&Faults> {
        self.load_faults.as_ref().or_else(|| self.run.as_ref()?.fault.as_ref())
    }

    fn is_moving(&self) -> bool {
        !self.on.paused && !self.on.help && self.fault().is_none()
    }

    fn holds_mouse(&self) -> bool {
        let wants_it = |run: &Run| run.session.game.world().input.captured && !run.session.is_replaying();
        self.is_moving() && !self.on.mouse_freed && self.run.as_ref().is_some_and(wants_it)
    }

    /// Goes on with the cart as it now is on the disk.
    fn take(&mut self, front: &mut Frontend, cart: Result<Cart, Faults>) -> Result<(), Failure> {
        let cart = match cart {
            Ok(cart) => cart,
            Err(faults) => {
                self.wait_for_mending(front, faults);
                return Ok(());
            }
        };
        self.load_faults = None;
        let (Some(run), Some(live)) = (&mut self.run, &mut self.live) else { return self.start(front, &cart) };
        match live.take_effect(&run.session.game.cart, &cart) {
            Effect::Nothing => {}
            Effect::NewAssets if run.reload(&cart, front) => front.tell("reloaded"),
            Effect::NewAssets | Effect::Restart => self.start(front, &cart)?,
        }
        self.last_frame = Instant::now();
        Ok(())
    }

    fn wait_for_mending(&mut self, front: &Frontend, faults: Faults) {
        if self.load_faults.as_ref() != Some(&faults) {
            (front.terminal.faults)(&faults);
        }
        self.load_faults = Some(faults);
    }

    fn start(&mut self, front: &mut Frontend, cart: &Cart) -> Result<(), Failure> {
        if self.run.is_some() {
            front.tell("restarted");
        }
        front.window.set_title(&cart.manifest.title);
        let session = Session::prepare(cart, self.plan, self.seed, false, front.terminal)?;
        self.run = Some(Run::begin(session, front));
        self.last_frame = Instant::now();
        Ok(())
    }

    /// Gives a device's event to the game. While none listens, the controls still follow what is held.
    fn pass_on(&mut self, front: &mut Frontend, event: Event) {
        match event {
            Event::Focus(has_focus) => self.on.mouse_freed = !has_focus,
            Event::MouseDown(_) => self.on.mouse_freed = false,
            _ => {}
        }
        let Some(run) = &self.run else { return front.controls.handle(event, |at| at, &mut Input::default()) };
        let is_replaying = run.session.is_replaying();
        let (mut world, mut unheard) = (run.session.game.world_mut(), Input::default());
        let place = Viewport::fit(world.resolution, front.window.size());
        let input = if is_replaying { &mut unheard } else { &mut world.input };
        front.controls.handle(event, |at| place.to_frame(at), input);
    }

    fn obey(&mut self, front: &mut Frontend, command: Command) -> Result<(), Failure> {
        match command {
            Command::Help => self.on.help ^= true,
            Command::Timings => self.on.timings ^= true,
            Command::Bones => self.on.bones ^= true,
            Command::Pause => self.on.paused ^= true,
            Command::SlowMotion => self.on.slow ^= true,
            Command::Fullscreen => front.window.system.toggle_fullscreen(),
            Command::Leave if self.on.help => self.on.help = false,
            Command::Leave => self.on.mouse_freed = true,
            Command::Step => {
                self.on.paused = true;
                self.run.iter_mut().filter(|_| self.load_faults.is_none()).for_each(|run| run.step(front));
            }
            Command::Restart => {
                let running = self.run.as_ref().map(|run| Ok(run.session.game.cart.clone()));
                match self.live.as_ref().map(|live| live.load()).or(running) {
                    Some(Ok(cart)) => self.start(front, &cart).map(|()| self.load_faults = None)?,
                    Some(Err(faults)) => self.wait_for_mending(front, faults),
                    None => {}
                }
            }
            Command::SaveScenario | Command::SaveGif | Command::Screenshot => self.save(front, command),
        }
        Ok(())
    }

    fn save(&mut self, front: &mut Frontend, command: Command) {
        let (frame, Some(run)) = (self.picture(), &self.run) else { return };
        let path = |extension| new_output(&run.session.game.cart.files, extension);
        match command {
            Command::SaveScenario if !platform::HAS_FILES => {
                let name = format!("{}.json", run.session.game.cart.files.name());
                let text = run.session.recording_text(Path::new(&name));
                match platform::storage::offer_file(&name, text.as_bytes()) {
                    Ok(news) => front.tell(&news),
                    Err(why) => front.warn(&why.into()),
                }
            }
            _ if !platform::HAS_FILES => front.tell("pictures are saved by the desktop's player only"),
            Command::SaveScenario => {
                let path = path("json");
                front.tell_saved(&path, run.session.save_recording(&path));
            }
            Command::Screenshot => front.screenshot(&frame, &path("png")),
            _ => front.begin_gif(&run.recent, path("gif")),
        }
    }

    fn advance(&mut self, front: &mut Frontend) {
        let (now, is_moving) = (Instant::now(), self.is_moving());
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        if let Some(run) = self.run.as_mut().filter(|_| is_moving) {
            run.pass(elapsed, if self.on.slow { SLOW_MOTION } else { 1 }, front);
        }
        front.window.system.capture_pointer(self.holds_mouse());
    }

    fn picture(&self) -> Arc<Frame> {
        let Some(run) = &self.run else { return Arc::new(Frame::new([320, 240], Camera::default())) };
        // Hitboxes are known only at ticks, so with them on show nothing is drawn between two.
        let mut frame = run.frame(self.is_moving() && !self.on.bones);
        if self.on.bones {
            overlays::add_bones_and_hitboxes(Arc::make_mut(&mut frame), &mut run.session.game.world_mut());
        }
        frame
    }

    fn draw_overlays(&self, front: &Frontend, canvas: &mut Canvas) {
        if let Some(faults) = self.fault() {
            notices::fault_screen(canvas, faults, &self.advice(front));
        } else if let Some(run) = &self.run {
            // The key turns over whatever the cart has asked for.
            if self.on.timings != run.session.game.world().shows_timings {
                run.timings.draw(canvas, &run.session.game);
            }
            let states = [
                self.on.paused.then(|| format!("paused at tick {}", run.session.tick_number())),
                self.on.slow.then(|| "slow motion".into()),
                run.session.is_replaying().then(|| "▶ scenario".into()),
                front.is_making_gif().then(|| "making a GIF".into()),
            ];
            let states: Vec<String> = states.into_iter().flatten().collect();
            if !states.is_empty() {
                notices::badge(canvas, &states.join(", "));
            }
        }
        if self.on.help {
            overlays::keys(canvas, front.controls.settings());
        }
    }

    fn advice(&self, front: &Frontend) -> String {
        let [restart, record] = [Command::Restart, Command::SaveScenario].map(|it| front.keys_for(it));
        let how = match self.live.as_ref().is_some_and(|live| live.can_change()) {
            true => "Mend the file and save it, and the game goes on.".to_owned(),
            false => format!("{restart} starts again."),
        };
        if self.load_faults.is_some() { how } else { format!("{how} {record} saves the way here as a scenario.") }
    }
}
