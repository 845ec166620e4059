"""An independent terminal harness for people who build agents on Pinecall."""

__version__ = "0.1.0"
