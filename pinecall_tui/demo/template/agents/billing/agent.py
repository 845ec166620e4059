"""Maple Clinic's billing line. The docstrings are its prompt: edit them to change what it does."""

from pinecall import Agent, tool

INVOICES = {"INV-1042": "paid twice", "INV-1077": "open", "INV-1103": "paid"}


class Billing(Agent):
    """You answer billing questions for Maple Clinic. Be brief, and look an invoice up first."""

    view_template = (
        "{% if invoice %}The call is about {{ invoice }}.{% else %}No invoice yet.{% endif %}"
    )

    invoice: str | None = None
    refunded: bool = False

    @tool
    def find_invoice(self, number: str) -> dict[str, str]:
        """Finds one invoice by its number."""
        if number not in INVOICES:
            raise LookupError("no such invoice")
        self.invoice = number
        return {"number": number, "status": INVOICES[number]}

    @tool(confirm="Refunded: {{result.number}}.")  # a confirm line marks a tool as irreversible
    def refund_invoice(self, number: str) -> dict[str, str]:
        """Sends one payment back. It cannot be undone."""
        self.refunded = True
        return {"number": number}
