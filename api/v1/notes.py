from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.files import FILE, FileView
from api.parsing import queried, validated
from debrief.downloading import attachment
from records import documents, files, notes
from records.drafting import TYPED
from records.models import Note


class NoteSerializer(serializers.ModelSerializer[Note]):
    client = serializers.UUIDField(source="visit.client_id")
    starts_at = serializers.DateTimeField(source="visit.starts_at")

    class Meta:
        model = Note
        fields = ["id", "client", "visit", "starts_at", "format", "revision", "signed_at"]


class WholeNoteSerializer(NoteSerializer):
    shared = serializers.CharField(source="visit.meeting.summary")
    text = serializers.SerializerMethodField(help_text="The whole note, with any addenda.")

    class Meta(NoteSerializer.Meta):
        fields = [*NoteSerializer.Meta.fields, "shared", *TYPED, "text"]

    def get_text(self, note: Note) -> str:
        return documents.note_text(note)


class DraftSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(required=False, help_text="A newer one is kept.")
    format = serializers.ChoiceField(Note.Format.choices, required=False)
    shared = serializers.CharField(required=False, allow_blank=True)
    shared_was = serializers.CharField(
        required=False, allow_blank=True, help_text="As last seen. A newer one is kept."
    )
    observed = serializers.CharField(required=False, allow_blank=True)
    assessment = serializers.CharField(required=False, allow_blank=True)
    plan = serializers.CharField(required=False, allow_blank=True)


class SigningSerializer(serializers.Serializer[Any]):
    not_names = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Caught words that are not names."
    )


class AddendumSerializer(SigningSerializer):
    text = serializers.CharField()


class UnsignedSerializer(serializers.Serializer[Any]):
    unsigned = serializers.BooleanField(default=False)


@extend_schema_view(get=extend_schema(parameters=[UnsignedSerializer]))
class NoteList(ListAPIView[Note]):
    serializer_class = NoteSerializer
    queryset = Note.objects.none()

    def get_queryset(self) -> QuerySet[Note]:
        only_unsigned = queried(UnsignedSerializer, self.request)["unsigned"]
        return (notes.unsigned if only_unsigned else notes.notes_of)(staff(self.request))


class NoteView(APIView):
    serializer_class = WholeNoteSerializer

    def current(self, note_id: UUID) -> Response:
        return Response(WholeNoteSerializer(notes.get_note(staff(self.request), note_id)).data)


class NoteDetail(NoteView):
    def get(self, request: Request, note_id: UUID) -> Response:
        return self.current(note_id)

    @extend_schema(request=DraftSerializer)
    def patch(self, request: Request, note_id: UUID) -> Response:
        """Save a draft. `shared` goes in every unsigned note of that session."""
        notes.save_draft(staff(request), note_id, **validated(DraftSerializer, request))
        return self.current(note_id)


class Sign(NoteView):
    @extend_schema(request=SigningSerializer)
    def post(self, request: Request, note_id: UUID) -> Response:
        """Lock the note. It is refused while a word in it may name another student."""
        notes.sign(staff(request), note_id, **validated(SigningSerializer, request))
        return self.current(note_id)


class Addenda(NoteView):
    @extend_schema(request=AddendumSerializer)
    def post(self, request: Request, note_id: UUID) -> Response:
        """Add a dated correction to a signed note."""
        notes.add_addendum(staff(request), note_id, **validated(AddendumSerializer, request))
        return self.current(note_id)


class NoteFile(FileView):
    @extend_schema(responses=FILE)
    def get(self, request: Request, note_id: UUID, extension: str) -> HttpResponse:
        """The note as `txt`, `pdf` or `docx`."""
        return attachment(*files.note_file(staff(request), note_id, extension))
