use super::arm;
use crate::support::Cart;

#[test]
fn it_reports_each_kind_of_work_and_the_counts() {
    let cart = Cart::new(r#"for _ = 1, 10 do scene.spawn{model = "arm", anim = "rest"} end print("hello")"#)
        .with_json("arm.json", arm());
    for (flags, draws) in [(&["--no-render", "--threads", "3"][..], false), (&[], true)] {
        let ran = cart.console(&[&["bench", "--ticks", "5", "--json"], flags].concat()).passes();
        let report = ran.json();
        assert_eq!([&report["triangles"], &report["bones"], &report["ticks"]], [10 * 12, 10 * 2, 5]);
        assert_eq!((report["draw_calls"] != 0, report["ms"]["render"]["worst"] != 0.0), (draws, draws));
        let [render, prepare, gpu] =
            ["render", "prepare", "gpu"].map(|work| report["ms"][work]["worst"].as_f64().unwrap());
        assert!(
            (prepare > 0.0, gpu > 0.0) == (draws, draws)
                && prepare.max(gpu) <= render
                && render <= prepare + gpu + 1e-9
        );
        for work in ["tick", "script", "animation", "world"] {
            let [median, p99, worst] =
                ["median", "p99", "worst"].map(|figure| report["ms"][work][figure].as_f64().unwrap());
            assert!(
                0.0 < median
                    && median <= p99
                    && p99 <= worst
                    && worst <= report["ms"]["tick"]["worst"].as_f64().unwrap()
            );
        }
        assert!(ran.stderr.contains("hello"));
    }
    cart.console(&["bench", "--ticks", "2", "--no-render"]).passes().says(&["median", "animation", "20 bones"]);
    cart.console(&["bench", "--ticks", "0"]).exits(2);
    cart.console(&["bench", "--threads", "0"]).exits(2);
}

#[test]
fn it_stops_with_the_cart() {
    let bench = |main| Cart::new(main).console(&["bench", "--no-render", "--json"]);
    assert_eq!(
        bench("function game.update() if engine.tick == 3 then engine.quit() end end").passes().json()["ticks"],
        3
    );
    assert_eq!(bench("function game.update() error('no') end").fails_with(&["main.lua:1"]).json()["ok"], false);
}

#[test]
fn a_profile_puts_the_function_with_most_of_the_work_first() {
    let cart = Cart::new(
        "function idle() end local function spin(turns) local sum = 0 for i = 1, turns do sum = sum + i % 7 end return sum end
        local helpers = {often = function() return (spin(100)) end}
        function game.update() helpers.often() if input.down('a') then spin(300000) end end",
    );
    cart.write(
        "a.json",
        super::scenario(20, serde_json::json!({ "inputs": [{ "tick": 1, "press": ["a"] }] })).to_string(),
    );
    let flags = ["bench", "--no-render", "--scenario", "a.json", "--profile", "profile.json"];
    let report = cart.console(&[&flags[..], &["--json"]].concat()).passes().json();
    let first = &report["functions"][0];
    assert_eq!(
        (&report["ticks"], &first["name"], &first["file"], &first["line"]),
        (&20.into(), &"spin".into(), &"main.lua".into(), &1.into())
    );

    let file = cart.read_json("profile.json");
    let samples = file["profiles"][0]["samples"].as_array().unwrap();
    let name = |frame: &serde_json::Value| {
        file["shared"]["frames"][frame.as_u64().unwrap() as usize]["name"].as_str().unwrap()
    };
    let stacks: Vec<Vec<_>> =
        samples.iter().map(|stack| stack.as_array().unwrap().iter().map(name).collect()).collect();
    assert!(stacks.contains(&vec!["game.update", "spin"]), "{stacks:?}");
    assert_eq!(file["profiles"][0]["weights"].as_array().unwrap().len(), samples.len());
    cart.console(&flags).passes().says(&["spin  main.lua:1"]);
    cart.console(&["bench", "--no-render", "--profile", "main.lua"]).exits(2);
}

#[test]
fn a_snapshots_size_follows_the_state() {
    let bytes = |numbers: u32| {
        let cart = Cart::new(&format!("kept = {{}} for i = 1, {numbers} do kept[i] = i end"));
        let report = cart.console(&["bench", "--no-render", "--ticks", "5", "--rewind", "--json"]).passes().json();
        report["rewind"]["snapshot_bytes"].as_f64().unwrap()
    };
    // Each number of a list takes 16 bytes.
    let growth = (bytes(1 << 17) - bytes(0)) / f64::from(16 << 17);
    assert!((0.95..1.1).contains(&growth), "{growth}");
}
