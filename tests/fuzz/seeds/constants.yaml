landscape: {fuel: f.tif, slope: 10 deg, aspect: NW, canopy_height: {file: h.tif, unit: 0.1 m}, resolution: 90 m}
weather: {wind_speed: 3 kn, wind_from: 5, duration: 2 d, start: 2020-01-01, burn_period: 10:00-20:00, moisture: {dead_1h: 4, dead_10h: 5, dead_100h: m.tif, live_herb: 40, live_woody: 70}, ensemble: {members: 3, wind_from: 5}}
ignitions: {grid: 3x4}
fire: {rate_factors: {1: 2}, spotting: {probability: 0.1}}
output: {flame_length: [1 m], times: 1 h, isochrones: 2 h}
