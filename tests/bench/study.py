"""Times a Study on one core:  python3 study.py bitterroot.yaml"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np

import burnscape


def median_ms(measure: Callable[[], float], repeats: int) -> float:
    return 1000 * statistics.median(measure() for _ in range(repeats))


def measure(case: str, keep_wind: bool) -> None:
    study = burnscape.Study(case, keep_wind=keep_wind, threads=1, backend="cpu")
    study.run()
    fuel = study.layers["fuel"]
    random = np.random.default_rng(1)
    repeats = 100 if keep_wind else 5

    def one_fire(new_weather: bool) -> float:
        weather = {
            "weather.wind_speed": f"{random.uniform(20, 40)} km/h",
            "weather.wind_from": random.uniform(0, 360),
        }
        place = random.choice(fuel.x[100:-100]), random.choice(fuel.y[100:-100])
        start = time.perf_counter()
        study.run(weather if new_weather else {}, ignitions=place).maps["burn_count"]
        return time.perf_counter() - start

    def beyond_fires() -> float:
        changed = fuel.values.copy()
        row, column = random.integers(0, 450, 2)
        changed[row : row + 36, column : column + 36] = 181
        start = time.perf_counter()
        result = study.run({"ignitions.every": 50}, {"fuel": changed})
        result.maps["burn_count"]
        return time.perf_counter() - start - float(result.summary["seconds"]["fire"])

    print(f"keep_wind={keep_wind}, in ms")
    print(f"  One fire, from a new ignition: {median_ms(lambda: one_fire(False), 100):.1f}")
    print(f"  The same in a new weather (target 20): {median_ms(lambda: one_fire(True), repeats):.1f}")
    print(f"  New fuel, beyond the fire phase (target 50): {median_ms(beyond_fires, min(repeats, 20)):.1f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", burnscape.InputWarning)
    for keeps in (True, False):
        measure(sys.argv[1], keeps)
