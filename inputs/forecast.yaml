# An ensemble forecast of one incident over two days. Both the landscape and the weather are synthetic.
landscape:
  elevation: example/elevation.tif
  fuel: example/land_cover.tif
  fuel_map: corine
weather:
  stream: example/weather.csv
  start: 2024-08-10 12:00
  duration: 32 h
  burn_period: 10:00-20:00
  moisture: {dead_10h: 7, dead_100h: 9, live_herb: 60, live_woody: 90}
  ensemble: {members: 50, wind_speed: 20%, wind_from: 15, moisture: 10%}
ignitions: {file: example/incident.csv, together: true}
