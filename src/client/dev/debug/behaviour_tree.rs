//! Shows the behaviour tree of the unit under the pointer, with the path that it last took.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, pos2};

use super::Inspector;
use crate::ai::{Controller, Mind, NodeVerdict, retrace};
use crate::client::battle::cell_under;
use crate::client::camera::ScreenProjection;
use crate::client::input::Pointer;
use crate::client::widgets::paint;
use crate::client::widgets::paint::TooltipLine;
use crate::content::{Content, GameContent, TreeNode};
use crate::debug_draw::{DebugShape, ORANGE, debug_draw};
use crate::tactics::{Battlefield, Unit, UnitId};

/// Draws the tree of the last unit that was pointed at, since units walk out from under the
/// pointer.
pub(super) fn draw(
    mut egui: EguiContexts,
    (inspector, pointer, viewer): (Res<Inspector>, Res<Pointer>, ScreenProjection),
    (field, content): (Res<Battlefield>, Res<GameContent>),
    minds: Query<(&UnitId, &Mind)>,
    mut watched: Local<Option<UnitId>>,
) -> Result {
    let cell = pointer
        .on_map()
        .and_then(|pixel| cell_under(&viewer, &field, pixel));
    *watched = cell
        .and_then(|cell| field.unit_at(cell))
        .map(|unit| unit.id)
        .or(*watched);
    let mind = minds
        .iter()
        .find(|&(&id, _)| Some(id) == *watched && inspector.shows_tree);
    let Some((unit, mind)) = mind.and_then(|(&id, mind)| Some((field.get(id)?, mind))) else {
        return Ok(());
    };
    debug_draw!(
        DebugShape::cuboid(
            unit.position(),
            Vec2::splat(2.0 * unit.radius()),
            1.3 * f32::from(unit.mover.size)
        )
        .color(ORANGE)
    );
    let painter = paint::under_panels(egui.ctx_mut()?);
    paint::tooltip_at(
        &painter,
        pos2(10.0, 200.0),
        Align2::LEFT_TOP,
        &lines(unit, mind, &field, &content),
    );
    Ok(())
}

fn lines(unit: &Unit, mind: &Mind, field: &Battlefield, content: &Content) -> Vec<TooltipLine> {
    let controller = match Controller::of(unit, field, content) {
        Controller::Player(_) => "The player's".to_owned(),
        Controller::Ally { .. } => "An ally".to_owned(),
        Controller::Sent => "An ally, on its way".to_owned(),
        Controller::Idle => "It never acts".to_owned(),
        Controller::Follower { .. } => "A follower".to_owned(),
        Controller::Enemy { state, .. } => format!("{state:?}, led by {}", unit.leader.0),
        Controller::Boss { phase, .. } => format!("A boss, in phase {}", phase + 2),
    };
    let mut lines = vec![
        TooltipLine::title(format!(
            "{} {} on {}",
            content.units[&unit.kind].name,
            unit.id.0,
            unit.cell()
        )),
        TooltipLine::plain(controller),
    ];
    let Some(tree) = &mind.tree else {
        lines.push(TooltipLine::accent(format!("{:?}", mind.intent)));
        return lines;
    };
    lines.push(TooltipLine::title(format!("Tree \"{tree}\"")));
    lines.extend(
        retrace(&content.trees[tree].root, content, mind.answers)
            .into_iter()
            .map(|(depth, node, verdict)| {
                let name = match node {
                    TreeNode::Select(_) => "Select".to_owned(),
                    TreeNode::Sequence(_) => "Sequence".to_owned(),
                    leaf => format!("{leaf:?}"),
                };
                let text = |sign| format!("{}{sign} {name}", "    ".repeat(depth));
                match verdict {
                    Some(NodeVerdict::Chose(_)) => TooltipLine::accent(text('▶')),
                    Some(NodeVerdict::Passed) => TooltipLine::accent(text('✓')),
                    Some(NodeVerdict::Failed) => TooltipLine::plain(text('✗')),
                    None => TooltipLine::plain(text('·')),
                }
            }),
    );
    lines
}
