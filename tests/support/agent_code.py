"""Changing the code of the demo project's agent."""


def edit_agent(project, old, new):
    path = project / "agents/front-desk/agent.py"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
