import ast
import copy

from helpers import ROOT, SAMPLE

from validator.engine.check.run import validate
from validator.engine.files.folder import DiskFolder
from validator.engine.keywords.table import MODULES, load_keywords
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import Folders, read


def test_every_module_opens_with_its_job():
    modules = (ROOT / "validator").rglob("*.py")
    assert [str(module) for module in modules if not ast.get_docstring(ast.parse(module.read_bytes()))] == []


def test_every_keyword_module_is_in_the_table():
    folder = ROOT / "validator/engine/keywords"
    defining = {file.stem for file in folder.glob("*.py") if "\nKEYWORD = " in file.read_text(encoding="utf-8")}
    assert defining == set(MODULES.values()) and load_keywords().keys() == MODULES.keys()


def test_validating_changes_none_of_its_inputs(driftlands):
    dataset = compose(driftlands, read(driftlands, Folders(DiskFolder(str(SAMPLE)))))

    def state():
        documents = dataset.documents.values()
        return [(dict(vars(found)), dict(vars(found.source)), copy.deepcopy(found.data)) for found in documents]

    before = state()
    assert validate(driftlands, dataset, {}).report == validate(driftlands, dataset, {}).report
    assert state() == before
