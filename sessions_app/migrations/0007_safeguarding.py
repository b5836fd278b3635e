import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('people', '0007_safeguarding'),
        ('sessions_app', '0006_flags'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='entry',
            name='caught',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='session',
            name='words_unread',
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name='Concern',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(max_length=60)),
                ('kind', models.CharField(choices=[('safety', 'Someone may be unsafe'), ('unkind', 'Unkind words'), ('asked', 'Asked to talk')], max_length=10)),
                ('topic', models.CharField(blank=True, max_length=20)),
                ('versions', models.JSONField(blank=True, default=list)),
                ('quoted', models.TextField(blank=True)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('naming', models.CharField(choices=[('named', 'Named'), ('unnamed', 'Unnamed'), ('never', 'Never')], default='named', max_length=10)),
                ('table', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('line', models.PositiveIntegerField(blank=True, null=True)),
                ('prompt', models.PositiveBigIntegerField(blank=True, null=True)),
                ('answer', models.UUIDField(blank=True, null=True)),
                ('raised_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('unread_since', models.DateTimeField(blank=True, default=django.utils.timezone.now, null=True)),
                ('handled', models.BooleanField(default=False)),
                ('cleared', models.BooleanField(default=False)),
                ('passed_at', models.DateTimeField(blank=True, null=True)),
                ('lead_told', models.BooleanField(default=False)),
                ('lead_read', models.BooleanField(default=False)),
                ('closed_at', models.DateTimeField(blank=True, null=True)),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='concerns', to='people.organisation')),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='concerns', to=settings.AUTH_USER_MODEL)),
                ('session', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='concerns', to='sessions_app.session')),
                ('students', models.ManyToManyField(related_name='concerns', to='people.student')),
            ],
            options={
                'ordering': ['-raised_at', 'id'],
            },
        ),
        migrations.CreateModel(
            name='ConcernStep',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('read', 'Read it'), ('show', 'Decided that it’s fine'), ('hide', 'Kept the words hidden'), ('follow_up', 'Made a follow-up'), ('pass', 'Passed it to the safeguarding lead'), ('name', 'Found who wrote it'), ('note', 'Added a note'), ('close', 'Closed it'), ('reopen', 'Opened it again'), ('flag', 'Raised it'), ('escalate', 'Passed it to the safeguarding lead, as it was left waiting'), ('again', 'Heard more from the student'), ('reword', 'Showed the student’s new wording')], max_length=10)),
                ('note', models.TextField(blank=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('concern', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='sessions_app.concern')),
                ('staff', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddIndex(
            model_name='concern',
            index=models.Index(condition=models.Q(('closed_at', None)), fields=['organisation'], name='open_concerns'),
        ),
        migrations.AddConstraint(
            model_name='concern',
            constraint=models.UniqueConstraint(models.F('session'), models.F('key'), name='one_concern'),
        ),
    ]
