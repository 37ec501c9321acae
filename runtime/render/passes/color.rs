//! The pass that paints the scene: what is opaque, the sky, contact shadows, outlines, and what is blended.

use wgpu::RenderPass;

use super::{Attachment, Recorder, begin};
use crate::render::blended::Step;
use crate::render::pipelines::{Features, Program};
use crate::render::rectangle::Rectangle;
use crate::render::targets::Target;
use crate::render::uniforms;

pub fn paint(recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder) {
    let (frame, list, is_smooth) = (recorder.frame, recorder.list, recorder.picture.smooth);
    let background = frame.environment.background.horizon().to_vec3() * uniforms::gain(recorder.picture);
    let [r, g, b] = background.min(glam::Vec3::ONE).as_dvec3().to_array();
    let color = if recorder.has_effects() { Target::Color } else { Target::Picture };
    let mut targets = vec![(color, Target::SmoothColor, wgpu::Color { r, g, b, a: 1.0 })];
    targets.extend(recorder.has_bloom().then_some((Target::Glow, Target::SmoothGlow, wgpu::Color::BLACK)));
    let views: Vec<_> = (targets.into_iter())
        .map(|(plain, smooth, clear)| (recorder.target(plain), is_smooth.then(|| recorder.target(smooth)), clear))
        .collect();
    let colors: Vec<_> = (views.iter())
        .map(|(plain, smooth, clear)| match smooth {
            Some(smooth) => Attachment { resolved: Some(plain), ..Attachment::cleared(smooth, *clear) },
            None => Attachment::cleared(plain, *clear),
        })
        .collect();
    let depth = recorder.target(if is_smooth { Target::SmoothDepth } else { Target::Depth });

    let mut pass = begin(encoder, &colors, Some((&depth, wgpu::LoadOp::Clear(0.0))));
    recorder.look_from(&mut pass, 0);
    pass.set_bind_group(3, recorder.shadow_atlas().as_ref(), &[]);
    list.draws.opaque.iter().for_each(|draw| recorder.draw_mesh(&mut pass, draw));
    let features = recorder.pass_features();
    if features.contains(Features::SKY) {
        recorder.start(&mut pass, Program::Sky, features);
        pass.draw(0..3, 0..1);
    }
    if let Some(surfaces) = recorder.surfaces() {
        pass.set_bind_group(1, &surfaces, &[]);
        paint_on_surfaces(recorder, &mut pass);
    }
    for step in &list.blended {
        match step {
            Step::Mesh(draw) => recorder.draw_mesh(&mut pass, draw),
            Step::Flat(program, corners) => {
                recorder.start(&mut pass, *program, features);
                pass.set_vertex_buffer(0, recorder.buffers.corners.slice(..));
                pass.draw(corners.clone(), 0..1);
                recorder.calls += 1;
            }
        }
    }
}

fn paint_on_surfaces(recorder: &mut Recorder, pass: &mut RenderPass) {
    let (list, size, features) = (recorder.list, recorder.frame.size, recorder.pass_features());
    if !list.patches.is_empty() {
        recorder.start(pass, Program::Contact, features);
        pass.set_vertex_buffer(0, recorder.buffers.patches.slice(..));
        pass.draw(0..4, 0..list.patches.len() as u32);
        recorder.calls += 1;
    }
    if let Some((rectangle, _)) = list.outlines {
        recorder.start(pass, Program::Outline, features);
        rectangle.clip(pass, size);
        pass.draw(0..3, 0..1);
        Rectangle::ALL.clip(pass, size);
    }
}
