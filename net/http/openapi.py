"""The OpenAPI document, made from the operations and their models."""

from __future__ import annotations

import functools
import json
import re
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from net.http import answers
from net.http.bodies import needs_body
from net.http.operations import CODES, OPERATIONS, Operation

_REF = "#/components/schemas/{model}"
_SECURITY = {
    "apiKey": {"type": "http", "scheme": "bearer", "description": "If the server has a key."},
    "seatToken": {"type": "http", "scheme": "bearer", "description": "A seat's `token`."},
}


class _Untitled(GenerateJsonSchema):
    """A title that only repeats a field's name makes code generators invent a type for it."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _ref(model: type[BaseModel]) -> dict[str, str]:
    return {"$ref": _REF.format(model=model.__name__)}


def _json(schema: object) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}


def _parameters(path: str, operation: Operation) -> list[dict[str, Any]]:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"{(\w+)}", path)
    ]
    if operation.query is not None:
        fields = operation.query.model_json_schema(schema_generator=_Untitled)["properties"]
        for name, schema in fields.items():
            if "anyOf" in schema:  # a query has no null: the parameter is left out
                del schema["default"]
                schema.update(schema.pop("anyOf")[0])
            parameters.append({"name": name, "in": "query", "schema": schema})
    return parameters


def _refusal(status: int) -> dict[str, Any]:
    codes = {"properties": {"error": {"properties": {"code": {"enum": list(CODES[status])}}}}}
    schema = {"allOf": [_ref(answers.Error), codes]}
    return {"description": HTTPStatus(status).phrase, "content": _json(schema)}


def _operation(path: str, operation: Operation) -> dict[str, Any]:
    described: dict[str, Any] = {"operationId": operation.id, "summary": operation.summary}
    refusals = {403, 500, *operation.refusals}
    if parameters := _parameters(path, operation):
        described["parameters"] = parameters
        refusals |= {404 if each["in"] == "path" else 400 for each in parameters}
    if (body := operation.body) is not None:
        described["requestBody"] = {"required": needs_body(body), "content": _json(_ref(body))}
        refusals |= {400, 408, 413}
    if operation.takes_bytes:
        described["requestBody"] = {"content": {"application/octet-stream": {}}}
        refusals |= {400, 408, 413}
    if operation.needs_seat or path.startswith("/v1/"):
        described["security"] = [{"seatToken" if operation.needs_seat else "apiKey": []}]
        refusals |= {401, 503}  # the worker that it needs may be down
    content: dict[str, Any] = {}
    if isinstance(operation.answer, str):
        content = {"content": {operation.answer: {}}}
    elif operation.answer is not None:
        content = {"content": _json(_ref(operation.answer))}
    described["responses"] = {
        **{str(n): {"description": HTTPStatus(n).phrase, **content} for n in operation.statuses},
        **{str(n): {"$ref": f"#/components/responses/Refused{n}"} for n in sorted(refusals)},
    }
    return described


def _result_hook() -> dict[str, Any]:
    headers = [
        {"name": name, "in": "header", "required": True, "schema": {"type": "string"}}
        for name in ("Tickwood-Timestamp", "Tickwood-Signature")
    ]
    return {
        "summary": "An ended match, sent to --result-url until it is acknowledged",
        "parameters": headers,
        "requestBody": {"required": True, "content": _json(_ref(answers.Result))},
        "responses": {"2XX": {"description": "Acknowledged"}},
    }


@functools.cache
def document() -> bytes:
    paths: dict[str, dict[str, Any]] = {}
    models: list[type[BaseModel]] = [answers.Error]
    for route, operation in OPERATIONS.items():
        method, path = route.split()
        paths.setdefault(path, {})[method.lower()] = _operation(path, operation)
        models += [each for each in (operation.body, operation.answer) if isinstance(each, type)]
    _, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template=_REF, schema_generator=_Untitled
    )
    components = {
        "schemas": schemas["$defs"],
        "responses": {f"Refused{status}": _refusal(status) for status in CODES},
        "securitySchemes": _SECURITY,
    }
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "Tickwood", "version": "1"},
        "paths": paths,
        "webhooks": {"result": {"post": _result_hook()}},
        "components": components,
    }
    return json.dumps(whole).encode()
