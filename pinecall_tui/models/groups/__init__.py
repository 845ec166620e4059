"""Groups of cases, and how far each one's fix has got."""
