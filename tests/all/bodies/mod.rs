//! Rigid bodies against school physics, as a cart uses them.

mod changes;
mod contacts;
mod floors;
mod glances;
mod joints;
mod mistakes;
mod motion;
mod ragdolls;
mod spin;

use crate::support::Cart;

/// What the scripts share. `wait(n)` goes on in `late_update`, n steps later.
const PRELUDE: &str = r#"
local G, CUBE = 9.81, {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}
local function box(x, y, z) return {{-x, -y, -z}, {x, y, z}} end
local function spawn(fields, defaults)
  for key, value in pairs(defaults) do if fields[key] == nil then fields[key] = value end end
  return scene.spawn(fields)
end
local function crate(fields) return spawn(fields or {}, {hitbox = CUBE, body = {}}) end
local function ball(radius, fields) return spawn(fields, {hitbox = box(radius, radius, radius), collider = "sphere", body = {}}) end
local function floor(fields) return spawn(fields or {}, {hitbox = {{-50, -1, -50}, {50, 0, 50}}, tags = {"solid"}}) end
local function wait(ticks, each) for i = 1, ticks do if each then each(i) end coroutine.yield() end end
local function near(got, want, tolerance)
  if type(want) ~= "table" then got, want = {got}, {want} end
  for i in ipairs(want) do
    if not (math.abs(got[i] - want[i]) <= tolerance) then
      error(("tick %d: %s is not %s"):format(engine.tick, table.concat(got, ", "), table.concat(want, ", ")), 2)
    end
  end
end
local function distance(e, x, y, z) return math.sqrt((e.x - x) ^ 2 + (e.y - y) ^ 2 + (e.z - z) ^ 2) end
"#;

fn scripted(script: &str) -> Cart {
    Cart::new(&format!(
        "{PRELUDE} local script = coroutine.wrap(function() {script}\n print('done') engine.quit() end)
        function game.late_update() script() end"
    ))
}

#[track_caller]
fn finishes(cart: &Cart) {
    cart.run(100_000).passes().says(&["done"]);
}

/// Runs a script to its end.
#[track_caller]
fn play(script: &str) {
    finishes(&scripted(script));
}
