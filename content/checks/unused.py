"""Warnings of what is declared in vain."""

from __future__ import annotations

from content.catalog import Catalog


def check_values(catalog: Catalog) -> None:
    for document in catalog.documents.values():
        for name, value in document.early("values").items():
            if name not in document.site.owner.used_names:
                document.site.warn(f"value {name!r} is never used", value.mark)


def check_documents(catalog: Catalog) -> None:
    for (kind, id), document in catalog.documents.items():
        if kind in ("buff", "tree") and (kind, id) not in catalog.used:
            verb = "applied" if kind == "buff" else "run"
            document.site.warn(f"{kind} {id!r} is never {verb}")


def check_events(catalog: Catalog) -> None:
    for kind, mark in catalog.awaited:
        if not kind.bit and kind not in catalog.sent:
            catalog.problems.warning(mark, f"event {kind.name!r} is awaited, but never sent")
