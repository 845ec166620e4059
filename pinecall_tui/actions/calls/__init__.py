"""Finding, following and hearing calls."""
