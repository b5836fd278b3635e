from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('records', '0003_lookups'),
    ]

    operations = [
        migrations.AlterField(
            model_name='retention',
            name='kind',
            field=models.CharField(choices=[('words', 'Students’ typed words and debrief answers'), ('sessions', 'Sessions, with their logs and reports'), ('therapy', 'Therapy files'), ('follow_ups', 'Closed follow-ups'), ('concerns', 'Closed safeguarding concerns'), ('groups', 'Groups with no sessions left'), ('requests', 'Closed requests and their disclosures')], max_length=10),
        ),
    ]
