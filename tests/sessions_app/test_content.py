import io
import json
import random
import re

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from msgspec.structs import replace

from games.chance import Chance
from games.registry import GAMES
from people.refusals import Invalid
from sessions_app.content import authoring, library
from sessions_app.content.cards import set_up_moves
from sessions_app.content.editions import make_lesson
from sessions_app.content.personalising import PRONOUNS, texts_of
from sessions_app.content.scenario import Cast, Plot, Scene
from sessions_app.content.topics import mentions
from tests.cast import Lesson

SHIPPED = list(library.built_in().values())
PLOTS = [scenario for scenario in SHIPPED if isinstance(scenario, Plot)]
CASTS = [scenario for scenario in SHIPPED if isinstance(scenario, Cast) and scenario.characters]


def test_there_is_a_term_of_complete_scenarios():
    editions = [plot.edition for plot in PLOTS]
    assert (editions.count("school") >= 12, editions.count("original"), len(CASTS)) == (True, 6, 4)
    for plot in PLOTS:
        assert all([plot.skills, plot.content_note, plot.questions, len(plot.scenes) >= 4])
        assert all(scene.consequences for scene in plot.scenes)
        assert all(role.starters for role in make_lesson(plot).roles)


@pytest.mark.parametrize("pronouns", PRONOUNS)
def test_a_new_name_and_pronouns_reach_every_word(pronouns):
    for plot in PLOTS:
        lesson = make_lesson(plot, lead="Sam", pronouns=pronouns)
        shown = texts_of(replace(lesson, written=None))
        assert not [text for text in shown if re.search(r"\[|\bBill\b", text)]
    scene = make_lesson(PLOTS[0], lead="Sam", pronouns=pronouns).scenario.scenes[0].text
    assert {"he": "He has his", "she": "She has her", "they": "They have their"}[pronouns] in scene


@pytest.mark.parametrize("entangled", [False, True])
@pytest.mark.parametrize("size", range(3, 9))
@pytest.mark.parametrize("cast", CASTS, ids=lambda cast: cast.id)
def test_a_ready_made_cast_of_any_size_is_one_move_from_its_first_scene(cast, size, entangled):
    lesson, game = make_lesson(cast, options={"entangled": entangled}), GAMES["thought_police"]
    seats = lesson.role_ids[:size]
    state = game.begin(seats, lesson.options)
    for line, move in enumerate(map(game.parse, set_up_moves(lesson, seats)), start=1):
        state = game.advance(state, game.play(state, move, Chance(move)), line)
        if entangled and move.name == "card":
            others = [lesson.names[seat] for seat in seats if seat != move.by]
            assert all(any(name in text for name in others) for text in (move.fear, move.hope))
    assert "deal" in [offer.move for offer in game.moves(state, "host")]


def test_the_original_edition_is_offered_only_once_it_is_switched_on(teacher):
    for plan in ({"scenario": "bills-date"}, {"edition": "original"}):
        with pytest.raises(Invalid):
            Lesson(teacher, **plan)
    teacher.organisation.original_edition = True
    lesson = Lesson(teacher, scenario="bills-date").session.lesson
    assert (lesson.title, len(lesson.roles)) == ("Screwed", 6)
    lesson = Lesson(teacher, scenario="the-club", edition="original").session.lesson
    assert "execution" in [measure.id for measure in lesson.stakes.measures]


def test_the_library_filters(teacher):
    def ids(**filters):
        return [scenario.id for scenario in library.browse(teacher, **filters)]

    assert ids(search="PIGEON") == ["the-other-chat"]
    assert ids(game="thought_police", skill="decisions", age=12) == ["the-street"]


@pytest.mark.parametrize(
    ("topic", "text", "found"),
    [
        ("war", "An awkward walk towards a warm ward, and a reward. Be wary.", False),
        ("war", "Two WARS, long ago.", True),
        ("car", "She cared, and was caring.", False),
        ("exams", "The exam’s tomorrow.", True),
        ("exam", "For example.", False),
        ("bullying", "He was bullied.", True),
        ("divorce", "Her parents are divorced.", True),
        ("hit", "Stop hitting him.", True),
        ("die", "The dog is dying.", True),
        ("self harm", "A leaflet on self-harm.", True),
        ("moving house", "The house is moving.", False),
        ("Nan's house", "At Nan’s house.", True),
        ("fiance", "Her fiancé left.", True),
        ("离婚", "父母离婚了", True),
        ("school", "At the park.", False),
        ("relationships", "At the park.", False),
        ("?", "What?", False),
    ],
)
def test_a_topic_is_found_as_whole_words_with_any_ending(topic, text, found):
    plot = Plot(
        title="A", summary="B", ages=(9, 9), skills=("relationships",), scenes=(Scene(text),)
    )
    assert mentions(plot, topic) is found


def test_every_run_of_words_in_a_scenario_is_found_and_war_is_in_none():
    chance = random.Random(1)
    for plot in (make_lesson(plot).scenario for plot in PLOTS):
        words = chance.choice(plot.scenes).text.split()
        start = chance.randrange(len(words) - 3)
        assert mentions(plot, " ".join(words[start : start + 3]).upper())
        assert not mentions(plot, "war")


def test_editing_a_copy_changes_neither_the_original_nor_a_scheduled_session(teacher, stranger):
    copy = authoring.copy_scenario(teacher, "left-on-read")
    lesson = Lesson(teacher, scenario=copy.id)
    authoring.edit_scenario(teacher, copy.id, authoring.portable(copy) | {"title": "Mine"})
    assert library.get_scenario(teacher, copy.id).title == "Mine"
    with pytest.raises(Http404):
        library.get_scenario(stranger, copy.id)
    with pytest.raises(PermissionDenied):
        authoring.delete_scenario(teacher, "left-on-read")
    authoring.delete_scenario(teacher, copy.id)
    assert lesson.open().start().table.lesson.scenario.title == "Left on read (my copy)"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_scenario_survives_export_and_import(teacher, encoding):
    teacher.organisation.original_edition = True
    for scenario in SHIPPED:
        text = json.dumps(authoring.portable(scenario), ensure_ascii=False)
        imported = authoring.import_scenario(teacher, io.BytesIO(text.encode(encoding)))
        assert authoring.portable(imported) == authoring.portable(scenario)


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        (lambda cast: cast.update(title=" \0"), r"\$.title"),
        (lambda cast: cast.update(ages=[16, 11]), "younger age first"),
        (lambda cast: cast["characters"][2].update(ties={}), "With 3 players, Nan and Dev"),
        (lambda cast: cast["characters"][1].update(ties={"Gran": "x"}), "“Gran”, who isn’t"),
        (lambda cast: cast["characters"][1].update(name="Nan"), "different names"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_cause(teacher, change, sentence):
    cast = authoring.portable(CASTS[0])
    change(cast)
    with pytest.raises(Invalid, match=sentence):
        authoring.write_scenario(teacher, cast)
