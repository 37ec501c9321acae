//! The kinds of name that a cart gives, and those of each that its assets hold.

use crate::anim::Clip;
use crate::assets::Library;
use crate::assets::material::MaterialRef;
use crate::assets::model::{Geometry, Section};
use crate::assets::scene::EntitySpec;
use crate::source::{Data, Value, is_same_name};

/// The events that the console and its modules trace, beside those of clips.
const BUILT_IN_TRACES: [&str; 6] = ["spawn", "despawn", "scene_load", "sound", "dialogue", "contact"];
/// The event of a clip that reaches its end.
const END_EVENT: &str = "end";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    Tag,
    Entity,
    Kind,
    Scene,
    Model,
    Skin,
    Clip,
    /// Of a state machine.
    State,
    Event,
    /// An event with an `until`.
    Window,
    Bone,
    Part,
    Variant,
    Morph,
    Material,
    Layer,
    Button,
    Trace,
    Save,
    /// A string in an entity's `state`.
    Text,
}

impl Category {
    pub const COUNT: usize = Self::Text as usize + 1;
    /// Those that only a model, a skin or a clip can give.
    pub(super) const IN_MODELS: [Self; 7] =
        [Self::Event, Self::Window, Self::Bone, Self::Part, Self::Variant, Self::Morph, Self::Material];
    /// Those in which any string of a script's may end up: the scanner does not follow them.
    pub(super) const UNFOLLOWED: [Self; 7] =
        [Self::Kind, Self::Scene, Self::Model, Self::Skin, Self::Clip, Self::State, Self::Text];
    /// Those that a script can read back from the console, and give again in another category.
    pub(super) const READABLE: [Self; 11] = [
        Self::Tag,
        Self::Entity,
        Self::Kind,
        Self::Scene,
        Self::Model,
        Self::Skin,
        Self::Clip,
        Self::State,
        Self::Event,
        Self::Bone,
        Self::Part,
    ];

    /// What the value of an option or an entity's field of this name is looked up as.
    pub(super) fn looked_up_by_field(key: &str) -> Option<Self> {
        match key {
            "against" | "avoid" | "ground" | "collides" => Some(Self::Tag),
            "area" | "interact" => Some(Self::Entity),
            _ => None,
        }
    }

    pub fn misspelt(self, name: &str, meant: &str) -> String {
        let nothing = match self {
            Self::Tag => "nothing in the cart has the tag",
            Self::Entity => "nothing in the cart is named",
            Self::Kind => "the cart has no kind",
            Self::Scene => "the cart has no scene",
            Self::Model => "the cart has no model",
            Self::Skin => "the cart has no skin",
            Self::Clip => "no model or skin has a clip",
            Self::State => "no machine has a state",
            Self::Event | Self::Window => "no clip has an event",
            Self::Bone => "no model or skin has a bone",
            Self::Part => "no model or skin has a part",
            Self::Variant => "no part has a variant",
            Self::Morph => "no model or skin has a morph",
            Self::Material => "no part has the material",
            Self::Layer => "the cart never adds a layer",
            Self::Button => "the cart has no button",
            Self::Trace => "the cart never traces",
            Self::Save => "the cart never writes the slot",
            Self::Text => "the cart never uses the string",
        };
        format!("{nothing} {name:?}; did you mean {meant:?}?")
    }
}

type Names<'a> = Box<dyn Iterator<Item = &'a str> + 'a>;

fn members(value: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    let members = if let Some(Data::Object(members)) = value.map(|value| &value.data) { &members[..] } else { &[] };
    members.iter().map(|member| (member.key.as_str(), &member.value))
}

fn items<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value.get(key).map_or(&[], Value::items)
}

impl Library {
    /// The names of a category in the assets as they are now, and those that scripts give outright. They may repeat.
    pub fn names(&self, category: Category) -> impl Iterator<Item = &str> {
        self.names_in_assets(category).chain(self.scripts.defined(category))
    }

    pub(super) fn has_name(&self, category: Category, name: &str) -> bool {
        self.scripts.words.get(name).is_some_and(|word| word.is_in(category))
            || self.names_in_assets(category).any(|known| is_same_name(known, name))
    }

    fn names_in_assets(&self, category: Category) -> Names<'_> {
        // A skin's bones and clips are compiled for each wearer, so their names are taken as they are written.
        let skins = self.skins.all().filter_map(|skin| Some(&skin.origin.document.as_ref()?.root));
        let rigs = self.models.all().map(|model| &model.rig);
        match category {
            Category::Tag => Box::new(self.placed().flat_map(|spec| &spec.tags).map(String::as_str)),
            Category::Entity => Box::new(self.placed().filter_map(|spec| spec.name.as_deref())),
            Category::Kind => Box::new(self.placed().map(EntitySpec::kind_name).chain(["static", "camera", "light"])),
            Category::Scene => Box::new(self.scenes.every_name()),
            Category::Model => Box::new(self.models.every_name()),
            Category::Skin => Box::new(self.skins.every_name()),
            Category::Clip => {
                let of_skins = skins.flat_map(|skin| members(skin.get("animations"))).map(|(name, _)| name);
                Box::new(rigs.flat_map(|rig| rig.clip_names()).chain(of_skins))
            }
            Category::State => {
                let machines = self.models.all().filter_map(|model| model.machine.as_deref());
                Box::new(machines.flat_map(|machine| &machine.states).map(|state| &*state.name))
            }
            Category::Event | Category::Window => {
                let counts = move |is_window: bool| is_window || category == Category::Event;
                let of_models = self.clips().flat_map(|clip| &clip.events);
                let of_models = of_models.filter(move |event| counts(event.until.is_some())).map(|event| &*event.name);
                let of_skins = (skins.flat_map(|skin| members(skin.get("animations"))))
                    .flat_map(|(_, clip)| items(clip, "events"))
                    .filter(move |event| counts(event.get("until").is_some()))
                    .filter_map(|event| event.get("name")?.text());
                Box::new(of_models.chain(of_skins).chain(counts(false).then_some(END_EVENT)))
            }
            Category::Bone => {
                let of_skins = skins.flat_map(|skin| items(skin, "bones")).filter_map(|bone| bone.get("name")?.text());
                Box::new(rigs.flat_map(|rig| rig.skeleton.names()).chain(of_skins))
            }
            Category::Part => Box::new(self.sections().filter_map(|section| section.name.as_deref())),
            Category::Variant => Box::new(self.sections().filter_map(|section| section.variant.as_deref())),
            Category::Morph => Box::new(self.geometries().flat_map(|own| &own.morphs).map(|morph| &*morph.name)),
            Category::Material => {
                let replacements = self.skins.all().flat_map(|skin| &skin.materials).map(|(_, material)| material);
                let used = self.sections().filter_map(|section| section.material.as_ref()).chain(replacements);
                Box::new(used.filter_map(MaterialRef::name).chain(self.materials.every_name()))
            }
            Category::Trace => Box::new(BUILT_IN_TRACES.into_iter()),
            Category::Layer | Category::Button | Category::Save | Category::Text => Box::new(std::iter::empty()),
        }
    }

    fn placed(&self) -> impl Iterator<Item = &EntitySpec> {
        let faulty = self.faulty_scenes.iter().map(|(_, scene)| scene);
        self.scenes.all().chain(faulty).flat_map(|scene| &scene.entities)
    }

    fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.models.all().flat_map(|model| model.rig.clips()).map(|clip| &**clip)
    }

    fn geometries(&self) -> impl Iterator<Item = &Geometry> {
        self.models.all().map(|model| &*model.geometry).chain(self.skins.all().map(|skin| &*skin.geometry))
    }

    pub(super) fn sections(&self) -> impl Iterator<Item = &Section> {
        self.geometries().flat_map(|geometry| &geometry.sections)
    }
}
