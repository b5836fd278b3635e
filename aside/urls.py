from django.urls import include, path

from aside import health

urlpatterns = [
    path("api/v1/", include("api.v1.urls")),
    path("health", health.health),
    path("ready", health.ready),
    path("", include("web.urls")),
]
