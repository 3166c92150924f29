"""Each gate's measurements as bars against their limit."""

from validator.model.report import GateResult
from validator.model.wording import count, show
from validator.render.html.shell import text

_SHOWN, _FOLDED = 5, 200


def figure(number: float, unit: str | None = None) -> str:
    return show(
        number if isinstance(number, int) else float(f"{number:.4g}") if abs(number) < 1000 else round(number), unit
    )


def margin(gate: GateResult) -> str:
    if gate.is_yes_or_no:
        return "breached" if gate.is_breach else "holds"
    gap = abs(gate.value - gate.limit)
    side = ("over" if gate.bound == "max" else "under") if gate.is_breach else "to spare"
    share = f" ({gap / abs(gate.limit):.0%})" if gate.is_breach and gate.limit else ""
    return f"{figure(gap)} {side}{share}" if gap or gate.is_breach else "at the limit"


def by_gate(results: tuple[GateResult, ...]) -> dict[str, list[GateResult]]:
    """Nearest to its limit first, both within a gate and among them."""
    gates: dict[str, list[GateResult]] = {}
    for result in sorted(results, key=lambda result: (not result.is_breach, -result.closeness)):
        gates.setdefault(result.rule, []).append(result)
    return gates


def breach_cards(results: tuple[GateResult, ...]) -> str:
    cards = []
    for rule, measured in by_gate(results).items():
        if breaches := [result for result in measured if result.is_breach]:
            more = f", and {len(breaches) - 1:,} more" if len(breaches) > 1 else ""
            headline = count(len(breaches), "breach", "breaches") if breaches[0].is_yes_or_no else margin(breaches[0])
            cards.append(
                f'<a class="card breach" href="#gate-{text(rule)}"><span class="tag">{text(rule)}</span>'
                f"<strong>{text(headline)}</strong><span>{text(_name(breaches[0]))}{_against(breaches[0])}{more}</span></a>"
            )
    return f'<div class="cards">{"".join(cards)}</div>' if cards else ""


def charts(results: tuple[GateResult, ...]) -> str:
    return "".join(_chart(rule, measured) for rule, measured in by_gate(results).items())


def _name(gate: GateResult) -> str:
    return gate.subject if "[" in gate.subject else f"{gate.file} {gate.subject}"


def _against(gate: GateResult) -> str:
    limit = f"{'at most' if gate.bound == 'max' else 'at least'} {figure(gate.limit)}"
    return "" if gate.is_yes_or_no else text(f": {figure(gate.value, gate.unit)}, against {limit}")


def _chart(rule: str, measured: list[GateResult]) -> str:
    first, shown = measured[0], measured[: _SHOWN + _FOLDED]
    low = min(0.0, *(min(result.value, result.limit) for result in shown))
    span = (max(max(result.value, result.limit) for result in shown) - low) * 1.08 or 1
    bars = [_bar(result, low, span) for result in shown]
    left_out = f"<p>{len(measured) - len(shown):,} more are in the JSON report.</p>" * (len(measured) > len(shown))
    folded = f"<details><summary>{len(measured) - _SHOWN:,} more</summary>{''.join(bars[_SHOWN:])}{left_out}</details>"
    limit = (
        "yes or no"
        if first.is_yes_or_no
        else f"{'at most' if first.bound == 'max' else 'at least'} {figure(first.limit, first.unit)}"
    )
    heading = f'<h3>{text(rule)} <span class="quiet">{text(limit)}</span></h3>'
    body = "".join(bars[:_SHOWN]) + folded * (len(bars) > _SHOWN)
    return f'<div class="panel" id="gate-{text(rule)}">{heading}{body}</div>'


def _bar(gate: GateResult, low: float, span: float) -> str:
    kind = "breach" if gate.is_breach else "warning" if gate.closeness >= 0.9 else "passed"
    value = "" if gate.is_yes_or_no else f"<b>{text(figure(gate.value, gate.unit))}</b> · "
    length, limit = ((number - low) / span for number in (gate.value, gate.limit))
    return (
        f'<div class="measure {kind}"><span class="name">{text(_name(gate))}</span><span>{value}{margin(gate)}</span>'
        f'<div class="track"><div class="bar" style="width:{length:.1%}"></div>'
        f'<div class="limit" style="left:{limit:.1%}"></div></div></div>'
    )
