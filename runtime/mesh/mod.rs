//! Shapes, triangulation, normals, subdivision and bevels: arithmetic and nothing else.
