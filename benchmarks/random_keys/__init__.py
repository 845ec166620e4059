"""Random keys, clicks and resizes on every screen. A short run is in the tests."""
