"""The scripted model: rules that play the agents, the judges and every other part."""
