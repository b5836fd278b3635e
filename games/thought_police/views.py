"""What may be shown of a game. Only `secret` and `_revealed` read who the telepath is."""

from msgspec import Struct

from games.contract import Coin, Words, typed_at
from games.thought_police import legality
from games.thought_police.distance import too_far_apart
from games.thought_police.state import Act, Options, Outcome, Phase, Reward, Scene, State, Verdict


class Secret(Struct, frozen=True):
    gifted: bool


class CardView(Struct, frozen=True):
    seat: str
    line: int | None  # None until it has been written
    name: str
    description: str
    fear: str
    hope: str
    outed: bool


class TieView(Struct, frozen=True):
    between: tuple[str, str]
    text: str


class QuestionView(Struct, frozen=True):
    line: int
    by: str
    of: str
    said: str
    thought: str | None  # None until it is answered
    answer_line: int | None


class PriceView(Struct, frozen=True):
    named_by: str
    paid_by: str
    text: str
    line: int | None  # None until it is named


class FramedScene(Struct, frozen=True, tag="scene"):
    line: int
    round: int
    number: int
    framer: str
    cast: tuple[str, ...]
    text: str
    drive: str
    questions: tuple[QuestionView, ...]
    agreed: tuple[str, ...]
    blocker: str | None
    coin: Coin | None
    open: bool
    outcome: Outcome | None
    price: PriceView | None


class VerdictView(Struct, frozen=True, tag="verdict"):
    line: int
    round: int
    accused: str | None
    accusers: tuple[str, ...]
    coins: tuple[Coin, ...]
    outed: bool
    rewards: tuple[Reward, ...]
    stayed_out: tuple[str, ...]
    owe_hopes: tuple[str, ...]
    narration: tuple[tuple[str, str, int], ...]  # who, what and the line


class ThoughtPoliceView(Struct, frozen=True, tag="thought_police", tag_field="game"):
    options: Options
    phase: Phase
    round: int
    act: Act | None
    setting: str | None
    cards: tuple[CardView, ...]
    ties: tuple[TieView, ...]
    too_far_apart: tuple[tuple[str, str], ...]
    turns_left: tuple[str, ...]
    scene: FramedScene | None  # this round's latest, open or not
    accusations: tuple[tuple[str, str], ...]  # who names whom
    accused: str | None  # if the verdict came now
    accusers: tuple[str, ...]
    verdict: VerdictView | None
    quiet_rounds: int
    ending_reached: bool
    telepaths: tuple[str, ...] | None  # None until the game is over
    context: dict[str, int]


class Story(Struct, frozen=True):
    episodes: list[FramedScene | VerdictView]
    telepaths: tuple[str, ...] | None


def secret(state: State, seat: str) -> Secret | None:
    return Secret(seat in state.telepaths) if state.round and seat in state.seats else None


def _revealed(state: State) -> tuple[str, ...] | None:
    return state.telepaths if state.over else None


def _card(state: State, seat: str, outed: bool, words: Words) -> CardView:
    line = state.cards.get(seat)
    name, description, fear, hope = (
        typed_at(words, line, field) for field in ("character", "description", "fear", "hope")
    )
    if seat in state.hopes:
        hope = typed_at(words, state.hopes[seat])
    return CardView(seat, line, name, description, fear, hope, outed)


def _scene(state: State, scene: Scene, words: Words) -> FramedScene:
    price = scene.price
    return FramedScene(
        line=scene.line,
        round=scene.round,
        number=scene.number,
        framer=scene.framer,
        cast=scene.cast,
        text=typed_at(words, scene.line),
        drive=typed_at(words, scene.line, "drive"),
        questions=tuple(
            QuestionView(
                asked.line,
                asked.by,
                asked.of,
                said=typed_at(words, asked.line, "said"),
                thought=typed_at(words, asked.answer_line) if asked.answer_line else None,
                answer_line=asked.answer_line,
            )
            for asked in scene.questions
        ),
        agreed=tuple(seat for seat in scene.cast if seat in scene.agreed),
        blocker=scene.blocker,
        coin=scene.coin,
        open=scene is state.scene,
        outcome=scene.outcome,
        price=PriceView(price.named_by, price.paid_by, typed_at(words, price.line), price.line)
        if price
        else None,
    )


def _verdict(verdict: Verdict, words: Words) -> VerdictView:
    return VerdictView(
        line=verdict.line,
        round=verdict.round,
        accused=verdict.accused,
        accusers=verdict.accusers,
        coins=verdict.coins,
        outed=verdict.outed,
        rewards=verdict.rewards,
        stayed_out=verdict.stayed_out,
        owe_hopes=tuple(verdict.owe_hopes),
        narration=tuple((seat, typed_at(words, line), line) for seat, line in verdict.narration),
    )


def view(state: State, words: Words) -> ThoughtPoliceView:
    latest = state.scene or (state.closed[-1] if state.closed else None)
    accused, accusers = state.prevailing()
    outed = state.outed
    return ThoughtPoliceView(
        options=state.options,
        phase=state.phase,
        round=state.round,
        act=state.act,
        setting=typed_at(words, state.setting_line) if state.setting_line else None,
        cards=tuple([_card(state, seat, seat in outed, words) for seat in state.seats]),
        ties=tuple([TieView(pair, typed_at(words, line)) for pair, line in state.ties.items()]),
        too_far_apart=() if state.round else tuple(too_far_apart(state.seats, state.ties)),
        turns_left=tuple([seat for seat in state.seats if seat not in state.turns_used]),
        scene=_scene(state, latest, words) if latest and latest.round == state.round else None,
        accusations=tuple(state.accusations.items()),
        accused=accused,
        accusers=accusers,
        verdict=_verdict(state.verdict, words) if state.verdict else None,
        quiet_rounds=state.quiet_rounds,
        ending_reached=state.ending_reached,
        telepaths=_revealed(state),
        context=legality.context(state),
    )


def story(state: State, words: Words) -> Story:
    scenes = [*state.closed, state.scene] if state.scene else state.closed
    episodes: list[FramedScene | VerdictView] = [_scene(state, scene, words) for scene in scenes]
    episodes += [_verdict(verdict, words) for verdict in state.verdicts]
    return Story(sorted(episodes, key=lambda episode: episode.line), _revealed(state))


def result(state: State) -> dict[str, object]:
    telepaths = _revealed(state)
    return {
        "round": state.round,
        "drives": [scene.outcome for scene in state.closed if scene.outcome],
        "outed": state.outed,
        "rewards": [
            {"seat": reward.seat, "price": reward.price}
            for verdict in state.verdicts
            for reward in verdict.rewards
        ],
        "quiet_rounds": state.quiet_rounds,
        "over": state.over,
        "telepaths": None if telepaths is None else list(telepaths),
    }
