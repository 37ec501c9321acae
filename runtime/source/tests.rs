use super::*;

fn faults_of(json: &str, read: impl FnOnce(Node) -> Option<()>) -> Vec<String> {
    let faults = Document::parse("a.json", json.as_bytes()).and_then(|document| document.read(read)).unwrap_err();
    faults.iter().map(Fault::to_string).collect()
}

#[test]
fn all_faults_come_at_once_with_their_places_and_paths() {
    let json = "{\"é\": 1,\n \"parts\": [{}, {\"radious\": 1, \"n\": 2.5}],\n \"é\": 1e999}";
    let faults = faults_of(json, |node| {
        node.object(&["é", "parts"])?.required("parts", |parts| {
            parts.list(|part| Some(part.object(&["radius", "n"])?.optional("n", |n| n.integer(3..=9))))
        })?;
        Some(())
    });
    assert_eq!(
        faults,
        [
            "a.json:2:17: parts[1].radious: unknown field \"radious\"; did you mean \"radius\"? (one of: radius, n)",
            "a.json:2:36: parts[1].n: expected a whole number from 3 to 9, found 2.5",
            "a.json:3:2: é: duplicate key \"é\"; keep one of them",
            "a.json:3:7: é: expected a finite number, found inf",
        ]
    );
}

#[test]
fn a_file_that_is_wrong_throughout_is_cut_short() {
    for (count, ending) in [(250, "and 50 more faults from here on"), (150_000, "very many more faults from here on")] {
        let faults = faults_of(&format!("[{}]", "1,".repeat(count)), |node| node.list(Node::boolean).map(drop));
        assert!(faults.len() == 201 && faults[200].ends_with(ending), "{:?}", faults.last());
    }
}

#[test]
fn marks_comments_and_line_ends_change_nothing() {
    let saved = "\u{feff}// ours\r\n{\"a\": [1, /* two */ 2.0,],}\r\n";
    let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [saved.as_bytes(), &little, &big] {
        assert_eq!(Document::parse("a.json", bytes).unwrap().root.to_json(), serde_json::json!({"a": [1, 2.0]}));
    }
}

#[test]
fn broken_json_is_placed_and_named() {
    for (json, column, cause) in [
        ("[1 2]", 3, "Expected comma"),
        ("{\"a\": 1 \"b\": 2}", 8, "Expected comma"),
        (" [1, [2]", 2, "Unterminated array"),
        ("[{\"a\": 1", 2, "Unterminated object"),
        ("[1,,2]", 4, "Unexpected comma"),
        ("[,]", 2, "Unexpected comma"),
        ("[1}", 3, "Unexpected close brace"),
        ("{\"a\": 1]", 8, "Unexpected token in object"),
        ("{a: 1}", 2, "Expected string"),
        ("{\"a\" 1}", 6, "Expected colon"),
        ("[word ]", 2, "Unexpected word"),
        ("{} {}", 4, "more than one"),
        ("// nothing", 1, "empty"),
    ] {
        let fault = Document::parse("a.json", json.as_bytes()).unwrap_err().to_string();
        assert!(fault.starts_with(&format!("a.json:1:{column}: ")) && fault.contains(cause), "{json}: {fault}");
    }
}

#[test]
fn any_run_of_tokens_is_read_or_refused_as_another_parser_does() {
    let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
    let tokens = ["[", "[", "]", "]", "{", "}", ",", ":", "\"a\":", "\"b\"", "1 ", "-2.5e1 ", "null ", "[]", "{}"];
    for _ in 0..50_000 {
        let json: String = (0..random.usize(1..8)).filter_map(|_| random.choice(tokens)).collect();
        if json.contains(",]") || json.contains(",}") {
            continue;
        }
        let ours = Document::parse("a.json", json.as_bytes()).ok().map(|document| document.root.to_json());
        assert_eq!(ours, serde_json::from_str(&json).ok(), "{json}");
        assert_eq!(JsonFile::parse("a.json", json.as_bytes()).is_ok(), ours.is_some(), "{json}");
        read += usize::from(ours.is_some());
    }
    assert!(read > 1000);
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth: usize| Document::parse("a.json", ("[".repeat(depth) + &"]".repeat(depth)).as_bytes());
    assert!(nested(128).is_ok());
    for depth in [129, 100_000] {
        assert!(nested(depth).unwrap_err().to_string().contains("limit of 128"));
    }
}

#[test]
fn a_rendered_fault_shows_its_line_wherever_it_is() {
    let text = format!("{}\"ж\"\r\n\t1", "é".repeat(300));
    for offset in 0..=text.len() + 1 {
        let place = Place::at_offset("a.json", &text, offset);
        let shown = Fault::new("wrong").at(place.clone()).render(false);
        assert!(shown.starts_with(&format!("error: {place}: wrong")), "{shown}");
    }
    assert_eq!(Place::at_offset("a.json", &text, 600).to_string(), "a.json:1:301");
}

#[test]
fn paths_stay_in_the_cart() {
    assert_eq!(resolve("a/b/m.gltf", "..\\c/./x.png").unwrap(), "a/c/x.png");
    for outside in ["../../../x", "/etc/x", "C:\\x", "file:///x", "\\\\host\\x"] {
        assert!(resolve("a/b/m.gltf", outside).unwrap_err().contains("outside the cart"), "{outside}");
    }
}
