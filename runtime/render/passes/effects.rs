//! The passes over the whole picture: bloom's blur, and then bloom, the vignette and the palette together.

use wgpu::{BindingResource, TextureView};

use super::{Attachment, Recorder, begin};
use crate::render::images::smooth_sampler;
use crate::render::pipelines::{Features, Program};
use crate::render::targets::Target;

/// The glow is halved until it is about this many pixels high, so it spreads alike at any resolution.
const SMALLEST: u32 = 6;

pub fn blur_glow(recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder) {
    if !recorder.has_bloom() {
        return;
    }
    let levels = (recorder.frame.size[1] / SMALLEST).max(2).ilog2();
    let mut views = vec![recorder.target(Target::Glow)];
    views.extend((0..levels).map(|level| recorder.bloom_target(level)));
    let down = views.windows(2).map(|pair| (Program::HalveGlow, &pair[0], &pair[1]));
    let up = views[1..].windows(2).rev().map(|pair| (Program::DoubleGlow, &pair[1], &pair[0]));
    let sampler = smooth_sampler(recorder.gpu);
    for (program, source, target) in down.chain(up) {
        let mut pass = begin(encoder, &[Attachment::kept(target)], None);
        recorder.start(&mut pass, program, Features::empty());
        let resources = [BindingResource::TextureView(source), BindingResource::Sampler(&sampler)];
        pass.set_bind_group(0, &recorder.gpu.bind(&recorder.pipelines.layouts.one_image, &resources), &[]);
        pass.draw(0..3, 0..1);
    }
}

pub fn finish(recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder) {
    if !recorder.has_effects() {
        return;
    }
    let (color, picture) = (recorder.target(Target::Color), recorder.target(Target::Picture));
    let glow = if recorder.has_bloom() { recorder.bloom_target(0) } else { color.clone() };
    let mut pass = begin(encoder, &[Attachment::cleared(&picture, wgpu::Color::BLACK)], None);
    let features =
        Features::GLOW.when(recorder.has_bloom()) | Features::PALETTE.when(recorder.picture.palette.is_some());
    recorder.start(&mut pass, Program::Effects, features);
    recorder.look_from(&mut pass, 0);
    let sampler = smooth_sampler(recorder.gpu);
    let [color, glow] = [&color, &glow].map(BindingResource::TextureView);
    let resources = [color, glow, BindingResource::Sampler(&sampler)];
    pass.set_bind_group(1, &recorder.gpu.bind(&recorder.pipelines.layouts.two_images, &resources), &[]);
    pass.draw(0..3, 0..1);
}

impl Recorder<'_> {
    pub(super) fn has_effects(&self) -> bool {
        self.has_bloom() || self.picture.vignette > 0.0 || self.picture.palette.is_some()
    }

    fn bloom_target(&mut self, level: u32) -> TextureView {
        self.targets.get(self.gpu, Target::Bloom(level), self.frame.size.map(|side| side.div_ceil(2 << level)))
    }
}
