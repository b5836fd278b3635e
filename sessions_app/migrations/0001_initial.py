import datetime
import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('people', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='LessonCopy',
            fields=[
                ('digest', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Cancellation',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('starts_at', models.DateTimeField()),
                ('ends_at', models.DateTimeField()),
                ('debrief_at', models.DateTimeField(blank=True, null=True)),
                ('sequence', models.PositiveIntegerField()),
                ('facilitator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cancellations', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='OwnScenario',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('data', models.JSONField()),
                ('changed_at', models.DateTimeField(auto_now=True)),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scenarios', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-changed_at'],
            },
        ),
        migrations.CreateModel(
            name='Participant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=110)),
                ('absent', models.BooleanField(default=False)),
                ('arrived_at', models.DateTimeField(blank=True, null=True)),
                ('left_at', models.DateTimeField(blank=True, null=True)),
                ('away', models.DurationField(default=datetime.timedelta)),
                ('stints', models.JSONField(blank=True, default=list)),
                ('stepped_out', models.BooleanField(default=False)),
                ('code', models.CharField(blank=True, max_length=8, null=True, unique=True)),
                ('student', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='participations', to='people.student')),
            ],
            options={
                'ordering': ['name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Device',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key_digest', models.CharField(max_length=64, unique=True)),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('active', 'Active'), ('removed', 'Removed'), ('lapsed', 'Lapsed')], max_length=10)),
                ('participant', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='devices', to='sessions_app.participant')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Session',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('starts_at', models.DateTimeField()),
                ('timing', models.CharField(choices=[('standard', 'Standard: 30 play, 30 debrief'), ('one_period', 'One period: 5 briefing, 18 play, 21 debrief'), ('two_days', 'Two days: 30 play, then 30 debrief'), ('custom', 'Custom')], default='custom', max_length=10)),
                ('briefing_minutes', models.PositiveSmallIntegerField(default=0)),
                ('play_minutes', models.PositiveSmallIntegerField()),
                ('debrief_minutes', models.PositiveSmallIntegerField()),
                ('ends_by', models.DateTimeField(blank=True, null=True)),
                ('debrief_at', models.DateTimeField(blank=True, null=True)),
                ('series', models.UUIDField(blank=True, db_index=True, null=True)),
                ('sequence', models.PositiveIntegerField(default=0)),
                ('reminded_for', models.DateTimeField(blank=True, null=True)),
                ('title', models.CharField(max_length=200)),
                ('mode', models.CharField(choices=[('each', 'A device each'), ('table', 'One device per table'), ('screen', 'One screen, mine')], default='each', max_length=10)),
                ('real_dice', models.BooleanField(default=False)),
                ('relaxed', models.BooleanField(default=False)),
                ('framework', models.CharField(blank=True, max_length=40)),
                ('short_debrief', models.BooleanField(default=False)),
                ('stage', models.CharField(choices=[('scheduled', 'Scheduled'), ('open', 'Open to join'), ('play', 'Playing'), ('debrief', 'In debrief'), ('ended', 'Finished')], default='scheduled', max_length=10)),
                ('clock_ends_at', models.DateTimeField(blank=True, null=True)),
                ('clock_left', models.FloatField(blank=True, null=True)),
                ('ended_at', models.DateTimeField(blank=True, null=True)),
                ('code', models.CharField(blank=True, max_length=8, null=True, unique=True)),
                ('joining_until', models.DateTimeField(blank=True, null=True)),
                ('continues', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='sequel', to='sessions_app.session')),
                ('copy', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='sessions', to='sessions_app.lessoncopy')),
                ('facilitator', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='sessions', to=settings.AUTH_USER_MODEL)),
                ('group', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='sessions', to='people.group')),
            ],
            options={
                'ordering': ['-starts_at', 'id'],
            },
        ),
        migrations.AddField(
            model_name='participant',
            name='session',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='participants', to='sessions_app.session'),
        ),
        migrations.CreateModel(
            name='Pairing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(blank=True, max_length=12, null=True, unique=True)),
                ('key_digest', models.CharField(blank=True, max_length=64, null=True, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('session', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pairings', to='sessions_app.session')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Table',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('base', models.PositiveIntegerField(default=0)),
                ('previous', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='next', to='sessions_app.table')),
                ('session', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='sessions_app.session')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(max_length=40)),
                ('participant', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='sessions_app.participant')),
                ('table', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='sessions_app.table')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='participant',
            name='table',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='members', to='sessions_app.table'),
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('at', models.DateTimeField()),
                ('move', models.CharField(blank=True, max_length=20)),
                ('seat', models.CharField(blank=True, max_length=40)),
                ('events', models.JSONField()),
                ('words', models.JSONField(blank=True, default=dict)),
                ('fields', models.JSONField(blank=True, default=dict)),
                ('request_id', models.CharField(blank=True, max_length=64, null=True)),
                ('staff', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('participant', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='sessions_app.participant')),
                ('table', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='sessions_app.table')),
            ],
            options={
                'verbose_name_plural': 'entries',
                'ordering': ['number'],
            },
        ),
        migrations.AddIndex(
            model_name='session',
            index=models.Index(fields=['facilitator', 'starts_at'], name='sessions_ap_facilit_836647_idx'),
        ),
        migrations.AddIndex(
            model_name='session',
            index=models.Index(fields=['stage'], name='sessions_ap_stage_b74848_idx'),
        ),
        migrations.AddConstraint(
            model_name='table',
            constraint=models.UniqueConstraint(models.F('session'), models.F('number'), name='table_number'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(models.F('participant'), models.F('role'), name='role_held_once'),
        ),
        migrations.AddConstraint(
            model_name='participant',
            constraint=models.UniqueConstraint(models.F('session'), models.F('student'), name='listed_once'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('table', 'number'), name='entry_number'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('table', 'request_id'), name='entry_request'),
        ),
    ]
