//! The built-in carts as a row of cards, with the chosen one playing behind them.

use std::sync::Arc;
use std::time::Instant;

use glam::{Vec2, vec2};
use image::imageops;

use crate::assets::color::Color;
use crate::assets::texture::Texture;
use crate::frame::Frame;
use crate::game::{Cart, Game, Options};
use crate::platform::Pace;
use crate::platform::bindings::Command;
use crate::platform::event::Event;
use crate::player::Failure;
use crate::player::frontend::Frontend;
use crate::player::playing::Playing;
use crate::player::states::{self, Opening, State, Transition, no_window};
use crate::player::ui::shortened;
use crate::player::ui::{ACCENT, Area, CELL, Canvas, DIM, EDGE, INK, PAD, TEXT, room_in, width_of, wrapped};
use crate::player::{NO_DISPLAY, Plan, Terminal};
use crate::source::{Faults, Files, built_in};
use crate::world::camera::Camera;
use crate::world::hud::{Align, TextStyle, TexturedRect};
use crate::world::input::{Button, Input, Player};

const TITLE: &str = "Marrow";
/// The one to start with. The rest follow by name.
const FIRST: &str = "hero";
const CARD: [u32; 2] = [56, 42];
const CARD_STEP: f32 = CARD[0] as f32 + 8.0;
const MARGIN: f32 = 14.0;
/// Ticks played before a card's picture is taken, so that what fades or walks in is there.
const WARM_UP: usize = 45;
const WORDMARK: [&str; 7] = [
    "##   ##  ####  #####  #####   ####  ##   ##",
    "### ### ##  ## ##  ## ##  ## ##  ## ##   ##",
    "####### ##  ## ##  ## ##  ## ##  ## ##   ##",
    "## # ## ###### #####  #####  ##  ## ## # ##",
    "##   ## ##  ## ## ##  ## ##  ##  ## #######",
    "##   ## ##  ## ##  ## ##  ## ##  ## ### ###",
    "##   ## ##  ## ##  ## ##  ##  ####  ##   ##",
];

/// Offers the built-in carts, and plays those that are chosen.
pub fn show(plan: &Plan, terminal: Terminal) -> Result<(), Failure> {
    let opening = Opening { title: TITLE, frame_size: [320, 240], terminal };
    states::run(opening, |_| Ok(Menu::of_built_in_carts(plan)))
        .map_err(|error| no_window(error, &format!("this folder is not a cart, and {NO_DISPLAY}")))?
}

struct Card {
    name: &'static str,
    /// The comment that its `main.lua` starts with.
    blurb: String,
    /// Loaded when the card first has its turn.
    preview: Option<Result<Game, Faults>>,
    picture: Option<Arc<Texture>>,
}

impl Card {
    fn new(name: &'static str) -> Self {
        let main = String::from_utf8_lossy(built_in::file(&format!("carts/{name}/main.lua")).unwrap_or_default());
        Self { name, blurb: first_sentence(&main), preview: None, picture: None }
    }

    fn cart(&self) -> Result<Cart, Faults> {
        Cart::load(Files::built_in(self.name), &mut Faults::default())
    }

    /// Plays the cart with nobody at the controls, and unheard.
    fn play(&mut self, ticks: usize) {
        let mut preview = self.preview.take().unwrap_or_else(|| Game::start(&self.cart()?, Options::default()));
        if let Ok(game) = &mut preview
            && let Err(faults) = (0..ticks).try_for_each(|_| game.tick())
        {
            preview = Err(faults);
        }
        self.preview = Some(preview);
    }

    /// Without its HUD.
    fn frame(&self, size: [u32; 2]) -> Frame {
        let Some(game) = self.game() else { return Frame::new(size, Camera::default()) };
        let own_size = std::mem::replace(&mut game.world_mut().resolution, size);
        let frame = Frame { hud: Default::default(), ..game.frame() };
        game.world_mut().resolution = own_size;
        frame
    }

    fn game(&self) -> Option<&Game> {
        self.preview.as_ref()?.as_ref().ok()
    }
}

fn first_sentence(lua: &str) -> String {
    let comment: Vec<_> = lua.lines().map_while(|line| line.strip_prefix("--")).map(str::trim).collect();
    comment.join(" ").split_inclusive(". ").next().unwrap_or_default().trim().into()
}

pub struct Menu<'a> {
    /// For the carts that are chosen.
    plan: &'a Plan,
    cards: Vec<Card>,
    chosen: usize,
    /// The first card on show, where they don't all fit.
    scrolled: usize,
    input: Input,
    pace: Pace,
    last_frame: Instant,
}

impl<'a> State<'a> for Menu<'a> {
    fn frame(&mut self, front: &mut Frontend, events: &[Event]) -> Result<Transition<'a>, Failure> {
        if self.cards.is_empty() {
            return Ok(Transition::Pop);
        }
        for &event in events {
            match front.command(event) {
                Some(Command::Leave) => return Ok(Transition::Pop),
                Some(Command::Fullscreen) => front.window.system.toggle_fullscreen(),
                _ if self.steer(event, front) => {
                    // The game must not start with the button that chose it held down.
                    front.controls.release_all(&mut self.input);
                    let cart = self.cards[self.chosen].cart()?;
                    return Ok(Transition::Push(Box::new(Playing::new(front, Ok(cart), self.plan, None, true)?)));
                }
                _ => {}
            }
        }
        self.picture_one_card(front);
        let card = &mut self.cards[self.chosen];
        let rate = card.game().map_or(0, |game| game.cart.manifest.tick_rate);
        self.pace.pass(std::mem::replace(&mut self.last_frame, Instant::now()).elapsed(), rate.into());
        card.play(self.pace.take_ticks().min(4));
        Ok(Transition::Stay)
    }

    fn draw(&mut self, front: &mut Frontend) -> Result<(), Failure> {
        let frame = self.cards[self.chosen].frame(front.window.overlay_size().into());
        let mut canvas = front.canvas();
        self.draw_overlay(&mut canvas, &front.keys_for(Command::Leave));
        front.show(&frame, canvas, 130.0).map(drop)
    }

    fn resume(&mut self, front: &mut Frontend) {
        front.window.set_title(TITLE);
        self.input = Input::default();
        front.controls.release_all(&mut self.input);
        self.last_frame = Instant::now();
    }
}

impl<'a> Menu<'a> {
    pub fn of_built_in_carts(plan: &'a Plan) -> Self {
        let mut cards: Vec<_> = built_in::carts().map(Card::new).collect();
        cards.sort_by_key(|card| (card.name != FIRST, card.name));
        let (input, pace) = Default::default();
        Self { plan, cards, chosen: 0, scrolled: 0, input, pace, last_frame: Instant::now() }
    }

    /// Moves the choice, and says whether it has been taken.
    fn steer(&mut self, event: Event, front: &mut Frontend) -> bool {
        front.controls.handle(event, |at| front.window.to_overlay(at).as_dvec2(), &mut self.input);
        self.input.latch();
        let input = &self.input;
        let pressed = |buttons: [Button; 2]| {
            Player::ALL.into_iter().any(|player| buttons.into_iter().any(|button| input.player(player).pressed(button)))
        };
        let (mouse, count) = (input.player(Player::ONE), self.cards.len());
        if pressed([Button::Right, Button::Down]) || mouse.wheel() < 0.0 {
            self.chosen = (self.chosen + 1) % count;
        } else if pressed([Button::Left, Button::Up]) || mouse.wheel() > 0.0 {
            self.chosen = (self.chosen + count - 1) % count;
        } else if mouse.pressed(Button::Click) {
            let mut places = self.places(front.window.overlay_size().as_vec2());
            let clicked = places.find(|(_, area)| area.grown(4.0).contains(mouse.pointer().as_vec2()));
            return clicked.is_some_and(|(card, _)| std::mem::replace(&mut self.chosen, card) == card);
        }
        pressed([Button::A, Button::Start])
    }

    /// One a frame, so that the menu is there at once.
    fn picture_one_card(&mut self, front: &mut Frontend) {
        if let Some(card) = self.cards.iter_mut().find(|card| card.picture.is_none()) {
            card.play(WARM_UP);
            let large = front.window.picture(&card.frame(CARD.map(|side| side * 3)));
            let small = large.map(|large| imageops::thumbnail(&large, CARD[0], CARD[1]));
            card.picture =
                Some(Arc::new(Texture::new(small.unwrap_or_else(|_| image::RgbaImage::new(CARD[0], CARD[1])))));
        }
    }

    fn cards_on_show(&self, size: Vec2) -> usize {
        (((size.x - 2.0 * MARGIN + 8.0) / CARD_STEP) as usize).clamp(1, self.cards.len())
    }

    fn places(&self, size: Vec2) -> impl Iterator<Item = (usize, Area)> + use<> {
        let [width, height] = CARD.map(|side| side as f32);
        let place = move |at: usize| Area::new(MARGIN + at as f32 * CARD_STEP, size.y - 36.0 - height, width, height);
        (self.scrolled..self.cards.len()).zip((0..self.cards_on_show(size)).map(place))
    }

    fn draw_overlay(&mut self, canvas: &mut Canvas, leave: &str) {
        let (size, shown) = (canvas.size, self.cards_on_show(canvas.size));
        let lowest = (self.chosen + 1).saturating_sub(shown);
        self.scrolled = self.scrolled.min(self.cards.len() - shown).clamp(lowest, self.chosen);
        shade_above(canvas, size.y - 90.0);
        canvas.fill(Area::new(0.0, size.y - 90.0, size.x, 90.0), INK.with_alpha(240));
        wordmark(canvas);

        let card = &self.cards[self.chosen];
        let blurb = TextStyle { shadow: Some(INK), ..wrapped(size.x - 2.0 * MARGIN, TEXT) };
        let top = size.y - 88.0 - blurb.measure(&card.blurb).y;
        canvas.hud.text(MARGIN, top, &card.blurb, blurb);
        let title = card.game().map_or(card.name, |game| &game.cart.manifest.title);
        canvas.hud.text(
            MARGIN,
            top - 22.0,
            title,
            TextStyle { scale: 2.0, shadow: Some(INK), ..TextStyle::plain(ACCENT) },
        );

        self.places(size).for_each(|(index, area)| self.draw_card(canvas, index, area));
        for (is_more, x, arrow) in
            [(self.scrolled > 0, 4.0, "◀"), (self.scrolled + shown < self.cards.len(), size.x - 10.0, "▶")]
        {
            if is_more {
                canvas.write(vec2(x, size.y - 62.0), arrow, DIM);
            }
        }
        let (keys, own) = (format!("←→ choose  Enter play  {leave} leave"), "make your own: console new DIR");
        canvas.write(vec2(MARGIN, size.y - CELL.y - PAD), &keys, DIM);
        if width_of(&keys) + width_of(own) + 3.0 * MARGIN < size.x {
            canvas.write_aligned(vec2(size.x - MARGIN, size.y - CELL.y - PAD), own, DIM, Align::Right);
        }
    }

    fn draw_card(&self, canvas: &mut Canvas, index: usize, area: Area) {
        let (card, is_chosen) = (&self.cards[index], index == self.chosen);
        if let Some(texture) = card.picture.clone() {
            let (source, tint) =
                ([0, 0, CARD[0], CARD[1]], if is_chosen { Color::WHITE } else { Color::rgb(0xb4b8c4) });
            canvas.hud.image(TexturedRect {
                texture,
                source,
                corner: area.corner,
                size: area.size,
                tint,
                flip: [false; 2],
            });
        }
        canvas.outline(area, if is_chosen { ACCENT } else { EDGE });
        let under = vec2(area.corner.x + area.size.x / 2.0, area.end().y + 4.0);
        let name = shortened(card.name, room_in(CARD_STEP));
        canvas.write_aligned(under, &name, if is_chosen { ACCENT } else { DIM }, Align::Center);
    }
}

/// On a plate, since any picture may be behind it.
fn wordmark(canvas: &mut Canvas) {
    const DOT: f32 = 2.0;
    let area = Area::new(MARGIN + PAD, MARGIN + 2.0, WORDMARK[0].len() as f32 * DOT, WORDMARK.len() as f32 * DOT);
    canvas.panel(area.grown(PAD));
    for (y, row) in WORDMARK.iter().enumerate() {
        for (x, _) in row.match_indices('#') {
            let dot = Area { corner: area.corner + vec2(x as f32, y as f32) * DOT, size: Vec2::splat(DOT) };
            canvas.fill(dot, if y < 4 { TEXT } else { ACCENT });
        }
    }
}

/// Darkness that thins out upwards from `edge`.
fn shade_above(canvas: &mut Canvas, edge: f32) {
    const DEPTH: f32 = 64.0;
    for row in 1..DEPTH as u32 {
        let left = 1.0 - row as f32 / DEPTH;
        let alpha = 240.0 * left * left * (3.0 - 2.0 * left);
        canvas.fill(Area::new(0.0, edge - row as f32, canvas.size.x, 1.0), INK.with_alpha(alpha as u8));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blurb_is_the_first_sentence_of_the_first_comment() {
        assert_eq!(first_sentence("-- A fen,\n-- at night. Then more.\nlocal a\n-- Not this."), "A fen, at night.");
        assert_eq!(first_sentence("local a"), "");
    }
}
