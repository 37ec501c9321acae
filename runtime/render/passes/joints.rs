//! The passes that draw numbers: the crowd's changed records, and every joint's matrix.

use super::{Attachment, Recorder, begin};
use crate::render::pipelines::{Features, Program};
use crate::render::table;

pub fn scatter_records(recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder) {
    let buffers = recorder.buffers;
    let Some(changed) = buffers.changed.as_ref().filter(|changed| changed.count > 0) else { return };
    let mut pass = begin(encoder, &[Attachment::kept(&buffers.table)], None);
    recorder.start(&mut pass, Program::Scatter, Features::empty());
    pass.set_bind_group(0, &changed.group, &[]);
    pass.set_vertex_buffer(0, changed.places.slice(..));
    pass.draw(0..4, 0..changed.count);
}

pub fn pose(recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder) {
    let (frame, count, width) = (recorder.frame, recorder.list.draws.joints, table::WIDTH as u32);
    if count == 0 {
        return;
    }
    let mut pass = begin(encoder, &recorder.buffers.joints.each_ref().map(Attachment::kept), None);
    let features = Features::CROWD.when(frame.crowd.is_some()) | Features::BETWEEN.when(frame.rewind > 0.0);
    recorder.start(&mut pass, Program::Joints, features);
    pass.set_bind_group(0, &recorder.groups[0], &[]);
    // The whole rows, then what is left.
    for (top, size) in [(0, [width, count / width]), (count / width, [count % width, 1])] {
        if !size.contains(&0) {
            pass.set_scissor_rect(0, top, size[0], size[1]);
            pass.draw(0..3, 0..1);
        }
    }
}
