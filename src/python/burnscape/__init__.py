"""Wildfire burn-probability maps, fast.

>>> result = burnscape.run("ridge.yaml", set={"weather.wind_speed": "40 km/h"})
>>> result.maps["burn_probability"].plot()

Each function does what the command of its name does. A `Study` runs one case many times.
"""

from ._arguments import Case, Settings
from ._commands import behavior, behavior_table, calibrate, check, climate, compare, run, wind
from ._native import VERSION, InputError, RunError
from ._results import Check, Result, open_result
from ._session import InputWarning
from ._study import Study

__version__ = VERSION
__all__ = [
    "Case",
    "Check",
    "InputError",
    "InputWarning",
    "Result",
    "RunError",
    "Settings",
    "Study",
    "behavior",
    "behavior_table",
    "calibrate",
    "check",
    "climate",
    "compare",
    "open_result",
    "run",
    "wind",
]

InputError.__module__ = RunError.__module__ = __name__
InputError.__doc__ = "Bad input. The message is that with which the command would exit 2."
RunError.__doc__ = "A failure on valid input, such as a full disk."
