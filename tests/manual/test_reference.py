"""The generated pages are up to date, and every public name's example runs."""

import doctest
import pkgutil

import pytest
from click.testing import CliRunner

from alcs_cdtm.cli import main
from scripts.manual.reference import PUBLIC_MODULES, pages
from tests.manual.pages import text_of
from tests.released.test_names import ARGUMENTS, METHODS

PUBLIC_NAMES = [f"{module}:{name}" for module, names in ARGUMENTS.items() for name in names]


def test_the_generated_pages_are_up_to_date():
    stale = [name for name, text in pages().items() if text != text_of(f"reference/{name}")]
    assert stale == [], "Run 'make manual'."


def test_every_promised_name_is_on_the_page():
    assert set(PUBLIC_MODULES) == set(ARGUMENTS)
    page = text_of("reference/python-names.md")
    conventional = {"ELMClassifier.fit", "OneVsRestLogistic.fit"}
    methods = {method.split(":")[1] for method in METHODS} - conventional
    assert [method for method in methods if f"`{method}(" not in page] == []


@pytest.mark.parametrize("name", PUBLIC_NAMES)
def test_a_public_name_has_an_example_that_holds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(
        pkgutil.resolve_name(name).__doc__, {}, name, "", 0
    )
    assert example.examples
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize("name", main.commands)
def test_a_commands_help_has_groups_of_whole_sentences_and_ends_with_examples(name):
    command = main.commands[name]
    for option in command.params:
        if option.param_type_name == "option":
            assert option.group_title and option.help[0].isupper() and option.help.endswith(".")
    result = CliRunner().invoke(main, [name, "-h"])
    assert result.exit_code == 0
    assert result.stdout.splitlines()[-1].startswith(f"    alcs-cdtm {name}")


@pytest.mark.parametrize("name", main.commands)
def test_the_examples_in_the_help_use_options_that_exist(name):
    command = main.commands[name]
    flags = {flag for option in command.params for flag in option.opts}
    used = {word for _, line in command.examples for word in line.split() if word.startswith("-")}
    assert used <= flags
