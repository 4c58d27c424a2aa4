import errno
import os
import sys

import pytest

from alcs_cdtm.files import write_atomically


@pytest.mark.parametrize("is_offered", [True, False])
def test_on_macos_a_file_and_its_folder_are_flushed_past_the_drives_cache(
    tmp_path, monkeypatch, is_offered
):
    fcntl = pytest.importorskip("fcntl")
    calls = []

    def control(descriptor, command):
        if not is_offered:
            raise OSError(errno.ENOTSUP, "not supported")
        calls.append(command)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", control)
        patch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
        write_atomically(tmp_path / "a", "text")
    assert calls == ([51, 51] if is_offered else ["fsync", "fsync"])
    assert (tmp_path / "a").read_text() == "text"
