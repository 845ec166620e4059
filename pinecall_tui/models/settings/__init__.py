"""An agent's settings and knobs."""
