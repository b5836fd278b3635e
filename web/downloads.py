import msgspec
from django.http import HttpResponse

from debrief.downloading import attachment
from debrief.reports.filenames import file_name


def json_download(data: object, name: str) -> HttpResponse:
    return attachment(file_name("json", name), msgspec.json.format(msgspec.json.encode(data)))
