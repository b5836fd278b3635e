import pytest
from lxml import html

from people import groups
from people.models import Student
from people.namesakes import labels, screen_names
from people.refusals import AlreadyListed, Invalid
from people.rosters import importing, read_roster
from records import caseload, follow_ups
from sessions_app import attendance, seating, stages
from tests.cast import Lesson, Therapy, screen

SAMS = "Sam Lee\nSam Lee\nAna Ito"


def test_screen_names_are_distinct_and_show_no_more_than_needed():
    names = ("Ana Ito", "Sam Lee", "Sam Lee Jr.", "sam Park")
    students = [Student(name=name, preferred_name=name.split()[0]) for name in names]
    assert screen_names(students) == ["Ana", "Sam L.", "Sam L. 2", "sam P."]
    assert screen_names(students[:1], taken=["Ana"]) == ["Ana I."]
    lan = Student(name="Nguyễn Thị Lan", preferred_name="Lan")
    assert screen_names([lan], taken=["Lan"]) == ["Lan N."]


@pytest.mark.parametrize(
    ("one", "other", "wanted"),
    [
        ({}, {"preferred_name": "Sammy"}, ["Sam Lee (Sam)", "Sam Lee (Sammy)"]),
        ({"external_id": "7"}, {"external_id": "8"}, ["Sam Lee (id 7)", "Sam Lee (id 8)"]),
        ({"section": "8B"}, {}, ["Sam Lee (8B)", "Sam Lee"]),
        ({}, {"name": "SAM LEE"}, ["Sam Lee (1)", "SAM LEE (2)"]),
    ],
)
def test_a_label_adds_only_what_tells_namesakes_apart(one, other, wanted):
    sam = {"name": "Sam Lee", "preferred_name": "Sam"}
    students = [Student(**sam | one), Student(**sam | other), Student(name="Ana Ito")]
    assert list(labels(students).values()) == [*wanted, "Ana Ito"]


def test_a_newcomer_never_takes_a_namesakes_number(teacher):
    group = groups.create_group(teacher, name="9B", names="Sam Lee")
    order = list(group.students.all())
    with pytest.raises(AlreadyListed):
        groups.add_students(teacher, group.pk, names="lee, sam")
    for _each in range(4):
        order += groups.add_students(teacher, group.pk, names="Sam Lee", namesake=True)
    found = labels(group.students.all())
    assert [found[student.pk] for student in order] == [f"Sam Lee ({n})" for n in range(1, 6)]
    lesson = Lesson(teacher, group=group.pk).open()
    assert lesson.participant("Sam L. 4").student == order[3]


def test_a_student_typed_under_an_earlier_name_is_asked_about(teacher):
    group = groups.create_group(teacher, name="9B", names="Robert Diaz")
    student = group.students.get()
    groups.rename_student(teacher, group.pk, student.pk, name="Rae Diaz", preferred_name="Rae")
    with pytest.raises(AlreadyListed, match="Rae Diaz"):
        groups.add_students(teacher, group.pk, names="Robert Diaz")


def test_no_page_where_staff_pick_a_student_shows_two_alike(therapist, browser_of):
    therapy = Therapy(therapist, names=SAMS).open()
    for person, role in zip(
        therapy.session.participants.all(), therapy.roles.values(), strict=False
    ):
        seating.seat(therapist, therapy.ref, person.pk, [role])
    stages.start_play(therapist, therapy.id)
    stages.end_session(therapist, therapy.id)
    group, client = therapy.group, browser_of(therapist)
    _ana, one, other = group.students.all()
    groups.keep_apart(therapist, group.pk, one=one.pk, other=other.pk)
    for student in (one, other):
        follow_ups.flag(therapist, student=student.pk)
    page = html.fromstring(client.get(f"/groups/{group.pk}/").content)
    links = [link for link in page.xpath("//main//a/@href") if "schedule" not in link]
    pages = [client.get(link).content.decode() for link in ("/", f"/groups/{group.pk}/", *links)]
    naming = [text for text in pages if "Sam Lee" in text]
    assert len(naming) >= 7
    for text in naming:
        shown = html.fromstring(text).xpath("//option|//label|//h3|//a|//@data-confirm")
        words = [each if isinstance(each, str) else each.text_content() for each in shown]
        assert not [each for each in words if each.count("Sam Lee") != each.count("Sam Lee (")]


def test_a_latecomer_who_is_listed_is_asked_about(lesson, teacher, api):
    ana = lesson.participant("Ana")
    attendance.mark(teacher, lesson.id, ana.pk, "absent")

    def add(**body):
        return api(teacher).post(f"/api/v1/sessions/{lesson.id}/participants/", body, format="json")

    for typed in ("ana", "Ana  Sample", "Sample, Ana", "Ana Maria Sample"):
        asked = add(names=typed).json()
        assert (asked["code"], asked["matches"]) == (
            "already_listed",
            [{"id": str(ana.student_id), "name": "Ana"}],
        )
    assert len(add(same=str(ana.student_id)).json()) == 4
    assert lesson.participant("Ana").is_here
    assert len(add(names="Ana Sample", namesake=True).json()) == 5
    assert len(add(names="Ana Other").json()) == 6


def test_a_latecomer_who_joined_the_group_after_the_session_opened_stays_one_person(
    lesson, teacher
):
    (eli,) = groups.add_students(teacher, lesson.group.pk, names="Eli Sample")
    with pytest.raises(AlreadyListed):
        attendance.add_latecomers(teacher, lesson.id, names="Eli")
    attendance.add_latecomers(teacher, lesson.id, same=eli.pk)
    assert lesson.participant("Eli").student == eli


def test_a_client_who_is_listed_is_asked_about(therapist, teacher):
    groups.create_group(teacher, name="9B", names="Sam Lee")  # a colleague's, so never offered
    first = caseload.add_client(therapist, name="Lee, Sam")
    with pytest.raises(AlreadyListed) as asked:
        caseload.add_client(therapist, name="sam lee")
    assert [match.id for match in asked.value.matches] == [first.student_id]
    assert caseload.add_client(therapist, same=first.student_id) == first
    other = caseload.add_client(therapist, name="Sam Lee", namesake=True)
    assert [group.name for group in therapist.groups.all()] == [
        "One-to-one: Sam",
        "One-to-one: Sam L.",
    ]
    assert len(set(caseload.labels(therapist).values())) == 2
    group = other.student.groups.get()
    groups.rename_student(
        therapist, group.pk, other.student_id, name="Sam Lee", preferred_name="Ash"
    )
    assert other.student.groups.get().name == "One-to-one: Ash"


def test_a_list_asks_about_a_name_that_is_in_another_group_or_may_be_a_second(teacher, stranger):
    theirs = groups.create_group(stranger, name="7A", names="Sam Lee").students.get()
    group = groups.create_group(teacher, name="9B", names="Sam Lee\nAna Ito\nBen Ito")
    sam, listed = group.students.get(name="Sam Lee"), read_roster("Sam Lee").students
    (asked,) = importing.compare(teacher, None, listed).candidates[1]
    assert (asked.id, asked.label) == (sam.pk, "Sam Lee, in 9B")
    with pytest.raises(Invalid, match="Row 1"):
        importing.create_groups(teacher, "Club", "class", {"": listed}, {1: theirs.pk})
    (club,) = importing.create_groups(teacher, "Club", "class", {"": listed}, {1: sam.pk})
    assert club.students.get() == sam

    assert [each.id for each in importing.compare(teacher, group.pk, listed).candidates[1]] == [
        sam.pk
    ]
    importing.import_roster(teacher, group.pk, listed, same={1: None})
    assert group.students.filter(name="Sam Lee").count() == 2


def test_a_rename_reaches_an_open_session_and_leaves_an_ended_one(lesson, teacher):
    ana, ben = (lesson.participant(name).student for name in ("Ana", "Ben"))
    assert "Ana" in screen(lesson, teacher)
    groups.rename_student(teacher, lesson.group.pk, ana.pk, name="Ana Sample", preferred_name="Ash")
    listed = read_roster("Benjamin (Benji) Sample").students
    importing.import_roster(teacher, lesson.group.pk, listed, same={1: ben.pk})
    shown = screen(lesson, teacher)
    assert ("Ash" in shown, "Benji" in shown, "Ana" in shown) == (True, True, False)
    stages.end_session(teacher, lesson.id)
    groups.rename_student(teacher, lesson.group.pk, ana.pk, name="Ana Sample", preferred_name="Rae")
    assert lesson.participant("Ash").student == ana


def test_the_api_corrects_a_list_as_the_page_does(teacher, api):
    group = groups.create_group(teacher, name="9B")
    body = {"text": "Owls\nKid\nAnna List\nRobert Diaz (Rae)\nGo Owls", "heading_row": 2}
    body |= {"keep": [3], "leave_out": [5], "preferred_names": {"4": "Rae"}}
    address = f"/api/v1/groups/{group.pk}/roster/"
    preview = api(teacher).post(f"{address}preview/", body, format="json").json()["preview"]
    assert [each["row"] for each in preview["skipped"]] == [1, 5]
    saved = api(teacher).put(address, body, format="json").json()
    assert [each["preferred_name"] for each in saved["students"]] == ["Anna", "Rae"]
