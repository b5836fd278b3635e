from games.thought_police import THOUGHT_POLICE
from tests.games import table


class Table(table.Table):
    """Players a to d, who all know a."""

    def __init__(self, seats="abcd", **options):
        super().__init__(THOUGHT_POLICE, seats, options)

    def ready(self):
        self("host", "act", measures=["exile"])("host", "setting")
        for seat in self.state.seats:
            self(seat, "card")
            if seat != "a":
                self(seat, "relate", **{"with": "a"})
        return self

    def dealt(self, *telepaths):
        return self.ready()("host", "deal", telepaths=telepaths or ["a"])

    def accusing(self, **targets):
        for seat in self.state.seats:
            self(seat, "pass")
        for seat, target in targets.items():
            self(seat, "accuse", target=target)
        return self
