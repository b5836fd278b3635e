from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.files import FILE, FileView
from api.parsing import validated
from api.schema import respond, shape
from backups import administration, keeper

STATUS = shape(administration.Status, "Backup")


class BackupDownloadSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(trim_whitespace=False, help_text="Your own.")


class SecondFolderSerializer(BackupDownloadSerializer):
    folder = serializers.CharField(help_text="The whole path of a folder on the server.")


class Backups(APIView):
    @extend_schema(responses={200: STATUS})
    def get(self, request: Request) -> Response:
        """When the last good backup was made, and anything that is wrong."""
        return respond(administration.status(staff(request)))

    @extend_schema(request=None, responses={202: STATUS})
    def post(self, request: Request) -> Response:
        """Makes one now. It is done when `pending` is false, and failed if there is a `warning`."""
        administration.ask_for_one(staff(request))
        return respond(administration.status(staff(request)), 202)


class Download(FileView):
    @extend_schema(request=BackupDownloadSerializer, responses=FILE)
    def post(self, request: Request) -> FileResponse:
        """The last good backup, for the keeper only. Their colleagues are told."""
        keeper.require(staff(request))
        asked = validated(BackupDownloadSerializer, request)
        name, file = administration.download(staff(request), **asked)
        return FileResponse(file, as_attachment=True, filename=name)


class SecondFolder(APIView):
    @extend_schema(request=SecondFolderSerializer, responses={200: STATUS})
    def put(self, request: Request) -> Response:
        """For the keeper only. Their colleagues are told."""
        keeper.require(staff(request))
        asked = validated(SecondFolderSerializer, request)
        return respond(administration.choose_second_folder(staff(request), **asked))

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """The copies that are there are still deleted as they get old."""
        administration.stop_second_folder(staff(request))
        return Response(status=204)
