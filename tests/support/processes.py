"""Which processes are alive, to show that a stop leaves none behind."""

import subprocess


def list_processes():
    """Each living process's parent, by id."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants_of(root, parents):
    children = {pid for pid, parent in parents.items() if parent == root}
    return children.union(*(descendants_of(child, parents) for child in children))
