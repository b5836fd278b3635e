from django.utils.text import slugify

NAME_LIMIT = 60  # characters; a file system counts bytes, and may allow only 255


def file_name(extension: str, *parts: object) -> str:
    slug = slugify(" ".join(map(str, parts)), allow_unicode=True)
    return f"{slug[:NAME_LIMIT] or 'aside'}.{extension}"
