from django.http import QueryDict

_PREFIX = "name-"


def answers_in(posted: QueryDict) -> dict[str, bool]:
    """What was ticked among the questions of `names/questions.html`."""
    return {
        name.removeprefix(_PREFIX): posted[name] == "yes"
        for name in posted
        if name.startswith(_PREFIX) and posted[name] in ("yes", "no")
    }
