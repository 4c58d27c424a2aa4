"""Dates as people write them, read as days since 1970 by the clock that they show."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm.io.column import Column
from alcs_cdtm.io.numerals import Texts, matches

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = "|".join(rf"\d{{4}}[{mark}]\d\d?[{mark}]\d\d?" for mark in "-/.")
_YEAR_LAST = "|".join(rf"\d\d?[{mark}]\d\d?[{mark}](?:\d\d){{1,2}}" for mark in "-/.")
_NAMED = rf"\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
_DAY = f"{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED}"
_CLOCK = r"[ T](?P<hour>\d\d?):(?P<minute>\d\d)?(?::(?P<second>\d\d))?[.\d]* ?(?P<half>[ap]m)?.*"


def are_dates(texts: Texts) -> np.ndarray:
    return matches(texts, rf"(?i:(?:{_DAY})(?:[ T]\d\d?:.*)?)")


def day_orders(column: Column) -> set[bool]:
    """Return the values of `day_first` that fit the cells; none if no cell is like 01/02/2024."""
    texts = column.distinct.texts
    days = _parts(texts.filter(matches(texts, f"(?:{_YEAR_LAST})(?:[ T].*)?")))["day"]
    if days.empty:
        return set()
    fields = days.drop_duplicates().str.split(r"[-/.]", expand=True).astype(int)
    months = {True: fields[1], False: fields[0]}
    allowed = {day_first for day_first, month in months.items() if month.max() <= 12}
    if len(allowed) == 2 and days.str.contains(".", regex=False).all():
        return {True}  # nobody writes month.day.year
    return allowed or {True, False}


def days_since_1970(column: Column, day_first: bool) -> np.ndarray:
    """Return each row's time in days; NaN for a cell that is no date."""
    texts, codes_by_row, _ = column.distinct
    is_date = are_dates(texts)
    parts = _parts(texts.filter(is_date))
    codes, days = pd.factorize(parts["day"])  # far fewer than the times
    midnights = np.array([_midnight(day, day_first and not day[:4].isdigit()) for day in days])
    hour, minute, second = (
        pd.to_numeric(parts[unit]).fillna(0) for unit in ("hour", "minute", "second")
    )
    half = parts["half"].str.lower()
    hour = hour.where(half == "", hour % 12 + 12 * (half == "pm"))
    values = np.full(len(texts), np.nan)
    values[is_date] = midnights[codes] + (hour + minute / 60 + second / 3600) / 24
    return values[codes_by_row]


def day_keys(dates: Texts) -> np.ndarray:
    """Return a number for each date that survives a spreadsheet, which may swap day and month."""
    days = np.floor(days_since_1970(Column(pa.chunked_array([dates])), day_first=True))
    day = np.nan_to_num(days).astype("M8[D]")
    month, year = day.astype("M8[M]"), day.astype("M8[Y]")
    low, high = np.sort([(day - month).astype(int), (month - year).astype(int)], axis=0)
    return 10_000 * year.astype(int) + 100 * low + high


def _parts(dates: Texts) -> pd.DataFrame:
    """Split dates into the texts of their day, hour, minute, second and half of the day."""
    parts = pc.extract_regex(dates, f"(?i)^(?P<day>{_DAY})(?:{_CLOCK})?$").drop_null()
    return pd.DataFrame({field.name: parts.field(field.name).to_pandas() for field in parts.type})


def _midnight(day: str, day_first: bool) -> float:
    from dateutil.parser import parse

    try:
        return float(np.datetime64(parse(day, dayfirst=day_first).date()).astype(int))
    except ValueError:
        return np.nan
