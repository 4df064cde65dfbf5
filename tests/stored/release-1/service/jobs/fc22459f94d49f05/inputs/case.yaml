landscape: {elevation: dem.asc, fuel: fuel.asc}
north: grid
weather:
  wind_speed: 20 km/h
  wind_from: 250
  moisture: {dead_1h: 5, dead_10h: 6, dead_100h: 7, live_herb: 50, live_woody: 80}
  duration: 30 min
wind: {mesh: 120 m}
ignitions: {every: 4}
