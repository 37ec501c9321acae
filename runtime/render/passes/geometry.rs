//! The passes that draw models for their depth: from the sun, and from the camera for contact shadows and outlines.

use wgpu::{BindGroup, BindingResource, LoadOp};

use super::{Attachment, Recorder, begin};
use crate::render::pipelines::{Features, Program};
use crate::render::shadow_cache::{REGIONS_OF_A_MAP, Region};
use crate::render::targets::Target;

pub fn cast_shadows(recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder) {
    let (Some(shadows), list) = (recorder.shadows, recorder.list) else { return };
    let (regions, maps) = (&list.shadow_cache.regions, shadows.maps.iter().map(|(_, map)| map));
    if regions.iter().all(Option::is_none) {
        return;
    }
    let firsts = regions.iter().step_by(REGIONS_OF_A_MAP);
    let is_all_new = maps.zip(firsts).all(|(map, first)| map.as_ref().map(Region::of) == *first);
    let atlas = recorder.targets.get(recorder.gpu, Target::Shadows, shadows.size);
    let mut pass = begin(encoder, &[], Some((&atlas, if is_all_new { LoadOp::Clear(1.0) } else { LoadOp::Load })));
    for (index, (region, draws)) in regions.iter().zip(&list.draws.shadows).enumerate() {
        let cascade = index / REGIONS_OF_A_MAP;
        let Some((Region { low, high }, map)) = region.and_then(|own| Some((own, shadows.maps[cascade].1?))) else {
            continue;
        };
        pass.set_viewport(map.corner.x as f32, map.corner.y as f32, map.size.x as f32, map.size.y as f32, 0.0, 1.0);
        pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
        if !is_all_new {
            recorder.start(&mut pass, Program::ClearShadows, Features::empty());
            pass.draw(0..3, 0..1);
        }
        recorder.look_from(&mut pass, 1 + cascade);
        draws.iter().for_each(|draw| recorder.draw_mesh(&mut pass, draw));
    }
}

pub fn find_surfaces(recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder) {
    let (list, size) = (recorder.list, recorder.surfaces_size());
    let Some(wanted) = list.surfaces else { return };
    let [found, depth] =
        [Target::Surfaces, Target::SurfacesDepth].map(|own| recorder.targets.get(recorder.gpu, own, size));
    let mut pass =
        begin(encoder, &[Attachment::cleared(&found, wgpu::Color::TRANSPARENT)], Some((&depth, LoadOp::Clear(0.0))));
    wanted.clip(&mut pass, size);
    recorder.look_from(&mut pass, 0);
    list.draws.surfaces.iter().for_each(|draw| recorder.draw_mesh(&mut pass, draw));
}

impl Recorder<'_> {
    fn surfaces_size(&self) -> [u32; 2] {
        self.frame.size.map(|side| side * self.surface_scale)
    }

    /// What [`find_surfaces`] found, for later passes to read.
    pub(super) fn surfaces(&mut self) -> Option<BindGroup> {
        self.list.surfaces?;
        let found = self.targets.get(self.gpu, Target::Surfaces, self.surfaces_size());
        Some(self.gpu.bind(&self.pipelines.layouts.numbers, &[BindingResource::TextureView(&found)]))
    }

    /// Likewise for [`cast_shadows`].
    pub(super) fn shadow_atlas(&mut self) -> Option<BindGroup> {
        let atlas = self.targets.get(self.gpu, Target::Shadows, self.shadows?.size);
        let sampler = self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let resources = [BindingResource::TextureView(&atlas), BindingResource::Sampler(&sampler)];
        Some(self.gpu.bind(&self.pipelines.layouts.shadow, &resources))
    }
}
