"""The app's screens: each arranges widgets and calls an action."""
