"""Copies of the backups on another drive, for when the computer itself is lost."""

import errno
import filecmp
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from backups import files, keeper, removals, rotation, state
from people.models import Staff
from people.refusals import Invalid

LONGEST = 200
EXAMPLE = {"win32": "E:\\", "darwin": "/Volumes/USB"}.get(sys.platform, "/media/usb")
MOUNTS = ("/media", "/mnt", "/run/media", "/Volumes")
PUBLISHED = {"public", "public_html", "sites", "www", "wwwroot", "htdocs"}
CODE = Path(__file__).resolve().parent.parent


def places() -> list[Path]:
    """Where a folder may be. On Windows, so may any drive but the system's."""
    named = settings.BACKUP_PLACES or [Path.home(), *([] if sys.platform == "win32" else MOUNTS)]
    return [Path(each).resolve() for each in named]


def prepare(typed: str) -> Path:
    """Aside makes a folder of its own in it, and writes nowhere else."""
    parent = _checked(typed)
    with state.changed() as stored:
        stored.installation = stored.installation or get_random_string(6, "0123456789abcdef")
    folder = parent / f"Aside backups {stored.installation}"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        _copy_removals(folder)
    except OSError as error:
        raise Invalid(_("Aside can’t write there: %s.") % error.strerror, "folder") from error
    return folder


def use(folder: Path, actor: Staff) -> None:
    _set(str(folder), keeper.marks_of(actor))


def stop() -> None:
    _set("", set())


def tend() -> None:
    """Copies the newest backup there, and deletes old ones from there and from earlier choices."""
    stored = state.read()
    if stored.second_folder:
        problem = _bring_up_to_date(Path(stored.second_folder), stored.chosen_by)
        there = files.backups_in(Path(stored.second_folder))
        with state.changed() as now:
            if now.second_folder == stored.second_folder:
                now.second_problem = problem
                now.copied_at = there[0].made if there else now.copied_at
    for former in stored.former_folders:
        with suppress(OSError):
            _wind_down(Path(former))


def _bring_up_to_date(folder: Path, chosen_by: set[str]) -> str:
    """What went wrong, if anything."""
    try:
        # It is never made again: with the drive out, that would fill the computer's own disk.
        if not folder.is_dir():
            return _("The folder isn’t there. Plug its drive in, or connect to its network.")
        current = keeper.keeper()
        if not (current and keeper.marks_of(current) & chosen_by):
            rotation.prune(folder, spare_last=False)
            return _("Copying has stopped, because whoever chose it no longer keeps the backups.")
        _copy_removals(folder)
        rotation.prune(folder)
        if (newest := files.latest()) and not (folder / newest.path.name).exists():
            _copy(newest.path, folder)
            rotation.prune(folder)
    except OSError as error:
        return _("Aside can’t write there: %s.") % error.strerror
    return ""


def _copy(source: Path, folder: Path) -> None:
    files.check_room(folder, source.stat().st_size)
    with files.written_whole(folder / source.name) as draft:
        shutil.copyfile(source, draft)
        if not filecmp.cmp(source, draft, shallow=False):
            raise OSError(errno.EIO, os.strerror(errno.EIO))


def _copy_removals(folder: Path) -> None:
    copy = folder / removals.FILE_NAME
    theirs = removals.read(copy)  # added to, since it may be all that is left of the record
    with removals.changed() as known:  # so that it isn't replaced while it is being read
        theirs.learn(known)
    content = state.encoded(theirs)
    if not copy.exists() or copy.read_bytes() != content:
        with files.written_whole(copy) as draft:
            draft.write_bytes(content)


def _wind_down(folder: Path) -> None:
    if not folder.is_dir():
        return
    rotation.prune(folder, spare_last=False)
    if files.made_in(folder):
        _copy_removals(folder)
        return
    (folder / removals.FILE_NAME).unlink(missing_ok=True)
    with state.changed() as stored:
        stored.former_folders = [each for each in stored.former_folders if each != str(folder)]
    folder.rmdir()  # which fails, rightly, if someone has put anything else in it


def _set(folder: str, chosen_by: set[str]) -> None:
    with state.changed() as stored:
        if folder != stored.second_folder:
            former = {*stored.former_folders, stored.second_folder} - {folder, ""}
            stored.former_folders, stored.copied_at = sorted(former), None
        stored.second_folder, stored.chosen_by, stored.second_problem = folder, chosen_by, ""


def _checked(typed: str) -> Path:
    typed = typed.strip().strip('"')  # as Windows's "Copy as path" gives it
    if not (typed.isprintable() and len(typed) <= LONGEST and Path(typed).is_absolute()):
        raise Invalid(_("Give the folder’s whole path, such as %s") % EXAMPLE, "folder")
    with suppress(OSError, RuntimeError):  # a name that is too long, or a loop of links
        folder = Path(typed).resolve()
        if not _is_allowed(folder):  # first, so that this can't be used to explore the computer
            raise Invalid(_("Aside can’t use that folder. %s") % where(), "folder")
        if folder.is_dir():
            return folder
    raise Invalid(_("There is no such folder. Is its drive plugged in?"), "folder")


def where() -> str:
    listed = ", ".join(map(str, places()))
    if sys.platform == "win32" and not settings.BACKUP_PLACES:
        listed = _("%s, or on another drive") % listed
    return _("It must be in %s, and not hidden, public or one of Aside’s own.") % listed


def _is_allowed(folder: Path) -> bool:
    served = (Path(app.path).resolve() for app in apps.get_app_configs())  # static files
    if any(folder.is_relative_to(own) for own in (CODE, settings.DATA_FOLDER, *served)):
        return False
    roots = places()
    on_another_drive = folder.drive.lower() not in ("", os.environ.get("SYSTEMDRIVE", "").lower())
    if on_another_drive and not settings.BACKUP_PLACES:
        roots.append(Path(folder.anchor))
    return any(
        not any(part.startswith(".") or part.lower() in PUBLISHED for part in inside.parts)
        for inside in (folder.relative_to(root) for root in roots if folder.is_relative_to(root))
    )
