from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("records", "0006_fill_in_meetings"), ("sessions_app", "0010_meetings")]

    operations = [
        migrations.RemoveIndex("session", "session_totals"),
        migrations.RemoveIndex("session", "notes_due"),
        migrations.RemoveField("participant", "away"),
        migrations.RemoveField("session", "debriefed_seconds"),
        migrations.RemoveField("session", "notes_due"),
        migrations.RemoveField("session", "played_seconds"),
        migrations.RemoveField("session", "resumed"),
        migrations.RemoveField("session", "talked"),
    ]
