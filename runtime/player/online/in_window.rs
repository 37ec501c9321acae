//! An online game in the window. The others play on, so its menus lie over a game that never stops.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use web_time::Duration;

use super::client::Client;
use super::play::Play;
use super::waiting;
use crate::frame::Frame;
use crate::game::Cart;
use crate::online::{RoomAddress, new_room_name};
use crate::platform;
use crate::platform::bindings::Command;
use crate::platform::event::Event;
use crate::player::devices::DeviceState;
use crate::player::frontend::Frontend;
use crate::player::menu::{Choice, Menu, MenuState};
use crate::player::playing::Playing;
use crate::player::states::{State, Transition};
use crate::player::touch::Control;
use crate::player::ui::TEXT;
use crate::player::{Failure, Plan, notices};
use crate::world::camera::Camera;
use crate::world::input::Input;

/// A shorter wait for the others passes without a word.
const NOTICEABLE: Duration = Duration::from_millis(500);

pub struct Online<'a> {
    cart: Cart,
    plan: &'a Plan,
    /// `None` until a room has been chosen.
    client: Option<Client<'a>>,
    menu: Option<MenuState>,
    latest: Arc<Frame>,
    devices: DeviceState,
    /// For the game at one machine that lies under this one.
    choice: Option<Rc<Cell<Choice>>>,
    /// Whether the devices play, and not a scenario or nobody.
    has_controls: bool,
    has_failed: bool,
}

impl<'a> Online<'a> {
    /// Straight into a room.
    pub fn join(front: &mut Frontend, cart: Cart, room: &str, plan: &'a Plan) -> Result<Self, Failure> {
        let client = Client::join(cart.clone(), plan.address_of(room, &cart)?, plan, false, front.terminal);
        if plan.is_released {
            front.shared_settings.keys.remove_developer_keys();
        }
        front.show_cart(&cart);
        let empty = Arc::new(Frame::new(cart.manifest.resolution, Camera::default()));
        Ok(Self { client: Some(client), ..Self::new(cart, plan, empty) })
    }

    /// From the menu of a game at one machine, which is told through `choice` whether it must start again.
    pub fn offer(front: &Frontend, cart: Cart, plan: &'a Plan, backdrop: Arc<Frame>, choice: Rc<Cell<Choice>>) -> Self {
        let menu = MenuState::new(Menu::for_rooms(front.default_settings()), backdrop.clone());
        Self { menu: Some(menu), choice: Some(choice), ..Self::new(cart, plan, backdrop) }
    }

    fn new(cart: Cart, plan: &'a Plan, latest: Arc<Frame>) -> Self {
        let (client, menu, devices, choice) = Default::default();
        Self { cart, plan, client, menu, latest, devices, choice, has_controls: false, has_failed: false }
    }

    /// A page has no terminal to go back to, so one that came by a link goes on to the game at one machine.
    fn leave(&mut self) -> Transition<'a> {
        if self.choice.is_some() || platform::HAS_FILES {
            return Transition::Pop;
        }
        let (cart, plan) = (self.cart.clone(), self.plan);
        self.has_failed = false;
        Transition::Replace(Box::new(move |front| Ok(Box::new(Playing::new(front, Ok(cart), plan, None, false)?))))
    }

    fn play(&self) -> Option<&Play<'a>> {
        self.client.as_ref()?.play.as_ref()
    }

    /// This machine's input or, while the devices do not play, one that nothing reads.
    fn with_input<T>(&mut self, change: impl FnOnce(&mut Input, &mut DeviceState) -> T) -> T {
        let play = self.client.as_mut().and_then(|client| client.play.as_mut()).filter(|_| self.has_controls);
        change(play.map_or(&mut Input::default(), |play| &mut play.input), &mut self.devices)
    }

    fn open_menu(&mut self, front: &mut Frontend, menu: Menu) {
        self.with_input(|input, devices| devices.let_go(front, input));
        self.menu = Some(MenuState::new(menu, self.latest.clone()));
    }

    fn game_menu(&self, front: &Frontend) -> Menu {
        Menu::new(&self.cart.manifest.title, front.default_settings()).in_online_game()
    }

    /// Says whether the player has left.
    fn obey_menu(&mut self, front: &mut Frontend, events: &[Event]) -> bool {
        let Some(state) = &mut self.menu else { return false };
        let choice = state.work(front, events);
        let (players, typed) = (Some(state.menu.players), state.menu.typed.trim());
        let server = self.plan.server_for(&self.cart).unwrap_or_default();
        let room = match choice {
            None => return false,
            Some(Choice::Quit) => return true,
            Some(Choice::MakeRoom) => new_room_name().map(|room| (room, players)),
            // A link may be pasted, but only its room is taken: no other server is ever contacted.
            Some(Choice::JoinRoom) => RoomAddress::parse(typed, Some(server)).map(|address| (address.room, None)),
            Some(_) => {
                self.menu = None;
                self.devices.resume(front);
                return false;
            }
        };
        match room {
            Ok((room, players)) => {
                let address = RoomAddress { server: server.into(), room, players, only_joins: players.is_none() };
                self.client = Some(Client::join(self.cart.clone(), address, self.plan, false, front.terminal));
                self.menu = None;
                self.devices.resume(front);
            }
            Err(why) => state.menu.news = Some(why),
        }
        false
    }

    /// Says whether the player asks for the menu.
    fn take_events(&mut self, front: &mut Frontend, events: &[Event]) -> bool {
        let size = self.latest.size;
        for (index, &event) in events.iter().enumerate() {
            let is_typing = self.with_input(|input, _| input.local().typing.is_on);
            let command = if is_typing { front.command_while_typing(event) } else { front.command(event) };
            let wants_menu = match command {
                Some(Command::Leave) if !front.window.system.is_captured() => true,
                Some(command) => {
                    self.obey(front, command);
                    false
                }
                None => self.with_input(|input, devices| devices.pass_on(front, event, size, input)),
            };
            front.touch.follow_device(event);
            if wants_menu {
                front.defer(&events[index + 1..]);
                return true;
            }
        }
        self.devices.is_start_held()
    }

    fn obey(&mut self, front: &mut Frontend, command: Command) {
        match (command, self.play()) {
            (Command::Leave, _) => self.devices.is_mouse_freed = true,
            (Command::Fullscreen, _) => front.window.system.toggle_fullscreen(),
            (Command::SaveScenario, Some(play)) => match play.keep_recording("") {
                Ok(news) => front.tell(&news),
                Err(why) => front.warn(&why.into()),
            },
            _ => front.tell("that key does nothing in an online game"),
        }
    }

    /// Gives the outcome, if the game has just ended.
    fn advance(&mut self, front: &mut Frontend) -> Option<Result<(), Failure>> {
        let client = self.client.as_mut().filter(|_| !self.has_failed)?;
        if let Some(play) = client.play.as_mut().filter(|play| !play.is_replaying()) {
            if !std::mem::replace(&mut self.has_controls, true) && self.menu.is_none() {
                front.controls.take_over(&mut play.input);
            }
            front.controls.follow_cart(&mut play.input);
            front.label_buttons(&mut play.input);
        }
        let ending = client.update();
        client.news.drain(..).for_each(|news| front.tell(&news));
        let Some(play) = &mut client.play else { return ending };
        self.choice.iter().for_each(|choice| choice.set(Choice::Superseded));
        front.play_sound(&std::mem::take(&mut play.sound), 1);
        let warnings = play.session.game.world_mut().warnings.take();
        front.warn_author(&warnings, self.plan);
        if ending.is_none() && std::mem::take(&mut play.has_changed) && !play.rollback.has_failed() {
            // Let go first, so that the crowd is changed in place.
            self.latest = Arc::new(Frame::new(self.latest.size, Camera::default()));
            match play.session.game.frame_for(play.player) {
                Ok(frame) => self.latest = Arc::new(frame),
                Err(faults) => return Some(Err(faults.into())),
            }
        }
        if std::mem::take(&mut play.wants_menu) && self.menu.is_none() {
            self.open_menu(front, self.game_menu(front));
        }
        ending
    }

    fn show_failure(&mut self, front: &mut Frontend, failure: &Failure) {
        let faults = failure.faults().unwrap_or_default();
        let is_of_cart = faults.iter().any(|fault| fault.place.is_some());
        let menu = if is_of_cart { Menu::for_fault(&faults) } else { Menu::for_ending(&faults) };
        self.open_menu(front, menu.in_online_game());
        let recording = self.play().filter(|_| is_of_cart).map(|play| play.session.named_recording(""));
        if let Some(state) = &mut self.menu {
            state.recording = recording;
        }
    }

    fn picture(&self) -> Arc<Frame> {
        match self.play().filter(|play| play.waiting_since.is_none() && !self.has_failed) {
            Some(play) => Arc::new(self.latest.between_ticks(play.pace.between_ticks())),
            None => self.latest.clone(),
        }
    }
}

impl<'a> State<'a> for Online<'a> {
    fn frame(&mut self, front: &mut Frontend, events: &[Event]) -> Result<Transition<'a>, Failure> {
        if self.menu.is_some() {
            if self.obey_menu(front, events) {
                return Ok(self.leave());
            }
        } else if self.take_events(front, events) {
            self.open_menu(front, self.game_menu(front));
        }
        match self.advance(front) {
            Some(Ok(())) => {
                front.toasts.add("the online game has ended", TEXT);
                return Ok(self.leave());
            }
            // Nobody waits to read why a run that was given a number of ticks has ended.
            Some(Err(failure)) if self.plan.ticks.is_some() => return Err(failure),
            Some(Err(failure)) => {
                self.has_failed = true;
                self.client.iter_mut().for_each(Client::leave);
                failure.faults().iter().for_each(front.terminal.faults);
                self.show_failure(front, &failure);
            }
            None => {}
        }
        let (is_playing, takes_name) = (self.menu.is_none(), self.menu.as_ref().is_some_and(|it| it.menu.takes_text()));
        self.with_input(|input, devices| {
            front.window.system.capture_pointer(is_playing && input.local().captured && !devices.is_mouse_freed);
            front.window.system.set_typing(takes_name || is_playing && input.local().typing.is_on);
            front.touch.wanted = Control::for_cart(input, &front.touch.buttons);
        });
        Ok(Transition::Stay)
    }

    fn draw(&mut self, front: &mut Frontend) -> Result<(), Failure> {
        let (frame, mut canvas) = (self.picture(), front.canvas());
        if let Some(state) = &mut self.menu {
            state.backdrop = frame;
            return state.draw(front);
        }
        match self.client.as_ref().map(|client| (client, &client.play)) {
            Some((client, None)) => {
                let leave_key = (!front.touch.is_shown).then(|| front.keys_for(Command::Leave));
                waiting::draw(&mut canvas, client, leave_key.as_deref());
            }
            Some((_, Some(play))) if play.waiting_since.is_some_and(|since| since.elapsed() > NOTICEABLE) => {
                let slowest: Vec<_> = play.rollback.slowest().map(|player| player.number().to_string()).collect();
                notices::badge(&mut canvas, &format!("waiting for player {}", slowest.join(" and player ")));
            }
            _ => {}
        }
        notices::composition(&mut canvas, front.window.system.composing());
        front.touch.draw(&mut canvas, &front.touch.layout(&front.surface(), frame.size));
        front.show(&frame, canvas, 44.0).map(drop)
    }

    fn finish(&mut self, front: &mut Frontend, _: &[Event]) -> Result<(), Failure> {
        self.devices.let_go(front, &mut Input::default());
        self.client.as_mut().map_or(Ok(()), Client::finish)?;
        if self.has_failed && self.choice.is_none() { Err(Failure::Reported) } else { Ok(()) }
    }
}
