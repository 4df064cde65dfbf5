# Annual burn probability from a weather record and a fire record. The landscape and both records are synthetic:
# `build/bin/make-example inputs/example` writes them.
landscape:
  elevation: example/elevation.tif
  fuel: example/land_cover.tif
  fuel_map: corine
history:
  weather: example/daily_weather.csv
  fires: example/past_fires.csv
  large_fire: 10 ha
fire:
  rate_factors: {all: 0.05}
ignitions: {seasons: 500}
output: {flame_length: true}
