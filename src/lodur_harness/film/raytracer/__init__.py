"""A ray tracer for MuJoCo's shapes, so that a film needs no screen, GPU or OpenGL."""
