"""Which models an agent's calls run on where its settings name none, and which are on offer."""

from dataclasses import dataclass, field

from pinecall_tui.models.wire.pipeline import Pipeline

STAGES = ("llm", "stt", "tts")


@dataclass(frozen=True)
class Models:
    """Each dict is by stage, and is empty for a key that may not read the pipeline."""

    default_vendors: dict[str, str] = field(default_factory=dict)
    # Under `stage/vendor`.
    default_models: dict[str, str] = field(default_factory=dict)
    # What the next call would run on, which is the only way to see what the code sets.
    running: dict[str, str] = field(default_factory=dict)
    offered: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def from_wire(cls, wire: Pipeline) -> "Models":
        stages = {"llm": wire.get("decides"), "stt": wire.get("hears"), "tts": wire.get("speaks")}
        running = {
            name: "/".join(filter(None, [stage["vendor"], stage.get("model")]))
            for name, stage in stages.items()
            if stage
        }
        ready = [provider for provider in wire.get("providers") or () if provider["ready"]]
        vendors = {
            stage: [provider["name"] for provider in ready if stage in provider["does"]]
            for stage in ("stt", "tts")
        }
        offered = vendors | {"llm": language_models(wire)}
        return cls(wire.get("defaults") or {}, wire.get("runs") or {}, running, offered)

    def in_full(self, stage: str, named: str | None = None) -> str:
        """`vendor/model`, for a vendor alone or for nothing named. Empty if that is not known."""
        named = named or self.default_vendors.get(stage, "")
        model = self.default_models.get(f"{stage}/{named}")
        return f"{named}/{model}" if model else named


def language_models(wire: Pipeline) -> list[str]:
    """As `provider/model`."""
    return [
        f"{stage.removeprefix('llm/')}/{name}"
        for stage, names in (wire.get("models") or {}).items()
        if stage.startswith("llm/")
        for name in names
    ]
