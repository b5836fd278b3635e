from typing import Any

from django.db import migrations, models


def keep_the_old_promise(apps: Any, editor: Any) -> None:
    """Students who have seen an unnamed question were told that their name is never shown."""
    prompts = apps.get_model("debrief", "Prompt").objects.using(editor.connection.alias)
    prompts.filter(unnamed=True, phase__reached=True).update(traceable=False)


def take_back_files(apps: Any, editor: Any) -> None:
    """They may hold a classmate's words, a hidden line or a lone unnamed answer."""
    exports = apps.get_model("debrief", "Export").objects.using(editor.connection.alias)
    exports.filter(status="done").update(
        status="failed", file="", error="Aside has been upgraded since this file was made."
    )


class Migration(migrations.Migration):

    dependencies = [
        ('debrief', '0006_lookups'),
    ]

    operations = [
        migrations.AddField(
            model_name='answer',
            name='caught',
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name='answer',
            name='hidden',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='prompt',
            name='traceable',
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name='answer',
            name='traced',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='answer',
            name='last_clean',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.RunPython(keep_the_old_promise, migrations.RunPython.noop),
        migrations.RunPython(take_back_files, migrations.RunPython.noop),
    ]
