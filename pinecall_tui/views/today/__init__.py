"""Today as text: its findings, each agent's week, and the line above Cases."""
