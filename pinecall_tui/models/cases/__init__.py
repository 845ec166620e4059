"""Cases, and the decisions and cuts made of them."""
