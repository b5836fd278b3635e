"""Lets the OpenAPI schema describe the same structs that the pages are drawn from."""

from typing import Any

import msgspec
from rest_framework.response import Response

_components: dict[str, Any] = {
    "Error": {
        "type": "object",
        "properties": {
            "detail": {"type": "string", "description": "A sentence fit to show to a person."},
            "code": {"type": "string"},
            "fields": {"type": "object", "description": "Messages by field name."},
            "care": {"type": "object", "description": "If the refused words raised a concern."},
            "matches": {
                "type": "array",
                "items": {"type": "object"},
                "description": "With `already_listed`, the `id` and `name` of who it may be.",
            },
        },
        "required": ["detail", "code", "fields"],
    }
}


def shape(kind: Any, prefix: str = "") -> dict[str, Any]:
    """The prefix keeps apart structs of the same name, such as two games' moves."""
    (schema,), parts = msgspec.json.schema_components(
        [kind], ref_template=f"#/components/schemas/{prefix}{{name}}"
    )
    _components.update({prefix + name: part for name, part in parts.items()})
    return schema


def respond(struct: object, status: int = 200) -> Response:
    return Response(msgspec.to_builtins(struct), status)


def add_shared_parts(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"] |= _components
    refusal = {
        "description": "400 invalid, 401 or 403 not allowed, 404 not yours, 409 not now, "
        "413 too large, 429 too fast",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
    }
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"]["4XX"] = refusal
            operation["responses"]["503"] = refusal | {"description": "The database is away"}
    return result
