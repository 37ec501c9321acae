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
    /// In the middle, and as large as its shape allows.
    pub fn fit(frame: [u32; 2], window: [u32; 2]) -> Self {
        let (frame, window) = (frame.map(|side| side.max(1)), window.map(|side| side.max(1)));
        let scale = (DVec2::from(window.map(f64::from)) / DVec2::from(frame.map(f64::from))).min_element();
        let [width, height] =
            [0, 1].map(|axis| ((f64::from(frame[axis]) * scale).round() as u32).clamp(1, window[axis]));
        Self { x: (window[0] - width) / 2, y: (window[1] - height) / 2, width, height, frame }
    }

    pub fn moved(self, [right, down]: [u32; 2]) -> Self {
        Self { x: self.x + right, y: self.y + down, ..self }
    }

    /// A point of the window in the frame's pixels. It may lie outside the frame.
    pub fn to_frame(self, point: DVec2) -> DVec2 {
        let [corner, size, frame] =
            [[self.x, self.y], [self.width, self.height], self.frame].map(|pair| DVec2::from(pair.map(f64::from)));
        (point - corner) * frame / size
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
    fn a_frame_fills_the_window_as_far_as_its_shape_allows() {
        assert_eq!(placed([1920, 1080]), [240, 0, 1440, 1080]);
        assert_eq!(placed([390, 844]), [0, 275, 390, 293]);
        assert_eq!(placed([160, 500]), [0, 190, 160, 120]);
        assert_eq!([placed([1, 1]), placed([0, 0])], [[0, 0, 1, 1]; 2]);
    }

    #[test]
    fn the_pointer_maps_back_to_the_frame() {
        assert_eq!(Viewport::fit([320, 240], [1920, 1080]).to_frame(DVec2::new(285.0, 27.0)), DVec2::new(10.0, 6.0));
    }
}
