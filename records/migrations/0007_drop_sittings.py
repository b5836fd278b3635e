import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0006_fill_in_meetings")]

    operations = [
        migrations.AlterModelOptions("visit", {"ordering": ["attendance__meeting__starts_at", "client"]}),
        migrations.RemoveConstraint("visit", "one_visit"),
        migrations.RemoveField("visit", "sitting"),
        migrations.RemoveField("visit", "ends_at"),
        migrations.RemoveField("visit", "minutes"),
        migrations.RemoveField("visit", "starts_at"),
        migrations.AlterField(
            "visit",
            "attendance",
            models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name="visit", to="sessions_app.attendance"),
        ),
        migrations.DeleteModel("Sitting"),
    ]
