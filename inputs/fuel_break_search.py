"""Searches for the place where a fuel break most lowers a town's expected loss, and plots it.

    python3 fuel_break_search.py [PICTURE.png [SEASONS]]

The landscape and the town are those of study.yaml, and are synthetic.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import xarray as xr

import burnscape

HERE = Path(__file__).parent
WILD = [312, 313, 321, 322, 323, 324]
"""The CORINE classes that a break converts."""
BROADLEAF = 311
"""It converts them to this class, whose litter burns slowly."""
LENGTH_M, WIDTH_M = 4000, 600


def footprint(fuel: xr.DataArray, x: float, y: float) -> xr.DataArray:
    """Return where a break that runs east to west, with its middle at (x, y), changes the fuel."""
    is_near = (abs(fuel.x - x) <= LENGTH_M / 2) & (abs(fuel.y - y) <= WIDTH_M / 2)
    return fuel.isin(WILD).where(is_near, False)


def loss_of(result: burnscape.Result) -> float:
    """Return the homes that are expected to be lost in a year. The case's responses are in percent."""
    return -float(result.tables["values"].set_index("value").loc["homes", "net_value_change"]) / 100


def main(picture: str = "fuel-break.png", seasons: str = "1000") -> None:
    # The new fuel still burns, so every run draws the same fires, and with keep_wind has the same wind.
    study = burnscape.Study(HERE / "study.yaml", {"ignitions.seasons": int(seasons)}, keep_wind=True)
    fuel = study.layers["fuel"]
    base = study.run()

    def treated(x: float, y: float) -> burnscape.Result:
        return study.run(layers={"fuel": fuel.where(~footprint(fuel, x, y), BROADLEAF)})

    places = [(x, y) for x in range(494_000, 508_000, 4000) for y in range(4_687_000, 4_690_000, 750)]
    trials = pd.DataFrame(places, columns=["x", "y"])
    trials["saved"] = [loss_of(base) - loss_of(treated(x, y)) for x, y in places]
    best = trials.loc[trials["saved"].idxmax()]
    share = best.saved / loss_of(base)
    print(f"The best of {len(trials)} breaks is at x {best.x:.0f}, y {best.y:.0f}.")
    print(f"It lowers the expected loss of {loss_of(base):.3g} homes a year by {share:.0%}.")

    before = base.maps["burn_probability"]
    change = treated(best.x, best.y).maps["burn_probability"] - before
    figure, (left, right) = plt.subplots(1, 2, figsize=(14, 5.5), layout="constrained")
    before.plot(ax=left, cmap="Greys", cbar_kwargs={"label": "annual burn probability"})
    dots = left.scatter(trials.x, trials.y, c=trials.saved, s=120, edgecolors="white")
    figure.colorbar(dots, ax=left, label="homes saved a year by a break there")
    change.plot(ax=right, center=0, cbar_kwargs={"label": "change in burn probability"})
    right.contour(fuel.x, fuel.y, footprint(fuel, best.x, best.y), [0.5], colors="green", linewidths=1)
    homes = base.tables["assets"]
    for axes, title in (
        (left, "The places tried"),
        (right, f"The best break lowers the loss by {share:.0%}"),
    ):
        axes.plot(homes.x, homes.y, ".", color="orangered", markersize=3, label="homes")
        axes.set(title=title, aspect="equal")
        axes.legend(loc="upper left")
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
