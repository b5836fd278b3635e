from games.screwed import SCREWED
from tests.games import table


class Table(table.Table):
    """Voices a, b and c."""

    def __init__(self, seats="abc", **options):
        super().__init__(SCREWED, seats, options)

    def with_plan(self):
        """Thought 1 is a's opening, and thought 2 is b's addition."""
        return self("gm", "scene")("a", "open")("b", "build")

    def with_token_for(self, seat):
        return self(seat, "no", 2)("gm", "settle")

    @property
    def tokens(self):
        return self.result["tokens"]

    @property
    def scene(self):
        return self.result["scenes"][-1]
