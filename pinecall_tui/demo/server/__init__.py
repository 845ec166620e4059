"""The demo's server side. It runs in the gateway's environment and imports nothing of ours."""
