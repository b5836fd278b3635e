from collections.abc import AsyncIterator

from asgiref.sync import sync_to_async
from django.core.files import File
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from debrief.models import Export

OFFICE = "application/vnd.openxmlformats-officedocument"
CONTENT_TYPES = {
    "pdf": "application/pdf",
    "docx": f"{OFFICE}.wordprocessingml.document",
    "xlsx": f"{OFFICE}.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "txt": "text/plain; charset=utf-8",
    "zip": "application/zip",
}


def attachment(name: str, content: bytes) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=_content_type(name), headers=headers)


def download(request: HttpRequest, export: Export) -> FileResponse:
    file, kind = export.file.open("rb"), _content_type(export.filename)
    response = FileResponse(file, as_attachment=True, filename=export.filename, content_type=kind)
    if isinstance(request, ASGIRequest):  # which would read an ordinary stream into memory whole
        response.streaming_content = _chunks(file)
    return response


def _content_type(name: str) -> str:
    return CONTENT_TYPES[name.rpartition(".")[2]]


async def _chunks(file: File[bytes]) -> AsyncIterator[bytes]:
    while chunk := await sync_to_async(file.read)(file.DEFAULT_CHUNK_SIZE):
        yield chunk
