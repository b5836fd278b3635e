"""The days that Aside may choose for a session by itself."""

from datetime import date, timedelta

from people.models import Holiday, Organisation

DAY = timedelta(days=1)
WEEKEND = (5, 6)


class SchoolDays:
    def __init__(self, organisation: Organisation) -> None:
        self.holidays = list(organisation.holidays.all())

    def holiday_on(self, day: date) -> Holiday | None:
        return next((holiday for holiday in self.holidays if holiday.covers(day)), None)

    def after(self, day: date) -> date:
        """The next weekday that is not in a holiday."""
        day += DAY
        while day.weekday() in WEEKEND or self.holiday_on(day):
            day += DAY
        return day
