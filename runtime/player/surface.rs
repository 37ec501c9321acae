//! The measures of the overlay, for screens that must suit a phone as well as a monitor.

use glam::{DVec2, UVec2, Vec2, vec2};

use super::ui::Area;
use crate::render::Viewport;

/// With fewer of the overlay's pixels to a point, a label would outgrow its button.
const LEAST_POINT: f32 = 0.6;

/// Lengths are in the overlay's pixels.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub size: Vec2,
    /// Clear of a notch and a home bar.
    pub safe: Area,
    /// A density-independent pixel, as in CSS. A thumb needs 44.
    pub point: f32,
    window: [u32; 2],
    scale: u32,
}

impl Surface {
    /// `scale` and `density` are the window's pixels to one of the overlay's, and to a point. `insets` are its pixels at
    /// the left, top, right and bottom.
    pub fn new(window: [u32; 2], scale: u32, density: f64, insets: [f64; 4]) -> Self {
        let size = (UVec2::from(window).as_vec2() / scale as f32).ceil().max(Vec2::ONE);
        let [left, top, right, bottom] = insets.map(|inset| (inset as f32 / scale as f32).ceil());
        let safe = Area::new(left, top, size.x - left - right, size.y - top - bottom);
        Self { size, safe, point: (density as f32 / scale as f32).max(LEAST_POINT), window, scale }
    }

    /// A position in the window's pixels as one in the overlay's.
    pub fn locate(&self, at: DVec2) -> Vec2 {
        at.as_vec2() / self.scale as f32
    }

    /// Where a frame may lie when nothing else needs room. A home bar is see-through, so it reaches under that.
    pub fn frame_room(&self) -> Area {
        Area { corner: self.safe.corner, size: vec2(self.safe.size.x, self.size.y - self.safe.corner.y) }
    }

    pub fn fit(&self, frame: [u32; 2], room: Area) -> Viewport {
        let [corner, end] = [room.corner, room.end()].map(|at| (at.as_uvec2() * self.scale).min(self.window.into()));
        Viewport::fit(frame, (end - corner).into()).moved(corner.into())
    }
}

#[cfg(test)]
impl Surface {
    /// That of a window with the usual overlay.
    pub fn of(window: [u32; 2], density: f64, insets: [f64; 4]) -> Self {
        Self::new(window, crate::platform::window::overlay_scale(window, None), density, insets)
    }

    /// The reverse of [`Self::locate`].
    pub fn in_window(&self, at: Vec2) -> DVec2 {
        (at * self.scale as f32).as_dvec2()
    }

    /// Phones, a tablet and monitors, each way round, with their densities.
    pub fn samples() -> impl Iterator<Item = (Self, f64)> {
        let screens = [([320, 568], 1.0), ([390, 800], 1.0), ([750, 1334], 2.0), ([1080, 2400], 2.625)];
        let more = [([1170, 2532], 3.0), ([1536, 2048], 2.0), ([720, 1280], 1.0), ([1080, 1920], 1.0)];
        screens.into_iter().chain(more).flat_map(|([short, long], density)| {
            let [notch, bar] = [47.0, 21.0].map(|points| if density > 2.0 { points * density } else { 0.0 });
            let ways = [([short, long], [0.0, notch, 0.0, bar]), ([long, short], [notch, 0.0, notch, bar])];
            ways.map(|(window, insets)| (Self::of(window, density, insets), density))
        })
    }
}
