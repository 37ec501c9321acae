//! A cart's files, the tree of values that JSON and Lua tables both become, and located faults.
