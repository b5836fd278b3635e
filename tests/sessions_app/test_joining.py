import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from people.refusals import Invalid, Refused, TooFast
from sessions_app import attendance, codes, joining, seating, stages
from tests.cast import Lesson


def free_names(code):
    return [name.name for name in joining.look_up(code, "here") if name.free]


def test_a_code_may_be_typed_in_lower_case_with_a_space(lobby):
    assert free_names(f" {codes.spaced(lobby.session.code).lower()} ") == [
        "Ana",
        "Ben",
        "Cy",
        "Dee",
    ]


def test_codes_have_no_vowels_or_look_alikes():
    assert not set(codes.ALPHABET) & set("AEIOUY0Q1L2Z5S6G8BV")


def test_wrong_codes_are_limited_and_right_ones_are_not(lobby):
    code = lobby.session.code
    for _ in range(150):
        joining.look_up(code, "school")
    for _ in range(100):
        with pytest.raises(Invalid):
            joining.look_up("", "guesser")
    with pytest.raises(TooFast):
        joining.look_up(code, "guesser")


def test_a_held_name_needs_approval_and_then_moves_with_its_seat(lesson):
    lesson.begin_scene()
    first = lesson.players["Cy"]
    assert free_names(lesson.session.code) == ["Dee"]
    second = lesson.join("Cy")
    with pytest.raises(PermissionDenied):
        lesson.move("Cy", "build")
    with pytest.raises(Http404):
        joining.admit(second, lesson.id, second.device_id)
    joining.admit(lesson.teacher, lesson.id, second.device_id)
    lesson.move("Cy", "build")
    lesson.players["Cy"] = first
    with pytest.raises(PermissionDenied):
        lesson.move("Cy", "build")


def test_an_absent_name_needs_approval(lobby):
    attendance.mark(lobby.teacher, lobby.id, lobby.participant("Dee").pk, "absent")
    late = lobby.join("Dee")
    assert late.device_id not in lobby.table.devices
    joining.admit(lobby.teacher, lobby.id, late.device_id)
    assert not lobby.participant("Dee").absent


def test_leaving_frees_a_name_only_before_play(lobby):
    lesson, ana, ben = lobby, lobby.join("Ana"), lobby.join("Ben")
    with pytest.raises(PermissionDenied):
        joining.remove_device(ana, lesson.id, ben.device_id)
    joining.remove_device(ana, lesson.id, ana.device_id)
    assert free_names(lesson.session.code) == ["Ana", "Cy", "Dee"]
    stages.start_play(lesson.teacher, lesson.id, ["romeo", "hamlet"])
    joining.remove_device(ben, lesson.id, ben.device_id)
    assert "Ben" not in free_names(lesson.session.code)


def test_joining_closes_on_request_and_by_itself(lobby, wait):
    joining.set_joining(lobby.teacher, lobby.id, False)
    with pytest.raises(Refused, match="closed"):
        lobby.join("Ana")
    joining.set_joining(lobby.teacher, lobby.id, True)
    lobby.join("Ana")
    wait(13 * 3600)
    with pytest.raises(Refused, match="closed"):
        lobby.join("Ben")


def test_codes_and_keys_stop_working_after_the_session(lesson, wait):
    code = lesson.session.code
    lesson.debrief()
    stages.end_session(lesson.teacher, lesson.id)
    with pytest.raises(Invalid):
        joining.look_up(code, "here")
    assert joining.identify(lesson.keys["Ana"])
    wait(16 * 60)
    assert joining.identify(lesson.keys["Ana"]) is None


def test_a_therapy_code_shows_one_name_and_claims_no_other(teacher):
    therapy = Lesson(teacher, kind="therapy").open()
    ana = therapy.participant("Ana")
    assert (therapy.session.code, free_names(ana.code)) == (None, ["Ana"])
    with pytest.raises(Invalid):
        joining.claim(ana.code, therapy.participant("Ben").pk, "here")


def test_a_latecomer_shares_a_voice_or_is_brought_in_as_a_new_one(lesson):
    lesson.begin_scene()
    attendance.add_latecomers(lesson.teacher, lesson.id, names="Eli Sample")
    lesson.join("Eli", "romeo")
    lesson.move("Eli", "build", by="romeo")
    lesson.join("Dee", "horatio")
    with pytest.raises(Refused):
        lesson.move("Dee", "build", by="horatio")
    lesson.move("gm", "join", seat="horatio")
    assert len(lesson.move("Dee", "build", by="horatio").view().scene.thoughts) == 4


def test_in_play_only_the_facilitator_changes_someones_voice(lesson):
    ana = lesson.players["Ana"]
    for participant in (ana.participant_id, lesson.players["Ben"].participant_id):
        with pytest.raises(PermissionDenied):
            seating.seat(ana, lesson.ref, participant, ["hamlet"])
    seating.seat(lesson.teacher, lesson.ref, ana.participant_id, ["hamlet"])
    assert lesson.table.players("hamlet") == ("Cy", "Ana")


def test_a_seventh_voice_is_refused_and_so_is_a_game_of_one(teacher):
    lobby = Lesson(teacher, names="A\nB\nC\nD\nE\nF\nG").open()
    with pytest.raises(Refused, match="2 to 6 voices"):
        stages.start_play(teacher, lobby.id, ["romeo"])
    *six, seventh = lobby.session.lesson.role_ids
    for name, role in zip("ABCDEF", six, strict=True):
        lobby.join(name, role)
    with pytest.raises(Refused, match="Share one"):
        lobby.join("G", seventh)


def test_one_person_may_hold_several_voices_and_another_be_game_master(lobby):
    ana, ben = lobby.join("Ana"), lobby.join("Ben")
    with pytest.raises(PermissionDenied):
        seating.seat(ben, lobby.ref, ben.participant_id, ["gm"])
    seating.seat(lobby.teacher, lobby.ref, ana.participant_id, ["romeo", "horatio"])
    seating.seat(lobby.teacher, lobby.ref, ben.participant_id, ["gm"])
    stages.start_play(lobby.teacher, lobby.id)
    lobby.move("Ben", "scene", by="gm")
    lobby.move("Ana", "open")
    assert lobby.move("Ana", "build", by="horatio").seats == ("romeo", "horatio")
