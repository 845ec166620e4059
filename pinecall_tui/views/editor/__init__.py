"""The editor of goldens, as rows and lines."""
