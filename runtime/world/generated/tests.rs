use std::sync::Weak;

use super::*;
use crate::assets::manifest::Manifest;
use crate::assets::scene::EntitySpec;
use crate::assets::{Library, model};
use crate::source::{Document, Files};

const DOLL: &str = r#"{"bones": [{"name": "b"}], "parts": [{"shape": "box", "size": [1, 1, 1], "bone": "b"}]}"#;

fn document(text: &str) -> Arc<Document> {
    Arc::new(Document::parse("test.json", text.as_bytes()).unwrap())
}

fn make_doll(world: &mut World, name: &str) -> Weak<Model> {
    let doll = model::read(&document(DOLL), &world.library, &mut Faults::default()).unwrap();
    assert_eq!(world.generate_model(name, doll), Faults::default());
    Arc::downgrade(world.library.models.get(name).unwrap())
}

/// A doll, and four skins for each of six slots: 4,096 outfits, each with a rig of its own.
fn wardrobe() -> (World, EntityRef) {
    let manifest =
        Manifest::load(&Files::from_memory("test", Default::default()), &Default::default(), &mut Faults::default());
    let mut world = World::new(Library::default(), &manifest, 0);
    make_doll(&mut world, "doll");
    for number in 0..24 {
        let part = r#"{"shape": "sphere", "radius": 1, "bone": "b"}"#;
        let text = format!(r#"{{"slot": "{}", "scale": {{"b": 1.1}}, "parts": [{part}]}}"#, number % 6);
        let skin =
            Skin::read(&document(&text), &world.library.materials, &world.library.particles, &mut Faults::default());
        world.generate_skin(&format!("skin{number}"), skin.unwrap()).unwrap();
    }
    let fields = document(r#"{"model": "doll"}"#);
    let entity =
        world.spawn(&fields.read(|node| EntitySpec::read(node, &world.library, &[])).unwrap(), &fields).unwrap();
    (world, entity)
}

#[test]
fn shuffling_skins_compiles_no_mesh_and_keeps_few_figures() {
    let ((mut world, entity), mut random) = (wardrobe(), fastrand::Rng::with_seed(1));
    let of_skins = world.library.skins.all().map(|skin| skin.geometry.id);
    let compiled: Vec<u64> = of_skins.chain(world.library.models.all().map(|model| model.geometry.id)).collect();
    for _ in 0..2000 {
        world.random_skins(entity, |count| random.usize(..count)).unwrap();
        let pieces = world.entities[entity].figure.as_ref().unwrap().pieces();
        assert!(pieces.len() == 7 && pieces.iter().all(|piece| compiled.contains(&piece.geometry.id)));
        assert!(world.figures.len() < 500, "{} figures and rigs are remembered", world.figures.len());
    }
}

#[test]
fn entities_that_look_alike_share_a_figure() {
    let (mut world, entity) = wardrobe();
    let mut figure_in = |skins: &[&str]| {
        world.set_skins(entity, skins).unwrap();
        world.entities[entity].figure.clone().unwrap()
    };
    let [first, other, again] =
        [["skin0", "skin1"], ["skin1", "skin0"], ["skin0", "skin1"]].map(|skins| figure_in(&skins));
    assert!(Arc::ptr_eq(&first, &again) && !Arc::ptr_eq(&first, &other));
}

#[test]
fn a_model_is_freed_when_it_is_replaced_or_removed() {
    let (mut world, entity) = wardrobe();
    let first = make_doll(&mut world, "doll");
    world.add_skin(entity, "skin0").unwrap();
    let second = make_doll(&mut world, "doll");
    assert_eq!((first.strong_count(), second.strong_count() > 0), (0, true));
    world.remove_model("doll").unwrap();
    assert_eq!(second.strong_count(), 0);

    world.despawn(entity);
    world.remove_despawned();
    assert_eq!(world.wearers_of("doll"), []);
}
