-- The editor's own cart: a floor, and an entity that the editor gives a model.
local floor = { shape = "cylinder", radius = 1, height = 0.02, segments = 64, position = { 0, -0.01, 0 } }
mesh.model("the editor's floor", { parts = { floor } })
scene.spawn { name = "floor", model = "the editor's floor", material = "#454e61" }
scene.spawn { name = "subject" }
