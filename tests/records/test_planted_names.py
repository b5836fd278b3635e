"""Plants names and words across an organisation, then releases a packet and erases."""

import random

import pytest

from records import follow_ups
from records.models import FollowUp, PossibleMention
from records.oversight import releasing
from tests.cast import Lesson, Therapy, answer_names, erase, make_colleague
from tests.records.test_names import lines_of, packet_text, request_for, said

# A student, and sentences in which their name is only a word.
PEOPLE = {
    "Grace Park": ["We say grace at the park.", "It was done with grace."],
    "Will Turner": ["Will not speak if rushed.", "It will rain, like it or not.", "Free will."],
    "Max Long": ["Max 2 reminders.", "A long day, to the max."],
    "Hope Young": ["I hope so.", "Hope it works.", "There is hope for young people."],
    "May Best": ["May I sit here?", "It is best in May."],
    "Min Baker": ["Needs min verbal cues.", "Wait 5 min for the baker."],
    "Maya Okonkwo": [],
    "Łukasz O’Neil": [],
    "José Díaz": [],
    "Zebedee Quirk": ["That is just a quirk."],
}
ORDINARY = ["The tray tips over.", "Nobody looks up.", "A banana is in the way.", "I don’t mind."]
ABOUT = [
    "{} was mean to me.", "I sat with {}.", "Me and {} laughed.", "Give it to {} now.",
    "{}’s bag fell.", "Did {} go?", "Stop it, {}!", "Why is {} here?",
]  # fmt: skip


class Planted:
    """Numbered sentences, each with what it must become once some students' names are out."""

    def __init__(self, chance):
        self.chance, self.sentences = chance, {}

    def text(self):
        return " ".join(self._sentence() for _each in range(4))

    def _sentence(self):
        chance, number = self.chance, 100 + len(self.sentences)
        whose = chance.choice([*PEOPLE])
        if chance.random() < 0.5:
            words, whose, name = chance.choice(PEOPLE[whose] or ORDINARY), None, ""
        else:
            words, name = chance.choice(ABOUT), chance.choice([whose, whose.split()[0]])
            name = chance.choice([name, name.lower(), name.replace("’", "'").replace("í", "i")])
        self.sentences[number] = (f"({number}) {words}", whose, name)
        return f"({number}) {words.format(name)}"

    def whose(self, question):
        return self.sentences[int(question.before.rpartition("(")[2][:3])][1]

    def check(self, found, hidden, instead="[name]"):
        there = [each for number, each in self.sentences.items() if f"({number})" in found]
        for words, whose, name in there:
            assert words.format(instead if whose in hidden else name) in found
        return len(there)


@pytest.mark.parametrize("seed", range(4))
def test_after_a_packet_or_an_erasure_no_name_is_out_and_no_other_word_has_changed(
    seed, teacher, therapist, admin
):
    chance = random.Random(seed)
    planted, people = Planted(chance), chance.sample([*PEOPLE], len(PEOPLE))
    other = make_colleague(admin, "other", "teacher")
    lessons = [
        Lesson(teacher, "\n".join(["Ana Novak", *people[:3]])),
        Therapy(therapist, "\n".join(["Ana Novak", *people[2:5]])),
        Lesson(other, "\n".join(["Ben Roe", *people[5:8]])),
    ]
    Lesson(other, "\n".join(people[8:]))
    for lesson, writer in zip(lessons, ("Ana", "Ana", "Ben"), strict=True):
        said(lesson, writer, planted.text(), planted.text())
        student = lesson.group.students.get(preferred_name=writer)
        follow_ups.flag(lesson.teacher, student=student.pk, text=planted.text())

    request = request_for(admin, "Ana Novak")
    for staff, about in ((admin, {"request": request.pk}), (therapist, {})):
        answer_names(staff, lambda asked: planted.whose(asked) is not None, **about)
    assert planted.check(packet_text(admin, request), hidden=PEOPLE) == 16
    releasing.release(admin, request.pk, recipient="Her parent")

    erased = chance.sample(people, 3)
    for name in erased:
        erase(admin, name)
        for staff in (teacher, therapist, other):
            answer_names(staff, lambda asked, name=name: planted.whose(asked) == name)
    kept = [line for lesson in lessons for line in lines_of(lesson)]
    kept += FollowUp.objects.values_list("text", flat=True)
    assert planted.check(" ".join(kept), hidden=erased) == 36
    assert not PossibleMention.objects.exists()
