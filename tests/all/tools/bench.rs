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
