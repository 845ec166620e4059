"""The two SQLite files: the gateway's data, and ours."""
