/* ufbx as `build/ufbx.rs` compiles it: only what the importer calls, no files, and Rust's maths and heap. */

/* The web's build defines this guard to empty the crate's own copy, which would not find the C library's headers. */
#undef UFBX_UFBX_C_INCLUDED

#define UFBX_MINIMAL
#define UFBX_ENABLE_ANIMATION_BAKING
#define UFBX_ENABLE_TRIANGULATION
#define UFBX_NO_ASSERT
#define UFBX_NO_STDIO
#define UFBX_EXTERNAL_MALLOC
#define UFBX_EXTERNAL_MATH

#include <ufbx.c>
