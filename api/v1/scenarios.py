from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import queried
from api.revisions import REVISION, revision_sent, with_revision
from api.schema import respond, shape
from games.registry import GAMES
from sessions_app.content import authoring, library
from sessions_app.content.scenario import SKILLS, Scenario

SCENARIO = shape(Scenario)
BODY = {"application/json": SCENARIO}


class FilterSerializer(serializers.Serializer[Any]):
    game = serializers.ChoiceField(list(GAMES), required=False)
    skill = serializers.ChoiceField(list(SKILLS), required=False)
    age = serializers.IntegerField(required=False)
    search = serializers.CharField(required=False)


class ScenarioList(APIView):
    @extend_schema(
        operation_id="scenarios_list",
        parameters=[FilterSerializer],
        responses={200: shape(list[Scenario])},
    )
    def get(self, request: Request) -> Response:
        """Your own scenarios, then Aside's. Words in brackets follow the lead's pronouns."""
        return respond(library.browse(staff(request), **queried(FilterSerializer, request)))

    @extend_schema(request=BODY, responses={201: SCENARIO})
    def post(self, request: Request) -> Response:
        """Write a scenario, or import or copy one by sending what GET gave."""
        return with_revision(authoring.write_scenario(staff(request), request.data), 201)


class ScenarioDetail(APIView):
    @extend_schema(responses={200: SCENARIO})
    def get(self, request: Request, scenario_id: str) -> Response:
        return with_revision(library.get_scenario(staff(request), scenario_id))

    @extend_schema(request=BODY, parameters=[REVISION], responses={200: SCENARIO})
    def put(self, request: Request, scenario_id: str) -> Response:
        """Change one of your own. Sessions already scheduled keep the old words."""
        change = (request.data, revision_sent(request))
        return with_revision(authoring.edit_scenario(staff(request), scenario_id, *change))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, scenario_id: str) -> Response:
        authoring.delete_scenario(staff(request), scenario_id)
        return Response(status=204)
