"""Which of the notes on a table a Python program is warned of."""

from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.summary import table_notes
from alcs_cdtm.io.kinds import is_named_like_an_id
from alcs_cdtm.io.table import Table


def table_warnings(table: Table, schema: Schema, steps: str) -> list[str]:
    """Return the commands' notes, but not a first line that tells of nothing lost or altered."""
    first_line, *others = table_notes(table, schema, steps)
    left_out = [name for name in schema.left_out if not is_named_like_an_id(name)]
    alters_values = "with the median" in steps or "counted as one value" in steps
    if table.notes or left_out or schema.respelt or alters_values:
        return [first_line, *others]
    return others
