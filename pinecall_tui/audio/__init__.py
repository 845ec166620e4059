"""Sound: the speaker, live calls and recordings."""
