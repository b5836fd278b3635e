from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import validated
from people import groups
from people.models import Group, KeepApart, Student
from sessions_app import archive


class StudentSerializer(serializers.ModelSerializer[Student]):
    class Meta:
        model = Student
        fields = ["id", "name", "preferred_name", "external_id", "section"]
        read_only_fields = ["external_id", "section"]


class KeepApartSerializer(serializers.ModelSerializer[KeepApart]):
    one = serializers.UUIDField(source="one_id")
    other = serializers.UUIDField(source="other_id")

    class Meta:
        model = KeepApart
        fields = ["id", "one", "other"]


class GroupSerializer(serializers.ModelSerializer[Group]):
    students = StudentSerializer(many=True, read_only=True)
    kept_apart = KeepApartSerializer(many=True, read_only=True)

    class Meta:
        model = Group
        fields = ["id", "name", "kind", "avoid", "students", "kept_apart", "archived_at"]


class ArchiveSerializer(serializers.Serializer[Any]):
    archived = serializers.BooleanField()


class NamesSerializer(serializers.Serializer[Any]):
    names = serializers.CharField(help_text="One name per line, as typed or pasted.")
    namesake = serializers.BooleanField(
        default=False, help_text="After `already_listed`: it is another child with that name."
    )


class GroupChangeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    avoid = serializers.CharField(default="", allow_blank=True, help_text="Topics, one per line.")


class NewGroupSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    names = serializers.CharField(default="", help_text="One per line. Or import a roster next.")
    kind = serializers.ChoiceField(Group.Kind.choices, default=Group.Kind.CLASS)


class GroupList(ListAPIView[Group]):
    serializer_class = GroupSerializer
    queryset = Group.objects.none()

    def get_queryset(self) -> QuerySet[Group]:
        return Group.objects.visible_to(staff(self.request)).prefetch_related(
            "students", "kept_apart"
        )

    def paginate_queryset(self, queryset: Any) -> Any:
        page: Any = super().paginate_queryset(queryset)
        groups.record_listing(staff(self.request), page)
        return page

    @extend_schema(request=NewGroupSerializer, responses={201: GroupSerializer})
    def post(self, request: Request) -> Response:
        group = groups.create_group(staff(request), **validated(NewGroupSerializer, request))
        return Response(GroupSerializer(group).data, 201)


class GroupDetail(APIView):
    serializer_class = GroupSerializer

    def get(self, request: Request, group_id: UUID) -> Response:
        return Response(GroupSerializer(groups.read_group(staff(request), group_id)).data)

    @extend_schema(request=GroupChangeSerializer)
    def put(self, request: Request, group_id: UUID) -> Response:
        groups.update_group(staff(request), group_id, **validated(GroupChangeSerializer, request))
        return self.get(request, group_id)

    @extend_schema(request=ArchiveSerializer)
    def patch(self, request: Request, group_id: UUID) -> Response:
        """Archive or restore it. Archiving cancels its sessions that have not been played."""
        archive.set_archived(staff(request), group_id, **validated(ArchiveSerializer, request))
        return self.get(request, group_id)

    def delete(self, request: Request, group_id: UUID) -> Response:
        """Delete a group that has no sessions."""
        groups.delete_group(staff(request), group_id)
        return Response(status=204)


class StudentList(APIView):
    @extend_schema(request=NamesSerializer, responses={201: StudentSerializer(many=True)})
    def post(self, request: Request, group_id: UUID) -> Response:
        added = groups.add_students(staff(request), group_id, **validated(NamesSerializer, request))
        return Response(StudentSerializer(added, many=True).data, 201)


class StudentDetail(APIView):
    serializer_class = StudentSerializer

    @extend_schema(request=None, operation_id="groups_students_include")
    def post(self, request: Request, group_id: UUID, student_id: UUID) -> Response:
        """Add a student from another of your groups, who stays one person."""
        student = groups.include_student(staff(request), group_id, student_id)
        return Response(StudentSerializer(student).data)

    def put(self, request: Request, group_id: UUID, student_id: UUID) -> Response:
        names = validated(StudentSerializer, request)
        student = groups.rename_student(staff(request), group_id, student_id, **names)
        return Response(StudentSerializer(student).data)

    def delete(self, request: Request, group_id: UUID, student_id: UUID) -> Response:
        """Take a student off the list. Past sessions still show them."""
        groups.remove_student(staff(request), group_id, student_id)
        return Response(status=204)


class KeepApartList(APIView):
    @extend_schema(request=KeepApartSerializer, responses={201: KeepApartSerializer})
    def post(self, request: Request, group_id: UUID) -> Response:
        """Keep two students at different tables."""
        pair = validated(KeepApartSerializer, request)
        rule = groups.keep_apart(
            staff(request), group_id, one=pair["one_id"], other=pair["other_id"]
        )
        return Response(KeepApartSerializer(rule).data, 201)


class KeepApartDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, group_id: UUID, rule_id: int) -> Response:
        groups.allow_together(staff(request), group_id, rule_id)
        return Response(status=204)
