from csp.decorators import csp_update
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from api.v1 import (
    accounts,
    debrief,
    exports,
    groups,
    joining,
    participants,
    scenarios,
    sessions,
    tables,
)

# Swagger UI styles its elements inline.
reference = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="api-schema")
)

table = [
    path("", tables.TableDetail.as_view()),
    path("moves/", tables.Moves.as_view()),
    path("undo/", tables.Undo.as_view()),
    path("pace/", tables.TablePace.as_view()),
    path("script/", tables.ScriptDetail.as_view()),
    path("secrets/<str:seat>/", tables.SecretDetail.as_view()),
    path("log/", tables.Log.as_view()),
    path("seats/<int:participant_id>/", tables.SeatDetail.as_view()),
]
session: list[URLPattern | URLResolver] = [
    path("", sessions.SessionDetail.as_view()),
    path("open/", sessions.Open.as_view()),
    path("start/", sessions.Start.as_view()),
    path("pause/", sessions.Pause.as_view()),
    path("resume/", sessions.Resume.as_view()),
    path("extend/", sessions.Extend.as_view()),
    path("stop/", sessions.Stop.as_view()),
    path("reveal/", sessions.Reveal.as_view()),
    path("end/", sessions.End.as_view()),
    path("lesson/", sessions.LessonDetail.as_view()),
    path("joining/", sessions.Joining.as_view()),
    path("participants/", participants.ParticipantList.as_view()),
    path("participants/<int:participant_id>/", participants.ParticipantDetail.as_view()),
    path("devices/<int:device_id>/", participants.DeviceDetail.as_view()),
    path("devices/<int:device_id>/admit/", participants.Admit.as_view()),
    path("tables/<int:number>/", include(table)),
    path("debrief/", debrief.DebriefDetail.as_view()),
    path("debrief/phase/", debrief.CurrentPhase.as_view()),
    path("debrief/answers/<int:prompt_id>/", debrief.AnswerDetail.as_view()),
    path("report/", exports.ReportDetail.as_view()),
    path("exports/", exports.ExportList.as_view()),
]
urlpatterns = [
    path("", reference, name="api-reference"),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("setup/", accounts.Setup.as_view()),
    path("tokens/", accounts.Tokens.as_view()),
    path("tokens/current/", accounts.CurrentToken.as_view()),
    path("organisation/", accounts.OrganisationDetail.as_view()),
    path("network/", joining.Network.as_view()),
    path("groups/", groups.GroupList.as_view()),
    path("groups/<uuid:group_id>/", groups.GroupDetail.as_view()),
    path("groups/<uuid:group_id>/students/", groups.StudentList.as_view()),
    path("groups/<uuid:group_id>/students/<uuid:student_id>/", groups.StudentDetail.as_view()),
    path("scenarios/", scenarios.ScenarioList.as_view()),
    path("scenarios/<slug:scenario_id>/", scenarios.ScenarioDetail.as_view()),
    path("rehearsals/", sessions.Rehearse.as_view()),
    path("sessions/", sessions.SessionList.as_view()),
    path("sessions/<uuid:session_id>/", include(session)),
    path("join/<str:code>/", joining.Join.as_view()),
    path("seat/", joining.OwnSeat.as_view()),
    path("exports/<uuid:export_id>/", exports.ExportDetail.as_view()),
    path("exports/<uuid:export_id>/file/", exports.ExportFile.as_view()),
]
