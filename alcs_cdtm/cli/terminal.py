"""The terminal's view of a labelling session: one row, one answer."""

import math
import shlex
import shutil
import sys
import textwrap
import unicodedata
from concurrent.futures import Future
from contextlib import suppress

import click

from alcs_cdtm.cli.options import warn
from alcs_cdtm.errors import InputError
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.io.spelling import equal_ignoring_format
from alcs_cdtm.labeling.class_keys import class_keys
from alcs_cdtm.labeling.class_names import lookalike, tidy
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.lookahead import in_background
from alcs_cdtm.labeling.stopping import CHECK_EVERY, StoppingAdvice, check_counts
from alcs_cdtm.labeling.store.label_file import label_in_cell
from alcs_cdtm.wording import printable

_SKIP, _UNDO, _QUIT, _CORRECT, _RENAME = "/skip", "/undo", "/quit", "/correct", "/rename"
_COMMANDS = {"?": _SKIP, "/s": _SKIP, "/u": _UNDO, "/q": _QUIT}
_COMMANDS |= {command: command for command in (_SKIP, _UNDO, _QUIT)}
_HELP = (
    "Type a label (Tab completes it), or /skip, /undo or /quit (/s, /u, /q); /correct ROW LABEL; "
    "/rename OLD NEW. Every answer is saved at once."
)
_MOST_COLUMNS_SHOWN = 120
_MOST_IN_ONE_LIST = 15
_WIDEST_IN_GRID = 24
_LINE_WIDTHS = (30, 100)  # the least and the most
_MOST_CHARACTERS_SHOWN = 4000


def prompt_for_labels(session: FileSession) -> None:
    """Ask until the user or the session stops. Everything is saved by then."""
    if _on_terminal():
        _complete_classes(session)
    layout = _RowLayout(session)
    if session.ask() is not None:
        warn([_HELP, _help_on_decisions(session), *_guidelines(session)])
    advice: Future[StoppingAdvice | None] | None = None
    while (row := session.ask()) is not None:
        if advice and advice.done():
            if said := advice.result():
                warn([str(said)])
            advice = None
        warn(session.store.take_notes())
        layout.show(row)
        classes = session.classes()
        if (answer := _read_answer(session, classes)) == _QUIT:
            return
        if _act(session, row, answer, classes):
            advice = advice or _advice_if_due(session)
        warn(session.store.take_notes())


def confirm_typo(label: str, known: str) -> bool:
    """Ask whether a new label is a slip for a known class or a command."""
    question = printable(f"'{label}' would be a new class. Did you mean '{known}'?")
    # abnormal resembles normal, and a hasty Enter must not lose a rare class.
    default = True if equal_ignoring_format(label, known.removeprefix("/")) else None
    return click.confirm(question, default=default, err=True)


def classes_found(session: FileSession) -> str:
    counts = session.counts()
    found = ", ".join(f"{name} ({count})" for name, count in counts.most_common())
    return f"Classes found ({len(counts)}; {session.n_classes} expected): {found or 'none'}"


def _act(session: FileSession, row: int, answer: str, classes: list[str]) -> bool:
    """Return whether a label was given. `classes` are those that the person was shown."""
    if answer == _UNDO or (answer.startswith((_CORRECT, _RENAME)) and answer not in classes):
        try:
            _amend(session, answer)
        except InputError as error:
            warn([str(error)])
        return False
    session.tell(row, None if answer == _SKIP else answer, is_new_class=answer not in classes)
    if session.is_review and answer not in (*classes, _SKIP):
        warn([f"'{answer}' is a new class, and counts as excluded. {_UNDO} takes it back."])
    if row in session.store.journal.disputes:
        warn([session.disagreement(row)])
    return answer != _SKIP


def _advice_if_due(session: FileSession) -> Future[StoppingAdvice | None] | None:
    labels = session.training_labels()
    if session.sought is None:
        is_due = len(labels) in check_counts(len(labels))
    else:
        is_due = len(labels) % CHECK_EVERY == 0
    if session.audit_size is not None or not is_due:
        return None
    advice = in_background(session.stopping_adviser())
    if not session.chooses_ahead:  # with many labels it takes a while, and is shown later
        advice.result()
    return advice


def _amend(session: FileSession, typed: str) -> None:
    words = []
    with suppress(ValueError):
        words = _words(typed)
    if typed == _UNDO:
        undone = session.undo()
        warn([f"Took back {undone}." if undone else "There is nothing of yours to undo."])
    elif len(words) > 2 and words[0] == _CORRECT and words[1].isdecimal():
        session.correct(int(words[1]), " ".join(words[2:]))
    elif len(words) == 3 and words[0] == _RENAME:
        session.rename(words[1], words[2])
    else:
        raise InputError('Write /correct ROW LABEL, or /rename OLD NEW with "quotes" round spaces.')


def _words(typed: str) -> list[str]:
    """Split at spaces outside "quotes". Backslashes, apostrophes and # belong to a name."""
    splitter = shlex.shlex(typed, posix=True)
    splitter.whitespace_split = True
    splitter.quotes, splitter.escape, splitter.commenters = '"', "", ""
    return list(splitter)


def _read_answer(session: FileSession, classes: list[str]) -> str:
    """Return a label or a command, after querying anything that looks like a slip."""
    while True:
        # Python edits a line only if its prompt goes to standard output.
        answer = tidy(click.prompt("Label", default="", show_default=False, err=not _on_terminal()))
        if answer.lower() in _COMMANDS:
            return _COMMANDS[answer.lower()]
        if answer in classes or answer.startswith((_CORRECT, _RENAME)):
            return answer
        key = "y" if answer.lower() in ("yes", "include") else answer.lower()
        if key in (decisions := _decision_keys(session)):
            return decisions[key]
        if answer in (by_key := _classes_by_key(session)):
            return by_key[answer]
        if not answer or answer.startswith("/"):
            warn([_HELP])
            continue
        if label_in_cell(answer) is None:
            warn([f"A class cannot be named '{answer}', which stands for no label."])
            continue
        if (name := session.store.present_name(answer)) != answer:
            question = printable(f"'{answer}' has become '{name}'. Did you mean '{name}'?")
            return name if click.confirm(question, default=True, err=True) else answer
        meant = lookalike(answer, classes)
        if answer.lower() in ("skip", "undo", "quit", "q"):
            meant = _COMMANDS[f"/{answer.lower()}"]
        if meant:
            return meant if confirm_typo(answer, meant) else answer
        question = printable(f"'{answer}' is not a declared class. Add it as a new class?")
        if not session.settings.declared_as_given or click.confirm(question, err=True):
            return answer


def _classes_by_key(session: FileSession) -> dict[str, str]:
    """Declared classes have the keys that they have on the page."""
    if not session.settings.declared_as_given or session.is_review:
        return {}
    offered = session.classes()
    return {key: name for name, key in class_keys(session).items() if key and name in offered}


def _help_on_keys(session: FileSession) -> str | None:
    keys = [f"{key} {name}" for key, name in _classes_by_key(session).items()]
    return f"Keys: {', '.join(keys)}" if keys else None


def _guidelines(session: FileSession) -> list[str]:
    return [f"  {name}: {text}" for name, text in session.settings.declared.items() if text]


def _decision_keys(session: FileSession) -> dict[str, str]:
    """A review's two decisions need not be typed out."""
    classes = session.classes()
    return {"y": classes[0], "n": classes[1]} if session.is_review else {}


def _help_on_decisions(session: FileSession) -> str | None:
    keys = [f"{key} for '{name}'" for key, name in _decision_keys(session).items()]
    return f"Type {' or '.join(keys)}." if keys else None


def _on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _complete_classes(session: FileSession) -> None:
    def completion(typed: str, turn: int) -> str | None:
        names = [*session.classes(), _SKIP, _UNDO, _QUIT, f"{_CORRECT} ", f"{_RENAME} "]
        fitting = [name for name in names if name.casefold().startswith(typed.casefold())]
        fitting = [
            name for name in fitting if name == printable(name) and (typed or name[0] != "/")
        ]
        return fitting[turn] if turn < len(fitting) else None

    with suppress(ImportError):  # Windows has none, and its console edits lines by itself.
        import readline

        readline.set_completer(completion)
        readline.set_completer_delims("")
        is_macos = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_macos else "tab: complete")


class _RowLayout:
    """Gives each column one place for all rows. Many short ones go in a grid, to fit the screen."""

    def __init__(self, session: FileSession) -> None:
        self._session = session
        names = list(session.row_cells(0))
        self._n_hidden = max(len(names) - _MOST_COLUMNS_SHOWN, 0)
        names = names[:_MOST_COLUMNS_SHOWN]
        widths = {name: session.pool[name].width for name in names}
        alone = {*session.settings.show, *session.settings.image, *session.schema.named(TEXT)}
        short = [name for name in names if widths[name] <= _WIDEST_IN_GRID and name not in alone]
        self._grid = short if len(names) > _MOST_IN_ONE_LIST else []
        self._listed = [name for name in names if name not in self._grid]
        self._name_width = max(len(printable(name)) for name in names)
        self._width = self._name_width + max((widths[name] for name in self._grid), default=0) + 5

    def show(self, row: int) -> None:
        done, total = self._session.progress()
        kind = "Question" if self._session.audit_size is None else "Audit"
        title = f"{kind} {done + 1}{f' of {total}' if total else ''}: row {row}"
        click.secho(f"\n{title}", bold=True, err=True)
        cells = self._session.row_cells(row)
        lines = {name: self._line(name, cells[name]) for name in (*self._listed, *self._grid)}
        across = max(1, shutil.get_terminal_size().columns // self._width)
        down = math.ceil(len(self._grid) / across)
        grid = (
            "".join(lines[n].ljust(self._width) for n in self._grid[i::down]) for i in range(down)
        )
        for line in [*map(lines.__getitem__, self._listed), *grid]:
            click.echo(line.rstrip(), err=True)
        if self._n_hidden:
            warn([f"  ... and {self._n_hidden} more columns"])
        warn([classes_found(self._session), _help_on_keys(self._session)])

    def _line(self, name: str, cell: str) -> str:
        start = printable(f"  {name:<{self._name_width}}  ")
        if name in self._session.settings.image:  # in one piece, so that it can be clicked
            return start + printable(str(self._session.pool.path_of(cell)) if cell else "")
        least, most = _LINE_WIDTHS
        width = max(least, min(most, shutil.get_terminal_size().columns - 1 - len(start)))
        lines = [cell] if name in self._grid else _wrapped(cell[:_MOST_CHARACTERS_SHOWN], width)
        if (n_cut := len(cell) - _MOST_CHARACTERS_SHOWN) > 0:
            lines.append(f"... and {n_cut:,} more characters")
        return start + f"\n{' ' * len(start)}".join(map(printable, lines))


def _wrapped(text: str, width: int) -> list[str]:
    """Keep the text's own lines. Chinese characters and emoji take the room of two letters."""
    lines = []
    for paragraph in map(printable, text.splitlines()):
        n_wide = sum(unicodedata.east_asian_width(character) in "WF" for character in paragraph)
        # No line can hold more wide characters than the paragraph has.
        lines += textwrap.wrap(paragraph, max(width // 2, width - n_wide))
    return lines
