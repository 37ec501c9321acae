use super::{alone, cart, trips};

/// Makes the model `m`, whose own clips are the generated ones for which `wanted` holds, and walks it about.
fn with_own(wanted: &str) -> String {
    format!(
        "figure('lender', 0.9)
         local own, add = {{}}, mesh.animation
         mesh.animation = function(model, name, clip)
           if {wanted} then own[name] = clip end
           add(model, name, clip)
         end
         locomotion.new(scene.spawn{{model = 'lender'}}):prepare()
         figure('m', 0.9, nil, own)
         mesh.animation = function(model, name, clip)
           assert(not own[name] or name == 'loco_glance', name .. ' was replaced')
           add(model, name, clip)
         end
         trial.start({{model = 'm'}}, 0.9, {{speed = 1.2}}, function(walker)
           for i = 1, 12 do trial.trip(walker, trial.anywhere(walker, i % 2 == 0 and 0.75 or 4)) end
         end)"
    )
}

#[test]
fn the_whole_set_has_events_curves_and_root_motion() {
    let script = "walker:prepare()
                  local count = {}
                  for _, clip in ipairs(mesh.info('m').animations) do
                    local kind = clip.name:match('loco_(%a+)')
                    count[kind] = (count[kind] or 0) + 1
                    assert(kind == 'glance' or #clip.curves == 2, clip.name)
                    assert(clip.root_motion == 'hips' or clip.loop or kind == 'glance', clip.name)
                    assert(kind ~= 'walk' or #clip.events == 4 and clip.stride)
                  end
                  print(count.sidestep, count.turn, count.walk, count.stop)";
    assert_eq!(alone(script).run(2).lines(), ["64 8 1 32"]);
}

#[test]
fn a_models_own_clips_are_played_in_place_of_generated_ones() {
    for wanted in ["name:find('stop') or name:find('sidestep')", "name:find('walk') or name:find('turn')"] {
        trips(&cart(&with_own(wanted)), 12).iter().for_each(|trip| trip.is_sound(1.2));
    }
}

#[test]
fn an_own_walk_may_have_root_motion_and_sets_the_default_speed() {
    let cart = cart(
        "local events = {}
         for i, name in ipairs({'contact_l', 'passing_l', 'contact_r', 'passing_r'}) do
           events[i] = {t = (i - 1) / 4, name = name}
         end
         figure('m', 0.9, nil, {loco_walk = {
           length = 1, loop = true, root_motion = 'hips', events = events, curves = {plant_l = {}, plant_r = {}},
           tracks = {hips = {{t = 0, position = {0, 0, 0}}, {t = 1, position = {0, 0, 1.4}}}},
         }})
         trial.start({model = 'm'}, 0.9, nil, function(walker)
           assert(math.abs(walker.speed - 1.4) < 1e-3, walker.speed)
           trial.trip(walker, 7, -7, 10)
         end)",
    );
    let trip = &trips(&cart, 1)[0];
    trip.arrives();
    assert!(trip.states == "turn walk stop idle" && (trip.seconds - 9.9 / 1.4 - 1.0).abs() < 0.7, "{trip:#?}");
}
