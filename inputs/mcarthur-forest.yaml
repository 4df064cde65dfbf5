# McArthur's Mark 5 forest meter on the synthetic example, in the equations of Noble, Bary and Gill 1980.
# The meter gives no fire shape, so the length-to-breadth ratio comes from Rothermel 1991.
landscape:
  elevation: example/elevation.tif
  fuel: 300
weather:
  wind_speed: 30 km/h
  wind_height: 10 m
  wind_from: NW
  temperature: 35 C
  humidity: 15
  duration: 6 h
ignitions: {file: example/incident.csv, together: true}
fire:
  layers:
    drought: 9   # the drought factor, up to 10
    load: 15     # t/ha; this may also be a raster
  formulas:
    300:
      where:
        ffdi: 2 * exp(-0.45 + 0.987 * ln(drought) - 0.0345 * humidity + 0.0338 * temperature + 0.0234 * wind10_kmh)
      rate: 0.0012 * ffdi * load * exp(0.069 * max(-20, min(20, upslope))) * 1000 / 60
      length_to_breadth: 1 + 0.125 * wind_mph
      intensity: 18600 * load / 10 * rate / 60
output: {arrival_time: true}
