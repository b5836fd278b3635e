from datetime import date

from people.rosters import read_roster
from people.rosters.preview import by_section
from tests.people.test_rosters import zipped

TODAY = date(2027, 1, 4)
USERS = "sourcedId,status,enabledUser,givenName,familyName,preferredGivenName,password\n"
ROLES = "sourcedId,status,userSourcedId,roleType,role,beginDate,endDate\n"
ENROLMENTS = "classSourcedId,userSourcedId,status,role,beginDate,endDate\n"


def users(*names):
    return USERS + "".join(f"{name},,true,{name},Sample,,x\n" for name in names)


def read(**members):
    preview = read_roster(zipped(**members), today=TODAY)
    classes = by_section(preview.students).items()
    return (
        {title: [person.preferred_name for person in listed] for title, listed in classes},
        {each.text.split()[0]: each.reason for each in preview.skipped},
        preview,
    )


def test_version_1_1_gives_each_student_once_with_their_classes():
    classes, skipped, _preview = read(
        users="sourcedId,status,enabledUser,role,givenName,familyName\na,,false,student,Ana,Sample\n"
        "t,,true,teacher,Tom,Sample,\nb,tobedeleted,true,student,Ben,Sample\n"
        "c,inactive,true,student,Cy,Sample",
        classes="sourcedId,title\nc1,English\nc2,Maths",
        enrollments=ENROLMENTS + "c1,a,,student,,\nc1,a,,student,,\nc2,a,,student,,",
    )
    assert classes == {"English": ["Ana"], "Maths": ["Ana"]}
    gone = "No longer enrolled"
    assert skipped == {"Tom": "Not a student (teacher)", "Ben": gone, "Cy": gone}


def test_version_1_2_takes_roles_from_their_own_file():
    _classes, skipped, preview = read(
        users=users("Ana", "Gus", "Dee", "Eli", "Flo") + "Rob,,true,Robert,Sample,Rae,x",
        roles=ROLES
        + "1,,Ana,secondary,student,,\n2,,Ana,primary,aide,,\n3,,Gus,primary,guardian,,\n"
        "4,tobedeleted,Dee,primary,student,,\n5,,Eli,primary,student,,2026-06-30\n"
        "6,,Rob,primary,student,,2027-06-30",
    )
    assert [person.preferred_name for person in preview.students] == ["Ana", "Rae"]
    assert skipped == {
        "Gus": "Not a student (guardian)",
        "Dee": "No longer enrolled",
        "Eli": "No longer enrolled",
        "Flo": "Has no role in this export",
    }


def test_of_all_the_columns_in_version_1_2_only_the_right_ones_are_read():
    headings = (
        "sourcedId,status,dateLastModified,enabledUser,username,userIds,givenName,familyName,"
        "middleName,identifier,email,sms,phone,agentSourcedIds,grades,password,"
        "userMasterIdentifier,preferredGivenName,preferredMiddleName,preferredFamilyName"
    )
    preview = read(
        users=f"{headings}\nu1,,,true,rs,,Robert,Sample,Luis,77,,,,,07,x,,Rae,Lu,Example",
        roles=ROLES + "1,,u1,primary,student,,",
    )[2]
    (person,) = preview.students
    assert (person.name, person.preferred_name, person.id) == ("Robert Sample", "Rae", "u1")


def test_users_with_no_roles_anywhere_are_warned_of():
    assert "whole OneRoster zip" in read_roster(users("Ana", "Gus")).warnings[0]


def test_classes_are_kept_apart_by_id_whatever_their_titles():
    sel = "Social and Emotional Learning - Period 3"
    classes, skipped, _preview = read(
        users=users("Ana", "Ben", "Cy", "Dee"),
        classes="sourcedId,status,title,periods\nc1,,English,1\nc2,,English,4\n"
        f"c3,tobedeleted,Latin,2\nc4,,{sel},3\nc5,,Art; Design,5",
        enrollments=ENROLMENTS + "c1,Ana,,student,,\nc2,Ben,,student,,\nc3,Ben,,student,,\n"
        "c4,Cy,,student,,\nc5,Cy,,student,,\nc3,Dee,,student,,\nc1,Cy,,proctor,,",
    )
    assert classes == {
        "Art; Design": ["Cy"],
        "English (period 1)": ["Ana"],
        "English (period 4)": ["Ben"],
        sel: ["Cy"],
    }
    assert skipped == {"Dee": "No longer enrolled"}


def test_an_enrolment_ends_the_day_before_its_end_date_but_last_terms_list_is_still_one():
    classes, skipped, preview = read(
        users=users("Ana", "Ben", "Cy", "Dee", "Eli", "Flo"),
        classes="sourcedId,title\nnow,English\nold,Latin",
        enrollments=ENROLMENTS + "now,Ana,,student,,2027-01-05\nnow,Ben,,student,,2027-01-04\n"
        "now,Cy,,student,2027-02-01,\nnow,Dee,tobedeleted,student,,\n"
        "old,Eli,,student,,2021-06-01\nold,Flo,,student,,2020-11-01",
    )
    assert classes == {"English": ["Ana", "Cy"], "Latin": ["Eli"]}
    assert skipped == dict.fromkeys(["Ben", "Dee", "Flo"], "No longer enrolled")
    assert "have ended" in preview.warnings[0]
    assert "English" not in preview.warnings[0]
