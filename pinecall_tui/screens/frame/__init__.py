"""What every screen shares: the bars, the common keys and the app's context."""
