from django.urls import include, path

urlpatterns = [path("api/v1/", include("api.v1.urls")), path("", include("aside.page_urls"))]
