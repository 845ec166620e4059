"""The user's repository: its agents and their goldens."""
