# Annual burn probability under the Canadian system, drawn as Burn-P3 draws it. The landscape and the weather are synthetic.
landscape:
  fuel_system: fbp
  elevation: example/elevation.tif
  fuel: example/land_cover.tif
  fuel_map: example/fbp_lookup.csv
weather: {foliar_moisture: 100}
history:
  days: example/fire_weather_days.csv
  seasons: {spring: 1, summer: 2}
  spread_days: {1: 70, 2: 20, 3: 10}
  burn_hours: {2 h: 1, 4 h: 1}
ignitions: {seasons: 2000, fires_per_season: 1.5}
output: {intensity: true}
