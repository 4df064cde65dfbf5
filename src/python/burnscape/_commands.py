"""The commands, as functions.

`resources` are the keyword arguments of `Study`: threads, memory, backend, progress and wind_cache.
"""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Case, FilePath, Layers, Settings, case_text_of, choice
from ._results import Check, Result, result_in_folder
from ._session import Session
from ._study import Study


class _OneCall(Study):
    """A study for a single call. Its messages name files as the caller does."""

    def _locate(self, path: FilePath) -> FilePath:
        return path


def run(
    case: Case,
    set: Settings | None = None,
    layers: Layers | None = None,
    *,
    ignitions: ArrayLike | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    deadline: str | None = None,
    **resources: Any,
) -> Result:
    """Solve the wind and burn the fires of a case file or a dict. See `Study` and `Study.run`."""
    study = _OneCall(case, set, **resources)
    return study.run(None, layers, ignitions=ignitions, out=out, overwrite=overwrite, deadline=deadline)


def check(case: Case, set: Settings | None = None, layers: Layers | None = None, **resources: Any) -> Check:
    """Validate a case, and estimate its time, memory and disk. See `Study` and `Study.check`."""
    return _OneCall(case, set, **resources).check(None, layers)


def wind(
    case: Case,
    set: Settings | None = None,
    layers: Layers | None = None,
    *,
    out: FilePath | None = None,
    overwrite: bool = False,
    solver: str = "multigrid",
    atm: bool = False,
    **resources: Any,
) -> Result:
    """Solve only the wind. See `Study` and `Study.wind`."""
    return _OneCall(case, set, **resources).wind(
        None, layers, out=out, overwrite=overwrite, solver=solver, atm=atm
    )


def behavior(
    case: Case,
    set: Settings | None = None,
    layers: Layers | None = None,
    *,
    out: FilePath | None = None,
    overwrite: bool = False,
    **resources: Any,
) -> Result:
    """Map every cell's head fire. See `Study` and `Study.behavior`."""
    return _OneCall(case, set, **resources).behavior(None, layers, out=out, overwrite=overwrite)


def _carry_out(
    command: str,
    write: Callable[[_native.Session, _native.Output], None],
    out: FilePath | None,
    overwrite: bool,
    deadline: str | None = None,
    *,
    threads: int | None = None,
    memory: str | None = None,
    backend: str = "auto",
    progress: bool | None = None,
    wind_cache: FilePath | None = None,
) -> Result:
    session = Session(threads, memory, backend, progress)

    def work() -> Result:
        return result_in_folder(command, out, overwrite, wind_cache, lambda to: write(session.native, to))

    return session.do(work, deadline)


def climate(
    case: Case,
    set: Settings | None = None,
    *,
    out: FilePath | None = None,
    overwrite: bool = False,
    **resources: Any,
) -> Result:
    """Set a case's `history` beside its synthetic seasons. The result has `summary` and `tables["daily"]`."""
    text = case_text_of(case, set)
    return _carry_out("climate", lambda session, to: session.climate(text, to), out, overwrite, **resources)


def calibrate(
    case: Case,
    set: Settings | None = None,
    *,
    sizes: FilePath | None = None,
    min_size: str | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    **resources: Any,
) -> Result:
    """Fit a case to past fires: to a CSV of `sizes`, to its `history`, or to its `output.observed`.

    The fit is in the result's `summary`, and its `folder` holds `calibrated.yaml` or `scenarios.csv`.
    Fires below `min_size`, such as "100 acres", are left out.
    """
    text = case_text_of(case, set)

    def write(session: _native.Session, output: _native.Output) -> None:
        session.calibrate(text, output, os.fsencode(sizes or ""), str(min_size or ""))

    return _carry_out("calibrate", write, out, overwrite, **resources)


def compare(
    base: Case,
    *others: Case | Sequence[Case],
    set: Settings | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    deadline: str | None = None,
    **resources: Any,
) -> Result:
    """Burn the base's fires in each other case too.

    The result has `tables["comparison"]`, and the maps `difference` and `difference_standard_error` by
    `case`. A case is named after its file or, if it is a dict, by its place: "case-1".
    """
    cases: list[Case] = [base]
    for other in others:
        cases.extend([other] if isinstance(other, str | os.PathLike | Mapping) else other)
    if len(cases) < 2:
        raise _native.InputError("a comparison needs another case beside the base")
    texts = [case_text_of(case, set, f"case-{number}") for number, case in enumerate(cases)]
    return _carry_out(
        "compare", lambda session, to: session.compare(texts, to), out, overwrite, deadline, **resources
    )


def behavior_table(
    table: pd.DataFrame, *, system: str = "rothermel", conventions: str = "flammap"
) -> pd.DataFrame:
    """Return a row of fire behaviour for each row of inputs, as in `burnscape behavior --table`.

    Args:
        table: The inputs.
        system: "rothermel", "fbp" or "fwi".
        conventions: "flammap" or "behave".
    """
    chosen = choice(_native.System.__members__, "system", system)
    followed = choice(_native.Conventions.__members__, "conventions", conventions)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        table.to_csv(file.name, index=False)
        try:
            text = _native.behavior_table(file.name, followed, chosen)
        except _native.InputError as error:
            raise _native.InputError(str(error).replace(file.name, "the table")) from None
    found = pd.read_csv(io.StringIO(text))
    return found.set_axis(table.index) if len(found) == len(table) else found
