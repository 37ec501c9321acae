//! A cart in the window: its input, the way to its menu, and what happens when files are saved.

mod commands;
mod inspector;
mod timeline;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use web_time::Instant;

use super::devices::DeviceState;
use super::frontend::Frontend;
use super::menu::{Choice, Menu, MenuState, Recording};
use super::online::Online;
use super::reload::{Effect, Reload};
use super::run::Run;
use super::session::{Replay, Session};
use super::states::{State, Transition};
use super::touch::Control;
use super::{Plan, overlays};
use crate::frame::Frame;
use crate::game::Cart;
use crate::platform;
use crate::platform::bindings::Command;
use crate::platform::event::{Event, MouseButton};
use crate::player::Failure;
use crate::source::Faults;
use crate::world::camera::Camera;
use crate::world::input::Input;
use inspector::Inspector;
use timeline::Timeline;

const SLOW_MOTION: usize = 4;
/// The size of the empty frame that stands in for a cart which has never loaded.
const NO_FRAME: [u32; 2] = [320, 240];

#[derive(Default)]
struct Switches {
    help: bool,
    help_page: usize,
    timings: bool,
    bones: bool,
    paused: bool,
    slow: bool,
}

pub struct Playing<'a> {
    plan: &'a Plan,
    live: Option<Box<dyn Reload>>,
    is_from_cart_menu: bool,
    seed: u64,
    run: Option<Run<'a>>,
    /// Why the files on the disk can't be played. The game waits, with its state.
    load_faults: Option<Faults>,
    on: Switches,
    timeline: Timeline,
    inspector: Option<Inspector>,
    /// In the overlay's pixels, and in the frame's.
    pointer: Vec2,
    pointer_in_frame: DVec2,
    /// The cart quit, its ticks ran out, or the player left.
    is_over: bool,
    menu_choice: Rc<Cell<Choice>>,
    devices: DeviceState,
    last_frame: Instant,
}

impl<'a> State<'a> for Playing<'a> {
    fn frame(&mut self, front: &mut Frontend, events: &[Event]) -> Result<Transition<'a>, Failure> {
        match self.menu_choice.take() {
            Choice::Restart | Choice::Superseded => self.restart(front)?,
            Choice::Quit => return Ok(self.leave()),
            Choice::Online if let Some(run) = &self.run => {
                front.defer(events);
                let (cart, choice) = (run.session.game.cart.clone(), Rc::clone(&self.menu_choice));
                return Ok(Transition::Push(Box::new(Online::offer(front, cart, self.plan, self.picture(), choice))));
            }
            _ => {}
        }
        for (index, &event) in events.iter().enumerate() {
            let is_free = !(self.on.help
                || self.replay_goal().is_some()
                || self.holds_mouse() && front.window.system.is_captured());
            let command = if self.is_typing() { front.command_while_typing(event) } else { front.command(event) };
            let wants_menu = match command {
                Some(Command::Leave) if is_free && self.is_from_cart_menu => return Ok(self.leave()),
                Some(Command::Leave) if is_free => true,
                Some(command) => self.obey(front, command).map(|()| false)?,
                None if self.work_tools(front, event) => false,
                None => self.pass_on(front, event),
            };
            front.touch.follow_device(event);
            if wants_menu {
                front.defer(&events[index + 1..]);
                return Ok(self.open_menu(front));
            }
        }
        // Asked before any tick, since the button may come up during a slow one.
        if self.devices.is_start_held() {
            return Ok(self.open_menu(front));
        }
        if let Some(cart) = self.live.as_mut().and_then(|live| live.was_saved().then(|| live.load())) {
            self.take(front, cart)?;
        }
        self.advance(front);
        // Nobody waits to mend a run that was given a number of ticks.
        let has_ended = |run: &Run| run.session.is_over() || self.plan.ticks.is_some() && run.fault.is_some();
        if self.run.as_ref().is_some_and(has_ended) {
            return Ok(self.leave());
        }
        let wants_menu = self.run.as_ref().is_some_and(Run::wants_menu);
        Ok(if wants_menu || self.final_fault(front).is_some() { self.open_menu(front) } else { Transition::Stay })
    }

    fn draw(&mut self, front: &mut Frontend) -> Result<(), Failure> {
        let began = Instant::now();
        let (frame, mut canvas) = (self.picture(), front.canvas());
        self.draw_overlays(front, &mut canvas);
        front.touch.draw(&mut canvas, &front.touch.layout(&front.surface(), frame.size));
        let stats = front.show(&frame, canvas, 44.0)?;
        if let Some(run) = self.run.as_mut().filter(|run| run.keeps_timings()) {
            run.timings.note_frame(began.elapsed(), stats);
        }
        Ok(())
    }

    fn resume(&mut self, front: &mut Frontend) {
        self.devices.resume(front);
        self.last_frame = Instant::now();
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
        front.window.system.set_typing(false);
        front.touch.wanted.clear();
        front.touch.forget_fingers();
        front.use_settings_of(None);
        front.fonts = None;
        let run = self.run.as_ref().filter(|_| self.menu_choice.get() != Choice::Superseded);
        run.map_or(Ok(()), |run| run.session.finish()).map_err(Failure::Call)?;
        let returns_to_menu = self.is_over && self.is_from_cart_menu;
        if self.fault().is_some() && !returns_to_menu { Err(Failure::Reported) } else { Ok(()) }
    }
}

impl<'a> Playing<'a> {
    pub fn new(
        front: &mut Frontend,
        cart: Result<Cart, Faults>,
        plan: &'a Plan,
        live: Option<Box<dyn Reload>>,
        is_from_cart_menu: bool,
    ) -> Result<Self, Failure> {
        if plan.is_released {
            front.shared_settings.keys.remove_developer_keys();
        }
        let mut playing = Self {
            plan,
            live,
            is_from_cart_menu,
            seed: choose_seed(plan, front),
            run: None,
            load_faults: None,
            on: Switches::default(),
            timeline: Timeline::default(),
            inspector: None,
            pointer: Vec2::ZERO,
            pointer_in_frame: DVec2::ZERO,
            is_over: false,
            menu_choice: Rc::default(),
            devices: DeviceState::default(),
            last_frame: Instant::now(),
        };
        playing.take(front, cart)?;
        Ok(playing)
    }

    fn fault(&self) -> Option<&Faults> {
        self.load_faults.as_ref().or_else(|| self.run.as_ref()?.fault.as_ref())
    }

    /// A fault that is not shown to an author, who would have a keyboard or files to mend.
    fn final_fault(&self, front: &Frontend) -> Option<&Faults> {
        self.fault().filter(|_| self.plan.is_released || front.touch.is_shown && self.live.is_none())
    }

    fn leave(&mut self) -> Transition<'a> {
        self.is_over = true;
        Transition::Pop
    }

    fn open_menu(&mut self, front: &mut Frontend) -> Transition<'a> {
        self.timeline = Timeline::default();
        with_input(&self.run, |input| {
            input.wants_menu = false;
            self.devices.let_go(front, input);
        });
        let title = self.run.as_ref().map_or("Marrow", |run| &run.session.game.cart.manifest.title);
        // A debugger drives a game at one machine only.
        let has_server =
            |run: &Run| self.plan.server_for(&run.session.game.cart).is_some() && self.plan.driver.is_none();
        let offers_online = self.run.as_ref().is_some_and(has_server);
        let (menu, recording) = match self.final_fault(front) {
            Some(faults) => (Menu::for_fault(faults), self.recording()),
            None => (Menu::new(title, front.default_settings()).offering_online(offers_online), None),
        };
        let choice = Rc::clone(&self.menu_choice);
        Transition::Push(Box::new(MenuState { recording, choice, ..MenuState::new(menu, self.picture()) }))
    }

    fn recording(&self) -> Option<Recording> {
        Some(self.run.as_ref()?.session.named_recording(""))
    }

    fn is_moving(&self) -> bool {
        let is_travelling = self.timeline.is_busy() || self.replay_goal().is_some();
        !self.on.paused && !self.on.help && self.fault().is_none() && !is_travelling
    }

    fn replay_goal(&self) -> Option<u64> {
        self.run.as_ref()?.replay_goal()
    }

    /// A click picks an entity only while the game is held, or shows its boxes.
    fn inspects(&self) -> bool {
        (self.on.paused || self.on.bones || self.timeline.is_busy()) && self.fault().is_none()
    }

    /// Says whether the event was for the timeline or the inspector alone.
    fn work_tools(&mut self, front: &Frontend, event: Event) -> bool {
        if let (Event::PointerAt(at), Some(run)) = (event, &self.run) {
            let (surface, size) = (front.surface(), run.session.game.world().resolution);
            let place = surface.fit(size, front.touch.layout(&surface, size).frame_room);
            (self.pointer, self.pointer_in_frame) = (surface.locate(at), place.to_frame(at));
        }
        if self.work_timeline(front, event) {
            return true;
        }
        let is_inspecting = self.inspects() && !self.holds_mouse();
        let on_panel =
            self.inspector.as_mut().filter(|it| is_inspecting && it.area(front.canvas().size).contains(self.pointer));
        match (event, on_panel, &self.run) {
            (Event::Wheel(notches), Some(inspector), _) => inspector.scroll(notches),
            (Event::MouseDown(_), Some(_), _) => {}
            (Event::MouseDown(MouseButton::Left), None, Some(run)) if is_inspecting => {
                let picked = inspector::pick(&mut run.session.game.world_mut(), self.pointer_in_frame);
                self.inspector =
                    picked.map(|entity| Inspector::new(entity, self.pointer.x < front.canvas().size.x / 2.0));
                return false;
            }
            _ => return false,
        }
        true
    }

    fn is_typing(&self) -> bool {
        self.is_moving() && with_input(&self.run, |input| input.local().typing.is_on)
    }

    fn holds_mouse(&self) -> bool {
        let wants_it = |run: &Run| run.session.game.world().input.local().captured && !run.session.is_replaying();
        self.is_moving() && !self.devices.is_mouse_freed && self.run.as_ref().is_some_and(wants_it)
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
        let (Some(run), Some(live)) = (&mut self.run, &mut self.live) else { return self.start(front, &cart, None) };
        match live.take_effect(&run.session.game.cart, &cart) {
            Effect::Nothing => {}
            Effect::NewAssets if run.reload(&cart, front) => front.tell("reloaded"),
            Effect::NewAssets | Effect::Restart => {
                // Another id is another game, with saves of its own.
                let replays = !self.plan.never_replays && run.session.game.cart.manifest.id == cart.manifest.id;
                let replay = run.take_replay().filter(|_| replays);
                self.start(front, &cart, replay)?;
            }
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

    fn start(&mut self, front: &mut Frontend, cart: &Cart, replay: Option<Replay>) -> Result<(), Failure> {
        self.inspector.iter_mut().for_each(Inspector::forget);
        if self.run.is_some() && !self.plan.is_released {
            let goal = replay.as_ref().map(|replay| format!(", and replaying to tick {}", replay.goal));
            front.tell(&format!("restarted{}", goal.unwrap_or_default()));
        }
        front.show_cart(cart);
        let session = Session::prepare(cart, self.plan, self.seed, false, front.terminal, replay.as_ref())?;
        self.run = Some(Run::begin(session, replay, front));
        self.last_frame = Instant::now();
        Ok(())
    }

    fn restart(&mut self, front: &mut Frontend) -> Result<(), Failure> {
        // An author wants the same game again, and a player a new one.
        if self.plan.is_released {
            self.seed = choose_seed(self.plan, front);
        }
        let running = self.run.as_ref().map(|run| Ok(run.session.game.cart.clone()));
        match self.live.as_ref().map(|live| live.load()).or(running) {
            Some(Ok(cart)) => self.start(front, &cart, None).map(|()| self.load_faults = None)?,
            Some(Err(faults)) => self.wait_for_mending(front, faults),
            None => {}
        }
        Ok(())
    }

    /// Gives a device's event to the game, and says whether it asks for the menu.
    fn pass_on(&mut self, front: &mut Frontend, event: Event) -> bool {
        let size = self.run.as_ref().map_or(NO_FRAME, |run| run.session.game.world().resolution);
        with_input(&self.run, |input| self.devices.pass_on(front, event, size, input))
    }

    fn advance(&mut self, front: &mut Frontend) {
        let (now, is_moving, inspects) = (Instant::now(), self.is_moving(), self.inspects());
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        if !is_moving {
            self.travel(elapsed, front);
            self.last_frame = Instant::now();
        }
        if let Some(run) = self.run.as_mut().filter(|_| is_moving) {
            run.pass(elapsed, if self.on.slow { SLOW_MOTION } else { 1 }, front);
        }
        if let (Some(inspector), Some(run)) = (&mut self.inspector, self.run.as_mut().filter(|_| inspects)) {
            inspector.follow(run, !is_moving && !self.timeline.is_busy() && run.replay_goal().is_none(), front);
        }
        front.window.system.capture_pointer(self.holds_mouse());
        front.window.system.set_typing(self.is_typing());
        front.touch.wanted = match self.fault() {
            Some(_) => vec![Control::Menu],
            None => with_input(&self.run, |input| Control::for_cart(input, &front.touch.buttons)),
        };
    }

    fn picture(&self) -> Arc<Frame> {
        let Some(run) = &self.run else { return Arc::new(Frame::new(NO_FRAME, Camera::default())) };
        // Hitboxes are known only at ticks, so with them on show nothing is drawn between two.
        let mut frame = run.frame(self.is_moving() && !self.on.bones);
        if self.on.bones {
            overlays::add_bones_and_hitboxes(Arc::make_mut(&mut frame), &mut run.session.game.world_mut());
            Arc::make_mut(&mut frame).add_gizmos(&run.session.game.world().gizmos);
        }
        if let Some(inspector) = self.inspector.as_ref().filter(|_| self.inspects()) {
            inspector.add_lines(Arc::make_mut(&mut frame), &mut run.session.game.world_mut());
        }
        frame
    }
}

/// The game's input or, while no game listens to the devices, one that nothing reads.
fn with_input<T>(run: &Option<Run>, change: impl FnOnce(&mut Input) -> T) -> T {
    match run.as_ref().filter(|run| !run.session.is_replaying()) {
        Some(run) => change(&mut run.session.game.world_mut().input),
        None => change(&mut Input::default()),
    }
}

fn choose_seed(plan: &Plan, front: &Frontend) -> u64 {
    plan.seed.unwrap_or_else(|| {
        let seed = platform::random_seed();
        (front.terminal.note)(&format!("seed {seed}"));
        seed
    })
}
