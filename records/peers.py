"""The other students, who must not be named in a client's file."""

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from people.masking.finder import Finder
from people.masking.masks import Mask
from people.models import Group, Membership, Student
from records.models import Client


def mask_for(client: Client) -> Mask:
    """Not a colleague's clients, or typing a name would tell the therapist who is one."""
    student, therapist = client.student, client.therapist
    theirs = list(Group.objects.ever_with([student]).filter(kind=Group.Kind.THERAPY))
    others = Student.objects.exclude(pk=student.pk)
    listed = Membership.objects.filter(
        Q(group__kind=Group.Kind.CLASS) | Q(group__facilitator=therapist),
        group__practice=False,
        student=OuterRef("pk"),
    )
    known = Exists(listed) | Exists(therapist.clients.filter(student=OuterRef("pk")))
    finder = Finder(
        others.ever_in(theirs).names(),
        distant=others.filter(known, organisation=therapist.organisation_id).names(),
        but=[student.every_name, (therapist.name,)],
    )
    return Mask(finder, therapist.pk, therapy=True, about=student.pk, instead=_("a peer"))
