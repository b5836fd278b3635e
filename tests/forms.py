from html.parser import HTMLParser


class FormReader(HTMLParser):
    """What a browser would send if nothing were changed."""

    def __init__(self, html):
        super().__init__()
        self.fields, self.name = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "input" and ("checked" in attrs or attrs["type"] != "checkbox"):
            self.fields[attrs["name"]] = attrs.get("value", "on" if "checked" in attrs else "")
        elif tag == "option" and "selected" in attrs:
            self.fields[self.name] = attrs["value"]
        elif tag in ("select", "textarea"):
            self.name = attrs["name"]

    def handle_data(self, data):
        if self.lasttag == "textarea":
            self.fields.setdefault(self.name, data)
