"""From a spec's YAML to a Spec. PyYAML is imported when the first spec is read."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.specs.parsing import document, fields, keys, loose_yaml
else:
    __getattr__ = lazy_modules(__name__)
