import csv
import io
import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from people import groups
from people.models import Student
from people.refusals import Invalid
from people.rosters import Corrections, importing, read_roster
from people.rosters.preview import by_section
from tests.cast import Lesson

FILES = Path(__file__).with_name("files")
TWO = ["José Sample", "Zoë O'Example"]


def names(source, **more):
    return [person.name for person in read_roster(source, Corrections(**more)).students]


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(f"export/{name}.csv", text)
    return out.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_encodings_separators_and_line_ends_give_the_same_students(encoding, separator, line_end):
    text = "Last name|First name|ID\nSample|José|0132\nO'Example|Zoë|0133\n"
    preview = read_roster(text.replace("|", separator).replace("\n", line_end).encode(encoding))
    assert [(p.name, p.id) for p in preview.students] == list(
        zip(TWO, ["0132", "0133"], strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "José Sample\nZoë O'Example",
        "Period 3 class list\n\n1. Sample, José\n2. O'Example, Zoë\nMs Teacher",
        '"Sample, José"\n"O\'Example, Zoë"',
        "José Sample; Zoë O'Example",
        "José\tSample\t1001\nZoë\tO'Example\t1002",
        "1001,José,Sample\n1002,Zoë,O'Example",
        "Name\nSample, José\nO'Example, Zoë",
        "Students\nAutumn term,\nSurname,Name\nSample,José\nO'Example,Zoë",
        # Google Classroom, Moodle, PowerSchool and Clever
        "Last Name,First Name,Email Address,Essay\nDate,,,1 May\nPoints,,,10\n"
        "Sample,José,j@example.org,9\nO'Example,Zoë,z@example.org,8",
        '"First name","Last name","ID number",Roles\nJosé,Sample,1,Student\n'
        "Sample,Teacher,2,Teacher\nZoë,O'Example,3,Student",
        "Student_Number\tLastFirst\tDOB\n1\tSample, José\t1/2/12\n2\tO'Example, Zoë\t3/4/12",
        "School_id,Student_id,Last_name,First_name,Password\n1,7,Sample,José,x\n1,8,O'Example,Zoë,y",
    ],
)
def test_lists_as_people_and_programs_write_them(text):
    assert names(text) == names(text.encode()) == TWO


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_with_a_title_and_a_stray_far_cell(kind):
    preview = read_roster((FILES / f"class.{kind}").read_bytes())
    assert [(p.name, p.id) for p in preview.students] == list(
        zip(TWO, ["1234", "0132"], strict=True)
    )


GIVEN = ["José", "Zoë", "Ana", "Søren", "François", "Mary Ann", "Björn", "Iñaki", "Sam"]
FAMILY = ["Sample", "O’Example", "Muñoz", "Müller", "de la Peña", "Page", "English", "Child"]
TITLES = ["8B English Spring 2027", "Period 3 class list", "Teacher: Ms Sample", "Science 7"]
FOOTERS = ["Printed 02/01/2027", "Page 1 of 1", "Total: 28", "28 students", "Confidential"]
LAYOUTS = [
    (["Student's Name"], ["{0} {1}"]),
    (["Surname, Forename"], ["{1}, {0}"]),
    (["Name of Student", "ID"], ["{1}, {0}", "{2}"]),
    (["ID", "Pupil's Surname", "Forename(s)", "Notes"], ["{2}", "{1}", "{0}", 'a; b, "c"\nd']),
    (None, ["{0}", "{1}", "Student", "{2}"]),
    (None, ["{2}", "{1}, {0}"]),
    (None, ["{0} {1}"]),
]


@pytest.mark.parametrize("seed", range(70))
def test_any_list_however_saved_gives_its_students_and_accounts_for_every_row(seed):
    chance = random.Random(seed)
    headings, cells = LAYOUTS[seed % len(LAYOUTS)]
    people = [
        (given, chance.choice(FAMILY)) for given in chance.sample(GIVEN, chance.randint(2, 9))
    ]
    rows = [[title] for title in chance.sample(TITLES, chance.randint(0, 2))]
    rows += [headings] if headings else []
    rows += [[cell.format(*person, 1000 + n) for cell in cells] for n, person in enumerate(people)]
    rows += [[footer] for footer in chance.sample(FOOTERS, chance.randint(0, 2))]
    if chance.random() < 0.5:  # as a spreadsheet saves it
        rows = [row + [""] * (len(cells) - len(row)) for row in rows]
    wanted = [" ".join(person).replace("’", "'") for person in people]
    for separator in ",;\t":
        for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"):
            out, end = io.StringIO(), chance.choice(["\n", "\r\n", "\r"])
            csv.writer(out, delimiter=separator, lineterminator=end).writerows(rows)
            preview = read_roster(out.getvalue().encode(encoding))
            assert [p.name for p in preview.students] == wanted, (encoding, out.getvalue())
            seen = [each.row for each in (*preview.students, *preview.skipped)]
            seen += [preview.heading_row] if preview.heading_row else []
            assert sorted(seen) == list(range(1, len(rows) + 1))


@pytest.mark.parametrize(
    "text",
    [
        "Ana,Sample,Student\nBen,Sample,Student\nCy,Sample,Student",
        "Ana Sample,Student,Class\nBen Sample,Student,Class\nCy Sample,Student,Group",
        "Ana Sample,\nBen Sample,Student\nCy Sample,",
        "Ana Sample\nBen Sample\nStudent\nCy Sample",
        "Name,ID\nAna Sample,1\nName,ID\nBen Sample,2\nCy Sample,3",
        "Ana Sample\nBen Sample\nCy Sample\nName",
        "Oakwood High\nAna Sample\nClass list\nBen Sample\nBoys\nCy Sample\nSorted by last name",
        "Name,ID\nAna Sample,1\nBen Sample,2\nCy Sample,3\nBoys,2\nNumber of students,3",
        "Name,ID\nAna Sample,1\nOak Class\nBen Sample,2\nCy Sample,3\nPrinted by,Office",
        "Name,Type\nAna Sample,Day\nBen Sample,Boarder\nCy Sample,Day",
        "F\tAna Sample\nM\tBen Sample\nM\tCy Sample",
        'Name,ID\n"Ana Sample,1\nBen Sample,2\n"Cy Sample,3',
    ],
)
def test_no_odd_cell_hides_the_students_around_it(text):
    assert names(text) == ["Ana Sample", "Ben Sample", "Cy Sample"]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Lee, Sam\nSmith, John, Paul\nIto, Ana", 2),
        ("Sam Lee\nAna Ito\nSmith, John, Paul", 3),
        ("Name,ID\nSmith, John,7\nAna Ito,8\nSam Lee,9", 2),
        ("Mighty Owls\n\nSam Lee\nAna Ito", 1),
        ("Mighty Owls\nLee, Sam\nIto, Ana", 1),
        ("Name,ID\nSam Lee,1\nAna Ito,2\nGo Owls,", 4),
        ("Kid,Score\nSam Lee,9\nAna Ito,8", 1),
    ],
)
def test_a_doubtful_row_is_marked_alone_and_can_be_left_out(text, row):
    students = read_roster(text).students
    assert (len(students), [person.row for person in students if person.doubt]) == (3, [row])
    corrected = read_roster(text, Corrections(leave_out=[row]))
    assert (len(corrected.students), [each.row for each in corrected.skipped]) == (2, [row])


@pytest.mark.parametrize(
    ("text", "called"),
    [
        ("First name (guardian),Last name (guardian),Name\nMaria,Ito,Robert Diaz", "Robert"),
        ("Student,Middle Name\nRobert Diaz,Luis", "Robert"),
        ("Full Name,Surname\nRobert Diaz,Diaz", "Robert"),
        ('Student Name,First Name\n"Diaz, Robert",Robert', "Robert"),
        ('"Name (Last, First Middle)",ID\n"Diaz, Robert",1', "Robert"),
        ("Name (Legal),Name (Preferred)\nRobert Diaz,Rae", "Rae"),
        ("First Name (Preferred),First Name (Legal),Last Name\nRae,Robert,Diaz", "Rae"),
        ("Name,Preferred Name\nRobert Diaz,Rae Diaz", "Rae"),
        ("Name,Preferred Name\nRobert Diaz,Rae Lynn", "Rae Lynn"),
        ("Name,Preferred Name\nRobert Diaz,RD", "RD"),
    ],
)
def test_of_several_columns_of_names_the_students_own_are_read(text, called):
    (person,) = read_roster(text).students
    assert (person.name, person.preferred_name) == ("Robert Diaz", called)


def test_a_column_with_no_heading_is_not_mistaken_for_another_kind():
    assert names("Ana\tFairchild\nBen\tChilds\nCy\tIto") == [
        "Ana Fairchild",
        "Ben Childs",
        "Cy Ito",
    ]
    assert names("Ana\tdyslexia\nBen\tELL") == ["Ana", "Ben"]


def test_a_second_list_under_the_first_hides_nobody():
    assert names("Ana\nBen\nCy\n\nName\nDee") == ["Ana", "Ben", "Cy", "Dee"]


def test_the_heading_row_can_be_chosen_and_a_row_above_it_put_back():
    text = "Ana Sample\nOur stars\nBen Sample"
    assert names(text, heading_row=2) == ["Ben Sample"]
    assert names(text, heading_row=2, keep=[1]) == ["Ana Sample", "Ben Sample"]
    assert names("Ana Sample\nName\nBen Sample", heading_row=0) == ["Ana Sample", "Ben Sample"]
    with pytest.raises(Invalid, match="Row 9 is empty"):
        names(text, heading_row=9)


def test_names_that_are_not_read_are_pointed_out():
    assert "Column 3" in read_roster("Name,ID,Name,ID\nAna Ito,1,Sam Lee,2").warnings[0]
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, name in (("8A", "Ana Ito"), ("8B", "Sam Lee")):
        book.create_sheet(title).append([name])
    book.save(out)
    assert "2 sheets. Only “8A”" in read_roster(out.getvalue()).warnings[0]
    assert names(out.getvalue(), sheet="8B") == ["Sam Lee"]


def test_everyone_is_in_a_section_and_is_one_person_in_all_of_theirs(teacher):
    sel = "Social and Emotional Learning - Period 3"
    text = f"Name,Section\nAna Ito,{sel}\nSam Lee,\nCy Sample,Art 1 and Art 2"
    sections = by_section(read_roster(text).students)
    made = importing.create_groups(teacher, "", "class", sections)
    assert {group.name: list(map(str, group.students.all())) for group in made} == {
        "Art 1": ["Cy"], "Art 2": ["Cy"], "No section": ["Sam"], sel: ["Ana"],
    }  # fmt: skip
    assert Student.objects.count() == 3
    skipped = read_roster(text, Corrections(section=sel)).skipped
    assert [each.reason for each in skipped] == ["No section", "In another section"]


def test_the_command_takes_corrections_and_needs_no_models(tmp_path):
    (file := tmp_path / "list.csv").write_text("Owls\nKid\nAnna List\nRobert Diaz\nGo Owls")
    script = "import sys, aside.cli; aside.cli.main(); assert 'people.models' not in sys.modules"
    words = ["--heading-row", "2", "--keep", "3", "--leave-out", "5", "--call", "4=Rae"]
    printed = subprocess.check_output([sys.executable, "-c", script, "roster", file, *words])
    preview = json.loads(printed)
    assert [each["preferred_name"] for each in preview["students"]] == ["Anna", "Rae"]
    assert [each["row"] for each in preview["skipped"]] == [1, 5]


def test_a_gradebooks_other_rows_are_skipped_listed_and_can_be_kept():
    text = 'Student,ID,Quiz\n    Points Possible,,10\n,7,3\n"Student, Test",8,\n"Sample, José",9,4'
    assert [row.row for row in read_roster(text).skipped] == [2, 3, 4]
    assert names(text, keep=[4]) == ["Test Student", TWO[0]]


def test_the_columns_can_be_corrected():
    text = "Sample\tJosé\nO'Example\tZoë"
    assert "right way round" in read_roster(text).warnings[0]
    assert names(text, columns={"given": 1, "family": 0}) == TWO


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"x" * (5 * 2**20 + 1), "over 5 MB"),
        (b"Name\n" + b"Sam Lee\n" * 5001, "more than 5,000 rows"),
        (zipped(users="x" * (41 * 2**20)), "unpacks to over 40 MB"),
        (zipped(notes="x"), "Aside reads CSV"),
        (b"%PDF-1.7 Ana", "Aside reads CSV"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\n\n", "no names"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, sentence):
    with pytest.raises(Invalid, match=sentence):
        read_roster(content)


@given(
    st.binary()
    | st.text(alphabet='ab ,;\t"\n()1:').map(lambda text: "Name,ID\n" + text)
    | st.text()
)
def test_anything_gives_a_preview_or_a_sentence(source):
    try:
        preview = read_roster(source)
    except Invalid as invalid:
        preview = invalid
    assert isinstance(preview, Invalid) or all(
        p.name and p.preferred_name for p in preview.students
    )


def listed(text):
    return read_roster("Name,ID\n" + text).students


@pytest.fixture
def group(teacher):
    roster = listed("Ana Sample,1\nRobert Sample,2\nCy Sample,3\nDee Sample,4")
    return importing.create_groups(teacher, "9B", "class", {"": roster})[0]


def test_importing_again_shows_just_the_changes_and_removes_only_when_told(teacher, group):
    ana, cy, _dee, robert = group.students.all()
    groups.rename_student(teacher, group.pk, robert.pk, name=robert.name, preferred_name="Rae")
    history = Lesson(teacher, group=group.pk).open()
    again = listed("Ana Example,1\nRobert Sample,2\nDee Sample,4\nEli Sample,5")
    changes = importing.compare(teacher, group.pk, again)
    assert [person.name for person in changes.added] == ["Eli Sample"]
    assert [(c.student.id, c.to.name) for c in changes.renamed] == [(ana.pk, "Ana Example")]
    assert ([gone.id for gone in changes.gone], changes.unchanged) == ([cy.pk], 2)

    importing.import_roster(teacher, group.pk, again)
    assert list(map(str, group.students.all())) == ["Ana", "Cy", "Dee", "Eli", "Rae"]
    importing.import_roster(teacher, group.pk, again, remove=[cy.pk])
    assert group.students.count() == 4
    assert history.participant("Ana").student.name == "Ana Example"
    assert history.participant("Cy").student == cy


@pytest.mark.parametrize(
    "text",
    ["Robert Sample", "Name,ID\nRobert Sample,2", "Name,Preferred name\nRobert Sample,Robert"],
)
def test_the_schools_list_never_brings_back_a_name_that_was_given_up(teacher, group, text):
    robert = group.students.get(name="Robert Sample")
    groups.rename_student(teacher, group.pk, robert.pk, name="Rae Sample", preferred_name="Rae")
    for _twice in range(2):
        importing.import_roster(teacher, group.pk, read_roster(text).students)
        assert list(map(str, group.students.all())) == ["Ana", "Cy", "Dee", "Rae"]
    typed = Corrections(preferred_names={len(text.splitlines()): "Robert"})
    importing.import_roster(teacher, group.pk, read_roster(text, typed).students)
    assert str(group.students.get(pk=robert.pk)) == "Robert"


def test_initials_that_spell_a_tag_outlive_an_import(teacher):
    group = groups.create_group(teacher, name="9B", names="Emma Lee")
    emma = group.students.get()
    groups.rename_student(teacher, group.pk, emma.pk, name=emma.name, preferred_name="EL")
    importing.import_roster(teacher, group.pk, read_roster("Emma Lee").students)
    assert str(group.students.get()) == "EL"


def test_row_numbers_that_shift_never_turn_a_child_into_their_sibling(teacher, group):
    ana = group.students.first()
    shifted = listed("Abe Sample,1\nAna Sample,9")
    assert not importing.compare(teacher, group.pk, shifted).renamed
    importing.import_roster(teacher, group.pk, shifted, same={3: ana.pk})
    assert (group.students.count(), Student.objects.get(pk=ana.pk).name) == (5, "Ana Sample")


def test_a_match_under_another_name_or_in_another_group_can_be_undone(teacher, group):
    ana = group.students.first()
    for group_id, text in ((group.pk, "Abe Sample,1"), (None, "Ana Sample,1")):
        changes = importing.compare(teacher, group_id, listed(text))
        assert changes.candidates[2] == [changes.matches[2]]
        assert changes.matches[2].id == ana.pk
        assert not importing.compare(teacher, group_id, listed(text), {2: None}).matches


def test_an_id_alone_never_hands_one_childs_history_to_another(teacher, group):
    ana = group.students.first()
    assert importing.compare(teacher, group.pk, listed("Flo Other,1")).added
    importing.import_roster(teacher, group.pk, listed("Flo Other,1"), same={2: ana.pk})
    assert Student.objects.get(pk=ana.pk).name == "Flo Other"


def test_namesakes_and_shared_ids_stay_distinct_and_are_flagged(teacher):
    preview = read_roster("Name,ID\nSam Lee,1\nSam Lee,2\nAna Sample,3\nBen Sample,3\nSam Lee,1")
    assert (len(preview.students), len(preview.warnings), len(preview.skipped)) == (4, 3, 1)
    (group,) = importing.create_groups(teacher, "9B", "class", {"": preview.students})
    importing.import_roster(teacher, group.pk, preview.students)
    session = Lesson(teacher, group=group.pk).open().session
    assert list(map(str, session.participants.all())) == ["Ana", "Ben", "Sam L.", "Sam L. 2"]


def test_a_colleagues_client_with_the_same_id_and_name_is_never_matched(teacher, therapist):
    same = listed("Ana Sample,1")
    importing.create_groups(therapist, "Lunch", "therapy", {"": same})
    changes = importing.compare(teacher, None, same)
    assert (changes.matches, changes.candidates) == ({}, {})
    importing.create_groups(teacher, "9B", "class", {"": same})
    assert Student.objects.count() == 2
