import re

import jsonschema
from openapi_spec_validator import validate

from inbound.extract.account import Action
from inbound.web.app import create_app
from tests.support.library import Library, link
from tests.support.mails import newsletter

BODIES = {
    "set_interests": {"more": ["tides"]},
    "change_publication": {"name": "Renamed"},
    "merge_publication": {"into": 1},
    "set_status": {"status": "liked"},
    "set_statuses": {"status": "discarded", "ids": [2]},
    "set_kind": {"kind": "article"},
    "set_rule": {"rule": "mute"},
}


def operations(document):
    return [
        (method, path, one) for path, methods in document["paths"].items() for method, one in methods.items()
    ]


def closed(schema):
    """The same, but an object may have no field that is not documented."""
    return schema | {"additionalProperties": False}


def check(document, operation, response):
    responses = operation["responses"]
    described = responses.get(str(response.status_code)) or responses["default"]
    if response.status_code == 204:
        assert "content" not in described
    elif schema := described["content"][response.headers["content-type"]].get("schema"):
        schemas = {name: closed(one) for name, one in document["components"]["schemas"].items()}
        jsonschema.validate(response.json(), schema | {"components": {"schemas": schemas}})


async def test_the_document_is_valid_and_has_exactly_the_routes(api, pool, settings):
    document = (await api.get("/api/openapi.json")).json()
    validate(document)

    routes = [route for route in create_app(pool, settings).routes if route.path.startswith("/api/")]
    served = {(method.lower(), route.path_format) for route in routes for method in route.methods - {"HEAD"}}
    assert {(method, path) for method, path, _ in operations(document)} == served


async def test_real_answers_and_refusals_fit_the_document(api, pool, pipeline):
    document = (await api.get("/api/openapi.json")).json()
    ingest = document["paths"]["/api/ingest/email"]["post"]
    document["paths"] = {path: item for path, item in document["paths"].items() if "/ingest/" not in path}
    for token, status in (("test-ingest-token", 202), ("test-ingest-token", 200), ("wrong", 401)):
        headers = {"X-Ingest-Token": token, "Content-Type": "message/rfc822"}
        response = await api.post("/api/ingest/email", content=newsletter(), headers=headers)
        assert response.status_code == status
        check(document, ingest, response)

    library = Library(pool)
    await library.receive(link("held"), verdict="held")
    await library.receive(
        link("a", by="Ada"), link("b"), link("c", None), actions=(Action("Yes", "https://a.example"),)
    )
    await pipeline.accept(newsletter(subject="Dead"))
    await pipeline.rows("UPDATE inbound_intake SET status = 'failed'")
    await pipeline.rows(
        "UPDATE newsletters SET fingerprint = (SELECT fingerprint FROM originals LIMIT 1) WHERE id = 1"
    )
    await api.put("/api/senders/@one.example", json={"rule": "allow"})
    ids = {"authors": (await library.get("a")).author.id, "feeds": "top", "senders": "@two.example"}

    await library.receive(sender="news@merged.example")
    dead = await pipeline.accept(newsletter(subject="Dead too"))
    await pipeline.rows("UPDATE inbound_intake SET status = 'failed'")
    others = {"merge_publication": 2, "delete_dead_letter": dead, "delete_newsletter": 3}

    for method, path, operation in sorted(operations(document), key=lambda one: one[0].upper() == "DELETE"):
        wanted = others.get(operation["operationId"]) or ids.get(path.split("/")[2], 1)
        url = re.sub(r"\{\w+\}", str(wanted), path)
        response = await api.request(method, url, json=BODIES.get(operation["operationId"]))
        assert response.is_success, (method, url, response.text)
        assert b'"items":[]' not in response.content, url
        check(document, operation, response)

        refused = await api.request(method, url, headers={"Authorization": "Bearer test-ingest-token"})
        assert refused.status_code == 401
        check(document, operation, refused)
