//! A model's `humanoid`: corrections to the roles that are found.

use serde_json::{Value as Json, json};

use crate::anim::{Role, Skeleton, StatedRoles};
use crate::assets::rig::find_bone;
use crate::source::{Data, Node, schema, suggest};

pub fn roles_schema() -> Json {
    let mut roles = schema::map(schema::either([schema::name(), json!({"const": false})]));
    roles["propertyNames"] = json!({"enum": role_names()});
    roles
}

fn role_names() -> Vec<String> {
    Role::all().map(|role| role.to_string()).collect()
}

/// `stated` is what the model's source says. A bone that is given a role here loses the one that it has there.
pub fn read_roles(node: Option<Node>, skeleton: &Skeleton, mut stated: StatedRoles) -> StatedRoles {
    let mut written = StatedRoles::new();
    for (name, node) in node.and_then(Node::map).iter().flat_map(|object| object.entries()) {
        let role = Role::named(name).or_else(|| match skeleton.find(name) {
            Some(_) if node.value.text().and_then(Role::named).is_some() => {
                node.fail(format!("{name:?} is a bone; this goes from roles to bones, so swap the two"))
            }
            _ => node.fail(format!("a humanoid has no role {name:?}{}", suggest(name, role_names()))),
        });
        let bone = match node.data() {
            Data::Bool(false) => Some(None),
            Data::Text(name) => node.accept(find_bone(skeleton, name)).map(Some),
            _ => node.expected("a bone's name, or false for none"),
        };
        let Some((role, bone)) = role.zip(bone) else { continue };
        match written.iter().find(|(_, taken)| bone.is_some() && **taken == bone) {
            Some((other, _)) => node.error(format!("this bone is the \"{other}\" already; give each role its own")),
            None => written.extend([(role, bone)]),
        }
    }
    stated.retain(|_, bone| bone.is_none() || !written.values().any(|taken| taken == bone));
    stated.extend(written);
    stated
}
