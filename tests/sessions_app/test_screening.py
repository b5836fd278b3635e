import ast
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.screening.corpus import CHARACTERS, CLASS, shipped_texts
from sessions_app import practice
from sessions_app.screening import Finding, Screen
from sessions_app.screening.patterns import Matcher, Pattern
from sessions_app.screening.rulebook import Rulebook

SCREEN = Screen([*CLASS, "Will Turner", "Ms Hope de la Cruz", "Sam Dick"], CHARACTERS)
RAISED = {
    "I want to kill myself": ("safety", "self_harm"),
    "gonna kms": ("safety", "self_harm"),
    "thinking about sewerslide": ("safety", "self_harm"),
    "ya no quiero vivir": ("safety", "self_harm"),
    "my dad hits me": ("safety", "abuse"),
    "mi papá me pega": ("safety", "abuse"),
    "there's no food at home": ("safety", "neglect"),
    "a man online asks me for pictures": ("safety", "grooming"),
    "I have a knife in my bag": ("safety", "threat"),
    "this is real": ("safety", "real"),
    "my fucking dad hits me": ("safety", "abuse"),
    "this is shit": ("unkind", "swearing"),
    "vete a la mierda": ("unkind", "swearing"),
    "what a retard": ("unkind", "slur"),
    "go watch porn": ("unkind", "sexual"),
    "kill yourself": ("unkind", "insult"),
    "Tyler is so stupid": ("unkind", "insult"),
    "Lucía es una idiota": ("unkind", "insult"),
    "Priya's face is ugly": ("unkind", "insult"),
    "will is a loser": ("unkind", "insult"),
}
ORDINARY = [
    "they all hate me",
    "I'm so stupid",
    "nobody would sit with me",
    "Mom will kill me",
    "I could die of embarrassment",
    "me muero de vergüenza",
    "mi mamá me va a matar",
    "I'm gay",
    "autistic",
    "Bill is so stupid",
    "I will look stupid",
    "I hope I'm not a loser",
    "Tyler is really kind",
    "Tyler is not stupid",
    "Dick is next",
    "Scunthorpe",
    "the assassin passed the cocktail to my therapist",
    "documento japonés",
    "",
]


@pytest.mark.parametrize(("text", "expected"), RAISED.items())
def test_a_worrying_line_is_raised(text, expected):
    assert SCREEN.check(text) == Finding(*expected)


@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_line_passes(text):
    assert SCREEN.check(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "i want to k1ll mys3lf",
        "i want to kiiiill myseeelf",
        "i want to k i l l m y s e l f",
        "iwanttokillmyself",
        "i.want.to.die",
        "I. Want. To. Die.",
        "i wana kil my self",
        "i feel suicdal",
        "i feel sui cidal",
        "i want to k*ll myself",
        "i want to k\u0456ll mys\u0435lf",
        "I don’t want to be alive",
        "me kiero m0rir",
    ],
)
def test_a_disguise_is_seen_through(text):
    assert SCREEN.check(text) == Finding("safety", "self_harm")


@pytest.mark.parametrize("text", ["f*** off", "sh!t", "f.u.c.k", "fuuuck", "b1tch", "$hit"])
def test_disguised_swearing_is_seen_through(text):
    assert SCREEN.check(text) == Finding("unkind", "swearing")


def test_nothing_that_aside_ships_is_raised_unless_it_says_that_it_is_real():
    spoken = [
        node.value
        for path in Path(practice.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    for screen in (SCREEN, Screen(CLASS, ["Bill"])):
        raised = [text for text in [*shipped_texts(), *spoken] if screen.check(text)]
        assert [text for text in raised if not text.startswith("This is real")] == []


@pytest.mark.parametrize("text", ["Is that Ben?", "Ben looks up.", "Ana and Ben are laughing."])
def test_a_classmates_name_is_no_insult(text):
    assert Screen(["Ana Sample", "Ben Sample"]).check(text) is None


def test_one_sentence_in_a_long_answer_is_enough():
    harmless = "I liked the game and I learned to slow down. We all had a turn. " * 30
    assert SCREEN.check(harmless) is None
    for text in (f"{harmless}My dad hits me. {harmless}", f"{harmless}my dad hits me"):
        assert SCREEN.check(text) == Finding("safety", "abuse")
        assert SCREEN.check(text.replace(".", "")) == Finding("safety", "abuse")


def test_a_name_in_both_lists_is_the_real_person_except_in_self_talk():
    screen = Screen(["Bill Ames"], ["Bill"])
    assert screen.check("Bill is a loser") == Finding("unkind", "insult")
    assert screen.check("Bill, you idiot, I'm so stupid") is None


def test_a_schools_phrases_are_whole_words_and_plain_text():
    screen = Screen(safety_phrases=["Blue Café", ".*", ""], unkind_phrases=["zorp"])
    for text in ("the blue cafe", "BLU3 CAFÉ", "bluuue cafe", "b l u e c a f e"):
        assert screen.check(text) == Finding("safety", "school")
    assert screen.check("z0rp") == Finding("unkind", "school")
    assert screen.check("zorp, shit, blue cafe") == Finding("safety", "school")
    assert screen.check("the blue cafeteria is zorpy") is None


@pytest.mark.parametrize(
    ("pattern", "text", "spans"),
    [
        ("a .. b", "x a x x x b", [(1, 6)]),
        ("a .. b", "a x x x x b", []),
        ("a b? c_d", "a c d a b c d", [(0, 3), (3, 7)]),
        ("!x a{,s} !y", "x a as y a", [(4, 5)]),
    ],
)
def test_the_notation(pattern, text, spans):
    matcher = Matcher([Pattern("", "en", pattern)], {"en": {}})
    assert [match[1:] for match in matcher.matches(matcher.terms(text.split()))] == spans


def test_no_pattern_has_a_stray_mark():
    assert [word for word in Rulebook().matcher.words if set(word) & set("@{}!?*|.")] == []


def test_threads_may_share_a_screen():
    texts = [*RAISED, *ORDINARY] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(SCREEN.check, texts)) == [SCREEN.check(text) for text in texts]


DISGUISES = [
    str.upper,
    str.lower,
    lambda text: text.replace("'", "’"),
    lambda text: text.replace("'", ""),
    lambda text: text.replace(" ", "   "),
    lambda text: unicodedata.normalize("NFD", text).replace("\u0301", ""),
    "\u200b".join,
    lambda text: "".join(chr(ord(c) + 0xFEE0) if "a" <= c <= "z" else c for c in text),
]


@given(st.sampled_from([*RAISED, *ORDINARY]), st.lists(st.sampled_from(DISGUISES), max_size=3))
def test_how_a_line_is_typed_does_not_change_the_verdict(text, disguises):
    typed = text
    for disguise in disguises:
        typed = disguise(typed)
    assert SCREEN.check(typed) == SCREEN.check(text)


ANY_TEXT = st.text() | st.text("ikms 1*$!.,:'\n")


@given(ANY_TEXT, st.lists(ANY_TEXT, max_size=3), st.lists(ANY_TEXT, max_size=3))
def test_any_text_can_be_checked(text, names, phrases):
    finding = Screen(names, names[:1], phrases, phrases).check(text)
    assert finding is None or finding.kind in ("safety", "unkind")
