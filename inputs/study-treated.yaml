# study.yaml with a fuel break, for `burnscape compare study.yaml study-treated.yaml`.
landscape:
  elevation: example/elevation.tif
  fuel: example/land_cover.tif
  fuel_map: corine
  treatments:
    - {file: example/fuel-break.geojson, fuel: TL1}
weather:
  wind_speed: 25 km/h
  wind_from: N
  vary: {wind_speed: 20%, wind_from: 25}
  moisture: {dead_1h: 6, dead_10h: 7, dead_100h: 8, live_herb: 60, live_woody: 90}
  duration: 5 h
ignitions: {seasons: 5000, fires_per_season: 2}
output:
  title: Wildfire risk on a synthetic coast
  values:
    - {name: homes, file: example/homes.csv, response: [-10, -25, -40, -55, -70, -85], reach: 120 m}
    - {name: habitat, file: example/habitat.tif, response: [40, 20, 0, -30, -60, -80], weight: 0.02}
  assets: {file: example/homes.csv, reach: 120 m}
  areas: example/districts.geojson
