"""Config, credentials, errors, files and text. Quick to import."""
