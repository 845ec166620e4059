"""What things look like, as lines of text with roles: the app paints them, the verbs print them."""
