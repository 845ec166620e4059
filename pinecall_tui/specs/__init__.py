"""YAML specs: reading them, and the judge model that plays each against the agent."""
