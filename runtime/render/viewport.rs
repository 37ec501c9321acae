//! Where a frame lies in a window.

use glam::DVec2;

/// In the window's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    frame: [u32; 2],
}

impl Viewport {
    /// In the middle, at the largest whole multiple of its size that fits; in a smaller window, shrunk to fit.
    pub fn fit(frame: [u32; 2], window: [u32; 2]) -> Self {
        let (frame, window) = (frame.map(|side| side.max(1)), window.map(|side| side.max(1)));
        let room = (DVec2::from(window.map(f64::from)) / DVec2::from(frame.map(f64::from))).min_element();
        let scale = if room >= 1.0 { room.floor() } else { room };
        let [width, height] =
            [0, 1].map(|axis| ((f64::from(frame[axis]) * scale).round() as u32).clamp(1, window[axis]));
        Self { x: (window[0] - width) / 2, y: (window[1] - height) / 2, width, height, frame }
    }

    /// A point of the window in the frame's pixels. It may lie outside the frame.
    pub fn to_frame(self, point: DVec2) -> DVec2 {
        let [corner, size, frame] =
            [[self.x, self.y], [self.width, self.height], self.frame].map(|pair| DVec2::from(pair.map(f64::from)));
        (point - corner) * frame / size
    }

    pub(super) fn is_shrunk(self) -> bool {
        self.width < self.frame[0] || self.height < self.frame[1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(window: [u32; 2]) -> [u32; 4] {
        let Viewport { x, y, width, height, .. } = Viewport::fit([320, 240], window);
        [x, y, width, height]
    }

    #[test]
    fn a_frame_grows_by_whole_pixels_and_shrinks_to_fit() {
        assert_eq!(placed([1920, 1080]), [320, 60, 1280, 960]);
        assert_eq!(placed([390, 844]), [35, 302, 320, 240]);
        assert_eq!(placed([160, 500]), [0, 190, 160, 120]);
        assert_eq!([placed([1, 1]), placed([0, 0])], [[0, 0, 1, 1]; 2]);
    }

    #[test]
    fn the_pointer_maps_back_to_the_frame() {
        assert_eq!(Viewport::fit([320, 240], [1920, 1080]).to_frame(DVec2::new(360.0, 80.0)), DVec2::new(10.0, 5.0));
    }
}
