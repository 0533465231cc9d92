"""XML as the xlsx format uses it."""

import re
from collections.abc import Sequence

from lxml import etree

from mlr_desktop.workbook.ranges import Area, parse_area

Element = etree._Element

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
SHEET_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"
CHART = "http://schemas.openxmlformats.org/drawingml/2006/chart"
STRICT = {
    MAIN: "http://purl.oclc.org/ooxml/spreadsheetml/main",
    RELATIONSHIPS: "http://purl.oclc.org/ooxml/officeDocument/relationships",
    DRAWING: "http://purl.oclc.org/ooxml/drawingml/main",
    SHEET_DRAWING: "http://purl.oclc.org/ooxml/drawingml/spreadsheetDrawing",
    CHART: "http://purl.oclc.org/ooxml/drawingml/chart",
}
EMU_PER_PIXEL = 9525

# Some readers look for the text "r:id" and not for its namespace.
etree.register_namespace("r", RELATIONSHIPS)

MAX_TREE_BYTES = 48_000_000
"""The most XML that is held as a tree. Cells and shared strings are streamed instead."""

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NOT_IN_XML = r"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff"
# The underscore that opens one escape could also close a look-alike in the text before it.
_NEEDS_ESCAPE = re.compile(rf"[{_NOT_IN_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_IN_XML}])")


class Damaged(Exception):
    """The file breaks the format's rules."""


def parse(xml: bytes, *, keep_comments: bool = True) -> Element:
    drop = not keep_comments
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=drop, remove_pis=drop)
    root = etree.fromstring(xml, parser)
    if root.getroottree().docinfo.doctype:
        raise Damaged("a part declares a document type")
    return root


def serialize(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _in_any_namespace(path: str) -> str:
    # Ordinary and Strict files differ in namespace alone.
    return "/".join(step if step in ("", ".", "*") else "{*}" + step for step in path.split("/"))


def find(element: Element | None, path: str) -> Element | None:
    return None if element is None else element.find(_in_any_namespace(path))


def find_all(element: Element | None, path: str) -> list[Element]:
    return [] if element is None else element.findall(_in_any_namespace(path))


def attribute(element: Element | None, name: str, default: str = "") -> str:
    return default if element is None else element.get(name, default)


def text_of(element: Element | None) -> str:
    return "" if element is None else element.text or ""


def flag(element: Element | None, name: str, default: bool = False) -> bool:
    return attribute(element, name, str(default)).lower() in ("1", "true")


def relationship_id(element: Element | None, name: str = "id") -> str:
    namespaces = RELATIONSHIPS, STRICT[RELATIONSHIPS]
    return "".join(attribute(element, f"{{{namespace}}}{name}") for namespace in namespaces)


def add_child(parent: Element, tag: str, order: Sequence[str] = (), /, **attributes: str) -> Element:
    """Add an element in the parent's namespace: last, or where the schema's `order` wants it."""
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)
    if order:
        later = order[order.index(tag) + 1 :]
        for sibling in parent:
            # Alternate content counts as the element that it wraps.
            wrapped = find(sibling, "Choice/*") if local_name(sibling) == "AlternateContent" else None
            if local_name(sibling if wrapped is None else wrapped) in later:
                sibling.addprevious(child)
                break
    return child


def ensure_child(parent: Element, tag: str, order: Sequence[str]) -> Element:
    found = find(parent, tag)
    return add_child(parent, tag, order) if found is None else found


def remove(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)


def remove_listed(element: Element) -> None:
    """Remove an entry, and with it any list that the schema does not allow to be empty."""
    parent = element.getparent()
    assert parent is not None
    parent.remove(element)
    recount(parent)
    if local_name(parent) == "sparklines" and not len(parent):
        remove_listed(next(parent.iterancestors()))
    elif not len(parent) and parent.getparent() is not None:
        remove_listed(parent)


def recount(listing: Element) -> None:
    if "count" in listing.attrib:
        listing.set("count", str(len(find_all(listing, "*"))))


def areas_in(addresses: str) -> list[Area]:
    return list(filter(None, map(parse_area, addresses.split())))


def decode_text(text: str) -> str:
    """Undo the _x000D_ escapes that stand for characters XML cannot hold."""
    if "_x" not in text:
        return text
    decoded = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encode_text(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def escape(text: str) -> bytes:
    """Any text as the content of an element or of a double-quoted attribute."""
    escaped = encode_text(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return escaped.replace('"', "&quot;").encode()


def _run_text(element: Element) -> str:
    text = element.text or ""
    trimmed = text.strip(" \t\r\n")
    return text if trimmed != text and element.get(_SPACE) == "preserve" else trimmed


def string_item_text(item: Element) -> str:
    """The text of a shared or inline string, without formatting and phonetic hints."""
    if len(item) == 1 and not len(item[0]):
        return decode_text(_run_text(item[0]))
    return decode_text("".join(map(_run_text, find_all(item, "t") + find_all(item, "r/t"))))
