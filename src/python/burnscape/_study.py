"""A case that is run many times."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import xarray as xr
from numpy.typing import ArrayLike

from . import _native
from ._arguments import (
    Case,
    FilePath,
    Layers,
    Settings,
    case_text_of,
    choice,
    layer_arrays_of,
    output_of,
    overrides_of,
    write_points,
)
from ._results import Check, Result, dataset_of, result_in_folder, result_in_memory
from ._session import Session


class Study:
    """A case that keeps its landscape and its wind solves in memory between runs.

    Each call starts from the case as it is written, and gives what the command gives with the same
    changes. A file that has changed is read again.

    Args:
        case: A case file, or a dict of its content. It may leave the ignitions to each run.
        set: Changes that hold for every call.
        keep_wind: Solves the terrain wind once for all weathers and all vegetation. It sets
            `wind.superpose`, and takes the roughness of the case's own fuel and canopy, as `compare` does.
            Without it, the wind is solved again for each new open wind, and for each new roughness.
        threads: By default `OMP_NUM_THREADS`, or else all the cores.
        memory: The budget, such as "2 GB". By default most of the machine's.
        backend: "auto", "cpu" or "cuda".
        progress: Whether to show a bar. By default, only for long work on a terminal or in a notebook.
        wind_cache: A folder that keeps wind solves beyond this process.
    """

    def __init__(
        self,
        case: Case,
        set: Settings | None = None,
        *,
        keep_wind: bool = False,
        threads: int | None = None,
        memory: str | None = None,
        backend: str = "auto",
        progress: bool | None = None,
        wind_cache: FilePath | None = None,
    ) -> None:
        self._session = Session(threads, memory, backend, progress)
        located = case if isinstance(case, Mapping) else self._locate(case)
        self._study = _native.Study(case_text_of(located, set, self._locate("case")), keep_wind)
        self._wind_cache = wind_cache and self._locate(wind_cache)

    def _locate(self, path: FilePath) -> FilePath:
        # A study may outlast a change of the current folder.
        return Path(path).absolute()

    @property
    def layers(self) -> xr.Dataset:
        """A copy of the case's own layers on the working grid, before any treatment or barrier.

        They are in the units that `layers=` takes, and the fuel is in the file's own codes.
        """
        return dataset_of(*self._session.do(lambda: self._study.layers(self._session.native)))

    def run(
        self,
        set: Settings | None = None,
        layers: Layers | None = None,
        *,
        ignitions: ArrayLike | None = None,
        out: FilePath | None = None,
        overwrite: bool = False,
        deadline: str | None = None,
    ) -> Result:
        """Solve the wind and burn the fires.

        Args:
            set: Dotted keys and their values, such as `{"weather.wind_speed": "40 km/h"}`.
            layers: Arrays on the working grid that replace layers, such as `{"fuel": array}`. The first row
                of a NumPy array is the northern one. A DataArray goes by its coordinates and `units`.
            ignitions: One (x, y) or several, in place of the case's ignitions. They are read as a CSV's are.
            out: A folder for the command's files. An unfinished run there is resumed.
            overwrite: Replaces the results in that folder.
            deadline: A time in which to finish, such as "30 min", with fewer fires if need be.

        Raises:
            InputError: For bad input, with the command's message.
            RunError: For a failure on valid input.
        """
        session = self._session.native
        open_inputs = self._opener(set, layers, _native.Purpose.run, ignitions)

        def work() -> Result:
            inputs = open_inputs()

            def burn(output: _native.Output) -> _native.RunResult:
                return self._study.run(session, inputs, output)

            if out is not None or inputs.needs_folder():
                return result_in_folder("run", out, overwrite, self._wind_cache, burn)
            return result_in_memory(burn(output_of(None, False, self._wind_cache)))

        return self._session.do(work, deadline)

    def behavior(
        self,
        set: Settings | None = None,
        layers: Layers | None = None,
        *,
        out: FilePath | None = None,
        overwrite: bool = False,
    ) -> Result:
        """Map every cell's head fire: `spread_rate`, `flame_length` and more. The arguments are `run`'s."""
        open_inputs = self._opener(set, layers, _native.Purpose.behavior)

        def write(output: _native.Output) -> None:
            self._study.behavior(self._session.native, open_inputs(), output)

        return self._session.do(lambda: result_in_folder("behavior", out, overwrite, self._wind_cache, write))

    def wind(
        self,
        set: Settings | None = None,
        layers: Layers | None = None,
        *,
        out: FilePath | None = None,
        overwrite: bool = False,
        solver: str = "multigrid",
        atm: bool = False,
    ) -> Result:
        """Map `wind_speed` and `wind_from` on the wind's mesh. The first arguments are `run`'s.

        Args:
            solver: "multigrid", "column" or "jacobi".
            atm: Also writes the files that FARSITE and FlamMap read.
        """
        chosen = choice(_native.Solver.__members__, "solver", solver)
        open_inputs = self._opener(set, layers, _native.Purpose.wind)

        def write(output: _native.Output) -> None:
            self._study.wind(self._session.native, open_inputs(), output, chosen, atm)

        return self._session.do(lambda: result_in_folder("wind", out, overwrite, self._wind_cache, write))

    def check(self, set: Settings | None = None, layers: Layers | None = None) -> Check:
        """Validate everything, and estimate time, memory and disk. The arguments are `run`'s."""
        open_inputs = self._opener(set, layers, None)

        def work() -> Check:
            inputs = open_inputs()
            found = self._session.native.check(inputs)
            shape = inputs.grid.rows, inputs.grid.columns
            case = found.case.decode(errors="replace")
            return Check(case, shape, inputs.fires, found.seconds, found.memory_bytes, found.disk_bytes)

        return self._session.do(work)

    def _opener(
        self,
        settings: Settings | None,
        layers: Layers | None,
        purpose: _native.Purpose | None,
        ignitions: ArrayLike | None = None,
    ) -> Callable[[], _native.Inputs]:
        overrides, arrays = overrides_of(settings), layer_arrays_of(layers)

        def open_inputs() -> _native.Inputs:
            if ignitions is None:
                return self._study.open(self._session.native, overrides, arrays, purpose)
            with tempfile.NamedTemporaryFile(prefix="ignitions-", suffix=".csv") as file:
                write_points(ignitions, Path(file.name))
                placed = overrides_of({"ignitions.file": file.name, "ignitions.layer": None})
                return self._study.open(self._session.native, overrides + placed, arrays, purpose)

        return open_inputs
