"""Follows a folder of assets that moved or went. While an `x-path` names it, no check can run at all."""

import posixpath
from collections import Counter

from validator.engine.keywords.asset_path import PATH
from validator.engine.loading.survey import sites_of
from validator.engine.model.values import Json
from validator.engine.schema.node import Node
from validator.features.init.updating.state import FOLLOWED, UpdateState


def follow_assets(state: UpdateState, assets: list[str]) -> None:
    """`assets` are all the files that a value could name."""
    dataset = state.validation.dataset
    gone = {root for root, files in dataset.sources.assets.items() if files is None}
    if not gone:
        return
    nodes = state.contract.schemas.reach.on_the_way_to(PATH)
    values: dict[Node, set[str]] = {node: set() for node in nodes if state.edited.is_learnt(node, PATH)}
    for site in sites_of(state.contract, dataset.readable, [PATH]):
        for node in values.keys() & site.shape.nodes:
            values[node].update(site.column.only(str).values)
    by_file_name: dict[str, list[str]] = {}
    for asset in assets:
        by_file_name.setdefault(posixpath.basename(asset).lower(), []).append(asset)
    notes = set()
    for node, paths in values.items():
        setting = node.written[PATH]
        roots = [setting["root"]] if isinstance(setting["root"], str) else setting["root"]
        kept, lost = [root for root in roots if root not in gone], [root for root in roots if root in gone]
        if not lost or setting.get("relative-to") == "file":
            continue
        found = [folder for folder in _folders_with(paths, setting, by_file_name) if folder not in kept][:1]
        if not found and any(root.startswith("../") for root in lost):
            continue  # it may only not be checked out
        # From the data folder itself, each path is a finding, which a person can then correct or accept.
        now = [*kept, *found] or ["."]
        state.edited.schema(node)[PATH]["root"] = now[0] if len(now) == 1 else now
        notes |= {f"the assets in {root} are {f'now in {found[0]}' if found else 'gone'}" for root in lost}
    for note in sorted(notes):
        state.say(FOLLOWED, note)


def _folders_with(paths: set[str], setting: Json, by_file_name: dict[str, list[str]]) -> list[str]:
    """Those from which some of the paths lead to a file, the one for the most first."""
    folders: Counter[str] = Counter()
    for path in sorted(paths):
        ending = f"/{path.removeprefix(setting.get('prefix', ''))}{setting.get('suffix', '')}".lower()
        for asset in by_file_name.get(posixpath.basename(ending), ()):
            if f"/{asset}".lower().endswith(ending):
                folders[asset[: -len(ending)] or "."] += 1
    return [folder for folder, _ in folders.most_common()]
