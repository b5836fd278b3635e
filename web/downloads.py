import msgspec
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def json_download(data: object, name: str) -> HttpResponse:
    filename = f"{slugify(name, allow_unicode=True) or 'aside'}.json"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    content = msgspec.json.format(msgspec.json.encode(data))
    return HttpResponse(content, content_type="application/json", headers=headers)
