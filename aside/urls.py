"""The pages. `api.urls` is a URLconf of its own, which `api.routing` loads on first use."""

from django.urls import include, path

from aside import health

urlpatterns = [
    path("health", health.health),
    path("ready", health.ready),
    path("", include("web.urls")),
]
