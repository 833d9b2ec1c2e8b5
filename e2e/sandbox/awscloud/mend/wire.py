"""Reads and writes the XML of replies."""

import re
from typing import Any
from xml.etree import ElementTree

import xmltodict

from .call import Call, Reply


def result(call: Call, content: dict[str, Any], status: int = 200) -> Reply:
    """A reply of nested dicts, in which a list repeats its element and None leaves it out."""
    if call.service == "iam":
        content = {f"{call.action}Result": content}
    return document(f"{call.action}Response", content, status)


def document(root: str, content: dict[str, Any], status: int = 200) -> Reply:
    return Reply(xmltodict.unparse({root: without_none(content)}), status, {"Content-Type": "text/xml"})


def without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: without_none(item) for name, item in value.items() if item is not None}
    if isinstance(value, list):
        return [without_none(item) for item in value]
    return value


def parse(reply: Reply) -> ElementTree.Element:
    return ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", reply.text.strip(), count=1))


def first(reply: Reply, element: str) -> str:
    """The text of the first element of that name."""
    return parse(reply).findtext(f".//{element}", "")
