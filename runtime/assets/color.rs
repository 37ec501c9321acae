//! Colours as carts write them. They reach the frame unchanged: there is no gamma conversion.

use std::fmt;

use glam::{Vec3, Vec4};
use serde_json::json;

use crate::source::types::{Type, custom};
use crate::source::{Data, Node};

const FORMS: &str = "a colour such as \"#f80\", \"#ff8800\" or \"#ff8800c0\"";

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self::rgb(0xffffff);

    pub const fn rgb(hex: u32) -> Self {
        Self((hex << 8 | 0xff).to_be_bytes())
    }

    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    /// `#rgb`, `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            3 => Some(Self::rgb(((number & 0xf00) << 8 | (number & 0xf0) << 4 | number & 0xf) * 0x11)),
            6 => Some(Self::rgb(number)),
            8 => Some(Self(number.to_be_bytes())),
            _ => None,
        }
    }

    pub fn read(node: Node) -> Option<Self> {
        match node.data() {
            Data::Text(text) => Self::parse(text).or_else(|| node.expected(FORMS)),
            Data::Integer(_) | Data::Float(_) if node.is_from_lua() => node.integer(0..=0xff_ffff).map(Self::rgb),
            _ => node.expected(FORMS),
        }
    }

    /// Each channel from 0 to 1.
    pub fn to_vec4(self) -> Vec4 {
        Vec4::from(self.0.map(f32::from)) / 255.0
    }

    pub fn to_vec3(self) -> Vec3 {
        self.to_vec4().truncate()
    }

    pub fn from_vec4(channels: Vec4) -> Self {
        Self(channels.to_array().map(|channel| (channel * 255.0).round() as u8))
    }
}

/// The type of a field that holds one.
pub fn color<'a>() -> impl Type<'a, Color> {
    let schema = || json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" });
    custom(Color::read, schema).displayed()
}

/// Linear light as a picture's value, by the sRGB curve. It goes on rising past 1.
pub fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
}

pub fn to_linear(value: f32) -> f32 {
    if value <= 0.040_45 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

/// `#rrggbb`, or `#rrggbbaa` unless it is opaque.
impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            number if self.0[3] == 0xff => write!(out, "#{:06x}", number >> 8),
            number => write!(out, "#{number:08x}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_parses_and_nothing_else() {
        assert_eq!(Color::parse("#369"), Some(Color([51, 102, 153, 255])));
        assert_eq!(Color::parse("#336699"), Some(Color([51, 102, 153, 255])));
        assert_eq!(Color::parse("#0000FF80"), Some(Color([0, 0, 255, 128])));
        assert_eq!(["#", "#+12", "369", "#12345", "#ggg"].map(Color::parse), [None; 5]);
    }
}
