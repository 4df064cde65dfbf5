#pragma once

/// Each constant is the unit's size in SI.
namespace burnscape::units {

inline constexpr double foot = 0.3048;
inline constexpr double mile = 1609.344;
inline constexpr double minute = 60;
inline constexpr double hour = 3600;
inline constexpr double day = 86400;
inline constexpr double km_per_hour = 1000 / hour;
inline constexpr double mile_per_hour = mile / hour;
inline constexpr double foot_per_minute = foot / minute;
inline constexpr double pound = 0.45359237;
inline constexpr double pound_per_cubic_foot = pound / (foot * foot * foot);
inline constexpr double hectare = 1e4;
inline constexpr double acre = 43560 * foot * foot;
inline constexpr double btu = 1055.05585;
inline constexpr double percent = 0.01;

/// Fire models take the open wind at 20 ft above the vegetation.
inline constexpr double standard_wind_height = 20 * foot;

}  // namespace burnscape::units
