std = "lua54"
max_line_length = 120
exclude_files = { "target", "**/node_modules", "**/.marrow" }
globals = { "game", "kinds", "engine", "scene" }
read_globals = {
  "camera", "cart", "gizmo", "hud", "input", "invariant", "mesh", "nav", "particles", "save", "sound", "trace",
}

-- Definitions for editors: empty functions, and a line for each sentence.
files["lua/types"] = { allow_defined_top = true, unused = false, max_line_length = false, ignore = { "12.", "131", "241" } }
