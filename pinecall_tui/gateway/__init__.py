"""The typed client of the gateway, and the only place that knows a route."""
