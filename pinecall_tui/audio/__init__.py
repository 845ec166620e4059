"""Sound: live from a call's room, or from its recording. Its libraries load on first use."""
