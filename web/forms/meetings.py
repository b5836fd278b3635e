"""A meeting's times and each student's minutes, as fields."""

from typing import Any
from uuid import UUID

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from people.models import Group, Staff, Student
from people.namesakes import labels
from sessions_app.models import Meeting
from web.forms.fields import tick_field
from web.forms.sessions import WhenForm


def _minutes(label: Any, **more: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, **more)


class _StudentsForm(WhenForm):
    def offer(self, students: list[Student], empty: Any = "") -> None:
        self.students, self.labels = students, labels(students)
        for student in students:
            field = self.fields[str(student.pk)] = _minutes(self.labels[student.pk], required=False)
            field.widget.attrs["placeholder"] = empty

    def minutes_of(self, student_id: UUID) -> forms.BoundField:
        return self[str(student_id)]


class PaperForm(_StudentsForm):
    title = forms.CharField(label=_("What you played"))
    length = _minutes(_("Minutes in all"))
    debrief_minutes = _minutes(_("Of those, debrief"), required=False)

    def __init__(self, actor: Staff, data: Any, group: Group, **initial: Any) -> None:
        super().__init__(actor, data, **initial)
        self.offer(list(group.everyone()), _("All"))
        for sentence, dates in (
            (_("Left %s"), group.past_memberships.values_list("student", "left_at")),
            (_("Joined %s"), group.memberships.values_list("student", "joined_at")),
        ):
            for student, moment in dates:
                if moment:
                    field = self.fields[str(student)]
                    field.help_text = sentence % date_format(
                        actor.organisation.local(moment), "j M Y"
                    )
                    field.widget.attrs["placeholder"] = ""

    def clean(self) -> dict[str, Any]:
        plan = super().clean()
        plan["minutes"] = {s.pk: plan.pop(str(s.pk)) for s in self.students if str(s.pk) in plan}
        return plan


class MeetingForm(_StudentsForm):
    title = forms.CharField(label=_("What you played"))
    play_minutes = _minutes(_("Minutes of play"))
    debrief_minutes = _minutes(_("Minutes of debrief"))
    debriefed = tick_field(_("The group debriefed"))

    def __init__(self, actor: Staff, data: Any, meeting: Meeting) -> None:
        rows = list(meeting.attendance.select_related("student"))
        initial = {
            name: getattr(meeting, name) for name in self.declared_fields.keys() - {"date", "time"}
        }
        initial |= {str(row.student_id): row.minutes for row in rows}
        initial["debriefed"] = bool(meeting.debriefed)
        super().__init__(actor, data, meeting.starts_at, **initial)
        self.on_paper = meeting.on_paper
        students = {row.student for row in rows}.union(
            meeting.group.everyone() if self.on_paper else ()
        )
        self.offer(sorted(students, key=lambda student: (student.preferred_name, student.name)))
        if not self.on_paper:
            del self.fields["title"]
        for name, field in self.fields.items():
            field.show_hidden_initial = True
            field.required = name != "debriefed" and (field.required or not self.on_paper)

    def clean(self) -> dict[str, Any]:
        """Only what was changed, so that a tab that has been open a while undoes nothing."""
        changed, plan = set(self.changed_data), super().clean()
        changed |= {"starts_at"} if changed & {"date", "time"} else set()
        minutes = {s.pk: plan.get(str(s.pk)) for s in self.students if str(s.pk) in changed}
        wanted = changed - {str(student) for student in minutes}
        return {name: plan[name] for name in wanted if name in plan} | {"minutes": minutes}
