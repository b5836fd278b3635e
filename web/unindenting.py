import re

from jinja2.ext import Extension


class Unindented(Extension):
    """Drops a live template's indentation, since pages and frames go uncompressed."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source) if name and name.startswith("live/") else source
