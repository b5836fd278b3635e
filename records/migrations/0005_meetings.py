import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0004_safeguarding"), ("sessions_app", "0010_meetings")]

    operations = [
        migrations.AddField("addendum", "byline", models.TextField(default=""), preserve_default=False),
        migrations.AddField("client", "discharged_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("goal", "lettered", models.JSONField(blank=True, default=list)),
        migrations.AddField("note", "facts_before", models.JSONField(blank=True, null=True)),
        migrations.AddField("note", "quotes", models.JSONField(blank=True, default=dict)),
        migrations.AddField("note", "signature", models.JSONField(blank=True, null=True)),
        migrations.AddField("observation", "pairing", models.PositiveIntegerField(blank=True, null=True)),
        migrations.AddField(
            "visit",
            "attendance",
            models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name="visit", to="sessions_app.attendance"),
        ),
    ]
