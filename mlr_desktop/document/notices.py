"""The licence notices of the libraries that the program is made with."""

import json
import re
import tomllib
from collections.abc import Iterable
from importlib import metadata
from typing import NamedTuple

from mlr_desktop.document.resources import resource

NOTICES_FILE = "third-party-notices.txt"
_LICENCE_FILE = re.compile(r"LICEN[CS]E(?!Ref)|COPYING|NOTICE", re.IGNORECASE)
_LONGEST_LICENCE_NAME = 100


class Notice(NamedTuple):
    name: str
    version: str
    licence: str
    text: str


def third_party_notices() -> str:
    """An installer lists what it packed. Otherwise the installed libraries speak for themselves."""
    if (packed := resource(NOTICES_FILE)).exists():
        return packed.read_text("utf-8")
    if (checkout := resource("").parent / "pyproject.toml").exists():
        requirements = tomllib.loads(checkout.read_text("utf-8"))["project"]["dependencies"]
    else:
        requirements = metadata.requires("mlr-desktop")
    return format_notices(map(notice_of, _installed_for(requirements).values()))


def _installed_for(requirements: list[str] | None) -> dict[str, metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    for requirement in requirements or []:
        if "extra" in requirement.partition(";")[2]:
            continue
        needed = re.split(r"[^\w.-]", requirement)[0]
        try:
            distribution = metadata.distribution(needed)
        except metadata.PackageNotFoundError:  # It is needed on other systems only.
            continue
        found |= {distribution.name: distribution, **_installed_for(distribution.requires)}
    return found


def notice_of(distribution: metadata.Distribution) -> Notice:
    fields = distribution.metadata
    licences = [*fields.get_all("License-Expression", []), *fields.get_all("License", [])]
    parts = ["\n".join([*fields.get_all("Home-page", []), *fields.get_all("Project-URL", [])])]
    for file in distribution.files or []:
        if not file.parts[0].endswith(".dist-info"):
            continue
        if _LICENCE_FILE.match(file.name):
            parts.append(file.read_binary().decode(errors="replace").strip())
        elif file.name.endswith(".cyclonedx.json"):
            parts.append(_built_in_components(file.read_binary()))
    # Some libraries put the whole licence where its name belongs.
    licence = next((name for name in licences if len(name) < _LONGEST_LICENCE_NAME), "see below")
    return Notice(distribution.name, distribution.version, licence, "\n\n".join(parts))


def _built_in_components(bill_of_materials: bytes) -> str:
    lines = ["It is built with:"]
    for component in json.loads(bill_of_materials).get("components", []):
        licences = ", ".join(entry.get("expression", "") for entry in component.get("licenses", []))
        lines.append(f"  {component['name']} {component.get('version', '')}  {licences}".rstrip())
    return "\n".join(lines)


def format_notices(notices: Iterable[Notice]) -> str:
    """A list of the libraries, and then each one's own words."""
    ordered = sorted(notices, key=lambda notice: notice.name.casefold())
    titles = [f"{notice.name} {notice.version} (licence: {notice.licence})" for notice in ordered]
    rule = "=" * 60
    sections = [f"{rule}\n{title}\n{rule}\n\n{n.text}" for title, n in zip(titles, ordered, strict=True)]
    return "\n\n".join(["\n".join(titles), *sections]).replace("\r\n", "\n") + "\n"
