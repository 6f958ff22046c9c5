//! The time of day, from the hours since a journey began.

/// Journeys begin in the morning.
const FIRST_HOUR: f64 = 8.0;
const DAWN: f64 = 6.0;
const DUSK: f64 = 20.0;

#[derive(Clone, Copy)]
pub(crate) struct Daytime {
    /// The day, counted from 0.
    pub day: u32,
    pub hour: f64,
}

impl Daytime {
    pub fn after(hours: f64) -> Self {
        // Travel that is cut off at dusk must count as having got there, whatever the rounding.
        let clock = FIRST_HOUR + hours + 1e-6;
        Self {
            day: (clock / 24.0) as u32,
            hour: clock % 24.0,
        }
    }

    pub fn is_night(self) -> bool {
        !(DAWN..DUSK).contains(&self.hour)
    }

    /// Returns the hours until the next dawn or dusk.
    pub(super) fn hours_left(self) -> f64 {
        let next = if self.is_night() { DAWN } else { DUSK };
        (next - self.hour).rem_euclid(24.0) + 1e-6
    }

    /// Returns the daylight, from 0 at night to 1 by day, with three hours of twilight between.
    pub fn brightness(self) -> f32 {
        let into_the_day = (self.hour - DAWN).min(DUSK - self.hour);
        ((into_the_day + 1.0) / 3.0).clamp(0.0, 1.0) as f32
    }
}
