import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('people', '0001_initial'),
        ('sessions_app', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Debrief',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('framework', models.CharField(max_length=100)),
                ('redirect', models.TextField()),
                ('mode', models.CharField(choices=[('alone', 'Each student answers alone'), ('table', 'Each table answers together'), ('room', 'I scribe for the whole room')], max_length=10)),
                ('begun', models.BooleanField(default=False)),
                ('current', models.PositiveSmallIntegerField(default=0)),
                ('sitting', models.PositiveSmallIntegerField(default=0)),
                ('recapping', models.BooleanField(default=False)),
                ('projected', models.JSONField(blank=True, null=True)),
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='debrief', to='sessions_app.session')),
            ],
        ),
        migrations.CreateModel(
            name='Export',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('session', 'Session report'), ('take_home', 'Take-home sheets'), ('group', 'Group report'), ('bundle', 'Session reports, zipped')], default='session', max_length=10)),
                ('format', models.CharField(choices=[('pdf', 'PDF'), ('docx', 'DOCX'), ('xlsx', 'XLSX'), ('csv', 'CSV'), ('json', 'JSON')], max_length=10)),
                ('named', models.BooleanField(default=True)),
                ('first_day', models.DateField(blank=True, null=True)),
                ('last_day', models.DateField(blank=True, null=True)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='queued', max_length=10)),
                ('percent', models.PositiveSmallIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('filename', models.CharField(max_length=200)),
                ('file', models.FileField(blank=True, upload_to='exports')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('group', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='exports', to='people.group')),
                ('requested_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='exports', to=settings.AUTH_USER_MODEL)),
                ('session', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='exports', to='sessions_app.session')),
            ],
            options={
                'ordering': ['-created_at'],
            },
        ),
        migrations.CreateModel(
            name='OwnFramework',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('data', models.JSONField()),
                ('changed_at', models.DateTimeField(auto_now=True)),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='frameworks', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-changed_at'],
            },
        ),
        migrations.CreateModel(
            name='Phase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField()),
                ('title', models.CharField(max_length=100)),
                ('script', models.TextField()),
                ('follow_ups', models.JSONField(default=list)),
                ('weight', models.PositiveSmallIntegerField()),
                ('seconds', models.PositiveIntegerField()),
                ('reached', models.BooleanField(default=False)),
                ('debrief', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='phases', to='debrief.debrief')),
                ('ready', models.ManyToManyField(related_name='+', to='sessions_app.participant')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Prompt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('aloud', 'Talked about, with nothing written'), ('text', 'Free text'), ('choice', 'One choice'), ('feeling', 'A feeling word'), ('rating', 'A rating from 1 to 5'), ('traps', 'Thinking traps'), ('record', 'A thought record'), ('retake', 'A scene replayed with a fairer thought'), ('try', 'One thing to try'), ('comfort', 'The comfort check'), ('follow_up', 'How last time’s thing went')], max_length=20)),
                ('text', models.TextField()),
                ('choices', models.JSONField(default=list)),
                ('skill', models.CharField(blank=True, max_length=20)),
                ('wordings', models.JSONField(default=list)),
                ('moments', models.JSONField(default=dict)),
                ('samples', models.JSONField(default=list)),
                ('hands', models.JSONField(default=list)),
                ('unnamed', models.BooleanField(default=False)),
                ('collected', models.BooleanField(default=False)),
                ('debrief', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='prompts', to='debrief.debrief')),
                ('phase', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='prompts', to='debrief.phase')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('scribed', models.BooleanField()),
                ('sitting', models.PositiveSmallIntegerField(default=0)),
                ('saved_in', models.PositiveSmallIntegerField(default=0)),
                ('values', models.JSONField(default=list)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('participant', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='sessions_app.participant')),
                ('table', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='sessions_app.table')),
                ('prompt', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='debrief.prompt')),
            ],
        ),
        migrations.AddConstraint(
            model_name='phase',
            constraint=models.UniqueConstraint(models.F('debrief'), models.F('position'), name='phase_position'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('prompt', 'participant', 'scribed', 'sitting'), name='one_answer'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('prompt', 'table', 'sitting'), name='one_table_answer'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(condition=models.Q(('participant', None), ('table', None)), fields=('prompt',), name='one_room_answer'),
        ),
    ]
