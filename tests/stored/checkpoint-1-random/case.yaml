landscape: {elevation: 0, fuel: fuel.asc}
north: grid
weather:
  wind_speed: 20 km/h
  scenarios: winds.csv
  moisture: {dead_1h: 5, dead_10h: 6, dead_100h: 7, live_herb: 50, live_woody: 80}
  duration: 20 min
wind: {model: uniform}
ignitions: {random: 900}
