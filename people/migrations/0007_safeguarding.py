from typing import Any

from django.db import migrations, models


def give_lone_staff_the_role(apps: Any, editor: Any) -> None:
    """Someone who works alone holds every role. Among colleagues, an admin chooses the lead."""
    staff = apps.get_model("people", "Staff").objects.using(editor.connection.alias)
    for person in staff.all():
        if staff.filter(organisation=person.organisation_id).count() == 1:
            staff.filter(pk=person.pk).update(roles=[*person.roles, "lead"])


class Migration(migrations.Migration):

    dependencies = [
        ('people', '0006_spellings'),
    ]

    operations = [
        migrations.AddField(
            model_name='organisation',
            name='escalate_minutes',
            field=models.PositiveSmallIntegerField(default=30),
        ),
        migrations.AddField(
            model_name='organisation',
            name='safety_phrases',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='organisation',
            name='unkind_phrases',
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name='auditentry',
            name='action',
            field=models.CharField(choices=[('sign_in', 'Signed in'), ('sign_in.failed', 'Failed to sign in'), ('token.issue', 'Made an API token'), ('password.set', 'Set their password'), ('password.link', 'Made a password link'), ('second_factor.on', 'Set up a second factor'), ('second_factor.off', 'Removed a second factor'), ('identity.change', 'Changed their single sign-on'), ('staff.invite', 'Invited someone'), ('staff.roles', 'Changed someone’s roles'), ('staff.deactivate', 'Deactivated someone'), ('staff.reactivate', 'Reactivated someone'), ('staff.transfer', 'Transferred someone’s groups'), ('organisation.change', 'Changed the organisation’s settings'), ('group.read', 'Read a group’s list'), ('group.change', 'Changed a group’s list'), ('session.run', 'Ran a session'), ('session.read', 'Read a session'), ('session.change', 'Changed a session’s record'), ('session.export', 'Exported a session'), ('export.download', 'Downloaded an export'), ('client.read', 'Read therapy records'), ('client.change', 'Changed therapy records'), ('client.export', 'Exported therapy records'), ('note.read', 'Read a note'), ('note.change', 'Wrote in a note'), ('note.sign', 'Signed a note'), ('follow_up.read', 'Read follow-ups'), ('follow_up.change', 'Changed a follow-up'), ('concern.raise', 'Raised a concern'), ('concern.read', 'Read a concern'), ('concern.change', 'Acted on a concern'), ('concern.pass', 'Passed a concern to the safeguarding lead'), ('concern.name', 'Found who wrote an unnamed answer'), ('review.submit', 'Submitted a report'), ('review.read', 'Read a submitted report'), ('review.approve', 'Approved a report'), ('review.return', 'Returned a report'), ('request.open', 'Opened a records request'), ('request.emergency', 'Took emergency access'), ('request.change', 'Changed a records request'), ('packet.read', 'Read records under a request'), ('packet.release', 'Released a packet'), ('packet.export', 'Downloaded a released packet'), ('student.erase', 'Erased a student'), ('retention.change', 'Set the retention policy'), ('retention.run', 'Deleted records past their retention'), ('audit.read', 'Searched the audit trail'), ('audit.export', 'Exported the audit trail')], max_length=20),
        ),
        migrations.AlterField(
            model_name='notice',
            name='kind',
            field=models.CharField(choices=[('request', 'opened a records request that covers a client of yours'), ('erasure', 'opened a request to erase a client of yours'), ('emergency', 'took emergency access to a client of yours'), ('erased', 'erased a client of yours'), ('concern', 'erased a student, and with them a concern that was still open'), ('recovery', 'made a link that sets your password'), ('second_factor', 'removed your second factor'), ('gave', 'transferred your groups to someone else'), ('got', 'transferred someone else’s groups to you')], max_length=20),
        ),
        migrations.RunPython(give_lone_staff_the_role, migrations.RunPython.noop),
    ]
