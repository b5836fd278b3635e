"""Django's own command, after a backup, and in one process at a time."""

from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor

from backups import snapshots
from backups.files import Occasion
from people.models import Action
from people.refusals import Refused

TURN = int.from_bytes(b"aside")


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        path, executor = None, MigrationExecutor(connections[options["database"]])
        due = options["app_label"] or executor.migration_plan(executor.loader.graph.leaf_nodes())
        if not (due or options["verbosity"]):
            return  # every start comes here, and Django would first rebuild each model's history
        for_real = not (options["plan"] or options["check_unapplied"])
        default = options["database"] == connection.alias and connection.vendor == "sqlite"
        if due and for_real and default and snapshots.has_data():
            try:
                path = snapshots.back_up_at_home(Occasion.MIGRATION)
            except Refused as refusal:
                message = f"Aside backs up before it upgrades, and couldn’t. {refusal}"
                raise CommandError(message) from refusal
            self.stdout.write(f"The database is about to change, so it was copied to {path}")
        if connection.vendor != "postgresql":
            super().handle(*args, **options)
            if path:  # only now is there sure to be a trail
                snapshots.enter_in_trail(Action.BACKUP)
            return
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [TURN])
            try:
                super().handle(*args, **options)
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [TURN])
