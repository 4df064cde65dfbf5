from typing import Any, ClassVar

from numpy.typing import NDArray

LAYERS: list[str]
NO_DATA: float
VERSION: str

Map = tuple[str, NDArray[Any], bytes, str]

class InputError(ValueError): ...
class RunError(RuntimeError): ...

class Backend:
    __members__: ClassVar[dict[str, Backend]]

class Solver:
    __members__: ClassVar[dict[str, Solver]]

class System:
    __members__: ClassVar[dict[str, System]]

class Conventions:
    __members__: ClassVar[dict[str, Conventions]]

class Purpose:
    wind: ClassVar[Purpose]
    behavior: ClassVar[Purpose]
    run: ClassVar[Purpose]

class CaseText:
    def __init__(self, path: bytes, text: str, overrides: list[str], /) -> None: ...

class LayerArray:
    def __init__(
        self, values: NDArray[Any], unit: str, x: list[float], y: list[float], crs_wkt: str, /
    ) -> None: ...

class Output:
    def __init__(self, folder: bytes, overwrite: bool, wind_cache: bytes, /) -> None: ...

class Grid:
    columns: int
    rows: int
    crs_wkt: str
    geotransform: list[float]

class Inputs:
    fires: int
    grid: Grid
    def needs_folder(self) -> bool: ...

class RunResult:
    grid: Grid
    summary: str
    tables: dict[str, bytes]
    def take_maps(self) -> list[Map]: ...
    def take_arrivals(self) -> list[tuple[int, int, NDArray[Any]]]: ...

class CheckResult:
    case: bytes
    seconds: dict[str, float]
    memory_bytes: float
    disk_bytes: float

class Session:
    def __init__(self, threads: int, memory: str, backend: Backend, /) -> None: ...
    def restart(self, deadline: str, /) -> None: ...
    def stop(self) -> None: ...
    def progress(self) -> tuple[str, float]: ...
    def take_warnings(self) -> list[bytes]: ...
    def check(self, inputs: Inputs, /) -> CheckResult: ...
    def climate(self, case: CaseText, output: Output, /) -> None: ...
    def calibrate(self, case: CaseText, output: Output, sizes: bytes, min_size: str, /) -> None: ...
    def compare(self, cases: list[CaseText], output: Output, /) -> None: ...

class Study:
    def __init__(self, case: CaseText, keeps_wind: bool, /) -> None: ...
    def layers(self, session: Session, /) -> tuple[Grid, list[Map]]: ...
    def open(
        self,
        session: Session,
        overrides: list[str],
        arrays: list[LayerArray | None],
        purpose: Purpose | None,
        /,
    ) -> Inputs: ...
    def run(self, session: Session, inputs: Inputs, output: Output, /) -> RunResult: ...
    def behavior(self, session: Session, inputs: Inputs, output: Output, /) -> None: ...
    def wind(
        self, session: Session, inputs: Inputs, output: Output, solver: Solver, atm: bool, /
    ) -> None: ...

def behavior_table(path: str, conventions: Conventions, system: System, /) -> str: ...
def files_of(folder: bytes, command: str, /) -> list[str]: ...
