//! The window: its first size, and how it outlasts its monitor.

use std::sync::OnceLock;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::window::{Monitor, OnMonitor, PrimaryMonitor, WindowMode, WindowResizeConstraints};
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};

// These sizes are in the desktop's logical pixels.
const FIRST_SIZE: UVec2 = UVec2::new(1280, 720);
/// This fits any desktop. The interface shrinks with a small window.
const MIN_SIZE: Vec2 = Vec2::new(640.0, 400.0);
/// The room that a title bar and a task bar may take. winit cannot tell how much they do.
const DESKTOP_MARGIN: Vec2 = Vec2::new(16.0, 120.0);
/// The window is fitted once it has been drawn. Weston 10 can crash if it is maximised sooner.
const FRAMES_BEFORE_FITTING: u32 = 5;

static EVENT_LOOP: OnceLock<EventLoopProxy<WinitUserEvent>> = OnceLock::new();

pub(super) fn first_window() -> Window {
    Window {
        title: "Barrowmarch".into(),
        // A Linux desktop finds the game's entry and its icon by this name.
        name: Some("barrowmarch".into()),
        resolution: FIRST_SIZE.into(),
        // Windows cascades new windows, even off the screen. Other desktops place them well.
        position: match cfg!(windows) {
            true => WindowPosition::Centered(MonitorSelection::Primary),
            false => WindowPosition::Automatic,
        },
        resize_constraints: WindowResizeConstraints {
            min_width: MIN_SIZE.x,
            min_height: MIN_SIZE.y,
            ..default()
        },
        ..default()
    }
}

pub(super) fn plugin(app: &mut App) {
    if let Some(proxy) = app.world().get_resource::<EventLoopProxyWrapper>() {
        EVENT_LOOP.get_or_init(|| (**proxy).clone());
    }
    let has_been_drawn = |frames: Res<FrameCount>| frames.0 >= FRAMES_BEFORE_FITTING;
    app.add_observer(unlink_from_monitor).add_systems(
        First,
        fit_to_monitor.run_if(has_been_drawn.and_then(run_once)),
    );
}

/// Has a frame run soon, however low the frame rate is. Any thread may call this.
pub(crate) fn request_frame() {
    if let Some(proxy) = EVENT_LOOP.get() {
        // This fails only once the game is closing.
        let _ = proxy.send_event(WinitUserEvent::WakeUp);
    }
}

/// Bevy despawns a monitor's windows with it, so closing a laptop's lid would end the game.
fn unlink_from_monitor(linked: On<Insert, OnMonitor>, mut commands: Commands) {
    commands.entity(linked.entity).try_remove::<OnMonitor>();
}

/// Maximises a window that may not fit, since only the desktop knows how much room there is.
fn fit_to_monitor(
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window>,
) {
    if window.mode != WindowMode::Windowed {
        return;
    }
    // Wayland has no primary monitor, so there the smallest is taken.
    let room = monitors
        .iter()
        .map(|(it, is_primary)| {
            (
                is_primary,
                it.physical_size().as_vec2() / it.scale_factor as f32,
            )
        })
        .filter(|(_, size)| size.min_element() > 0.0)
        .min_by_key(|&(is_primary, size)| (!is_primary, size.y as u32));
    let wanted = FIRST_SIZE.as_vec2();
    if let Some((_, room)) = room.filter(|&(_, room)| (wanted + DESKTOP_MARGIN).cmpgt(room).any()) {
        let size = (wanted.min(room) * window.resolution.base_scale_factor())
            .round()
            .as_uvec2();
        window.resolution.set_physical_resolution(size.x, size.y);
        window.set_maximized(true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Opens the window on a monitor, and returns the app, the window and the monitor.
    fn opened_on(physical_width: u32, physical_height: u32, scale: f32) -> (App, Entity, Entity) {
        let mut app = App::new();
        app.insert_resource(FrameCount(FRAMES_BEFORE_FITTING))
            .add_plugins(plugin);
        let monitor = Monitor {
            name: None,
            physical_width,
            physical_height,
            physical_position: IVec2::ZERO,
            refresh_rate_millihertz: None,
            scale_factor: scale.into(),
            video_modes: Vec::new(),
        };
        let monitor = app.world_mut().spawn(monitor).id();
        let mut window = first_window();
        window
            .resolution
            .set_scale_factor_and_apply_to_physical_size(scale);
        let window = app
            .world_mut()
            .spawn(window)
            .insert(OnMonitor(monitor))
            .id();
        app.update();
        (app, window, monitor)
    }

    #[test]
    fn the_window_outlasts_its_monitor() {
        let (mut app, window, monitor) = opened_on(1920, 1080, 1.0);
        app.world_mut().despawn(monitor);
        app.update();
        assert!(app.world().get::<Window>(window).is_some());
    }

    #[test]
    fn the_first_window_is_maximised_only_where_it_may_not_fit() {
        let fit = |width, height, scale| {
            let (mut app, window, _) = opened_on(width, height, scale);
            let mut window = app.world_mut().get_mut::<Window>(window).unwrap();
            let is_maximised = window.internal.take_maximize_request() == Some(true);
            (window.physical_size().to_array(), is_maximised)
        };
        assert_eq!(fit(1920, 1080, 1.0), ([1280, 720], false));
        assert_eq!(fit(2880, 1800, 2.0), ([2560, 1440], false));
        assert_eq!(fit(1366, 768, 1.0), ([1280, 720], true));
        assert_eq!(fit(1920, 1080, 1.5), ([1920, 1080], true));
        assert_eq!(fit(1920, 1080, 2.0), ([1920, 1080], true));
    }
}
