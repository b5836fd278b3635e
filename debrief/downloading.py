from collections.abc import Iterator

from django.http import FileResponse, HttpResponse, StreamingHttpResponse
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
    return HttpResponse(content, headers=_headers(name))


def streamed(name: str, chunks: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, headers=_headers(name))


def download(export: Export) -> FileResponse:
    file, kind = export.file.open("rb"), _content_type(export.filename)
    return FileResponse(file, as_attachment=True, filename=export.filename, content_type=kind)


def _headers(name: str) -> dict[str, str | None]:
    disposition = content_disposition_header(True, name)
    return {"Content-Type": _content_type(name), "Content-Disposition": disposition}


def _content_type(name: str) -> str:
    return CONTENT_TYPES[name.rpartition(".")[2]]
