import pytest

from alcs_cdtm.registry import RULES, SELECTORS
from alcs_cdtm.runner.execution import fingerprint as module
from alcs_cdtm.runner.protocols import PROTOCOLS

MODULES = {name: entry.path.split(":")[0] for name, entry in (SELECTORS | RULES).items()}
MODULES |= {name: protocol.__module__ for name, protocol in PROTOCOLS.items()}


@pytest.mark.parametrize(
    ("edited", "affected"),
    [
        ("selection.design.maed", {"MAED"}),
        ("_numerics.ward_tree", {"HSAL", "Hier"}),
        ("_numerics.dbscan", {"CDTM"}),
        ("runner.protocols.learning_curve", {"learning_curve"}),
        ("runner.predictions", set(PROTOCOLS)),
        ("reporting.tables", set()),
        ("io.reader", set()),
    ],
)
def test_an_edit_reaches_exactly_what_depends_on_it(monkeypatch, edited, affected):
    before = {name: module.fingerprint(path) for name, path in MODULES.items()}
    parse = module._parse

    def parse_edited(name):
        code, imports = parse(name)
        return code + "\nedit = 1" * (name == f"alcs_cdtm.{edited}"), imports

    monkeypatch.setattr(module, "_parse", parse_edited)
    uncached = module.fingerprint.__wrapped__
    assert {name for name, path in MODULES.items() if uncached(path) != before[name]} == affected


def test_a_users_package_counts_with_its_modules(tmp_path, monkeypatch):
    (tmp_path / "own_package").mkdir()
    (tmp_path / "own_package/method.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(module, "_parse", module._parse.__wrapped__)
    hashes = set()
    for step in (1, 2):
        (tmp_path / "own_package/__init__.py").write_text(f"STEP = {step}")
        hashes.add(module.fingerprint.__wrapped__("own_package.method"))
    assert len(hashes) == 2


def test_a_library_that_is_imported_by_a_string_counts(monkeypatch):
    library = pytest.importorskip("skactiveml")
    before = module.fingerprint.__wrapped__("alcs_cdtm.selection.peers")
    monkeypatch.setattr(library, "__version__", "99.0")
    monkeypatch.setattr(module, "_version", module._version.__wrapped__)
    assert module.fingerprint.__wrapped__("alcs_cdtm.selection.peers") != before
