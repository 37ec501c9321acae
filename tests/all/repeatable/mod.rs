//! What stock Lua leaves to addresses, the clock or the C library is the same in every run and on every machine.

use crate::support::Cart;

fn prints(lua: &str) -> Vec<String> {
    Cart::new(lua).run(0).lines()
}

#[test]
fn next_and_pairs_follow_the_manuals_order_whatever_is_done_to_a_table() {
    assert_eq!(prints(include_str!("walks.lua")), ["true"]);
}

#[test]
fn entities_go_by_id_whenever_lua_first_saw_them() {
    let scene = serde_json::json!({"veduta": "scene/1", "entities": [{"name": "a"}, {"name": "b"}]});
    let lua = r#"local b = scene.find("b") for e in pairs{[b] = 1, [scene.find("a")] = 1} do print(e.name) end"#;
    assert_eq!(Cart::new(lua).with_json("main.json", scene).run(0).lines(), ["a", "b"]);
}

#[test]
fn a_loop_leaves_out_the_keys_that_it_adds() {
    let lua = r#"local list, named, seen = {1, 2, 3}, {a = 1, c = 2, z = 3}, {}
        for i, value in pairs(list) do list[#list + 1], list["k" .. i], seen[#seen + 1] = value, value, i end
        for key in pairs(named) do
          named[key .. "x"], named.z, seen[#seen + 1] = 0, nil, key
          for _ in pairs(named) do end
        end
        print(table.concat(seen, " "), #list, named.ax, named.cx)"#;
    assert_eq!(prints(lua), ["1 2 3 a c 6 0 0"]);
}

#[test]
fn the_iterator_is_next_and_needs_only_its_arguments() {
    let lua = r#"local list, named = {10, 20, 30}, {a = 1, b = 2, c = 3}
        print(pairs(list) == next, next(list, 2))
        print(next(named, "b")) print(next(named, "a")) print(next(named, "c"))
        for key, value, more in next, named, "b" do print(key, value, more) end
        local closing = setmetatable({}, {__close = function() print("closed") end})
        for key in next, named, nil, closing do if key == "b" then break end print(key) end
        print(pcall(next, named, 0/0))"#;
    let want = ["true 3 30", "c 3", "b 2", "nil", "c 3 nil", "a", "closed", "false invalid key to 'next'"];
    assert_eq!(prints(lua), want);
}

#[test]
fn a_walk_keeps_no_key_alive() {
    let lua = r#"local weak, strong, freed = setmetatable({}, {__mode = "k"}), {}, 0
        local function fill()
          for i = 1, 40 do
            weak[{}], strong[setmetatable({}, {__gc = function() freed = freed + 1 end})] = i, i
            strong[("x"):rep(1 << 16) .. i] = i
          end
          for _ in pairs(weak) do end
          for key in pairs(strong) do strong[key] = nil end
        end
        collectgarbage() local before = collectgarbage("count")
        fill() collectgarbage() collectgarbage()
        print(collectgarbage("count") - before < 64, freed, next(weak), next(strong))"#;
    assert_eq!(prints(lua), ["true 40 nil nil"]);
}

/// Any of these would pass the time limit if each turn looked at every key.
#[test]
fn taking_the_first_key_does_not_depend_on_the_size() {
    let lua = r#"local set, list, size = {}, {}, 200000
        for i = 1, size do set["k" .. i], list[i] = i, i end
        for _ = 1, size do
          for _ in pairs(set) do break end
          for _ in pairs(list) do break end
        end
        for i = 1, size do set[next(set)], set["later" .. i], list[next(list)] = nil, i, nil end
        print(next(list), next(set))"#;
    assert_eq!(prints(lua), ["nil later1 1"]);
}

#[test]
fn lengths_with_holes_and_the_collector_repeat() {
    let lua = r#"local digest, weak = 0, setmetatable({}, {__mode = "v"})
        for n = 1, 20000 do
          local bag, keys = {}, {"k" .. n, {}, print, function() return n end, ("long"):rep(20) .. n, math.sin}
          for i = 1, 1 + n % 6 do bag[keys[i]] = true end
          for i = 1, 1 + n % 3 do bag[keys[i]] = nil end
          bag[1], bag[2], bag[4] = 1, 1, 1
          weak[n % 50 + 1] = setmetatable(bag, {__gc = function() digest = digest * 31 + n end})
          pcall(scene.find, n)
          digest = digest * 3 + #bag + #weak + math.floor(collectgarbage("count") * 1024)
        end
        print(digest)"#;
    let first = prints(lua);
    (0..3).for_each(|_| assert_eq!(prints(lua), first));
}

#[test]
fn maths_has_the_bits_of_libm() {
    type Function = fn(f64) -> f64;
    let functions: [(&str, Function); 14] = [
        ("math.sin(x)", libm::sin),
        ("math.cos(x)", libm::cos),
        ("math.tan(x)", libm::tan),
        ("math.asin(x / 40)", |x| libm::asin(x / 40.0)),
        ("math.acos(x / 40)", |x| libm::acos(x / 40.0)),
        ("math.atan(x, 3)", |x| libm::atan2(x, 3.0)),
        ("math.exp(x)", libm::exp),
        ("math.log(x)", libm::log),
        ("math.log(x, 2)", libm::log2),
        ("math.log(x, 10)", libm::log10),
        ("math.sinh(x) + math.cosh(x) + math.tanh(x)", |x| libm::sinh(x) + libm::cosh(x) + libm::tanh(x)),
        ("x ^ 1.7", |x| libm::pow(x, 1.7)),
        ("math.sqrt(x)", f64::sqrt),
        ("x % 0.7", |x| x % 0.7),
    ];
    let (mut lua, mut want) = (String::new(), Vec::new());
    for (formula, function) in functions {
        lua += &format!(
            r#"local sum = 0
            for i = 1, 20000 do local x = i / 600 sum = sum * 31 + string.unpack("j", string.pack("d", {formula})) end
            print(sum) "#
        );
        let bits = (1..=20000).map(|i| function(f64::from(i) / 600.0).to_bits() as i64);
        want.push(bits.fold(0_i64, |sum, bits| sum.wrapping_mul(31).wrapping_add(bits)).to_string());
    }
    assert_eq!(prints(&lua), want);
}

#[test]
fn there_is_one_nan() {
    let lua = r#"for _, x in ipairs{0/0, -(0/0), math.sqrt(-1)} do
          print(x, x .. "", ("%f %5.1e %+g %a"):format(x, x, x, x), ("%x %x"):format(("ji"):unpack(("df"):pack(x, x))))
        end"#;
    assert_eq!(prints(lua), ["nan nan nan   nan +nan nan 7ff8000000000000 7fc00000"; 3]);
}

#[test]
fn hexadecimal_floats_and_packed_sizes_are_those_of_64_bit_linux() {
    let lua = r#"print(("%a %a %a %a %A"):format(1, -0.0, 0.1, 5e-324, 255.5))
        print(("%.0a %.1a %.1a %.15a %#a"):format(1.75, 1 + 1/32, 1 + 3/32, 1.5, 2))
        print(("[%10a] [%-10a] [%+010a] [%06a]"):format(3, 3, 3, -math.huge))
        print(("l"):packsize(), ("L"):packsize(), ("T"):packsize(), #("s"):pack(""))"#;
    let want = [
        "0x1p+0 -0x0p+0 0x1.999999999999ap-4 0x0.0000000000001p-1022 0X1.FFP+7",
        "0x2p+0 0x1.0p+0 0x1.2p+0 0x1.800000000000000p+0 0x1.p+1",
        "[  0x1.8p+1] [0x1.8p+1  ] [+0x01.8p+1] [  -inf]",
        "8 8 8 8",
    ];
    assert_eq!(prints(lua), want);
}

#[test]
fn letters_are_those_of_ascii() {
    let lua = r#"local all = "" for code = 0, 255 do all = all .. string.char(code) end
        for class in ("acdglpsuwx"):gmatch(".") do print((select(2, all:gsub("%" .. class, "")))) end
        print(("@AZ[`az{É"):lower(), ("@AZ[`az{é"):upper(), "B" < "a")"#;
    let want = ["52", "33", "10", "94", "26", "32", "6", "26", "62", "22", "@az[`az{É @AZ[`AZ{é true"];
    assert_eq!(prints(lua), want);
}
