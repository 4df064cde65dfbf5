# The CSIRO grassland model on the synthetic example, for natural (301) and grazed (302) pasture.
# The map is all 301, so a run warns that 302 does not act; try `--set landscape.fuel=302`.
# The spread rate follows Cheney, Gould and Catchpole 1998, and the curing factor Cruz et al. 2015. The equations are
# in the form that the Australian Fire Danger Rating System uses: rates in km/h, with the wind at 10 m.
landscape:
  elevation: example/elevation.tif
  fuel: 301
weather:
  wind_speed: 25 km/h
  wind_height: 10 m
  wind_from: NW
  temperature: 30 C
  humidity: 20
  duration: 1 h
ignitions: {file: example/incident.csv, together: true}
fire:
  layers:
    curing: 90   # percent; this may also be a raster
    load: 4.5    # t/ha
  formulas:
    301:
      where: &grass
        u: wind10_kmh
        moisture: max(5, 9.58 - 0.205 * temperature + 0.138 * humidity)
        damp: "max(0, u <= 10 ? 0.684 - 0.0342 * moisture : 0.547 - 0.0228 * moisture)"
        dryness: "moisture < 12 ? exp(-0.108 * moisture) : damp"
        cured: 1.036 / (1 + 103.989 * exp(-0.0996 * (curing - 20)))
        # The exponential is McArthur's slope factor, and 1000 / 60 converts km/h to m/min.
        factor: dryness * cured * exp(0.069 * max(-20, min(20, upslope))) * 1000 / 60
      rate: "factor * (u < 5 ? 0.054 + 0.269 * u : 1.4 + 0.838 * (u - 5) ^ 0.844)"
      length_to_breadth: &shape "u < 5 ? 1 : 1.1 * u ^ 0.464"
      intensity: &byram 18600 * load / 10 * rate / 60
    302:
      where: *grass
      rate: "factor * (u < 5 ? 0.054 + 0.209 * u : 1.1 + 0.715 * (u - 5) ^ 0.844)"
      length_to_breadth: *shape
      intensity: *byram
output: {arrival_time: true}
