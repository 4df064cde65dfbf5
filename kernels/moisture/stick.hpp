#pragma once

#include <array>

#include "base/floats.hpp"

/// This is Nelson's model of a dead fuel stick (2000, Can. J. For. Res. 30, 1071), with the constants and the
/// time steps of version 0.7 of the Forest Service's library, which FlamMap and FARSITE use. Heat, bound
/// water and liquid water move along the radius of a pine dowel. Units are cm, g, cal, hours and degrees
/// Celsius.
namespace burnscape {

/// A StickSize holds the constants of one size class.
struct StickSize {
  int step_h;
  double substep_h;
  float radius_cm;
  float length_cm;
  float wettest;          ///< The highest moisture that any node may have.
  float heat_transfer;    ///< At the surface, in cal/cm2/h/C.
  float adsorption_cm_h;  ///< Desorption is at 0.06 cm/h in every size.
  float first_rain_uptake;
  float later_rain_uptake;
  float storm_cm;    ///< Rain of pi times this in a step soaks the surface at once.
  float storm_film;  ///< The moisture that a storm adds as a film.
};
inline constexpr StickSize stick_10h{1, 0.1, 0.64F, 50, 0.6F, 0.38F, 0.02F, 0.55F, 0.15F, 0.05F, 0.05F};
inline constexpr StickSize stick_100h{2, 0.2, 2, 100, 0.4F, 0.3F, 0.012F, 0.05F, 0.12F, 5, 0.005F};

/// StickWeather is the weather at the end of a step, and the rain that fell during it.
struct StickWeather {
  float air_c = 0;
  float humidity = 0;  ///< A fraction.
  float rain_cm = 0;
  Floats sun_w_m2{};
};

/// Sticks are eight sticks of one size in the same air, each in its own sunlight and its own lane.
class Sticks {
 public:
  Sticks(const StickSize& size, float moisture, const StickWeather& first)
      : size_(size), last_(first), surface_humidity_(each<Floats>(std::min(first.humidity, saturated))) {
    last_.rain_cm = 0;
    water_.fill(each<Floats>(moisture));
    temperature_c_.fill(each<Floats>(first.air_c));
    fibre_saturation_ = water_[0] + 0.1F;
    update_diffusivity();
  }

  /// Moves on by one step, over which the weather changes linearly to `next`.
  void advance(const StickWeather& next) {
    constexpr double diffusivity_every_h = 0.25;
    const float uptake = rain_uptake(next);
    double diffusivity_due_h = diffusivity_every_h;
    // The Forest Service's library runs one substep past the step's end, and its constants were fitted so.
    double time_h = 0;
    for (int substep = 0; substep <= substeps; ++substep) {
      time_h += size_.substep_h;
      const auto share = static_cast<float>(time_h / size_.step_h);
      const StickWeather now{last_.air_c + share * (next.air_c - last_.air_c),
                             std::max(last_.humidity + share * (next.humidity - last_.humidity), 0.001F),
                             next.rain_cm, last_.sun_w_m2 + share * (next.sun_w_m2 - last_.sun_w_m2)};
      move_water(exchange_at_surface(now, uptake));
      conduct_heat();
      if (diffusivity_due_h - time_h >= size_.substep_h / 2) continue;
      update_diffusivity();
      diffusivity_due_h += diffusivity_every_h;
    }
    last_ = next;
  }

  /// Returns the moisture of the whole stick, as a fraction of its dry weight.
  [[nodiscard]] Floats mean_moisture() const {
    Floats sum = each<Floats>(is_storm(last_) ? size_.storm_film : 0);
    for (int node = 0; node < nodes; ++node) {
      const float outer = std::min(depth_of(node) + 0.5F, depth_of(0));
      const float inner = std::max(depth_of(node) - 0.5F, 0.0F);
      sum += (outer * outer - inner * inner) / (depth_of(0) * depth_of(0)) * water_[node];
    }
    return at_most(sum, size_.wettest);
  }
  /// Returns the moisture that would be in equilibrium with the air at the stick's surface.
  [[nodiscard]] Floats equilibrium_moisture() const { return equilibrium_; }

 private:
  static constexpr int nodes = 11;
  static constexpr int substeps = 10;
  static constexpr float density = 0.4F;
  static constexpr float pressure = 0.0218F;
  static constexpr float kelvin = 273.2F;
  static constexpr float psychrometric = 0.000772F;
  static constexpr float saturated = 0.99F;                         ///< The humidity of a wet surface.
  static constexpr float log_sorption_when_saturated = 1.5271796F;  ///< ln(-ln(1 - 0.99)).
  static constexpr float surface_tension = 72.8F;
  static constexpr float cavity_cm = 0.0023F;
  /// Liquid forms unbroken columns above the first saturation, and capillarity pulls it below the second.
  static constexpr float least_saturation = 0.0714285F;
  static constexpr float critical_saturation = 0.285714F;

  /// Node 0 is at the surface, and the last on the axis.
  using Nodes = std::array<Floats, nodes>;
  /// Returns a node's distance from the axis, in node spacings.
  static constexpr float depth_of(int node) { return static_cast<float>(nodes - 1 - node); }

  /// A Mixing is a substep of radial diffusion, in which each inner node moves toward its two neighbours by
  /// these shares of its differences from them.
  template <class Real>
  struct Mixing {
    std::array<Real, nodes> outer{};
    std::array<Real, nodes> inner{};

    /// Calls `set(node, value)` for all but the surface node. That may change `values`.
    void apply(const Nodes& values, auto set) const {
      Floats before = values[0];
      Floats next{};
      for (int node = 1; node < nodes - 1; ++node) {
        const Floats own = values[node];
        next = own + outer[node] * (before - own) + inner[node] * (values[node + 1] - own);
        before = own;
        set(node, next);
      }
      set(nodes - 1, next);
    }
  };

  /// An Isotherm gives the equilibrium moisture at a humidity h as scale (-ln(1 - h))^exponent.
  struct Isotherm {
    explicit Isotherm(Floats celsius)
        : scale(0.1617F - 0.001419F * celsius), exponent(0.4657F + 0.003578F * celsius) {}
    Floats scale;
    Floats exponent;
  };

  template <class Real>
  static Real vapour_pressure(Real celsius) {
    return 0.0000239F * math::expf(20.58F - 5205 / (celsius + kelvin));
  }
  static Floats latent_heat(Floats celsius) { return 13550 - 10.22F * (celsius + kelvin); }
  static Floats sorption_heat(Floats moisture) { return 5040 * math::rough_exp(-14 * moisture); }
  static Floats viscosity(Floats celsius) {
    return 0.00439F + 0.00000177F * math::powf(338.76F - kelvin - celsius, each<Floats>(2.1237F));
  }

  [[nodiscard]] float substep_h() const { return static_cast<float>(size_.substep_h); }
  [[nodiscard]] float spacing_cm() const { return size_.radius_cm / (nodes - 1); }
  [[nodiscard]] bool is_storm(const StickWeather& now) const {
    return now.rain_cm >= float{math::pi} * size_.storm_cm;
  }
  /// Returns the moisture that the cell cavities can hold.
  [[nodiscard]] Floats cavity_room() const { return (1 / density - 1 / 1.53F) - fibre_saturation_; }
  [[nodiscard]] Floats saturation_of(Floats moisture) const {
    return at_least((moisture - fibre_saturation_) / cavity_room(), 0);
  }

  /// Returns the moisture that rain adds to the surface in each substep of the next step.
  [[nodiscard]] float rain_uptake(const StickWeather& next) const {
    constexpr float trace_cm = 0.0000314F;
    const float caught_cm = next.rain_cm / float{math::pi};
    if (next.rain_cm <= trace_cm || last_.rain_cm >= trace_cm)
      return size_.later_rain_uptake * caught_cm / substeps;
    return size_.first_rain_uptake * (1 - math::expf(-100 * caught_cm)) * substep_h() *
           (next.humidity < last_.humidity ? 0.15F : 1);
  }

  /// Sets the surface node by its balance of heat and water. Returns the lanes whose wet surface has neither
  /// gained nor lost, in which no water moves.
  Ints exchange_at_surface(const StickWeather& now, float rain_uptake) {
    const Floats sun = now.sun_w_m2 * (0.07F * 14.82052F / 94.743F);
    const Ints is_day = now.sun_w_m2 >= 0.00135F;
    const Floats radiative = is_day ? each<Floats>(0.116171F) : each<Floats>(0.112467F);
    const Floats sky_c = is_day ? each<Floats>(6) : each<Floats>(3);
    const Floats transfer = radiative + size_.heat_transfer;
    const Floats dry_c = now.air_c + (at_least(sun, 0) - radiative * (now.air_c - sky_c)) / transfer;
    // The factor is 0.622 (Pr / Sc)^(2/3) over the specific heat of air.
    const float vapour_transfer = 0.622F * 1.13364F / 0.24F * size_.heat_transfer;
    const Floats latent = latent_heat(dry_c);
    const Floats evaporative = vapour_transfer * psychrometric / 18 * latent;
    surface_c_ = dry_c - evaporative * (dry_c - now.air_c) / (transfer + evaporative);

    const float in_air = now.humidity * vapour_pressure(now.air_c);
    const Floats when_wet = vapour_pressure(surface_c_);
    const Floats water = water_[0];
    const Floats at_surface =
        at_least(in_air + psychrometric * pressure * latent / (latent + sorption_heat(water)) *
                              (now.air_c - surface_c_),
                 1e-6F);
    const Floats humidity = at_most(at_surface / when_wet, saturated);
    const Isotherm isotherm(surface_c_);
    fibre_saturation_ = isotherm.scale * math::expf(log_sorption_when_saturated * isotherm.exponent);
    equilibrium_ = isotherm.scale * math::powf(-math::logf(1 - humidity), isotherm.exponent);

    const Ints is_raining = Ints{} - (now.rain_cm > 0 ? 1 : 0);
    const Ints is_wet = water > fibre_saturation_;
    const Floats biot = (water > equilibrium_ ? each<Floats>(0.06F) : each<Floats>(size_.adsorption_cm_h)) *
                        spacing_cm() / surface_diffusivity_;
    const Floats per_pressure =
        each<Floats>(2 * substep_h() * vapour_transfer / (density * size_.radius_cm * pressure));
    const Floats with_dew = water + per_pressure * at_least(in_air - at_surface, 0);
    Floats next = when_wet <= in_air ? with_dew : (water_[1] + biot * equilibrium_) / (1 + biot);
    if (any(is_wet)) {
      const Floats loss = per_pressure * (when_wet - in_air);
      next = is_wet ? water - loss - (loss > 0 ? capillary_loss() : Floats{}) : next;
    }
    next = is_raining ? (is_storm(now) ? each<Floats>(size_.wettest) : water + rain_uptake) : next;
    water_[0] = at_most(next, size_.wettest);
    temperature_c_[0] = is_raining ? dry_c : surface_c_;
    surface_humidity_ = (is_raining | is_wet) ? each<Floats>(saturated) : humidity;
    return ~is_raining & is_wet & (water_[0] == water);
  }

  /// Returns the moisture that capillarity draws from an evaporating surface in a substep.
  [[nodiscard]] Floats capillary_loss() const {
    constexpr float cavity_radius_cm = 0.4F * cavity_cm;
    return substep_h() * 3600 * float{math::pi} * surface_tension * cavity_radius_cm * cavity_radius_cm /
           (16 * size_.radius_cm * size_.radius_cm * size_.length_cm * density) / viscosity(surface_c_);
  }

  /// Returns the Mixing for `diffusivity(node)`, in cm2/h.
  template <class Real, class Diffusivity>
  [[nodiscard]] Mixing<Real> mixing_by(Diffusivity diffusivity) const {
    Mixing<Real> mixing;
    for (int node = 1; node < nodes - 1; ++node) {
      const Real outer = depth_of(node - 1) * diffusivity(node - 1);
      const Real inner = depth_of(node + 1) * diffusivity(node + 1);
      const Real share = 1 / (outer + inner + depth_of(node) * spacing_cm() * spacing_cm() / substep_h());
      mixing.outer[node] = share * outer;
      mixing.inner[node] = share * inner;
    }
    return mixing;
  }

  /// Water moves as liquid where the liquid's columns are unbroken at every node, and otherwise as bound
  /// water.
  void move_water(Ints is_stagnant) {
    Floats wettest = water_[0];
    for (const Floats water : water_) wettest = math::max(wettest, water);
    if (any(wettest > fibre_saturation_ + least_saturation * cavity_room())) move_liquid(is_stagnant);
    Ints is_liquid = ~is_stagnant;
    for (int node = 1; node < nodes; ++node) is_liquid &= saturation_[node] >= least_saturation;
    if (!any(is_liquid | is_stagnant))
      return water_mixing_.apply(water_,
                                 [&](int node, Floats next) { water_[node] = at_most(next, size_.wettest); });
    water_mixing_.apply(water_, [&](int node, Floats bound) {
      const Floats next = is_liquid ? fibre_saturation_ + saturation_[node] * cavity_room() : bound;
      water_[node] = is_stagnant ? water_[node] : at_most(next, size_.wettest);
    });
  }

  void move_liquid(Ints is_stagnant) {
    saturation_[0] = saturation_of(water_[0]);
    const Floats per_permeability = surface_tension / (density * cavity_cm * critical_saturation) /
                                    (viscosity(surface_c_) * cavity_room());
    const auto diffusivity = [&](int node) {
      const Floats share = saturation_of(water_[node]) / critical_saturation;
      const Floats permeability_cm2 = 2e-13F * (2 * root(share) - 1);
      return ((share > least_saturation / critical_saturation) & (share < 1))
                 ? permeability_cm2 * per_permeability / (share * root(share))
                 : Floats{};
    };
    mixing_by<Floats>(diffusivity).apply(saturation_, [&](int node, Floats next) {
      saturation_[node] = is_stagnant ? saturation_[node] : at_most(next, 1);
    });
  }

  void conduct_heat() {
    constexpr float hottest_wood_c = 71;
    heat_mixing_.apply(temperature_c_,
                       [&](int node, Floats next) { temperature_c_[node] = at_most(next, hottest_wood_c); });
  }

  /// The diffusivity is that of vapour through the cavities, plus that of bound water through the cell walls.
  void update_diffusivity() {
    const Floats surface_log = math::rough_log(-math::logf(1 - surface_humidity_));
    // The work is cut into short passes over the nodes, so that the processor can overlap them. The node on
    // the axis has no weight in the diffusion.
    const auto for_nodes = [](auto work) {
      for (int node = 0; node < nodes - 1; ++node) work(node);
    };
    Nodes vapour;
    Nodes walls;
    Nodes bound;
    for_nodes([&](int node) {
      bound[node] = math::min(water_[node], fibre_saturation_);
      walls[node] = sorption_heat(bound[node]);
    });
    for_nodes([&](int node) {
      const Floats celsius = temperature_c_[node];
      const Floats absolute = celsius + kelvin;
      const Floats coldness = 1 / absolute;
      const Floats vapour_heat = absolute * (7.22F + absolute * (0.002374F + 2.67e-7F * absolute));
      const Floats activation = latent_heat(celsius) + walls[node] - vapour_heat;
      // These are the logs of 3600 times 0.0985 cm2/s times Boltzmann's factor, and of the vapour pressure
      // times the part of the isotherm's slope that is a power.
      walls[node] = 5.87099F - activation * coldness * (1 / (1.2F * 1.987F));
      vapour[node] =
          20.58F - 5205 * coldness +
          (1 - Isotherm(celsius).exponent) *
              (water_[node] < fibre_saturation_ ? surface_log : each<Floats>(log_sorption_when_saturated));
    });
    for_nodes([&](int node) { walls[node] = math::rough_exp(walls[node]); });
    for_nodes([&](int node) { vapour[node] = math::rough_exp(vapour[node]); });
    for_nodes([&](int node) {
      const Isotherm isotherm(temperature_c_[node]);
      const Floats warmth = 1 + temperature_c_[node] * (1 / kelvin);
      // Vapour's diffusivity in air goes as T^1.75, and the gas law takes one power off that.
      vapour[node] *=
          0.0000239F * 18 * 0.016F * 0.22F * 3600 * 0.0242F / (density * 1.987F * pressure * kelvin) *
          (water_[node] < fibre_saturation_ ? 1 - surface_humidity_ : each<Floats>(1 - saturated)) /
          (isotherm.scale * isotherm.exponent) * root(warmth * root(warmth));
    });
    Nodes diffusivity{};
    for_nodes([&](int node) {
      const Floats water_density = 1.3F - 0.64F * bound[node];
      const Floats wall = 0.685F * water_density + bound[node];
      const Floats wall_share = wall / (water_density * (1 / density) + bound[node]);
      diffusivity[node] =
          vapour[node] * (1 - wall_share) +
          walls[node] * wall / ((2 * wall - bound[node]) * (1 - root(1 - wall_share)) * wall_share);
    });
    surface_diffusivity_ = diffusivity[0];
    water_mixing_ = mixing_by<Floats>([&](int node) { return diffusivity[node]; });
  }

  StickSize size_;
  StickWeather last_;
  Floats surface_humidity_;
  Floats surface_c_{};  ///< The surface's temperature with evaporation, even in rain.
  Floats fibre_saturation_{};
  Floats equilibrium_{};
  Nodes water_{};
  Nodes saturation_{};  ///< The share of the cell cavities that liquid fills.
  Nodes temperature_c_{};
  Floats surface_diffusivity_{};
  Mixing<Floats> water_mixing_;
  Mixing<float> heat_mixing_ = mixing_by<float>([](int /*node*/) { return 8.0F; });
};

}  // namespace burnscape
