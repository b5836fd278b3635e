"""Reads a page's forms as a browser does."""

import re

from lxml import html

NOT_DATA = ("submit", "button", "reset", "file")
# A browser empties one of these whose value is not of its kind.
KINDS = {"date": r"\d{4}-\d\d-\d\d", "time": r"\d\d:\d\d(:\d\d)?", "number": r"-?\d+(\.\d+)?"}


class Form:
    def __init__(self, element):
        self.element = element
        inside = element.xpath(
            ".//*[self::input or self::select or self::textarea or self::button]"
        )
        outside = element.xpath("//*[@form=$id]", id=element.get("id", ""))
        enabled = [each for each in dict.fromkeys(inside + outside) if each.get("disabled") is None]
        self.buttons = [e for e in enabled if e.tag == "button" and e.get("type") != "button"]
        self.controls = [each for each in enabled if each.tag != "button" and each.get("name")]

    @property
    def editable(self):
        return any(each.get("type") != "hidden" for each in self.controls)

    @property
    def incomplete(self):
        """Whether a browser would refuse to send it."""
        sent = self.fields
        required = (each for each in self.controls if each.get("required") is not None)
        return any(not sent.get(each.get("name")) for each in required)

    @property
    def fields(self):
        """What would be sent if nothing were changed."""
        fields = {}
        for control in self.controls:
            for value in _values(control):
                fields.setdefault(control.get("name"), []).append(value)
        return {name: each if len(each) > 1 else each[0] for name, each in fields.items()}

    def pressed(self, label=None):
        """With the button that has that label, or else the main one."""
        if label:
            (button,) = (each for each in self.buttons if label in each.text_content())
        else:
            button = max(self.buttons, key=lambda each: "primary" in each.classes)
        name = button.get("name")
        return self.fields | ({name: button.get("value", "")} if name else {})


def _values(control):
    kind = control.get("type")
    if control.tag == "textarea":
        return [re.sub(r"\r?\n", "\r\n", re.sub(r"\A\r?\n", "", control.text or ""))]
    if control.tag == "select":
        return [*control.value] if control.multiple else [control.value or ""]
    if kind in ("checkbox", "radio"):
        return [control.get("value", "on")] if control.checked else []
    value = control.get("value", "")
    if kind in NOT_DATA:
        return []
    if kind in KINDS and not re.fullmatch(KINDS[kind], value):
        return [""]
    return [value if kind == "hidden" else re.sub(r"[\r\n]", "", value)]


def forms_of(page):
    return [Form(each) for each in html.fromstring(page).forms if each.method == "POST"]


def main_form(page):
    """The first that has anything to fill in."""
    return next(form for form in forms_of(page) if form.editable)


class FormReader:
    def __init__(self, page):
        self.fields = main_form(page).fields
