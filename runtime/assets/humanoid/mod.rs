//! Which bones of a skeleton are a humanoid's hips, spine and limbs.

mod read;

pub use read::{read_roles, roles_schema};
