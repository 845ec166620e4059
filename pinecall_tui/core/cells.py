"""Terminal cell widths from rich, which Textual paints with. Use it through the package's face."""

from rich.cells import cell_len, chop_cells, set_cell_size

__all__ = ["cell_len", "chop_cells", "set_cell_size"]
