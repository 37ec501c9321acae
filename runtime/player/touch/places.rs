//! Which touch control each of a cart's buttons has, and what is written on it.

use crate::assets::buttons::Buttons;
use crate::world::input::Button::{self, A, B, L, R, Select, Start, X, Y};

/// The standard buttons that have a place of their own on the screen.
const PLACED: [Button; 8] = [A, B, X, Y, L, R, Start, Select];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// That of a standard button.
    Standard(Button),
    /// Among the others, counted from the right thumb.
    Extra(usize),
}

pub struct TouchButton {
    /// The button that it is named for, and then those that it presses too.
    pub presses: Vec<Button>,
    pub place: Place,
    pub label: String,
}

pub struct ButtonPlaces(pub Vec<TouchButton>);

impl Default for ButtonPlaces {
    fn default() -> Self {
        Self::new(&Buttons::default())
    }
}

impl ButtonPlaces {
    /// A cart's own button that shares a standard one's pad button shares its touch control too, as the one in front.
    pub fn new(buttons: &Buttons) -> Self {
        let pad = buttons.default_pad();
        let label = |button| buttons.label(button).to_uppercase();
        let standard = |it| TouchButton { presses: vec![it], place: Place::Standard(it), label: label(it) };
        let mut controls = Vec::from(PLACED.map(standard));
        for own in buttons.all().filter(|button| button.is_own()) {
            let mut sharers = pad.controls_of(own).into_iter().flat_map(|control| pad.uses_of(control));
            match sharers.find_map(|other| controls[..PLACED.len()].iter().position(|it| it.presses == [other])) {
                Some(index) => {
                    controls[index].presses.insert(0, own);
                    controls[index].label = label(own);
                }
                None => {
                    let place = Place::Extra(controls.len() - PLACED.len());
                    controls.push(TouchButton { presses: vec![own], place, label: label(own) });
                }
            }
        }
        Self(controls)
    }

    /// The control that presses a button.
    pub fn of(&self, button: Button) -> Option<&TouchButton> {
        self.0.iter().find(|control| control.presses.contains(&button))
    }

    pub fn extra_count(&self) -> usize {
        self.0.len() - PLACED.len()
    }
}
