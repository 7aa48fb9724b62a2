"""A Common Cartridge's outline, with what Canvas adds: dates, requirements, what is published."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.ingest.archives.archive import Archive, Record, Wanted, first, number, of
from analytics.ingest.archives.export import Export, Row
from analytics.ingest.reading.table import clean
from analytics.store.batch import CARTRIDGE
from analytics.wording import counted

MANIFEST, MODULES = "imsmanifest.xml", "course_settings/module_meta.xml"
INDEXES: dict[str, Wanted] = {
    MANIFEST: {
        "manifest/metadata": "schema",
        "general/title": "string",
        "contribute/date": "dateTime",
        "organization/item": "identifierref title isvisible",
        "item/item": "identifierref title isvisible",
        "resources/resource": "identifier type",
        "resource/file": "href",
        "resource/dependency": "identifierref",
    },
    MODULES: {
        "modules/module": "title workflow_state position unlock_at",
        "items/item": "identifier identifierref title content_type workflow_state position",
        "completionRequirements/completionRequirement": "identifierref",
    },
}
# A piece of work's settings are a file's root, or are nested in it.
SETTINGS = dict.fromkeys(
    ("/*", "extensions/assignment", "quiz/assignment", "topicMeta/assignment"),
    "title due_at unlock_at workflow_state",
)
# By a word in Canvas's type of item, or in the cartridge's type of resource.
KINDS = {
    "assignment": "assignment", "quiz": "test", "assessment": "test", "discussion": "forum",
    "imsdt": "forum", "external": "link", "imswl": "link", "lti": "link",
}  # fmt: skip
DAY_SECONDS = 86_400


def read_cartridge(archive: Archive) -> Export:
    indexes = archive.read(INDEXES.get)
    manifest = indexes[MANIFEST]
    if "cartridge" not in first(manifest, "manifest/metadata").get("schema", "").lower():
        raise AnalyticsError(
            f"{archive.file} is a course package, but not a Common Cartridge.",
            "Export the course as a Common Cartridge (.imscc).",
        )
    types = {r.get("identifier"): r.get("type", "") for r in of(manifest, "resources/resource")}
    settings = _settings(archive, manifest)
    from_canvas = MODULES in indexes
    rows = list(_canvas_items(indexes[MODULES]) if from_canvas else _plain_items(manifest, types))
    rows += _outside_modules(settings, {row["ref"] for row in rows}, types)
    for row in rows:
        own = settings.get(row["ref"], {})
        opens = [time for time in (row.get("opens"), _seconds(own.get("unlock_at"))) if time]
        row.update(due=_seconds(own.get("due_at")), opens=max(opens, default=None))
        row["hidden"] = row.get("hidden", False) or _unpublished(own)
        row["alias"] = clean(own.get("title", ""))
    notes = _name(rows)
    if not from_canvas:
        notes.append("A plain cartridge has no dates, and does not say what is required.")
    notes.append("A cartridge has no people, marks or activity.")
    day = _seconds(first(manifest, "contribute/date").get("dateTime"))
    return Export(
        CARTRIDGE,
        clean(first(manifest, "general/title").get("string", "")),
        rows,
        made_at=day + DAY_SECONDS if day and from_canvas else None,  # by the end of that day
        notes=notes,
    )


def _settings(archive: Archive, manifest: list[Record]) -> dict[str, dict[str, str]]:
    """By resource, what Canvas says of it in its own files and in those that it depends on."""
    files, needs = defaultdict(list), defaultdict(list)
    for record in of(manifest, "resource/file"):
        if _has_settings(href := record.get("href", "")):
            files[record.parents("identifier")].append(href)
    for record in of(manifest, "resource/dependency"):
        needs[record.parents("identifier")].append(record.get("identifierref"))
    names = {name for listed in files.values() for name in listed}
    from_canvas = any(r.get("href", "").startswith("course_settings/") for r in manifest)
    read = archive.read(lambda name: SETTINGS if from_canvas and name in names else None)
    said: dict[str | None, dict[str, str]] = {
        ref: {k: v for name in listed for record in read.get(name, ()) for k, v in record.items()}
        for ref, listed in files.items()
    }
    dependent = {ref for refs in needs.values() for ref in refs}
    return {
        ref: {k: v for part in (ref, *needs[ref]) for k, v in said.get(part, {}).items()}
        for resource in of(manifest, "resources/resource")
        if (ref := resource.get("identifier")) and ref not in dependent
    }


def _has_settings(name: str) -> bool:
    """At the top, or a piece of work's own: not its questions, nor a file that was uploaded."""
    own = ("/assignment.xml", "/assignment_settings.xml", "/assessment_meta.xml")
    at_top = name.endswith(".xml") and "/" not in name
    return at_top or (name.endswith(own) and not name.startswith("web_resources/"))


def _canvas_items(records: list[Record]) -> Iterator[Row]:
    required = {
        record.get("identifierref")
        for record in of(records, "completionRequirements/completionRequirement")
    }
    within = _children(of(records, "items/item"))
    for at, module in enumerate(sorted(of(records, "modules/module"), key=_position), 1):
        for place, item in enumerate(sorted(within[id(module)], key=_position), 1):
            is_heading = item.get("content_type") == "ContextModuleSubHeader"
            yield {
                "ref": item.get("identifierref") or f"{at}.{place}",
                "place": f"module {at}, item {place}",
                "title": clean(item.get("title", "")),
                "lesson": clean(module.get("title", "")) or f"Module {at}",
                "kind": _kind(item.get("content_type", "")),
                "required": item.get("identifier") in required if required else None,
                "hidden": _unpublished(module) or _unpublished(item),
                "opens": _seconds(module.get("unlock_at")),
                "excluded": "A heading" if is_heading else None,
            }


def _plain_items(manifest: list[Record], types: Mapping[str | None, str]) -> Iterator[Row]:
    """The folder that an item is in is its lesson. Any folder around that is its module."""
    items = [record for record in manifest if record.key in ("organization/item", "item/item")]
    within = _children(items)
    tops = [item for item in items if item.parent is None]
    root = tops[0] if len(tops) == 1 else None
    for place, item in enumerate((item for item in items if "identifierref" in item), 1):
        folders, hidden, above = [], item.get("isvisible") == "false", item.parent
        while above is not None and above is not root:
            folders.append(clean(above.get("title", "")))
            hidden, above = hidden or above.get("isvisible") == "false", above.parent
        ref = item["identifierref"]
        yield {
            "ref": ref,
            "place": f"item {place}",
            "title": clean(item.get("title", "")),
            "module": folders[-1] if len(folders) > 1 else None,
            "lesson": folders[0] if folders else None,
            "kind": "section" if within[id(item)] else _kind(types.get(ref, "")),
            "hidden": hidden,
            "rejected": None if ref in types else "Points to nothing in the cartridge",
        }


def _outside_modules(
    settings: Mapping[str, Mapping[str, str]], placed: set[str], types: Mapping[str | None, str]
) -> list[Row]:
    """Work with a due date is set whether or not a module lists it."""
    loose = [(ref, own) for ref, own in settings.items() if ref not in placed and "title" in own]
    loose.sort(key=lambda pair: pair[1].get("due_at", ""))
    return [
        {
            "ref": ref,
            "place": f"no module, item {place}",
            "title": clean(own["title"]),
            # Before version 1.3, an assignment has no type of its own.
            "kind": _kind(types[ref], otherwise="assignment"),
            "excluded": None if "due_at" in own else "In no module, and has no due date",
        }
        for place, (ref, own) in enumerate(loose, 1)
    ]


def _name(rows: list[Row]) -> list[str]:
    """Give each row its id. No other file has a cartridge's own ids, so the title serves."""
    kept: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: row["hidden"]):
        if not row["title"] and not row.get("excluded"):
            row["rejected"] = "Has no title"
        if row.get("excluded") or row.get("rejected"):
            continue
        if (same := kept.setdefault(row["ref"], row)) is not row:
            row["excluded"] = "Also listed in another place"
            same["required"] = same.get("required") or (row.get("required") and not row["hidden"])
    uses = Counter(row["title"].lower() for row in kept.values())
    for row in kept.values():
        row[col.RESOURCE] = row["title"] if uses[row["title"].lower()] == 1 else row["place"]
        row["alias"] = None if (row["alias"] or "").lower() in uses else row["alias"]
    if shared := sum(count for count in uses.values() if count > 1):
        return [
            f"{counted(shared, 'item')} have the same title as another, so activity and marks "
            "cannot be matched to them."
        ]
    return []


def _children(records: list[Record]) -> dict[int, list[Record]]:
    within = defaultdict(list)
    for record in records:
        within[id(record.parent)].append(record)
    return within


def _position(record: Record) -> float:
    return number(record.get("position"))


def _unpublished(record: Mapping[str, str]) -> bool:
    return record.get("workflow_state") in ("unpublished", "deleted")


def _kind(said: str, otherwise: str = "content") -> str:
    return next((kind for word, kind in KINDS.items() if word in said.lower()), otherwise)


def _seconds(text: str | None) -> float | None:
    """Canvas writes UTC without saying so."""
    with suppress(ValueError):
        time = datetime.fromisoformat(text or "")
        return number(time.replace(tzinfo=time.tzinfo or UTC).timestamp()) or None
    return None
