"""What `demo --voice` adds: a stand-in for a LiveKit server, speech, and the real voice worker."""
