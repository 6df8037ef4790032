"""Tables, and how they look in a terminal and in a notebook."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

MOST_ROWS = 20
MOST_LETTERS = 100
# A notebook would typeset what stands between two labels, as in Add($a, $b).
NO_FORMULAS = 'class="tex2jax_ignore mathjax_ignore"'


def cell(value: object) -> str:
    text = str(value)
    if not text.isprintable():
        text = repr(text)[1:-1]
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…"


class Table(list[dict[str, Any]]):
    """A list with a dict for each row, which pandas.DataFrame takes as it is.

    The other keys of the subcommand's JSON are its attributes, such as `complete`.
    """

    def __init__(self, rows: Iterable[dict[str, Any]] = (), facts: Mapping[str, Any] | None = None) -> None:
        super().__init__(rows)
        vars(self).update(facts or {})

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def _lines(self) -> list[list[str]]:
        rows = self[:MOST_ROWS]
        keys = list(dict.fromkeys(key for row in rows for key in row))
        # An attribute with a column's name is that column's total.
        if totals := {key: total for key, total in vars(self).items() if key in keys and key != "complete"}:
            rows.append({keys[0]: "total", **totals})
        return [[cell(key) for key in keys], *([cell(row.get(key, "")) for key in keys] for row in rows)]

    def _footer(self) -> str:
        text = f"{len(self):,} {'row' if len(self) == 1 else 'rows'}"
        if len(self) > MOST_ROWS:
            text += f", of which {MOST_ROWS} are shown"
        return text if vars(self).get("complete", True) else text + " (incomplete)"

    def __repr__(self) -> str:
        lines = self._lines() if self else []
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([*aligned, f"[{self._footer()}]"])

    def _repr_html_(self) -> str:
        def row(tag: str, texts: list[str]) -> str:
            style = "text-align: left; padding: 0.3em 0.6em"
            cells = "".join(f'<{tag} style="{style}">{escape(text)}</{tag}>' for text in texts)
            return f"<tr>{cells}</tr>"

        head, *body = self._lines()
        rows = "".join(row("td", line) for line in body)
        table = f"<thead>{row('th', head)}</thead><tbody>{rows}</tbody>"
        return f"<table {NO_FORMULAS}>{table}</table><p>{self._footer()}</p>"


def section(sentences: list[str], table: Table, page: str | None = None) -> str:
    """The first sentence is the heading. `page` is a whole HTML document, which gets a frame of its own."""
    heading, *remarks = (escape(sentence) for sentence in sentences if sentence)
    html = f"<p><b>{heading}</b></p>" + "".join(f"<p {NO_FORMULAS}>{remark}</p>" for remark in remarks)
    if table:
        html += table._repr_html_()
    if page:
        style = "width: 100%; height: 560px; border: 1px solid #8884"
        html += f'<iframe title="The graph" sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
    return html
