"""Logs made up for the tests of a rule, in the gateway's shape."""

from pinecall_tui.models.calls.call import Call


def made_call(*entries, call_id="call_1"):
    """Each entry is a type and its data."""
    rows = [{"seq": seq, "type": kind, "data": data} for seq, (kind, data) in enumerate(entries, 1)]
    return Call(call_id, "sandbox", rows)


def conversation(*replies, reason="caller_hung_up", channel="web"):
    """The entries of a call in which the caller said a line for each reply."""
    entries = [("call.started", {"channel": channel, "medium": "text"})]
    for reply in replies:
        entries += [("turn.user", {"text": "Hello?"}), ("turn.agent", {"text": reply})]
    return [*entries, ("call.ended", {"reason": reason})]


def error(code, message="It failed."):
    return ("error", {"code": code, "message": message, "recoverable": True})


def crash(name="hook.failed", message="no such patient"):
    said = {"hook": "on_call", "error": "KeyError", "message": message}
    return ("custom", {"name": name, "data": said})
