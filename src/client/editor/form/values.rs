//! A widget for each shape of value.

use bevy::math::Vec2;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, DragValue, Response, RichText, TextEdit, Ui};

use super::{Form, curves};
use crate::client::editor::panels::{self, named};
use crate::client::widgets::theme;
use crate::content::Rgb;
use crate::edit::schema::{FieldSchema, ValueShape, VariantSchema, WhenAbsent, help};
use crate::edit::{RonNode, RonTree, number, quoted, title};

const LABEL_WIDTH: f32 = 78.0;
/// A paragraph that is shorter than this is taken for a placeholder, such as "Well met."
const PLACEHOLDER_LENGTH: usize = 12;

pub(super) const NEEDS_A_FILE: &str = "The folder has no such file yet.";

impl Form<'_> {
    /// Shows one field of `record`, whose path is `outer`.
    pub(super) fn field(
        &mut self,
        ui: &mut Ui,
        outer: &str,
        field: &FieldSchema,
        record: &RonNode,
    ) {
        let path = &[outer, field.name].join(if outer.is_empty() { "" } else { "." });
        let (written, default) = (
            record.get(field.name).filter(|node| !node.is_none()),
            match field.absent {
                WhenAbsent::Default(value) => {
                    RonTree::new(format!("[{value}]")).root.children.pop()
                }
                _ => None,
            },
        );
        let node = written.or(default.as_ref());
        ui.horizontal(|ui| self.row(ui, path, field, node));
        match (node, field.shape) {
            (Some(node), ValueShape::Paragraph | ValueShape::Curve | ValueShape::Gradient) => {
                self.simple(ui, path, field.shape, node)
            }
            (Some(node), shape) if has_parts(shape, node) => {
                _ = ui.indent(path, |ui| self.parts(ui, path, shape, node))
            }
            _ => {}
        }
    }

    /// Shows a field's label, and as much of its value as fits beside that.
    fn row(&mut self, ui: &mut Ui, path: &str, field: &FieldSchema, node: Option<&RonNode>) {
        // The value of a variant such as `Round(3)` has no name.
        let label = if field.name.starts_with(char::is_numeric) {
            "Value".into()
        } else {
            title(field.name)
        };
        let label = ui.label(RichText::new(label).color(self.label_color(path)));
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        if let Some(help) = help(path) {
            label.on_hover_text(help);
        }
        let adds = |ui: &mut Ui| named(ui.button("Add"), ui, &format!("add {path}")).clicked();
        if let WhenAbsent::Unset(_) = field.absent {
            let (near, field) = (self.near, *field);
            match node {
                Some(_) => self.remover(ui, path),
                None if self.context.lacks_file_for(field.shape) => {
                    return panels::muted_text(ui, NEEDS_A_FILE);
                }
                None if adds(ui) => {
                    return self.edit(path, move |tree, path, context| {
                        tree.add_optional_field(path, field, near, context)
                    });
                }
                None => return,
            }
        }
        match field.shape {
            ValueShape::List(_, new) if adds(ui) => self.add(path, new, false),
            ValueShape::Paragraph | ValueShape::Curve | ValueShape::Gradient if node.is_some() => {}
            // A required field that is missing is shown empty, so that it can be filled in.
            shape => self.simple(ui, path, shape, node.unwrap_or(&RonNode::default())),
        }
    }

    pub(super) fn value(&mut self, ui: &mut Ui, path: &str, shape: ValueShape, node: &RonNode) {
        self.simple(ui, path, shape, node);
        self.parts(ui, path, shape, node);
    }

    fn parts(&mut self, ui: &mut Ui, path: &str, shape: ValueShape, node: &RonNode) {
        let ValueShape::List(&shape, _) = shape else {
            return shape
                .fields_of(node)
                .iter()
                .for_each(|field| self.field(ui, path, field, node));
        };
        for item in &node.children {
            let path = &format!("{path}.{}", item.key);
            ui.horizontal(|ui| {
                self.remover(ui, path);
                self.simple(ui, path, shape, item);
            });
            self.parts(ui, path, shape, item);
        }
    }

    fn remover(&mut self, ui: &mut Ui, path: &str) {
        if named(
            ui.button("×").on_hover_text("Remove"),
            ui,
            &format!("remove {path}"),
        )
        .clicked()
        {
            self.edit(path, |tree, path, _| tree.remove(path));
        }
    }

    /// Shows the value itself, without its nested fields or items.
    fn simple(&mut self, ui: &mut Ui, path: &str, shape: ValueShape, node: &RonNode) {
        match shape {
            ValueShape::Whole(low, high) => {
                let mut value = node.number().unwrap_or(0.0) as i32;
                if is_changed(
                    ui,
                    path,
                    DragValue::new(&mut value)
                        .range(low..=high)
                        .clamp_existing_to_range(false)
                        .speed(0.1),
                ) {
                    self.set(path, value.to_string());
                }
            }
            ValueShape::Number(low, high) => {
                let mut value = node.number().unwrap_or(0.0);
                let speed =
                    ((high - low) / 500.0).clamp(0.005, if low < -100.0 { 1.0 } else { 0.05 });
                if is_changed(
                    ui,
                    path,
                    DragValue::new(&mut value)
                        .range(low..=high)
                        .speed(speed)
                        .max_decimals(2),
                ) && differs(value, node.number())
                {
                    self.set(path, number(value));
                }
            }
            ValueShape::Flag => {
                let mut is_on = node.word == "true";
                if named(ui.checkbox(&mut is_on, ""), ui, path).changed() {
                    self.set(path, is_on.to_string());
                }
            }
            ValueShape::Text | ValueShape::Paragraph => self.text(ui, path, shape, node),
            ValueShape::Color => _ = color(ui, path, node).map(|color| self.set(path, color)),
            ValueShape::Cell | ValueShape::Point | ValueShape::WholePair | ValueShape::Pair => {
                self.pair(ui, path, shape, node)
            }
            ValueShape::Pick(source) => self.pick(ui, path, source, node),
            ValueShape::OneOf(variants) => {
                let variants = self.context.variants_offered(path, variants);
                let names: Vec<_> = variants.iter().copied().map(VariantSchema::name).collect();
                if let Some(i) = panels::drop_down(ui, path, &node.word, &names)
                    .filter(|&i| names[i] != node.word)
                {
                    let near = self.near;
                    self.edit(path, move |tree, path, context| {
                        tree.switch_variant(path, variants[i], near, context)
                    });
                }
            }
            ValueShape::Curve | ValueShape::Gradient => {
                let [before, after] = match shape {
                    ValueShape::Curve => curves::curve(ui, path, node),
                    _ => curves::gradient(ui, path, node, self.tree.get("colors.0")),
                };
                if before != after {
                    self.edit(path, move |tree, path, _| {
                        tree.change_items(path, &before, &after)
                    });
                }
            }
            ValueShape::List(..) | ValueShape::Record(_) => {}
        }
    }

    fn text(&mut self, ui: &mut Ui, path: &str, shape: ValueShape, node: &RonNode) {
        if let Some(text) = typed(ui, path, shape, &node.word) {
            let is_new = self.is_new;
            self.edit(path, move |tree, path, context| {
                tree.set_text(context.fields, path, &text, is_new)
            });
        }
    }

    fn pair(&mut self, ui: &mut Ui, path: &str, shape: ValueShape, node: &RonNode) {
        let is_whole = matches!(shape, ValueShape::Cell | ValueShape::WholePair);
        let (mut pair, mut has_changed) = (node.point().unwrap_or_default().to_array(), false);
        ui.horizontal(|ui| {
            for (i, value) in pair.iter_mut().enumerate() {
                let drag = DragValue::new(value)
                    .range(-1e6..=1e6)
                    .speed(0.05)
                    .max_decimals(if is_whole { 0 } else { 2 });
                if is_changed(ui, &format!("{path}.{i}"), drag)
                    && differs(*value, node.point().map(|at| at[i]))
                {
                    has_changed = true;
                }
            }
        });
        let to = if is_whole {
            Vec2::from(pair).round()
        } else {
            pair.into()
        };
        if has_changed {
            self.edit(path, move |tree, path, context| {
                tree.move_position(context.fields, path, to);
                tree.set_point(path, to);
            });
        }
    }
}

/// Adds a text field that shows `written`, and returns its text if that was changed.
pub(super) fn typed(ui: &mut Ui, path: &str, shape: ValueShape, written: &str) -> Option<String> {
    // The typed text is kept apart from the file's, because an id may be refused while it is
    // being typed.
    let id = egui::Id::new(("typed", path));
    let typed = ui
        .data(|data| data.get_temp::<String>(id))
        .filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = typed.unwrap_or(written.into());
    let ink = if text == written {
        theme::TEXT
    } else {
        theme::DANGER
    };
    let field = match shape {
        ValueShape::Paragraph => TextEdit::multiline(&mut text).desired_rows(2),
        _ => TextEdit::singleline(&mut text),
    };
    let response = named(
        ui.add(field.id(id).text_color(ink).desired_width(f32::INFINITY)),
        ui,
        path,
    );
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    // The text is selected on focus, so that typing replaces a placeholder such as "Place 2".
    if response.gained_focus()
        && let Some(mut state) = TextEdit::load_state(ui.ctx(), id)
            .filter(|_| matches!(shape, ValueShape::Text) || written.len() < PLACEHOLDER_LENGTH)
    {
        state.cursor.set_char_range(Some(CCursorRange::two(
            CCursor::new(0),
            CCursor::new(text.chars().count()),
        )));
        state.store(ui.ctx(), id);
    }
    response.changed().then_some(text)
}

fn has_parts(shape: ValueShape, node: &RonNode) -> bool {
    match shape {
        ValueShape::List(..) => !node.children.is_empty(),
        _ => !shape.fields_of(node).is_empty(),
    }
}

/// Adds a number, and returns whether it was edited. Merely showing a value that is out of range
/// must not change the file.
fn is_changed(ui: &mut Ui, name: &str, drag: DragValue) -> bool {
    let response: Response = ui.add(drag.clamp_existing_to_range(false));
    named(response, ui, name).changed()
}

/// Returns whether a number really changed. Entering a field and leaving it returns the number as
/// it was shown, to two decimal places.
fn differs(value: f32, written: Option<f32>) -> bool {
    written.is_none_or(|written| (value - written).abs() > 0.006)
}

pub(super) fn rgb_of(node: &RonNode) -> Rgb {
    Rgb::try_from(node.word.clone()).unwrap_or(Rgb([255; 3]))
}

/// Adds a colour picker, and returns the RON of the colour if one was picked.
pub(super) fn color(ui: &mut Ui, name: &str, node: &RonNode) -> Option<String> {
    let mut rgb = rgb_of(node);
    named(ui.color_edit_button_srgb(&mut rgb.0), ui, name);
    (rgb != rgb_of(node)).then(|| quoted(&String::from(rgb)))
}
