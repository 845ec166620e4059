"""A spec file as YAML nodes: nothing is constructed, so each value is the text that was written."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_text
from pinecall_tui.core.text import ODD_SPACE, composed, suggestion
from pinecall_tui.specs.parsing.loose_yaml import to_strict_yaml

MAX_CHARACTERS = 100_000
MAX_DEPTH = 16
MAX_ALIASES = 50
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# With what YAML alone counts as a line's end.
_ODD_SPACE = re.compile(rf"{ODD_SPACE.pattern}|[\x0c\x85\u2028\u2029]")
_PLAIN_TAGS = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)")
_NULL = "tag:yaml.org,2002:null"

_STEP = re.compile(r"\d|(verify|check|pass|fail|step|say|ask)\b", re.IGNORECASE)


@dataclass
class Document:
    path: Path
    source: str = ""
    warnings: list[str] = field(default_factory=list)

    def problem(self, where: yaml.Node | int, sentence: str) -> Problem:
        return Problem(self._with_location(where, sentence))

    def warn(self, where: yaml.Node | int, sentence: str) -> None:
        self.warnings.append(self._with_location(where, sentence))

    def compose(self) -> yaml.Node:
        self._read_source()
        try:
            self._check_limits()
            roots: list[yaml.Node] = [*yaml.compose_all(self.source, Loader=yaml.SafeLoader)]
        except yaml.MarkedYAMLError as error:
            is_unfinished = (error.context or "").startswith("while scanning")
            mark = error.context_mark if is_unfinished else error.problem_mark
            advice = "Write `key: value`, and indent the workflow's lines."
            sentence = f"not valid YAML ({error.problem}). {advice}"
            raise self.problem(mark.line + 1 if mark else 1, sentence) from None
        except (ValueError, OverflowError):
            escape = self.source.find("\\U")
            line = self.source.count("\n", 0, max(escape, 0)) + 1
            raise self.problem(line, "an escape or a directive is out of range. Fix it.") from None
        roots = [root for root in roots if root.tag != _NULL]
        if not roots:
            raise self.problem(1, "the spec is empty. Give it an agent and a workflow.")
        if len(roots) > 1:
            raise self.problem(roots[1], "a second document starts. Give each spec its own file.")
        return roots[0]

    def entries(self, node: yaml.Node, known: dict[str, str]) -> dict[str, yaml.Node]:
        """The keys that have a value. `known` says how each is named in a suggestion."""
        pairs = self._pairs(node)
        if "<<" in pairs:
            merged = pairs.pop("<<")[1]
            for mapping in merged.value if isinstance(merged, yaml.SequenceNode) else [merged]:
                pairs = self._pairs(mapping) | pairs
        for name, (key, _) in pairs.items():
            if name == "<<":
                raise self.problem(key, "a merge contains another merge. Write its keys out.")
            if _STEP.match(name) or len(name.split()) > 2:
                raise self.problem(key, "this looks like a step. Indent it under `workflow: |`.")
            if known.get(name) != name:
                close = f" Did you mean {known[name]}?" if name in known else ""
                close = close or suggestion(name.lower(), [*known.values()])
                self.warn(key, f"the unknown key {name!r} is ignored.{close}")
        return {name: value for name, (_, value) in pairs.items() if _has_value(value)}

    def text(self, node: yaml.Node, name: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.problem(node, f"{name} is a list or a mapping. Write it as text, in quotes.")
        # JSON writes an emoji as two escapes, which PyYAML leaves apart.
        halves: bytes = node.value.encode("utf-16", "surrogatepass")
        return composed(halves.decode("utf-16", "replace")).strip()

    def step(self, node: yaml.Node) -> str:
        if isinstance(node, yaml.ScalarNode):
            return self.text(node, "a step")
        return self.source[node.start_mark.index : node.end_mark.index].strip()

    def _with_location(self, where: yaml.Node | int, sentence: str) -> str:
        line = where if isinstance(where, int) else where.start_mark.line + 1
        return f"{self.path}, line {line}: {sentence}"

    def _read_source(self) -> None:
        text = _ODD_SPACE.sub(" ", read_text(self.path)).replace("\ufeff", "")
        if len(text) > MAX_CHARACTERS:
            limit = f"{MAX_CHARACTERS:,} characters"
            raise Problem(f"{self.path} is over the limit of {limit}. Split it.")
        if control := _CONTROL.search(text):
            line = text.count("\n", 0, control.start()) + 1
            raise self.problem(line, f"U+{ord(control[0]):04X} is not text. Delete it.")
        if fence := re.search(r"^```", text, re.MULTILINE):
            line = text.count("\n", 0, fence.start()) + 1
            raise self.problem(line, "this is a Markdown code fence. Delete both fences.")
        strict = to_strict_yaml(text)
        if strict.errors:
            raise self.problem(*strict.errors[0])
        for warning in strict.warnings:
            self.warn(*warning)
        self.source = "\n".join(strict.lines)

    def _check_limits(self) -> None:
        depth = aliases = 0
        for event in yaml.parse(self.source, Loader=yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            line = event.start_mark.line + 1 if event.start_mark else 1
            tag = getattr(event, "tag", None)
            if depth > MAX_DEPTH:
                raise self.problem(line, f"nested past the limit of {MAX_DEPTH}. Flatten it.")
            if aliases > MAX_ALIASES:
                raise self.problem(line, f"over the limit of {MAX_ALIASES} aliases. Use fewer.")
            if tag and not _PLAIN_TAGS.fullmatch(tag):
                raise self.problem(line, "a spec takes no YAML tags. Put the value in quotes.")

    def _pairs(self, node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode):
            raise self.problem(node, "keys are expected here. Write `key: value`, one to a line.")
        pairs: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            name = self.text(key, "a key")
            if name in pairs:
                first = pairs[name][0].start_mark.line + 1
                raise self.problem(key, f"{name!r} is also on line {first}. Keep one of them.")
            pairs[name] = key, value
        return pairs


def _has_value(node: yaml.Node) -> bool:
    return node.tag != _NULL and node.value != ""
