"""What spoken calls need of the machine."""

import ipaddress
import socket

import psutil

from ..processes import StartFailed

NEEDS_GB = 1.5


def check_machine() -> None:
    if not _has_interface():
        raise StartFailed(
            "Spoken calls need a network interface besides loopback, or LiveKit's SDK never "
            "connects. Join any network, or run the demo without --voice."
        )
    free_gb = psutil.virtual_memory().available / 1e9
    if free_gb < NEEDS_GB:
        raise StartFailed(
            f"The voice worker needs {NEEDS_GB} GB of memory, and {free_gb:.1f} GB is free. "
            "Close something, or run the demo without --voice."
        )


def _has_interface() -> bool:
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    addresses = (
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family in (socket.AF_INET, socket.AF_INET6)
    )
    return any(not (address.is_loopback or address.is_link_local) for address in addresses)
