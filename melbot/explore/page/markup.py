"""The one way by which a value gets into the page's HTML."""

import html

from melbot.text import one_line


def text(value: object) -> str:
    r"""`value` as the text of an element, with what is invisible spelt out.

    >>> print(text("<b>\u202e"))
    &lt;b&gt;\u202e
    """
    return html.escape(one_line(str(value)))
