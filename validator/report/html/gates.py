"""Each gate's measurements as bars against their limit."""

from validator.engine.model.report import GateResult
from validator.engine.model.wording import count
from validator.report.html.shell import measure, name, text, track
from validator.report.summary import bound, figure, margin

_SHOWN, _FOLDED = 5, 200  # of each gate's measurements
_NEAR_THE_LIMIT = 0.9
_MARGIN = 1.08  # so that the longest bar stops short of its track's end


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
    return gate.subject.standalone(gate.file) if gate.subject.nearest_entry else f"{gate.file} {gate.subject}"


def _against(gate: GateResult) -> str:
    return "" if gate.is_yes_or_no else text(f": {figure(gate.value, gate.unit)}, against {bound(gate)}")


def _chart(rule: str, measured: list[GateResult]) -> str:
    first, shown = measured[0], measured[: _SHOWN + _FOLDED]
    low, span = scale(shown)
    bars = [bar(result, low, span, _name(result), _reading(result)) for result in shown]
    if len(measured) > len(shown):
        bars.append(f"<p>{len(measured) - len(shown):,} more are in the JSON report.</p>")
    heading = f'<h3>{text(rule)} <span class="quiet">{"yes or no" if first.is_yes_or_no else bound(first)}</span></h3>'
    body = "".join(bars[:_SHOWN])
    if len(bars) > _SHOWN:
        body += f"<details><summary>{len(measured) - _SHOWN:,} more</summary>{''.join(bars[_SHOWN:])}</details>"
    return f'<div class="panel" id="gate-{text(rule)}">{heading}{body}</div>'


def _reading(gate: GateResult) -> str:
    return ("" if gate.is_yes_or_no else f"<b>{text(figure(gate.value, gate.unit))}</b> · ") + margin(gate)


def scale(results: list[GateResult]) -> tuple[float, float]:
    """The value at the left end of a track, and how much the track spans."""
    numbers = [0, *(number for result in results for number in (result.value, result.limit))]
    return min(numbers), (max(numbers) - min(numbers)) * _MARGIN or 1


def bar(gate: GateResult, low: float, span: float, label: str, reading: str) -> str:
    kind = "warning" if gate.closeness >= _NEAR_THE_LIMIT else "passed"
    if gate.is_breach:
        kind = "breach"
    length, limit = ((number - low) / span for number in (gate.value, gate.limit))
    return measure(kind, name(label), reading, track(length, limit))
