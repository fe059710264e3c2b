"""Build XML in which any text stays text."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from course_lm.coursework.spreadsheets import NOT_IN_XML


def add(parent: Element, path: str, text: object = None, /, **attributes: str) -> Element:
    """Add the nested elements of a path such as ``name/text``. Return the last, with the text."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib |= {name: NOT_IN_XML.sub(" ", value) for name, value in attributes.items()}
    parent.text = None if text is None else NOT_IN_XML.sub(" ", str(text))
    return parent


def as_document(root: Element) -> bytes:
    indent(root)
    return tostring(root, encoding="UTF-8", xml_declaration=True)
