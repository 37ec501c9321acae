// Paints each pixel that is near enough to an outlined body, and is not of that body or well in front of it.

@fragment
fn fill(c: Covered) -> Painted {
    // With SMOOTH a pixel is two texels a side, and each of the four has a lane.
    let corner = vec2i(c.pixel.xy) * scene.surface_scale;
    let step = scene.surface_scale - 1;
    let a = surface_at(corner);
    let b = surface_at(corner + vec2(step, 0));
    let d = surface_at(corner + vec2(0, step));
    let e = surface_at(corner + step);
    let records = vec4(a.record, b.record, d.record, e.record);
    let depths = vec4(a.depth, b.depth, d.depth, e.depth);
    let is_outlined = vec4(a.outline_width, b.outline_width, d.outline_width, e.outline_width) > vec4(0.0);
    // The floor in front of a foot is nearer than the foot, and still takes its line.
    let slack = select(3.0 + 20.0 * vec4(a.level, b.level, d.level, e.level), vec4(0.0), is_outlined);

    var covered = vec4(0.0);
    var nearest = Found(3e38, 0.0, 0u, 0.0);
    for (var y = -scene.outline_reach; y <= scene.outline_reach + step; y++) {
        for (var x = -scene.outline_reach; x <= scene.outline_reach + step; x++) {
            let seed = surface_at(corner + vec2(x, y));
            let across = vec4f(vec4(x, x - step, x, x - step));
            let down = vec4f(vec4(y, y, y - step, y - step));
            let reach = seed.outline_width * f32(scene.surface_scale) + 0.25;
            let thickness = seed.outline_width * scene.pixel * mix(seed.depth, 1.0, scene.ortho);
            let is_near = vec4f(across * across + down * down <= vec4(reach * reach));
            let is_other = vec4f(records != vec4(seed.record));
            let is_behind = vec4f(depths + slack * thickness >= vec4(seed.depth));
            let takes = is_near * max(vec4f(depths == vec4(0.0)), is_other * is_behind) * f32(seed.outline_width > 0.0);
            covered = max(covered, takes);
            if any(takes > vec4(0.0)) && seed.depth < nearest.depth {
                nearest = seed;
            }
        }
    }
    var share = dot(covered, vec4(0.25));
    // Where the line meets its body, nothing from behind may show between them.
    if all(covered + vec4f(is_outlined) > vec4(0.0)) {
        share = sqrt(share);
    }
    let paint = nearest.record * RECORD + PAINT;
    let color = unpack4x8unorm(entry(paint + 1u).y);
    let alpha = select(0.0, share * color.a * numbers(paint).w, share > 0.0);
    let depth = select(1.0, nearest.depth, share > 0.0);
    return painted(vec4(mix(color.rgb, fog_color(position_at(c.clip, depth)), fog_at(depth)) * alpha, alpha), vec3(0.0));
}
