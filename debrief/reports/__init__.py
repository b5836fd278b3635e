"""One report document, and the formats that it is rendered in."""
