//! The table of an object's fields: the one place that gives each its name, type, range, default and sentence.
//!
//! ```text
//! fields! {
//!     struct DiscFields {
//!         /// In metres.
//!         radius: f32 = positive(), required;
//!         /// Faces around its edge.
//!         segments: u32 = integer(3, 256), default 16;
//!         /// For skins.
//!         name: &'a str = name();
//!     }
//! }
//!
//! let fields = DiscFields::read(node)?;
//! let (radius, segments, name) = (fields.radius(), fields.segments(), fields.name());
//! Some(Disc { radius: radius?, segments, name })
//! ```
//!
//! [`Fields::read`] refuses unknown fields, and [`Fields::schema`] describes the object to editors. Each entry makes:
//!
//! - a method, `fields.radius()`, which checks the value by its [`Type`] and records any fault. It gives the default
//!   for a field that is missing or faulty, and an `Option` if there is no default;
//! - a member, `fields.radius`, which is the [`Node`] as written, for a fault that depends on other fields.
//!
//! `rotation | rotation_deg: …` gives a field a second name, which the manual does not teach.

use serde_json::Value as Json;

use super::types::Type;
use super::{Node, Object, schema};

/// The fields that one `fields!` struct declares. An object may have those of several.
#[derive(Clone, Copy)]
pub struct Table {
    /// The `veduta` of a file that is this object.
    pub format: Option<&'static str>,
    /// In the order that messages list them.
    pub names: &'static [&'static str],
    /// Gives nothing without the `tools` feature, so that a player links no sentence or schema.
    pub entries: fn() -> Vec<Entry>,
}

impl Table {
    /// An object need not say its format, but may not say another.
    pub fn check_format(self, object: Object) {
        object.optional("veduta", |node| node.choice(&[(self.format?, ())]));
    }
}

/// What a schema says of one field.
pub struct Entry {
    pub name: &'static str,
    pub schema: Json,
    pub about: String,
    pub is_required: bool,
}

impl Entry {
    pub fn new(name: &'static str, schema: Json, about: &str) -> Self {
        Self { name, schema, about: about.trim().into(), is_required: false }
    }

    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn with_default<'a, T>(mut self, of_type: impl Type<'a, T>, default: T) -> Self {
        self.about.extend(of_type.spell(default).map(|default| format!(" Default {default}.")));
        self
    }
}

/// What `fields!` implements. The `Default` is an object with no fields, whose methods give the defaults.
pub trait Fields<'a>: Default {
    const TABLE: Table;

    /// Takes from `object` the fields that this still lacks.
    fn fill(&mut self, object: Object<'a>);

    /// An object with no fields but these.
    fn read(node: Node<'a>) -> Option<Self> {
        node.object(Self::TABLE.names).map(Self::from_object)
    }

    /// These fields of an object that has others too. [`Object::allow`] refuses the unknown ones.
    fn from_object(object: Object<'a>) -> Self {
        let mut fields = Self::default();
        fields.fill(object);
        fields
    }

    fn schema() -> Json {
        schema::object(&[Self::TABLE])
    }
}

/// A field whose name is a keyword is declared as `r#loop`.
pub const fn key(identifier: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = identifier.as_bytes() { identifier.split_at(2).1 } else { identifier }
}

/// See the module. `struct SkinFields("skin/1")` is a whole file, and also has `veduta`.
macro_rules! fields {
    (@key $name:ident) => { const { $crate::source::table::key(stringify!($name)) } };

    (@method $name:ident, $value:ty, $type:expr) => {
        pub fn $name(&self) -> Option<$value> {
            $crate::source::types::Type::read($type, self.$name?)
        }
    };
    (@method $name:ident, $value:ty, $type:expr, required) => {
        pub fn $name(&self) -> Option<$value> {
            let node = self.$name.or_else(|| self.node?.missing($crate::source::fields!(@key $name)))?;
            $crate::source::types::Type::read($type, node)
        }
    };
    (@method $name:ident, $value:ty, $type:expr, default $default:expr) => {
        pub fn $name(&self) -> $value {
            let Some(value) = self.$name.and_then(|node| $crate::source::types::Type::read($type, node)) else {
                return $default;
            };
            value
        }
    };

    (@entry $entry:expr, $type:expr) => { $entry };
    (@entry $entry:expr, $type:expr, required) => { $entry.required() };
    (@entry $entry:expr, $type:expr, default $default:expr) => { $entry.with_default($type, $default) };

    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $table:ident $(($format:expr))? {$(
            $(#[doc = $about:literal])+
            $name:ident $(| $alias:ident)?: $value:ty = $type:expr $(, $presence:ident $($default:expr)?)?;
        )+}
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Default)]
        $visibility struct $table<'a> {
            /// The object itself.
            pub node: Option<$crate::source::Node<'a>>,
            $($(#[doc = $about])+ pub $name: Option<$crate::source::Node<'a>>,)+
        }

        impl<'a> $table<'a> {
            $($crate::source::fields!(@method $name, $value, $type $(, $presence $($default)?)?);)+

            fn entries() -> Vec<$crate::source::Entry> {
                vec![$({
                    let schema = $crate::source::types::Type::<$value>::schema($type);
                    let name = $crate::source::fields!(@key $name);
                    let entry = $crate::source::Entry::new(name, schema, concat!($($about),+));
                    $crate::source::fields!(@entry entry, $type $(, $presence $($default)?)?)
                }, $({
                    let schema = $crate::source::types::Type::<$value>::schema($type);
                    let about = concat!("Another name for ", stringify!($name), ".");
                    $crate::source::Entry::new(stringify!($alias), schema, about)
                },)?)+]
            }
        }

        impl<'a> $crate::source::Fields<'a> for $table<'a> {
            const TABLE: $crate::source::Table = $crate::source::Table {
                format: [$(Some($format),)? None][0],
                names: &[$(("veduta", $format).0,)? $($crate::source::fields!(@key $name), $(stringify!($alias),)?)+],
                entries: if cfg!(feature = "tools") { Self::entries } else { Vec::new },
            };

            fn fill(&mut self, object: $crate::source::Object<'a>) {
                self.node.get_or_insert(object.node);
                $($(self.$name = self.$name.or(object.either(stringify!($name), stringify!($alias)));)?)+
                for (key, node) in object.entries() {
                    match key {
                        $(_ if key == $crate::source::fields!(@key $name) => self.$name = self.$name.or(Some(node)),)+
                        _ => {}
                    }
                }
            }
        }
    )+};
}
pub(crate) use fields;

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::source::types::*;
    use crate::source::{Document, Fields};

    fields! {
        struct DiscFields("disc/1") {
            /// In metres.
            radius: f32 = within(0.01, 2.0), required;
            /// Faces around
            /// its edge.
            segments: u32 = integer(3, 256), default 16;
            /// Whether it is a ring.
            r#type: bool = choice(&[("full", false), ("ring", true)]), default false;
        }
    }

    fn read(json: &str) -> Result<(f32, u32, bool), Vec<String>> {
        let read = Document::parse("a.json", json.as_bytes()).unwrap().read(|node| {
            let fields = DiscFields::read(node)?;
            let (radius, segments, is_ring) = (fields.radius(), fields.segments(), fields.r#type());
            Some((radius?, segments, is_ring))
        });
        read.map_err(|faults| faults.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn an_entry_gives_its_value_or_its_default() {
        assert_eq!(read(r#"{"radius": 0.01, "type": "ring"}"#), Ok((0.01, 16, true)));
        assert_eq!(read(r#"{"veduta": "disc/1", "radius": 2, "segments": 3}"#), Ok((2.0, 3, false)));
    }

    #[test]
    fn missing_unknown_and_out_of_range_fields_are_refused_together() {
        let faults = [
            r#"a.json:1:1: the field "radius" is missing; add it"#,
            r#"a.json:1:2: tpye: unknown field "tpye"; did you mean "type"? (one of: veduta, radius, segments, type)"#,
            "a.json:1:25: segments: expected a whole number from 3 to 256, found 2",
        ];
        assert_eq!(read(r#"{"tpye": 1, "segments": 2}"#).unwrap_err(), faults);
    }

    #[test]
    #[cfg(feature = "tools")]
    fn the_schema_has_the_same_ranges_choices_and_defaults() {
        let properties = json!({
            "veduta": {"enum": ["disc/1"], "description": "The file's format."},
            "radius": {"type": "number", "minimum": 0.01, "maximum": 2, "description": "In metres."},
            "segments": {"type": "integer", "minimum": 3, "maximum": 256, "description": "Faces around its edge. Default 16."},
            "type": {"enum": ["full", "ring"], "description": "Whether it is a ring. Default full."},
        });
        assert_eq!(
            DiscFields::schema(),
            json!({"type": "object", "properties": properties, "additionalProperties": false, "required": ["radius"]})
        );
    }
}
