"""What Today reports."""
