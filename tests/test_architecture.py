import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import alcs_cdtm
from alcs_cdtm.cli import main
from alcs_cdtm.registry import SELECTORS

PACKAGE = Path(alcs_cdtm.__file__).parent
# A part may import only from a lower level. Other single modules share what all parts need.
ORDER = [
    "_numerics",
    "io thresholds",
    "features learners",
    "data selection",
    "labeling",
    "prediction workflows",
    "runner web",
    "reporting",
    "papers",
    "experiments",
    "cli",
    "__main__",
]
LEVELS = {part: level for level, parts in enumerate(ORDER, start=1) for part in parts.split()}


def test_imports_go_one_way():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("alcs_cdtm."):
                target = node.module.split(".")[1]
                if target != part and LEVELS.get(target, -1) >= LEVELS.get(part, 2):
                    wrong.append(f"{path.name} imports {node.module}")
    assert wrong == []


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name.lstrip("_")
        for path in PACKAGE.rglob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_command_prints_or_names_a_flag():
    flags = {flag for command in main.commands.values() for p in command.params for flag in p.opts}
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("cli/*.py")):
        text = path.read_text(encoding="utf-8")
        assert not flags & set(re.findall(r"--[a-z-]+", text)), path
        assert not re.search(r"\bprint\(|import click", text), path


def test_help_loads_no_numerical_library():
    script = """
import sys
from alcs_cdtm.cli import main
for command in ([], *([name] for name in main.commands)):
    main([*command, "--help"], standalone_mode=False)
print(sorted({"sklearn", "scipy", "pandas", "numpy"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]", done.stderr


def test_a_pool_is_refused_by_its_selectors_own_limits_before_scikit_learn_loads(tmp_path):
    assert all(entry.limits is entry.build().limits for entry in SELECTORS.values())
    (tmp_path / "pool.csv").write_text("x,y\n" + "1,2\n" * 20_000)
    command = "-X importtime -m alcs_cdtm label pool.csv --classes 2 --method TED"
    done = subprocess.run(
        [sys.executable, *command.split()], capture_output=True, text=True, cwd=tmp_path
    )
    assert "TED takes at most 15,000 rows" in done.stderr and "sklearn" not in done.stderr
