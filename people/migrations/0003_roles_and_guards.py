from typing import Any

from django.db import migrations

GUARDED = [
    (table, change)
    for table in ("people_auditentry", "people_auditlink")
    for change in ("UPDATE", "DELETE")
]
REFUSAL = "'The audit trail is append-only'"


def give_every_role(apps: Any, editor: Any) -> None:
    """Until now there was one account, which could do everything."""
    staff = apps.get_model("people", "Staff").objects.using(editor.connection.alias)
    staff.update(roles=["teacher", "therapist", "reviewer", "admin"])


def guard_the_trail(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute(
            "CREATE OR REPLACE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {REFUSAL}; END $$"
        )
        body = "EXECUTE FUNCTION refuse_audit_change()"
    else:
        body = f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
    for table, change in GUARDED:
        editor.execute(
            f"CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table} FOR EACH ROW {body}"
        )


class Migration(migrations.Migration):
    dependencies = [("people", "0002_oversight")]
    operations = [migrations.RunPython(guard_the_trail), migrations.RunPython(give_every_role)]
