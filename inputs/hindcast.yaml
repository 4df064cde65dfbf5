# One day of a fire, from one evening's perimeter to the next. The landscape, the weather and the fire are synthetic.
landscape:
  elevation: example/elevation.tif
  fuel: example/land_cover.tif
  fuel_map: corine
weather:
  stream: example/station.csv
  station_elevation: 300 m
  start: 2024-08-10 20:00
  end: 2024-08-11 20:00
  burn_period: 10:00-20:00
  moisture: {dead_1h: 6, dead_10h: 8, dead_100h: 10, live_herb: 60, live_woody: 90}
  conditioning: true
wind: {diurnal: true, lee: true}
ignitions: {file: example/perimeter-10.geojson, together: true}
fire: {acceleration: true}
output: {observed: example/perimeter-11.geojson}
