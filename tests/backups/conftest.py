import pytest


@pytest.fixture
def drive(settings, tmp_path):
    """Stands for a USB drive, in the one place where a second folder may be."""
    settings.BACKUP_PLACES = [tmp_path / "media"]
    (tmp_path / "media/usb").mkdir(parents=True)
    return tmp_path / "media/usb"
