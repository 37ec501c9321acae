// One pixel for each joint of each body: world × bone × inverse bind, as three rows, at a moment between two ticks.
// A bone is read from the table, or for the crowd is posed here from baked clips.

fn times(a: mat3x4f, b: mat3x4f) -> mat3x4f {
    return mat3x4f(
        b * a[0].xyz + vec4(0.0, 0.0, 0.0, a[0].w),
        b * a[1].xyz + vec4(0.0, 0.0, 0.0, a[1].w),
        b * a[2].xyz + vec4(0.0, 0.0, 0.0, a[2].w),
    );
}

fn matrix_at(index: u32) -> mat3x4f {
    return mat3x4f(numbers(index), numbers(index + 1u), numbers(index + 2u));
}

fn compose(translation: vec3f, q: vec4f, scale: vec3f) -> mat3x4f {
    let d = 2.0 * q.xyz;
    let squares = q.xyz * d;
    let across = q.xyz * d.yzx;
    let w = q.w * d;
    return mat3x4f(
        vec4(vec3(1.0 - squares.y - squares.z, across.x - w.z, across.z + w.y) * scale, translation.x),
        vec4(vec3(across.x + w.z, 1.0 - squares.x - squares.z, across.y - w.x) * scale, translation.y),
        vec4(vec3(across.z - w.y, across.y + w.x, 1.0 - squares.x - squares.y) * scale, translation.z),
    );
}

// `turn` is an axis times an angle.
fn turned(m: mat3x4f, turn: vec3f) -> mat3x4f {
    let angle = max(length(turn), 1e-9);
    return times(compose(vec3(0.0), normalize(vec4(turn * (sin(0.5 * angle) / angle), cos(0.5 * angle))), vec3(1.0)), m);
}

// A matrix that has its motion after it. `Motion::at` in `frame/motion.rs` does the same.
fn moving(index: u32) -> mat3x4f {
    let end = matrix_at(index);
#if BETWEEN
    let turn = entry(index + 6u);
    if turn.w == scene.frame {
        let start = matrix_at(index + 3u);
        let part = 1.0 - scene.rewind;
        let axis = bitcast<vec3f>(turn.xyz);
        let m = turned(start, axis * part) * scene.rewind + turned(end, axis * -scene.rewind) * part;
        let line = mix(vec3(start[0].w, start[1].w, start[2].w), vec3(end[0].w, end[1].w, end[2].w), part);
        let place = line + numbers(index + 7u).xyz * (4.0 * part * scene.rewind);
        return mat3x4f(vec4(m[0].xyz, place.x), vec4(m[1].xyz, place.y), vec4(m[2].xyz, place.z));
    }
#endif
    return end;
}

#if CROWD
// Laid out by `frame/crowd/clips.rs`.
@group(0) @binding(2) var clips: texture_2d<u32>;

// As in `frame/crowd/pages.rs` and `frame/record.rs`.
const PAGE = 64u;
const EPOCH = 32u;
const LOOPS = 0x80000000u;
const ENDS_BLEND = 0x40000000u;
const LONGEST_JUMP = 0.25;
// A clock that is this little short of a key has reached it, which is more than its rounding.
const INSTANT = 1e-4;

struct Transform {
    rotation: vec4f,
    // With the parent's number, or -1.
    translation: vec4f,
    scale: vec3f,
}

// The poses on either side of a time, and how far it is from one to the other.
struct Keys {
    earlier: u32,
    later: u32,
    part: f32,
}

fn baked(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(clips, texel_at(index), 0));
}

fn find_keys(clip: u32, seconds: f32) -> Keys {
    let address = clip % ENDS_BLEND;
    let header = baked(address);
    var time = clamp(seconds, 0.0, header.z) + INSTANT;
    if clip >= LOOPS {
        time = fract((seconds + INSTANT) / header.z) * header.z;
    }
    let count = u32(header.x);
    var low = 0u;
    var high = count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_past = baked(address + 4u + middle).x <= time;
        low = select(low, middle, is_past);
        high = select(middle, high, is_past);
    }
    high = min(high, count - 1u);
    let start = baked(address + 4u + low).x;
    let part = saturate((time - INSTANT - start) / max(baked(address + 4u + high).x - start, 1e-9));
    let poses = address + 4u + count;
    return Keys(poses + 3u * u32(header.y) * low, poses + 3u * u32(header.y) * high, part);
}

fn straight(a: Transform, b: Transform, part: f32, turn_part: f32) -> Transform {
    let near = select(b.rotation, -b.rotation, dot(a.rotation, b.rotation) < 0.0);
    let translation = vec4(mix(a.translation.xyz, b.translation.xyz, part), b.translation.w);
    return Transform(normalize(mix(a.rotation, near, turn_part)), translation, mix(a.scale, b.scale, part));
}

// At a constant speed along the arc, by the fit of `Slerp` in `anim/kernel/rotation.rs`.
fn mixed(a: Transform, b: Transform, part: f32) -> Transform {
    let s = (part - 0.5) * (part - 0.5);
    let fit = vec3(0.682404, 0.0709487, 0.106246)
        + s * (vec3(-0.0388896, 0.595787, 0.248654) + s * vec3(0.658271, -2.62203, 3.18134));
    let apart = 1.0 - abs(dot(a.rotation, b.rotation));
    let bend = part * (part - 0.5) * (part - 1.0) * apart * (fit.x + apart * (fit.y + apart * fit.z));
    return straight(a, b, part, part + bend);
}

fn transform_at(index: u32) -> Transform {
    return Transform(baked(index), baked(index + 1u), baked(index + 2u).xyz);
}

fn played(record: u32, bone: u32, lanes: vec4u) -> mat3x4f {
    let at = record * RECORD + POSE;
    let elapsed = f32((scene.second + record / PAGE) % EPOCH) + scene.fraction;
    let fades = saturate(numbers(at + 3u) + numbers(at + 4u) * elapsed);
    let packed = bitcast<vec4i>(entry(at + 5u));
    let shares = vec4f(packed & vec4(0xffff)) / 32767.0;
    var seconds = numbers(at + 1u) + numbers(at + 2u) * elapsed;
#if BETWEEN
    if entry(record * RECORD + 6u).w == scene.frame {
        seconds -= vec4f(packed >> vec4(16u)) * (LONGEST_JUMP / 32767.0 * scene.rewind);
    }
#endif

    // A fade that is over hides all before it.
    var first = 0u;
    var count = 0u;
    for (var blend = 0u; count < 4u && lanes[count & 3u] != 0u; count++) {
        if (lanes[count] & ENDS_BLEND) != 0u {
            first = select(first, blend, fades[count] >= 1.0);
            blend = count + 1u;
        }
    }
    var keys: array<Keys, 4>;
    for (var lane = first; lane < count; lane++) {
        keys[lane] = find_keys(lanes[lane], seconds[lane]);
    }

    var below = mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
    var link = i32(bone);
    while link >= 0 {
        var pose = Transform(vec4(0.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, 0.0, -1.0), vec3(1.0));
        var blend = pose;
        for (var lane = first; lane < count; lane++) {
            let key = keys[lane];
            let offset = 3u * u32(link);
            let own = straight(transform_at(key.earlier + offset), transform_at(key.later + offset), key.part, key.part);
            blend = mixed(blend, own, shares[lane]);
            if (lanes[lane] & ENDS_BLEND) != 0u {
                pose = mixed(pose, blend, fades[lane]);
            }
        }
        below = times(compose(pose.translation.xyz, pose.rotation, pose.scale), below);
        // Parents come first, which also ends the loop whatever it reads.
        link = min(i32(pose.translation.w), link - 1);
    }
    let base = lanes.x % ENDS_BLEND + 1u;
    return times(mat3x4f(baked(base), baked(base + 1u), baked(base + 2u)), below);
}
#endif

fn bone_matrix(record: u32, bone: u32) -> mat3x4f {
    let pose = entry(record * RECORD + POSE);
#if CROWD
    if pose.x != 0u {
        return played(record, bone, pose);
    }
#endif
    return moving(pose.y + bone * pose.z);
}

struct Rows {
    @location(0) x: vec4u,
    @location(1) y: vec4u,
    @location(2) z: vec4u,
}

@fragment
fn fill(c: Covered) -> Rows {
    let index = u32(c.pixel.y) * TABLE_WIDTH + u32(c.pixel.x);
    var low = 0u;
    var high = scene.group_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_past = entry(scene.groups + middle).x <= index;
        low = select(low, middle, is_past);
        high = select(middle, high, is_past);
    }
    // Its first joint, the joints of each body, their bindings, and the word at which its records' numbers start.
    let group = entry(scene.groups + low);
    let body = (index - group.x) / group.y;
    let binding = group.z + 4u * (index - group.x - body * group.y);
    let record = word(group.w + body);

    var m = moving(record * RECORD);
#if CROWD
    let anchor = entry(record * RECORD + PAINT + 1u).w;
    if anchor != 0u {
        m = times(moving(scene.anchors + 8u * anchor), m);
    }
#endif
    // 0 stays with the entity.
    let bone = entry(binding + 3u).x;
    if bone != 0u {
        m = times(m, bone_matrix(record, bone - 1u));
    }
    m = times(m, matrix_at(binding));
    return Rows(bitcast<vec4u>(m[0]), bitcast<vec4u>(m[1]), bitcast<vec4u>(m[2]));
}
