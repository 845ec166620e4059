"""From the gateway to the store, and from the outbox to the gateway."""
