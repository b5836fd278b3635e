from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.schema import respond, shape
from sessions_app.content.library import scenarios
from sessions_app.content.shapes import Scenario


class ScenarioList(APIView):
    @extend_schema(operation_id="scenarios_list", responses={200: shape(list[Scenario])})
    def get(self, request: Request) -> Response:
        return respond(list(scenarios().values()))
