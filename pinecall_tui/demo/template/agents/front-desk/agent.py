"""Maple Clinic's front desk. The docstrings are its prompt: edit them to change what it does."""

from pinecall import Agent, tool

AGENDA = {"monday": ["09:00"], "tuesday": ["10:30", "16:00"], "thursday": ["15:00"]}


class FrontDesk(Agent):
    """You answer for Maple Clinic. Be brief, and help callers find and book a visit."""

    view_template = (
        "{% if patient %}The caller is {{ patient }}. {% endif %}"
        "{% if booked %}The visit on {{ booked }} is booked."
        "{% else %}Nothing is booked yet.{% endif %}"
    )
    accepts = {"slot.released": ["app"]}

    patient: str | None = None
    offered: list[str] = []
    released: list[str] = []
    booked: str | None = None

    @tool
    def free_slots(self, day: str) -> list[str]:
        """Lists the open times of one weekday."""
        if day == "sunday":
            raise RuntimeError("the agenda has no Sunday")
        usual = [f"{day} {hour}" for hour in AGENDA.get(day, [])]
        self.offered = usual + [slot for slot in self.released if slot.startswith(day)]
        return self.offered

    @tool(confirm="Booked: {{result.slot}}.")  # a confirm line marks a tool as irreversible
    def book_visit(self, slot: str) -> dict[str, str]:
        """Books one open time. It cannot be undone."""
        self.booked = slot
        return {"slot": slot}

    def on_event(self, name, data, meta):
        """Somebody else cancelled, so their time is open again."""
        self.released = [*self.released, data["slot"]]
