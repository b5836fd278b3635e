from typing import Any
from uuid import UUID

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import queried, validated
from people.models import Holiday
from sessions_app import calendar, feed, reminding
from sessions_app.access import get_session
from sessions_app.planning import check_year


class SlotSerializer(serializers.Serializer[Any]):
    session = serializers.UUIDField(source="session.pk")
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    second_day = serializers.BooleanField()


class RangeSerializer(serializers.Serializer[Any]):
    first = serializers.DateField()
    count = serializers.IntegerField(default=7, min_value=1, max_value=366)


class HolidaySerializer(serializers.ModelSerializer[Holiday]):
    class Meta:
        model = Holiday
        fields = ["id", "name", "first_day", "last_day"]
        extra_kwargs = {"last_day": {"required": False}}


class CalendarSettingsSerializer(serializers.Serializer[Any]):
    feed = serializers.BooleanField(required=False, help_text="True makes a new address each time.")
    feed_url = serializers.CharField(read_only=True, allow_null=True)
    reminders = serializers.BooleanField(required=False)


class Days(APIView):
    @extend_schema(parameters=[RangeSerializer], responses=SlotSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your sessions over `count` days from `first`, in the organisation's time zone."""
        wanted = queried(RangeSerializer, request)
        check_year(wanted["first"], "first")
        slots = [slot for day in calendar.days(staff(request), **wanted).values() for slot in day]
        return Response(SlotSerializer(slots, many=True).data)


class Clashes(APIView):
    @extend_schema(responses=SlotSerializer(many=True))
    def get(self, request: Request, session_id: UUID) -> Response:
        """Your other sessions that overlap this one."""
        slots = calendar.clashes(staff(request), [get_session(staff(request), session_id)])
        return Response(SlotSerializer(slots, many=True).data)


class HolidayList(APIView):
    @extend_schema(responses=HolidaySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The days that a new weekly series skips."""
        holidays = staff(request).organisation.holidays.all()
        return Response(HolidaySerializer(holidays, many=True).data)

    @extend_schema(request=HolidaySerializer, responses={201: HolidaySerializer})
    def post(self, request: Request) -> Response:
        holiday = calendar.add_holiday(staff(request), **validated(HolidaySerializer, request))
        return Response(HolidaySerializer(holiday).data, 201)


class HolidayDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, holiday_id: int) -> Response:
        calendar.remove_holiday(staff(request), holiday_id)
        return Response(status=204)


class CalendarSettings(APIView):
    serializer_class = CalendarSettingsSerializer

    def get(self, request: Request) -> Response:
        """Your private calendar feed, and whether you are sent reminders."""
        me = staff(request)
        url = me.feed_key and request.build_absolute_uri(reverse("feed", args=[me.feed_key]))
        return Response({"feed": bool(url), "feed_url": url, "reminders": me.wants_reminders})

    def patch(self, request: Request) -> Response:
        wanted = validated(CalendarSettingsSerializer, request)
        if "feed" in wanted:
            feed.set_feed(staff(request), wanted["feed"])
        if "reminders" in wanted:
            reminding.set_reminders(staff(request), wanted["reminders"])
        return self.get(request)
