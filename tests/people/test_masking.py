import pytest

from people.masking import Finder, words_of


@pytest.mark.parametrize(
    ("listed", "typed", "masked"),
    [
        ("김민준", "민준이가", "*이가"),
        ("王小明", "小明来了", "*来了"),
        ("محمد علي", "أنا ومحمد", "أنا و*"),
        ("Łukasz Nowak", "Lukasz did", "* did"),
        ("Søren Berg", "soren did", "* did"),
        ("D’Andre O'Neil", "DAndre and D'Andre", "* and *"),
        ("Ana", "a banana", "a banana"),
    ],
)
def test_a_name_is_found_as_people_really_type_it(listed, typed, masked):
    assert Finder([listed]).replace(typed, "*") == masked


def test_two_spellings_of_a_name_have_the_same_words():
    assert words_of("O’Neil, Łukasz") == words_of("lukasz oneil")
