"""`whoami`: the gateway, the org and the key in use, and what the key may do."""

import argparse

from pinecall_tui import gateway
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.core.network import address_of
from pinecall_tui.core.text import listed
from pinecall_tui.models.identity import Identity
from pinecall_tui.views.lines import labelled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The key itself is never printed."


def run(args: argparse.Namespace) -> int:
    with open_session(args) as session:
        # With no environment named, a production server's token is answered too.
        reply = gateway.accounts.whoami(session.gateway if args.prod else session.home_gateway)
    identity, credentials = Identity.from_wire(reply), session.credentials
    facts = {
        "gateway": address_of(credentials.url),
        "org": identity.slug,
        "who": identity.name + ", a server's token" * identity.is_token,
        "key": f"{identity.key_id}, from {credentials.source}",
        "acts in": listed(identity.environments),
        "may use": ", ".join(identity.scopes) or "nothing",
    }
    return output.answer(args, reply, lambda: [labelled(*fact) for fact in facts.items()])
