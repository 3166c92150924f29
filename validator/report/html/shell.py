"""The frame of every page, and the escaping of all that goes into it."""

import base64
import hashlib
import html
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


def page(title: str, body: str) -> bytes:
    style, script = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"<title>{text(title)}</title><style>{style}</style></head>\n"
        f"<body><main>{body}</main><script>{script}</script></body></html>\n"
    ).encode()
