from typing import Any

from django.db import migrations, models


def keep_each_question(apps: Any, editor: Any) -> None:
    """Until now an answer was shown under its table's moment, or the only table's."""
    database = editor.connection.alias
    prompts = apps.get_model("debrief", "Prompt").objects.using(database)
    entries = apps.get_model("sessions_app", "Entry").objects.using(database)
    for prompt in prompts.exclude(hands=[]):
        prompts.filter(pk=prompt.pk).update(hands=[["", prompt.hands]])
    for debrief in apps.get_model("debrief", "Debrief").objects.using(database).filter(begun=True):
        hidden = _hidden_in_the_lesson(entries, debrief.session)
        for prompt in prompts.filter(debrief=debrief, phase__reached=True).exclude(wordings=[]):
            for table, moment in prompt.moments.items():
                # A moment's key ends with its lines. With one hidden, the plain question was asked.
                if moment and not hidden & {(table, line) for line in moment.split("-")}:
                    _put_under(prompt, int(table), f"{table}-{moment}")


def _hidden_in_the_lesson(entries: Any, session: Any) -> set[tuple[str, str]]:
    controls = entries.filter(table__session=session, move="")
    if session.ended_at:
        controls = controls.filter(at__lte=session.ended_at)
    return {
        (str(table), str(line))
        for table, events in controls.values_list("table__number", "events")
        if events[0]["event"] == "hidden"
        for line in events[0]["lines"]
    }


def _put_under(prompt: Any, table: int, key: str) -> None:
    answers = prompt.answers.all()
    if len(prompt.moments) > 1:
        there = models.Q(table__number=table) | models.Q(participant__table__number=table)
        answers = answers.filter(there)
    elif prompt.hands:
        prompt.hands = [[key, counts] for _plain, counts in prompt.hands]
        prompt.save(update_fields=["hands"])
    answers.update(asked=key)


def close_batches(apps: Any, editor: Any) -> None:
    """The unnamed answers of a session that has ended may have been read."""
    apps.get_model("debrief", "Answer").objects.using(editor.connection.alias).filter(
        prompt__unnamed=True,
        prompt__collected=False,
        prompt__debrief__session__stage="ended",
        participant__isnull=False,
    ).update(batch=1)


class Migration(migrations.Migration):

    dependencies = [
        ('debrief', '0007_safeguarding'),
        ('sessions_app', '0007_safeguarding'),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name='answer',
            name='one_answer',
        ),
        migrations.RemoveConstraint(
            model_name='answer',
            name='one_table_answer',
        ),
        migrations.RemoveConstraint(
            model_name='answer',
            name='one_room_answer',
        ),
        migrations.AddField(
            model_name='answer',
            name='asked',
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name='answer',
            name='batch',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='prompt',
            name='swapped',
            field=models.JSONField(default=list),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('prompt', 'participant', 'scribed', 'sitting', 'asked'), name='one_answer'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('prompt', 'table', 'sitting', 'asked'), name='one_table_answer'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(condition=models.Q(('participant', None), ('table', None)), fields=('prompt', 'asked'), name='one_room_answer'),
        ),
        migrations.RunPython(keep_each_question, migrations.RunPython.noop),
        migrations.RunPython(close_batches, migrations.RunPython.noop),
    ]
