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
from people.models import Group, Student


class StudentSerializer(serializers.ModelSerializer[Student]):
    class Meta:
        model = Student
        fields = ["id", "name", "preferred_name"]


class GroupSerializer(serializers.ModelSerializer[Group]):
    students = StudentSerializer(many=True, read_only=True)

    class Meta:
        model = Group
        fields = ["id", "name", "kind", "students"]


class NamesSerializer(serializers.Serializer[Any]):
    names = serializers.CharField(help_text="One name per line, as typed or pasted.")


class GroupNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class NewGroupSerializer(GroupNameSerializer, NamesSerializer):
    kind = serializers.ChoiceField(Group.Kind.choices, default=Group.Kind.CLASS)


class GroupList(ListAPIView[Group]):
    serializer_class = GroupSerializer
    queryset = Group.objects.none()

    def get_queryset(self) -> QuerySet[Group]:
        return Group.objects.visible_to(staff(self.request)).prefetch_related("students")

    @extend_schema(request=NewGroupSerializer, responses={201: GroupSerializer})
    def post(self, request: Request) -> Response:
        group = groups.create_group(staff(request), **validated(NewGroupSerializer, request))
        return Response(GroupSerializer(group).data, 201)


class GroupDetail(APIView):
    serializer_class = GroupSerializer

    def get(self, request: Request, group_id: UUID) -> Response:
        return Response(GroupSerializer(groups.get_group(staff(request), group_id)).data)

    @extend_schema(request=GroupNameSerializer)
    def put(self, request: Request, group_id: UUID) -> Response:
        """Rename a group."""
        groups.rename_group(staff(request), group_id, **validated(GroupNameSerializer, request))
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

    def put(self, request: Request, group_id: UUID, student_id: UUID) -> Response:
        names = validated(StudentSerializer, request)
        student = groups.rename_student(staff(request), group_id, student_id, **names)
        return Response(StudentSerializer(student).data)

    def delete(self, request: Request, group_id: UUID, student_id: UUID) -> Response:
        """Take a student off the list. Past sessions still show them."""
        groups.remove_student(staff(request), group_id, student_id)
        return Response(status=204)
