from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def _key(to: str, name: str) -> Any:
    return models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name=name, to=to)


def _id() -> Any:
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("people", "0009_addresses")]

    operations = [
        # The table is there already, as the one that Django made for the list of students.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Membership",
                    fields=[
                        ("id", _id()),
                        ("group", _key("people.group", "memberships")),
                        ("student", _key("people.student", "memberships")),
                    ],
                    options={"db_table": "people_group_students", "unique_together": {("group", "student")}},
                ),
                migrations.AlterField(
                    model_name="group",
                    name="students",
                    field=models.ManyToManyField(related_name="groups", through="people.Membership", to="people.student"),
                ),
            ]
        ),
        migrations.AddField("membership", "joined_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("group", "archived_at", models.DateTimeField(blank=True, null=True)),
        migrations.CreateModel(
            name="PastMembership",
            fields=[
                ("id", _id()),
                ("joined_at", models.DateTimeField(blank=True, null=True)),
                ("left_at", models.DateTimeField()),
                ("group", _key("people.group", "past_memberships")),
                ("student", _key("people.student", "past_memberships")),
            ],
        ),
    ]
