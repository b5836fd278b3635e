import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from people import groups
from people.models import Student
from people.refusals import Invalid
from people.rosters import importing, read_roster
from tests.cast import Lesson

FILES = Path(__file__).with_name("files")
TWO = ["José Sample", "Zoë O'Example"]


def names(source, **more):
    return [person.name for person in read_roster(source, **more).students]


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


def test_a_oneroster_zip_gives_each_student_once_with_their_classes():
    preview = read_roster(
        zipped(
            users="sourcedId,status,role,givenName,familyName,password\n"
            "a,,student,José,Sample,x\nt,,teacher,Sample,Teacher,x,\nb,tobedeleted,student,Old,Sample,x",
            classes="sourcedId,title\nc1,English\nc2,Maths",
            enrollments="classSourcedId,userSourcedId,endDate\nc1,a,2001-01-01\nc1,a,2001-06-01\nc2,a,",
        )
    )
    assert [(p.name, p.sections) for p in preview.students] == [(TWO[0], ["English", "Maths"])]
    assert [row.text for row in preview.skipped] == ["Sample Teacher", "Old Sample"]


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
