import pytest
from hypothesis import given
from hypothesis import strategies as st

from people.models import Student
from people.names import read_names, screen_names
from people.refusals import Invalid


def read(text):
    return [(name.full, name.preferred) for name in read_names(text)]


@pytest.mark.parametrize(
    "text",
    [
        "José Díaz\nZoë Lee\nSam Ito",
        "\ufeffJosé Díaz\r\n\r\n  Zoë\u00a0Lee \r\nSam Ito\r\n",
        "Jose\u0301 Di\u0301az\rZoe\u0308 Lee\rSam Ito",
        "José Díaz, Zoë Lee, Sam Ito",
        "José Díaz,\nZoë Lee,\nSam Ito",
        "José Díaz; Zoë Lee; Sam Ito",
        "1. José Díaz\n2) Zoë Lee\n• Sam Ito",
        "José\tDíaz\nZoë\tLee\nSam\tIto",
        "Díaz, José\nLee, Zoë\nIto, Sam",
        '"Díaz, José"\n"Lee, Zoë"\n"Ito, Sam"',
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(text):
    assert read(text) == [("José Díaz", "José"), ("Zoë Lee", "Zoë"), ("Sam Ito", "Sam")]


@pytest.mark.parametrize("text", ["Robert (Rae) Diaz", 'Robert "Rae" Diaz', "Robert Diaz (Rae)"])
def test_a_preferred_name_goes_in_brackets(text):
    assert read(text) == [("Robert Diaz", "Rae")]


def test_a_suffix_is_not_a_first_name():
    assert read("Sam Lee, Jr.") == [("Sam Lee Jr.", "Sam")]


@pytest.mark.parametrize("text", ["Ana, Ben", "Ana, Ben, Cy\nDee, Eli"])
def test_a_doubtful_comma_is_named_not_guessed(text):
    with pytest.raises(Invalid, match="one student or two"):
        read(text)


@given(st.text(' \t\n,;"()-1.abé\x00'))
def test_any_text_gives_names_or_a_sentence(text):
    try:
        names = read_names(text)
    except Invalid:
        return
    assert all(name.full.strip() and name.preferred.strip() for name in names)


def test_screen_names_are_distinct_and_show_no_more_than_needed():
    students = [
        Student(name=name, preferred_name=name.split()[0])
        for name in ("Ana Ito", "Sam Lee", "Sam Lee", "Sam Park")
    ]
    assert screen_names(students) == ["Ana", "Sam L.", "Sam L. 2", "Sam P."]
    assert screen_names(students[:1], taken=["Ana"]) == ["Ana I."]
