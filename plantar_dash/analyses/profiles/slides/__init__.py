"""The profiles as slides. Each title is the finding, and nothing is described of fewer than five people."""
