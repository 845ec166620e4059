"""What stays the same from one start to the next: ports, secrets and people's keys."""

import base64
import json
import random
import secrets
import socket
from dataclasses import asdict, dataclass, field
from pathlib import Path

# Below the range that systems hand to outgoing connections, so a port is likely to stay free.
PORTS = range(20_000, 32_000)
SERVICES = ("postgres", "model", "gateway")
VOICE_SERVICES = ("room", "worker")


def _draw_secrets() -> dict[str, str]:
    drawn = {name: secrets.token_hex(24) for name in ("database", "token", "livekit")}
    drawn["operator"] = f"pc_ops_{secrets.token_hex(24)}"
    drawn["vault"] = base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()
    return drawn


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


@dataclass
class State:
    """Saved only once a first start has finished, so half a first start is begun again."""

    ports: dict[str, int] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=_draw_secrets)
    keys: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, home: Path) -> "State | None":
        file = home / "state.json"
        if not file.exists():
            return None
        saved = json.loads(file.read_text())
        return cls(saved["ports"], saved["secrets"], saved["keys"])

    def save(self, home: Path) -> None:
        draft = home / "state.json.new"
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(self), indent=2))
        draft.replace(home / "state.json")

    def choose_ports(self, *, voice: bool) -> None:
        """Keep each service's port, unless something else has taken it."""
        wanted = SERVICES + VOICE_SERVICES if voice else SERVICES
        self.ports = {
            name: port for name, port in self.ports.items() if name in wanted and _is_free(port)
        }
        for name in wanted:
            while name not in self.ports:
                port = random.choice(PORTS)
                if port not in self.ports.values() and _is_free(port):
                    self.ports[name] = port

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.ports['gateway']}"

    @property
    def database_url(self) -> str:
        address = f"127.0.0.1:{self.ports['postgres']}"
        return f"postgresql://pinecall:{self.secrets['database']}@{address}/postgres"

    def gateway_variables(self, home: Path) -> dict[str, str]:
        """The gateway's settings. Every address in them is on loopback."""
        model = f"127.0.0.1:{self.ports['model']}"
        return {
            "DATABASE_URL": self.database_url,
            "PINECALL_GATEWAY_URL": self.url,
            "PINECALL_OPS_KEY": self.secrets["operator"],
            "PINECALL_TOKEN_KEY": self.secrets["token"],
            "PINECALL_VAULT_KEY": self.secrets["vault"],
            "PINECALL_RECORDINGS": str(home / "recordings"),
            "PINECALL_WAL_SPOOL": str(home / "wal"),
            "PINECALL_DB_POOL": "20",
            # With no room stand-in, the scripted model's server refuses the requests for one.
            "LIVEKIT_URL": f"ws://127.0.0.1:{self.ports.get('room', self.ports['model'])}",
            "LIVEKIT_API_KEY": "demo",
            "LIVEKIT_API_SECRET": self.secrets["livekit"],
            "OPENAI_BASE_URL": f"http://{model}/v1",
            "ANTHROPIC_BASE_URL": f"http://{model}",
            "HF_HUB_OFFLINE": "1",
            # Nothing here speaks TLS, and each call would load the system's certificates anew.
            "SSL_CERT_DIR": str(home / "no-certificates"),
        }
