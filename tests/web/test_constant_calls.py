import pytest
from django.template import engines


@pytest.fixture
def env():
    return engines["jinja2"].env


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('{{ _("Rules") }}', "Rules"),
        ('{{ _("100%%") }}', "100%"),
        ('{{ _("No") if false else _("Yes")|upper }}', "YES"),
        ('{{ _("Hello, %(name)s", name=name) }}', "Hello, &lt;b&gt;"),
        ('{{ _("Hello, ") ~ name }}', "Hello, &lt;b&gt;"),
        ('{{ other.static("a") }}', "A"),
        ('{{ static("icon.svg") }}', "/static/icon.svg"),
    ],
)
def test_a_template_says_what_it_would_have_said(env, source, shown):
    assert env.from_string(source).render(name="<b>", other={"static": str.upper}) == shown


def test_fixed_words_become_part_of_the_compiled_page(env):
    assert "'<b>Rules</b>'" in env.compile('<b>{{ _("Rules") }}</b>', raw=True)
