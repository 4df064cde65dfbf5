# This landscape is synthetic, and shows no real place. Its size and its ignitions match those of D'Ambrosio et al.,
# "Fast Assessment of Wildfire Spatial Hazard with GPGPU": 461 x 445 cells of 40 m, and 8,008 fires.
# `build/bin/make-example inputs/example` writes its two rasters.
landscape:
  elevation: example/elevation.tif
  fuel: example/land_cover.tif
  fuel_map: corine
weather:
  wind_speed: 20 km/h
  wind_from: N
  moisture: {dead_1h: 8, dead_10h: 9, dead_100h: 10, live_herb: 75, live_woody: 110}
  duration: 10 h
ignitions:
  grid: 91x88
