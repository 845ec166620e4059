"""Plain data and small rules that every layer shares. Quick to import."""
