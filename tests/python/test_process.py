"""The package in its host process."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import burnscape

ENDLESS = {"ignitions": {"random": 2_000_000}, "weather.duration": "30 h", "weather.vary": {"wind_from": 30}}


def test_ctrl_c_stops_a_run_which_other_threads_do_not_wait_for(here):
    done = here.python(f"""
import os, signal, sys, threading, burnscape

class Screen:
    # The bar is drawn by Python code, which can run only while the library has released the GIL.
    def write(self, text):
        if "burning" in text and not seen:
            seen.append(text)
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()
        sys.__stderr__.write(text)
    def flush(self): pass
    def isatty(self): return True

seen, sys.stderr = [], Screen()
signal.signal(signal.SIGINT, signal.default_int_handler)
study = burnscape.Study("case.yaml", progress=True)
try:
    study.run({ENDLESS})
except KeyboardInterrupt:
    print("stopped", seen[0].strip()[:23], study.run().summary["complete"])
""")
    assert done.stdout == "stopped burning 2,000,000 fires True\n", done.stderr


@pytest.mark.parametrize("order", ["OTHERS; import burnscape", "import burnscape; OTHERS"])
def test_it_lives_beside_gdal_hdf5_and_mpi_and_leaves_them_as_they_are(here, order):
    for name in ("osgeo.gdal", "h5py", "mpi4py"):
        pytest.importorskip(name)
    imports = order.replace("OTHERS", "from osgeo import gdal, osr; import h5py; from mpi4py import MPI")
    done = here.python(f"""
import os, re
os.environ["OMPI_MCA_ess_singleton_isolated"] = "1"
{imports}
gdal.UseExceptions()
osr.SpatialReference().ImportFromEPSG(32611)
state = lambda: (gdal.GetCacheMax(), MPI.Is_finalized())
before = state()
result = burnscape.run("case.yaml", out="out")
assert state() == before
assert h5py.File("out/result.h5")["burn_count"][50, 50] == result.maps["burn_count"][50, 50]
assert gdal.Open("out/burn_count.tif").RasterXSize == 270
assert MPI.COMM_WORLD.allreduce(1) == 1
try:
    gdal.Open("lost.tif")
except RuntimeError:
    print("raised")
""")
    assert (done.returncode, done.stdout) == (0, "raised\n"), done.stderr
    assert "already holds" in here.command("run", "case.yaml", "-o", "out").stdout


def test_it_leaves_signals_alone_and_prints_nothing(here):
    Path("broken.tif").write_bytes(Path("dem.tif").read_bytes()[:5000])
    done = here.python("""
import re, xarray, pandas
# glibc keeps the signals 32 and 33 for its threads.
status = lambda: re.findall(r"Sig(?:Cgt|Ign|Blk):\\s+(\\w+)", open("/proc/self/status").read())
handled = lambda: [int(bits, 16) & ~(3 << 31) for bits in status()]
before = handled()
import burnscape
burnscape.run("case.yaml", out="out")
try:
    burnscape.run("case.yaml", {"landscape.elevation": "broken.tif"}, threads=1)
except burnscape.InputError:
    print(handled() == before)
""")
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_warnings_point_at_the_caller(here):
    with pytest.warns(burnscape.InputWarning, match="does not act") as caught:
        burnscape.run("case.yaml", {"fire.rate_factors": {7: 2}})
    assert caught[0].filename == __file__


def test_threads_and_forked_processes_get_the_same_counts(here):
    study = burnscape.Study("case.yaml")
    expected = study.run().maps["burn_count"]
    with ThreadPoolExecutor(4) as pool:
        shared = [pool.submit(study.run) for _ in range(3)]
        apart = [pool.submit(burnscape.run, "case.yaml", out=f"out-{number}") for number in range(3)]
    for future in shared + apart:
        assert_array_equal(future.result().maps["burn_count"], expected)
    done = here.python("""
import multiprocessing, burnscape
def cells(_): return burnscape.run("case.yaml", threads=2).summary["burned_cells"]
first = cells(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(cells, [1, 2]) == [first, first])
""")
    assert done.stdout == "True\n"


def test_the_installed_package_runs_the_installed_example(here):
    subprocess.run(["cmake", "--install", here.build, "--prefix", "prefix"], check=True, capture_output=True)
    (package,) = Path("prefix").glob("lib/python3*/site-packages/burnscape")
    assert {"py.typed", "_native.pyi"} <= {path.name for path in package.iterdir()}
    done = subprocess.run(
        [sys.executable, "prefix/share/burnscape/inputs/fuel_break_search.py", "break.png", "150"],
        env=os.environ | {"PYTHONPATH": str(package.parent), "MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert 5 < int(re.search(r"by (\d+)%", done.stdout)[1]) < 100
    assert Path("break.png").stat().st_size > 50_000
