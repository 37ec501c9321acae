//! An entry in the one list of the Lua API, from which the bindings, the reference and the editor's definitions come.

use super::{Call, Outcome};

pub type Binding = fn(&mut Call) -> Outcome;

#[derive(Clone, Copy)]
pub enum Role {
    Function(Binding),
    /// An object's getter takes the object, and its setter the object and the value. A module's take no object.
    Field {
        get: Binding,
        set: Option<Binding>,
    },
    /// A name for a type that signatures use.
    Alias,
    /// Something that the cart or the prelude defines, listed for the documentation.
    Described,
}

/// `name` is `scene.find` in a module, `Entity:move` or `Entity.x` on a class (which has a capital), or a bare global.
/// `signature` is in the Lua Language Server's notation: `(name: string): Entity?`, or a field's type.
#[derive(Clone, Copy)]
pub struct Item {
    pub name: &'static str,
    pub signature: &'static str,
    pub doc: &'static str,
    pub role: Role,
}

type Text = &'static str;

impl Item {
    pub const fn function(name: Text, signature: Text, doc: Text, run: Binding) -> Self {
        Self { name, signature, doc, role: Role::Function(run) }
    }

    pub const fn field(name: Text, signature: Text, doc: Text, get: Binding, set: Binding) -> Self {
        Self { name, signature, doc, role: Role::Field { get, set: Some(set) } }
    }

    pub const fn read_only(name: Text, signature: Text, doc: Text, get: Binding) -> Self {
        Self { name, signature, doc, role: Role::Field { get, set: None } }
    }

    /// `Item::alias("PlayOptions", "{fade?: number, loop?: boolean}", "…")`.
    pub const fn alias(name: Text, signature: Text, doc: Text) -> Self {
        Self { name, signature, doc, role: Role::Alias }
    }

    pub const fn described(name: Text, signature: Text, doc: Text) -> Self {
        Self { name, signature, doc, role: Role::Described }
    }

    /// The module or class; empty for a global.
    pub fn owner(&self) -> &'static str {
        self.name.rsplit_once(['.', ':']).map_or("", |(owner, _)| owner)
    }

    pub fn key(&self) -> &'static str {
        self.name.rsplit(['.', ':']).next().unwrap_or(self.name)
    }

    pub fn is_on_class(&self) -> bool {
        self.owner().starts_with(char::is_uppercase)
    }

    /// The index of each parameter that is the first of an `x, y, z`, such as `ox`, in whose place a `vec3` can stand.
    pub fn vector_parameters(&self) -> Vec<usize> {
        let parameters = self.parameters_and_results().0;
        let names: Vec<&str> = parameters.iter().filter_map(|text| text.split(['?', ':']).next()).collect();
        let is_vector = |names: &[&str]| {
            names[0].contains('x') && names[1] == names[0].replace('x', "y") && names[2] == names[0].replace('x', "z")
        };
        names.windows(3).enumerate().filter(|(_, names)| is_vector(names)).map(|(index, _)| index).collect()
    }

    /// A function's parameters, such as `x: number`, and what it returns.
    pub fn parameters_and_results(&self) -> (Vec<&'static str>, &'static str) {
        let (mut parameters, mut depth, mut start) = (Vec::new(), 0, 1);
        for (index, letter) in self.signature.char_indices() {
            depth += i32::from("({[<".contains(letter)) - i32::from(")}]>".contains(letter));
            if (letter == ',' && depth == 1 || depth == 0) && index >= start {
                parameters.extend(Some(self.signature[start..index].trim()).filter(|text| !text.is_empty()));
                start = index + 1;
            }
            if depth == 0 {
                break;
            }
        }
        (parameters, self.signature.get(start..).unwrap_or("").trim_start_matches([':', ' ']))
    }
}
