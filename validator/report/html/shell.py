"""The frame and the pieces of every page, and the escaping of all that goes into it."""

import base64
import hashlib
import html
from collections.abc import Iterable
from pathlib import Path

from validator.engine.model.wording import printable


def text(words: object) -> str:
    return html.escape(printable(str(words)))


def prose(words: str) -> str:
    """A message, with the names that it puts in backticks set as code."""
    parts = text(words).split("`")
    if len(parts) % 2 == 0:
        return text(words)
    return "".join(f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts))


def section(title: str, body: str) -> str:
    return f'<section aria-label="{title}"><h2>{title}</h2>{body}</section>' if body else ""


def panel(body: str) -> str:
    return f'<div class="panel">{body}</div>' if body else ""


def table(heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{''.join(f'<th scope=col>{head}</th>' for head in heads)}</tr>{body}</table>"


def name(words: str) -> str:
    return f'<span class="name">{text(words)}</span>'


def track(length: float, limit: float | None = None, start: float = 0) -> str:
    """A bar, perhaps with a mark across it. Each is a share of the track's width."""
    mark = "" if limit is None else f'<div class="limit" style="left:{limit:.1%}"></div>'
    return f'<div class="track"><div class="bar" style="left:{start:.1%};width:{length:.1%}"></div>{mark}</div>'


def measure(tone: str, label: str, reading: str, below: str) -> str:
    return f'<div class="measure {tone}"><span>{label}</span><span>{reading}</span>{below}</div>'


def page(title: str, tone: str, header: str, notes: Iterable[str], left: str, right: str) -> bytes:
    items = "".join(f"<li>{prose(note)}</li>" for note in notes)
    style, script = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"<title>{text(title)}</title><style>{style}</style></head>\n"
        f'<body><main><header class="{tone}">{header}{items and f"<ul>{items}</ul>"}</header>'
        f'<div class="columns"><div>{left}</div><div>{right}</div></div></main>'
        f"<script>{script}</script></body></html>\n"
    ).encode()
