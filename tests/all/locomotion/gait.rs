//! The shape of the generated walk, held to that of a person's.

use serde::Deserialize;

use super::{alone, printed};

/// The least and the most of each, through two seconds of steady walking.
#[derive(Debug, Deserialize)]
struct Ranges {
    /// Degrees of bend.
    knee: [f64; 2],
    /// Metres over the floor.
    hips: [f64; 2],
    ankle: [f64; 2],
    /// Degrees from the line of the hip joints to that of the shoulders.
    twist: [f64; 2],
}

const WATCH: &str = "
    local ranges = {knee = {}, hips = {}, ankle = {}, twist = {}}
    local function note(name, value)
      local range = ranges[name]
      range[1], range[2] = math.min(range[1] or value, value), math.max(range[2] or value, value)
    end
    local function joint(bone) return {e:bone_position(bone)} end
    local function line(left, right) return math.deg(math.atan(left[3] - right[3], left[1] - right[1])) end
    for tick = 1, 240 do
      walker:update()
      coroutine.yield()
      if tick > 120 then
        local span = trial.apart(joint('thigh_l'), joint('foot_l'))
        note('knee', math.deg(math.acos(math.min(1, (span ^ 2 - 0.42 ^ 2 - 0.4 ^ 2) / (2 * 0.42 * 0.4)))))
        note('hips', joint('hips')[2])
        note('ankle', joint('foot_l')[2])
        note('twist', line(joint('arm_l'), joint('arm_r')) - line(joint('thigh_l'), joint('thigh_r')))
      end
      coroutine.yield()
    end
    local fields = {}
    for name, range in pairs(ranges) do fields[#fields + 1] = ('\"%s\": [%f, %f]'):format(name, table.unpack(range)) end
    print('{' .. table.concat(fields, ', ') .. '}')";

/// In CMU's take 12_01 the knee goes from 0° to 74°, the hips rise and fall by 2.1% of a leg, the ankle lifts by 21% of
/// one, and the trunk twists by 4° each way. The legs here are 0.82 m.
#[test]
fn the_walk_is_near_a_captured_one() {
    for order in ["walker:go(0, 50)", "walker:steer(0, 1.2)"] {
        let ranges = &printed::<Ranges>(&alone(&format!("{order}{WATCH}")), 1)[0];
        let size = |[low, high]: [f64; 2]| high - low;
        assert!(ranges.knee[0] < 10.0 && (ranges.knee[1] - 74.0).abs() < 6.0, "{ranges:?}");
        assert!((size(ranges.hips) / 0.82 - 0.021).abs() < 0.012, "{ranges:?}");
        assert!((size(ranges.ankle) / 0.82 - 0.21).abs() < 0.03, "{ranges:?}");
        assert!((size(ranges.twist) - 8.0).abs() < 2.0, "{ranges:?}");
    }
}
