//! A level's dialogue as a graph: each line with its text and its choices, joined to what follows.

use std::collections::BTreeMap;

use bevy::prelude::{ResMut, Result, Vec2};
use bevy_egui::EguiContexts;
use bevy_egui::egui::epaint::CubicBezierShape;
use bevy_egui::egui::{
    self, Align2, Color32, Frame, Label, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, Ui,
    UiBuilder, vec2,
};

use super::{Editor, panels};
use crate::client::widgets::{self, theme};
use crate::edit::{DialogueNode, MapPosition, RonTree, quoted};

const NODE_WIDTH: f32 = 176.0;
const GAP: egui::Vec2 = vec2(40.0, 10.0);
/// The room that the panel leaves under it, for the diagnostics.
const FOOT: f32 = 160.0;

enum GraphEdit {
    Select(usize),
    NewTalk,
    NewChoice(usize),
    /// Each of these three has the path of a `next`.
    NewLine(String),
    Link(String, Pos2),
    Unlink(String),
}

#[derive(Default)]
struct Graph {
    /// Where each line was drawn.
    nodes: BTreeMap<usize, Rect>,
    /// Each link, from the point where it leaves to its line.
    links: Vec<(Pos2, usize)>,
    dragged: Option<(Pos2, Pos2)>,
    edit: Option<GraphEdit>,
}

pub(super) fn draw(mut egui: EguiContexts, mut editor: ResMut<Editor>) -> Result {
    if !editor.shows_dialogue || editor.placing.is_some() {
        return Ok(());
    }
    let (ctx, mut graph) = (egui.ctx_mut()?, Graph::default());
    let room = ctx.content_rect().size()
        - vec2(
            panels::TOP_LEFT.x + panels::BOTTOM_RIGHT.x + 38.0,
            panels::TOP_LEFT.y + FOOT,
        );
    let selected = editor.selected.as_deref().map_or("", MapPosition::owner_of);
    let mut is_closed = false;
    widgets::panel(
        ctx,
        "dialogue",
        Align2::LEFT_TOP,
        vec2(panels::TOP_LEFT.x + 8.0, panels::TOP_LEFT.y),
        |ui| {
            let room = room.max(vec2(200.0, 120.0));
            ui.set_min_size(room);
            ui.set_max_size(room);
            panels::compact(ui.style_mut());
            ui.horizontal(|ui| {
                if panels::chip(ui, "New talk", false) {
                    graph.edit = Some(GraphEdit::NewTalk);
                }
                is_closed = panels::chip(ui, "Back to the map", false);
            });
            ScrollArea::both()
                .auto_shrink(false)
                .show(ui, |ui| graph.draw(ui, editor.tree(), selected));
        },
    );
    editor.shows_dialogue = !is_closed;
    if let Some(edit) = graph.edit.take() {
        apply(edit, &graph, &mut editor);
    }
    Ok(())
}

impl Graph {
    fn draw(&mut self, ui: &mut Ui, tree: &RonTree, selected: &str) {
        // The links are painted last, and so have a place kept for them under the lines.
        let under = ui.painter().add(egui::Shape::Noop);
        for talk in tree.dialogue_graph() {
            ui.horizontal_top(|ui| {
                for column in &talk {
                    ui.vertical(|ui| {
                        for node in column {
                            self.draw_node(
                                ui,
                                tree,
                                node,
                                selected == format!("dialogue.{}", node.line),
                            );
                            ui.add_space(GAP.y);
                        }
                    });
                    ui.add_space(GAP.x);
                }
            });
        }
        let links = self
            .links
            .iter()
            .map(|&(from, line)| (from, self.nodes[&line].left_top() + vec2(0.0, 14.0)));
        let curves = links.chain(self.dragged).map(|(from, to)| {
            let pull = vec2((to.x - from.x).abs().clamp(GAP.x, 120.0) / 2.0, 0.0);
            let points = [from, from + pull, to - pull, to];
            CubicBezierShape::from_points_stroke(
                points,
                false,
                Color32::TRANSPARENT,
                Stroke::new(2.0, theme::AMBER),
            )
            .into()
        });
        ui.painter().set(under, egui::Shape::Vec(curves.collect()));
    }

    fn draw_node(&mut self, ui: &mut Ui, tree: &RonTree, node: &DialogueNode, is_selected: bool) {
        let (path, line) = (
            format!("dialogue.{}", node.line),
            &tree.items("dialogue")[node.line],
        );
        let border = Stroke::new(
            2.0,
            if is_selected {
                theme::AMBER
            } else {
                theme::BORDER
            },
        );
        let frame = Frame::new()
            .fill(theme::RAISED)
            .stroke(border)
            .corner_radius(5)
            .inner_margin(7);
        let words =
            |ui: &mut Ui, text: RichText| _ = ui.add(Label::new(text).selectable(false).wrap());
        let whole =
            ui.scope_builder(UiBuilder::new().id_salt(&path).sense(Sense::CLICK), |ui| {
                frame.show(ui, |ui| {
                    ui.set_width(NODE_WIDTH);
                    let heading = line
                        .get("speaker")
                        .filter(|it| !it.is_none())
                        .map_or(line.word_at("id"), |it| &it.word);
                    words(
                        ui,
                        RichText::new(heading)
                            .font(theme::bold(13.0))
                            .color(theme::AMBER),
                    );
                    words(ui, RichText::new(line.word_at("text")));
                    if let Some(notes) = notes_on(tree, &path) {
                        words(ui, RichText::new(notes).size(12.0).color(theme::MUTED));
                    }
                    for exit in &node.exits {
                        ui.horizontal(|ui| {
                            ui.vertical(|ui| {
                                ui.set_width(NODE_WIDTH - 26.0);
                                let ending = if exit.to.is_empty() {
                                    "The talk ends."
                                } else {
                                    "Then"
                                };
                                words(
                                    ui,
                                    exit.choice
                                        .as_ref()
                                        .map_or(RichText::new(ending).color(theme::MUTED), |it| {
                                            RichText::new(format!("› {it}")).color(theme::GOOD)
                                        }),
                                );
                                if let Some(notes) = exit.choice.as_ref().and_then(|_| {
                                    notes_on(tree, exit.next.trim_end_matches(".next"))
                                }) {
                                    words(ui, RichText::new(notes).size(12.0).color(theme::MUTED));
                                }
                            });
                            self.draw_port(ui, &exit.next, &exit.to);
                        });
                    }
                    if panels::named(
                        ui.small_button("Add a choice"),
                        ui,
                        &format!("add a choice to {path}"),
                    )
                    .clicked()
                    {
                        self.edit = Some(GraphEdit::NewChoice(node.line));
                    }
                });
            });
        self.nodes.insert(node.line, whole.response.rect);
        if panels::named(whole.response, ui, &path).clicked() {
            self.edit = Some(GraphEdit::Select(node.line));
        }
    }

    fn draw_port(&mut self, ui: &mut Ui, next: &str, to: &[usize]) {
        let button = egui::Button::new(if to.is_empty() { "+" } else { "›" })
            .sense(Sense::CLICK | Sense::DRAG);
        let port = panels::named(ui.add(button), ui, &format!("port {next}"));
        let (from, pointer) = (
            port.rect.right_center() + vec2(8.0, 0.0),
            port.interact_pointer_pos(),
        );
        self.links.extend(to.iter().map(|&line| (from, line)));
        self.dragged = pointer
            .filter(|_| port.dragged())
            .map(|at| (from, at))
            .or(self.dragged);
        let edit = match (pointer, to.first()) {
            (Some(at), _) if port.drag_stopped() => GraphEdit::Link(next.into(), at),
            _ if port.secondary_clicked() => GraphEdit::Unlink(next.into()),
            (_, Some(&line)) if port.clicked() => GraphEdit::Select(line),
            (_, None) if port.clicked() => GraphEdit::NewLine(next.into()),
            _ => return,
        };
        self.edit = Some(edit);
    }
}

/// Returns the conditions and the deeds of a line or a choice, if it has any.
fn notes_on(tree: &RonTree, path: &str) -> Option<String> {
    let conditions = tree
        .items(&format!("{path}.when"))
        .iter()
        .map(|it| format!("if {}", it.word.replace('!', "not ")));
    let deeds = tree
        .items(&format!("{path}.deeds"))
        .iter()
        .map(|it| format!("{} {}", it.word, it.word_at("0")));
    Some(Vec::from_iter(conditions.chain(deeds)).join("; ")).filter(|notes| !notes.is_empty())
}

fn apply(edit: GraphEdit, graph: &Graph, editor: &mut Editor) {
    let (context, near) = (editor.context(), Vec2::ZERO);
    let selected = editor.document.draft.edit(|tree| match edit {
        GraphEdit::Select(line) => Some(format!("dialogue.{line}")),
        GraphEdit::NewTalk => tree.add_usual_item("dialogue", near, &context),
        GraphEdit::NewChoice(line) => {
            Some(tree.push(&format!("dialogue.{line}.choices"), r#"(text: "Yes.")"#))
        }
        GraphEdit::NewLine(next) => {
            tree.add_field(&next, r#""""#, near, &context);
            let new = format!("dialogue.{}", tree.items("dialogue").len() - 1);
            // A talk nearly always goes on with the same speaker.
            if let Some(speaker) = tree
                .text_at(&format!("{}.speaker", MapPosition::owner_of(&next)))
                .map(str::to_owned)
            {
                tree.set(&format!("{new}.speaker"), &speaker);
            }
            Some(new)
        }
        GraphEdit::Link(next, at) => {
            let (line, _) = graph.nodes.iter().find(|(_, rect)| rect.contains(at))?;
            tree.set(&next, &quoted(&tree.ids_in("dialogue")[*line]));
            Some(next)
        }
        GraphEdit::Unlink(next) => {
            tree.remove(&next);
            Some(next)
        }
    });
    if selected.is_some() {
        editor.select(selected);
    }
}
