from django.utils.text import slugify

NAME_LIMIT = 120  # bytes, which is what a file system counts


def file_name(extension: str, *parts: object) -> str:
    """A long name loses the middle of its longest part, so dates and a "Period 3" survive."""
    slugs = [slug for part in parts if (slug := slugify(str(part), allow_unicode=True))]
    while len("-".join(slugs).encode()) > NAME_LIMIT:
        longest = max(slugs, key=lambda slug: len(slug.encode()))
        middle = len(longest) // 2
        slugs[slugs.index(longest)] = longest[:middle] + longest[middle + 1 :]
    return f"{'-'.join(slugs) or 'aside'}.{extension}"
