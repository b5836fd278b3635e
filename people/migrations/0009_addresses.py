from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('people', '0008_more_actions'),
    ]

    operations = [
        migrations.AddField(
            model_name='staff',
            name='link_salt',
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name='staff',
            name='new_email',
            field=models.EmailField(blank=True, max_length=254),
        ),
        migrations.AlterField(
            model_name='notice',
            name='kind',
            field=models.CharField(choices=[('request', 'opened a records request that covers a client of yours'), ('erasure', 'opened a request to erase a client of yours'), ('emergency', 'took emergency access to a client of yours'), ('erased', 'erased a client of yours'), ('concern', 'erased a student, and with them a concern that was still open'), ('recovery', 'made a link that sets your password'), ('second_factor', 'removed your second factor'), ('address', 'asked you to change your email address'), ('gave', 'transferred your groups to someone else'), ('got', 'transferred someone else’s groups to you')], max_length=20),
        ),
    ]
