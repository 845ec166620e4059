"""The gateway's replies as TypedDicts: the fields that we read, one module for each noun.

A reply stays the dict that was sent, so a newer gateway's other fields are kept. TypedDict comes
from typing_extensions because pydantic refuses the standard one before Python 3.12.
"""
