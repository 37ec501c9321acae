// The sky, behind all that is opaque.

@fragment
fn fill(c: Covered) -> Painted {
    return painted(vec4(sky_behind(position_at(c.clip, 1.0)) * scene.gain, 1.0), vec3(0.0));
}
