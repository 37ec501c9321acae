//! The Lua sandbox and its bindings.
