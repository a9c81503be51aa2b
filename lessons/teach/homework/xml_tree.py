"""Two short ways to use ElementTree, which does all of the escaping."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring


def add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """New elements, one inside the other, as in "name/text". The innermost gets the text and attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def as_file(root: Element) -> bytes:
    indent(root)
    file: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return file
