import pytest
from hypothesis import given
from hypothesis import strategies as st

from people.masking import words_of
from people.masking.finder import Finder, replaced
from people.text import folded, replace_all


def marked(text, near, *, distant=(), but=(), adult=False):
    """A certain name becomes *, and a possible one is put in brackets."""
    near, distant, but = (
        [tuple(each.split("/")) for each in side] for side in (near, distant, but)
    )
    found = Finder(near, distant=distant, but=but).find(text, adult=adult)
    return replaced(text, ((f, f"<{text[f.start : f.end]}>" if f.doubt else "*") for f in found))


@pytest.mark.parametrize(
    ("listed", "typed", "result"),
    [
        ("김민준", "김민준이 민준이가", "*이 <민준>이가"),
        ("王小明", "王小明说小明和Ana来了", "*说<小明>和Ana来了"),
        ("محمد علي", "أنا ومحمد", "أنا و<محمد>"),
        ("محمد علي", "جاء محمد علي", "جاء *"),
        ("Łukasz Nowak", "Lukasz did", "* did"),
        ("Søren Berg", "soren did", "* did"),
        ("José Díaz", "Jose\u0301 and ＤＩＡＺ", "* and *"),
        ("D’Andre O'Neil", "DAndre and D'Andre’s", "* and *’s"),
        ("Ana Díaz", "a banana for @ana_diaz, anadiaz and ana123", "a banana for @*, * and *123"),
        ("Ana Díaz", "anas pen", "<anas> pen"),
        ("Ana Díaz", "Ana D. left", "*. left"),
        ("Ben Okafor/Benji", "Benji Okafor came", "* came"),
        ("Mary-Jane de Souza", "Mary-Jane de Souza, or maryjane", "*, or *"),
        ("Ana May Díaz", "Ana may go", "* may go"),
        ("Maya Okafor", "Maya Angelou and Mrs Okafor", "<Maya Angelou> and Mrs <Okafor>"),
        ("Pupil7", "pupil7 and Pupil8, a pupil", "* and Pupil8, a pupil"),
        ("Maya Roe", "Ma\u200eya did", "* did"),
        ("Don Roe", "I don't know", "I don't know"),
    ],
)
def test_a_name_is_found_as_people_really_type_it(listed, typed, result):
    assert marked(typed, [listed]) == result


@pytest.mark.parametrize(
    ("listed", "typed", "result"),
    [
        ("Max Roe", "Max 2 reminders", "<Max> 2 reminders"),
        ("Min Roe", "min verbal cues for 5 min", "<min> verbal cues for 5 min"),
        ("Will Turner", "Will not speak if rushed", "Will not speak if rushed"),
        ("Will Turner", "I will ask, and it will be fine", "I will ask, and it will be fine"),
        ("Will Turner", "did will go? will stop it", "did <will> go? <will> stop it"),
        ("Will Turner", "Will Turner, or will turner", "*, or <will turner>"),
        ("Grace Park", "grace was mean to me at the park", "<grace> was mean to me at the park"),
        ("Grace Park", "park your bike. park is mean", "park your bike. <park> is mean"),
        ("An Do", "Do you want an apple? I sat with An", "Do you want an apple? I sat with <An>"),
        ("Li He", "He was late", "He was late"),
        ("Ana Diaz (IEP)/IEP", "IEP review", "<IEP> review"),
    ],
)
def test_an_everyday_word_is_never_certain_alone(listed, typed, result):
    assert marked(typed, [listed]) == result


def test_whose_name_it_is_depends_on_who_else_has_it():
    text = "Sam Ortiz, Sam Lee, Ortiz and Sam"
    assert marked(text, ["Sam Ortiz"], but=["Sam Lee"]) == "*, Sam Lee, * and <Sam>"
    assert marked(text, [], distant=["Sam Ortiz"], but=["Sam Lee"]) == "*, Sam Lee, <Ortiz> and Sam"
    assert marked("Sam Lee", ["Sam Lee"], but=["Sam Lee"]) == "<Sam Lee>"


def test_an_adults_lower_case_word_is_not_a_stranger_s_name():
    assert marked("shows hope", [], distant=["Hope Roe"], adult=True) == "shows hope"
    assert marked("shows hope", ["Hope Roe"], adult=True) == "shows <hope>"


@given(
    st.lists(
        st.sampled_from(["Ana", "will", "Díaz", "王小明", "'s", " ", ". "]) | st.text(max_size=3)
    )
)
def test_finds_never_overlap_or_leave_the_text(pieces):
    text = "".join(pieces)
    found = Finder([("Ana Díaz",), ("Will Roe",), ("王小明",), ("محمد",), ("",)]).find(text)
    edges = [edge for each in found for edge in (each.start, each.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert all(each.start < each.end for each in found)


def test_two_spellings_of_a_name_have_the_same_words():
    assert words_of("O’Neil, Łukasz") == words_of("lukasz oneil")


@pytest.mark.parametrize(
    "typed", ["Nan’s café", "NAN`S  CAFE", "nan´s\u00a0cafe\u0301", "Ｎａｎʼｓ\u200b café"]
)
def test_text_typed_another_way_is_the_same_text(typed):
    assert folded(typed) == folded("Nan's cafe")
    assert replace_all(f"At {typed}, é.", "Nan's cafe", "*") == "At *, é."
