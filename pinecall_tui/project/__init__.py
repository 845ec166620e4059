"""The user's repository: its agents and their goldens."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.project import (
        agent_code,
        agent_command,
        base_copies,
        base_goldens,
        base_main,
        contents,
        docs_tests,
        git,
        git_base,
        git_change,
        git_copy,
        golden_edit,
        goldens,
        installed,
        json_edit,
        layout,
        memory_tests,
        named_tests,
        policy,
        serve_process,
        settings_file,
        shapes,
        sources,
        spelling,
        strays,
        walk,
        watch,
    )
else:
    __getattr__ = lazy_modules(__name__)
