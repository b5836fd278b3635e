from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from people import migrations
from people.models import Student
from people.refusals import Invalid
from people.rosters import read_roster
from people.rosters.typed import read_names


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
        '"Díaz, José" <j@example.org>; Zoë Lee <z@example.org>; Ito, Sam <s@example.org>',
        "José Díaz, Zoë Lee, and Sam Ito",
        "José Díaz，Zoë Lee、Sam Ito",
        "a) José Díaz\nb) Zoë Lee\nc) Sam Ito",
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(text):
    assert read(text) == [("José Díaz", "José"), ("Zoë Lee", "Zoë"), ("Sam Ito", "Sam")]


@pytest.mark.parametrize("text", ["Robert (Rae) Diaz", 'Robert "Rae" Diaz', 'Diaz, Robert "Rae"'])
def test_a_preferred_name_goes_in_brackets(text):
    assert read(text) == [("Robert Diaz", "Rae")]


def test_a_suffix_is_not_a_first_name():
    assert read("Sam Lee, Jr.") == read("Lee, Sam, Jr.") == [("Sam Lee Jr.", "Sam")]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Ana Ito, Ben Lee", "“Ana Ito, Ben Lee” could be one student or more"),
        ("Lee, Sam\nSmith, John, Paul\nIto, Ana", "“Smith, John, Paul” could be"),
        ("Ana Ito\nPage 1 of 1", "“Page 1 of 1” doesn’t look like a student"),
        ("Student's Name\nAna Ito", "“Student's Name” doesn’t look like"),
        ("(IEP)", "isn’t a name"),
    ],
)
def test_with_no_preview_a_doubtful_row_is_refused_by_its_own_name(text, sentence):
    with pytest.raises(Invalid, match=sentence):
        read(text)


@pytest.mark.parametrize(
    ("text", "full", "called", "guessed"),
    [
        ("Novak, Milo", "Milo Novak", "Milo", False),
        ("Nguyễn, Thị Lan", "Thị Lan Nguyễn", "Lan", True),
        ("Nguyen, Van Minh", "Van Minh Nguyen", "Minh", True),
        ("Nguyễn Thị Lan", "Nguyễn Thị Lan", "Lan", True),
        ("Thị Lan Nguyễn", "Thị Lan Nguyễn", "Lan", True),
        ("Trần Minh Anh", "Trần Minh Anh", "Minh Anh", True),
        ("Kevin Nguyen", "Kevin Nguyen", "Kevin", False),
        ("Kim, Min Jun", "Min Jun Kim", "Min Jun", True),
        ("Md. Rafi Sample", "Md. Rafi Sample", "Rafi", True),
        ("Sample, J. Paul", "J. Paul Sample", "Paul", False),
        ("Mary Ann Sample", "Mary Ann Sample", "Mary", True),
        ("Anna van Dijk", "Anna van Dijk", "Anna", True),
        ("Van Sample", "Van Sample", "Van", False),
        ("DIAZ Ana", "DIAZ Ana", "Ana", True),
        ("TJ Sample", "TJ Sample", "TJ", False),
        ("Priya SEN", "Priya SEN", "Priya", False),
        ("Erik Eld", "Erik Eld", "Erik", False),
        ("山田 太郎", "山田 太郎", "太郎", True),
        ("Ana (shy) Sample", "Ana Sample", "Ana", False),
        ('Ana Sample "Needs help"', "Ana Sample", "Ana", False),
        ("robert (rae) sample", "robert sample", "rae", False),
        ("Ell New", "Ell New", "Ell", False),
        ("Thomas (TJ) Sample", "Thomas Sample", "TJ", False),
    ],
)
def test_what_to_call_someone_and_whether_it_is_a_guess(text, full, called, guessed):
    (name,) = read_names(text)
    (listed,) = read_roster(text).students
    assert (name.full, name.preferred, name.guessed) == (full, called, guessed)
    assert (listed.name, listed.preferred_name, listed.guessed) == (full, called, guessed)


CODES = ["IEP", "ELL", "504", "7B", "she/her", "NEW", "EAL", "IEP/ELL"]
REMARKS = ["new", "iep", "I.E.P.", "IEP, ELL", "Nut allergy", "Dyslexia", "Year 7", "EHC"]
BRACKETED = ["Ana Diaz ({})", "Ana ({}) Diaz", "({}) Ana Diaz", "Diaz, Ana [{}]", "Ana Diaz - {}"]
BRACKETED += ["Ana Diaz: {}"]
BRACKETED += ["Diaz ({}), Ana", "Ana Diaz ({}", "First name\tLast name\nAna ({})\tDiaz"]
BARE = ["Ana Diaz {}", "{} Ana Diaz", "Ana Diaz, {}", "Diaz, Ana {}", "Ana Diaz *{}*"]
BARE += ["Name\tPreferred name\nAna Diaz\t{}"]


@pytest.mark.parametrize(("shapes", "tags"), [(BRACKETED, CODES + REMARKS), (BARE, CODES)])
def test_a_tag_is_never_part_of_any_name(shapes, tags):
    for text in (shape.format(tag) for shape in shapes for tag in tags):
        found = [(each.name, each.preferred_name) for each in read_roster(text).students]
        assert found == [("Ana Diaz", "Ana")], text


@pytest.mark.parametrize("remark", ["Rae", "Selective mutism"])
def test_an_unknown_remark_after_a_name_is_offered_and_not_used(remark):
    (person,) = read_roster(f"Robert Diaz ({remark})").students
    assert (person.name, person.preferred_name, person.offer) == ("Robert Diaz", "Robert", remark)
    assert read(f"Robert Diaz ({remark})") == [("Robert Diaz", "Robert")]


@pytest.mark.parametrize("shape", ["Student {}", "Pupil {}", "S{}", "P0{}"])
def test_a_pseudonym_is_a_student_and_is_said_whole(shape):
    marks = ["1", "10", "2", "S"] if " " in shape else ["1", "10", "2"]
    names = [shape.format(mark) for mark in marks]
    assert read("\n".join(names)) == [(name, name) for name in names]
    for text in ("\n".join(names), "Name,ID\n" + "".join(f"{n},x{n[-2:]}\n" for n in names)):
        found = [
            (each.name, each.preferred_name, each.doubt) for each in read_roster(text).students
        ]
        assert found == [(name, name, "") for name in names]


@pytest.mark.parametrize("name", ["Paige Class", "Anna List", "April Spring", "Friday", "German"])
def test_a_name_that_reads_like_a_title_is_a_student_among_others(name):
    text = f"Sam Ito\n{name}\nBen Sample"
    assert read(text)[1][0] == name
    assert [each.name for each in read_roster(text).students if each.doubt] == [name]


@given(st.text(' \t\n,;"()-1.abé\x00'))
def test_any_text_gives_names_or_a_sentence(text):
    try:
        names = read_names(text)
    except Invalid:
        return
    assert all(name.full.strip() and name.preferred.strip() for name in names)


def test_an_upgrade_stops_calling_anyone_by_a_tag(teacher):
    before = {"Ana Diaz": "IEP", "Thị Lan Nguyễn": "Thị", "Robert Diaz": "Rae", "Sam Lee": "Sam 2"}
    before |= {"Emma Lee": "E.L.", "Eld Sample": "Eld", "Cy Sample": "I.E.P."}
    for name, called in before.items():
        Student.objects.create(organisation=teacher.organisation, name=name, preferred_name=called)
    (file,) = Path(migrations.__path__[0]).glob("*_tags_are_not_names.py")
    import_module(f"people.migrations.{file.stem}").call_by_name(apps, None)
    called = sorted(map(str, Student.objects.all()))
    assert called == ["Ana", "Cy", "E.L.", "Eld", "Lan", "Rae", "Sam 2"]
