import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('people', '0010_membership_dates'),
        ('sessions_app', '0009_moved_from'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Attendance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('starts_at', models.DateTimeField(blank=True, null=True)),
                ('ends_at', models.DateTimeField(blank=True, null=True)),
                ('seconds', models.PositiveIntegerField(blank=True, null=True)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Meeting',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('number', models.PositiveSmallIntegerField(default=0)),
                ('on_paper', models.BooleanField(default=False)),
                ('title', models.CharField(max_length=200)),
                ('starts_at', models.DateTimeField()),
                ('ends_at', models.DateTimeField(blank=True, null=True)),
                ('play_seconds', models.PositiveIntegerField(default=0)),
                ('debrief_seconds', models.PositiveIntegerField(default=0)),
                ('debriefed', models.BooleanField(default=False, null=True)),
                ('size', models.PositiveSmallIntegerField(default=0)),
                ('stretches', models.JSONField(blank=True, default=list)),
                ('left_running', models.BooleanField(default=False)),
                ('voided_at', models.DateTimeField(blank=True, null=True)),
                ('summary', models.TextField(blank=True)),
                ('notes_due', models.BooleanField(default=False)),
            ],
            options={
                'ordering': ['starts_at', 'number', 'id'],
            },
        ),
        migrations.AddField(
            model_name='participant',
            name='kept_place',
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='session',
            name='active_at',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name='device',
            name='status',
            field=models.CharField(choices=[('waiting', 'Waiting'), ('active', 'Active'), ('away', 'Away'), ('removed', 'Removed'), ('lapsed', 'Lapsed')], max_length=10),
        ),
        migrations.AddIndex(
            model_name='session',
            index=models.Index(fields=['stage', 'starts_at'], name='sessions_ap_stage_397333_idx'),
        ),
        migrations.AddField(
            model_name='attendance',
            name='student',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='attendance', to='people.student'),
        ),
        migrations.AddField(
            model_name='meeting',
            name='group',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='meetings', to='people.group'),
        ),
        migrations.AddField(
            model_name='meeting',
            name='held_by',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='meeting',
            name='session',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='meetings', to='sessions_app.session'),
        ),
        migrations.AddField(
            model_name='attendance',
            name='meeting',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='attendance', to='sessions_app.meeting'),
        ),
        migrations.AddIndex(
            model_name='meeting',
            index=models.Index(fields=['group', 'starts_at'], name='sessions_ap_group_i_b610c0_idx'),
        ),
        migrations.AddIndex(
            model_name='meeting',
            index=models.Index(condition=models.Q(('notes_due', True)), fields=['id'], name='meeting_due'),
        ),
        migrations.AddIndex(
            model_name='meeting',
            index=models.Index(fields=['starts_at', 'group', 'ends_at', 'voided_at', 'size', 'number', 'play_seconds', 'debrief_seconds', 'debriefed', 'session'], name='meeting_totals'),
        ),
        migrations.AddConstraint(
            model_name='meeting',
            constraint=models.UniqueConstraint(models.F('session'), models.F('number'), name='meeting_number'),
        ),
        migrations.AddConstraint(
            model_name='attendance',
            constraint=models.UniqueConstraint(models.F('meeting'), models.F('student'), name='expected_once'),
        ),
    ]
