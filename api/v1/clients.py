from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.files import FILE, FileView
from api.parsing import queried, validated
from api.v1.groups import StudentSerializer
from debrief.downloading import attachment
from records import caseload, discharge, files, goals, measures
from records.models import Client, Goal, Measure


class ClientSerializer(serializers.ModelSerializer[Client]):
    student = StudentSerializer(read_only=True)
    consent = serializers.ChoiceField(Client.Consent.choices)

    class Meta:
        model = Client
        fields = ["id", "student", "consent", "access_needs", "avoid", "discharged_at"]
        read_only_fields = ["discharged_at"]


class DischargeSerializer(serializers.Serializer[Any]):
    discharged = serializers.BooleanField()


class NewClientSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(default="")
    same = serializers.UUIDField(
        default=None, allow_null=True, help_text="After `already_listed`: it is this one."
    )
    namesake = serializers.BooleanField(default=False, help_text="Or it is another child.")


class TermsSerializer(serializers.Serializer[Any]):
    label = serializers.CharField(help_text="Up to 30 characters.")  # type: ignore[assignment]
    wording = serializers.CharField()
    target = serializers.IntegerField()
    out_of = serializers.IntegerField(required=False, allow_null=True, help_text="For trials.")
    running = serializers.IntegerField(default=3, help_text="Sessions in a row.")
    at_most = serializers.BooleanField(default=False)
    baseline = serializers.FloatField(required=False, allow_null=True)
    prompt_levels = serializers.ListField(child=serializers.CharField(), required=False)
    anchors = serializers.ListField(child=serializers.CharField(), required=False)
    report_dates = serializers.ListField(child=serializers.DateField(), required=False)


class NewGoalSerializer(TermsSerializer):
    measure = serializers.ChoiceField(Measure.choices)


class GoalChangeSerializer(NewGoalSerializer):
    applies = serializers.ChoiceField(goals.Applies.choices, default=goals.Applies.FROM_NOW)


class GoalDeletionSerializer(serializers.Serializer[Any]):
    with_marks = serializers.BooleanField(default=False, help_text="Needed if it has any.")


class GoalSerializer(serializers.ModelSerializer[Goal]):
    versions = TermsSerializer(many=True, help_text="Oldest first.")
    marks = serializers.SerializerMethodField(help_text="What can be recorded against it.")

    class Meta:
        model = Goal
        fields = ["id", "client", "number", "measure", "closed_at", "versions", "marks"]

    def get_marks(self, goal: Goal) -> list[str]:
        return [option.mark for option in measures.options(goal, goal.terms)]


class ClosedSerializer(serializers.Serializer[Any]):
    closed = serializers.BooleanField()


class DaysSerializer(serializers.Serializer[Any]):
    first_day = serializers.DateField()
    last_day = serializers.DateField()


class ClientList(ListAPIView[Client]):
    serializer_class = ClientSerializer
    queryset = Client.objects.none()

    def get_queryset(self) -> QuerySet[Client]:
        return caseload.read_caseload(staff(self.request))

    @extend_schema(request=NewClientSerializer, responses={201: ClientSerializer})
    def post(self, request: Request) -> Response:
        """Take on someone new, one-to-one. A therapy group's members are here already."""
        client = caseload.add_client(staff(request), **validated(NewClientSerializer, request))
        return Response(ClientSerializer(client).data, 201)


class ClientDetail(APIView):
    serializer_class = ClientSerializer

    def get(self, request: Request, client_id: UUID) -> Response:
        return Response(ClientSerializer(caseload.get_client(staff(request), client_id)).data)

    def put(self, request: Request, client_id: UUID) -> Response:
        caseload.update_client(staff(request), client_id, **validated(ClientSerializer, request))
        return self.get(request, client_id)

    @extend_schema(request=DischargeSerializer)
    def patch(self, request: Request, client_id: UUID) -> Response:
        """Discharge them, or take them back on. A group that had only them is archived."""
        discharge.set_discharged(
            staff(request), client_id, **validated(DischargeSerializer, request)
        )
        return self.get(request, client_id)


class GoalList(APIView):
    @extend_schema(responses=GoalSerializer(many=True))
    def get(self, request: Request, client_id: UUID) -> Response:
        found = caseload.get_client(staff(request), client_id).goals.prefetch_related("versions")
        return Response(GoalSerializer(found, many=True).data)

    @extend_schema(request=NewGoalSerializer, responses={201: GoalSerializer})
    def post(self, request: Request, client_id: UUID) -> Response:
        goal = goals.add_goal(staff(request), client_id, **validated(NewGoalSerializer, request))
        return Response(GoalSerializer(goal).data, 201)


class GoalExamples(APIView):
    @extend_schema(responses=NewGoalSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Starting points, to reword."""
        return Response(goals.examples())


class GoalDetail(APIView):
    @extend_schema(request=GoalChangeSerializer, responses=GoalSerializer)
    def put(self, request: Request, goal_id: UUID) -> Response:
        """Reword a goal from now on or, to correct a mistake, for past sessions too."""
        goal = goals.edit_goal(staff(request), goal_id, **validated(GoalChangeSerializer, request))
        return Response(GoalSerializer(goal).data)

    @extend_schema(parameters=[GoalDeletionSerializer], responses={204: None})
    def delete(self, request: Request, goal_id: UUID) -> Response:
        """Delete one that was added by mistake."""
        goals.delete_goal(staff(request), goal_id, **queried(GoalDeletionSerializer, request))
        return Response(status=204)

    @extend_schema(request=ClosedSerializer, responses=GoalSerializer)
    def patch(self, request: Request, goal_id: UUID) -> Response:
        """Close or reopen it."""
        goal = goals.set_closed(staff(request), goal_id, **validated(ClosedSerializer, request))
        return Response(GoalSerializer(goal).data)


class ProgressFile(FileView):
    @extend_schema(parameters=[DaysSerializer], responses=FILE)
    def get(self, request: Request, client_id: UUID, extension: str) -> HttpResponse:
        """The term report, as `pdf`, `docx` or `json`."""
        days = queried(DaysSerializer, request)
        return attachment(*files.progress_file(staff(request), client_id, extension, **days))


class LogFilterSerializer(DaysSerializer):
    client = serializers.UUIDField(source="client_id", default=None)


class ServiceLogFile(FileView):
    @extend_schema(parameters=[LogFilterSerializer], responses=FILE)
    def get(self, request: Request, extension: str) -> HttpResponse:
        """Dates and minutes, as `xlsx`, `csv` or `json`."""
        wanted = queried(LogFilterSerializer, request)
        return attachment(*files.service_log_file(staff(request), format=extension, **wanted))
