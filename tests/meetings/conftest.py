from datetime import date, timedelta

import pytest

from records import documents, notes
from tests.cast import Therapy

YEAR = date(2027, 1, 1), date(2027, 12, 31)


@pytest.fixture
def later(time_machine):
    """It starts on a Monday at nine, in the teacher's Chicago."""
    time_machine.move_to("2027-01-04T15:00Z", tick=False)
    return lambda **time: time_machine.shift(timedelta(**time))


@pytest.fixture
def group(teacher, later):
    return Therapy(teacher)


@pytest.fixture
def service_log(teacher):
    def rows(*columns, days=YEAR):
        data = documents.service_log(teacher, None, *days).data
        return [tuple(row[column] for column in columns) for row in data]

    return rows


@pytest.fixture
def sign(teacher):
    def sign(note):
        notes.save_draft(teacher, note.pk, assessment="Settled.")
        return documents.note_text(notes.sign(teacher, note.pk))

    return sign


@pytest.fixture
def text(teacher):
    return lambda note: documents.note_text(notes.get_note(teacher, note.pk))
