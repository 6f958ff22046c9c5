//! What each edit does to the text.

use super::*;

fn changed_lines(tree: &RonTree) -> Vec<&str> {
    assert_eq!(tree.text.lines().count(), HAND_WRITTEN.lines().count());
    let pairs = tree.text.lines().zip(HAND_WRITTEN.lines());
    pairs
        .filter(|(now, was)| now != was)
        .map(|(now, _)| now.trim())
        .collect()
}

fn dragged(path: &str, kind: HandleKind, to: Vec2) -> RonTree {
    let mut tree = RonTree::new(HAND_WRITTEN.into());
    let handles = tree.handles(LEVEL, Some(path));
    let handle = handles
        .iter()
        .find(|it| it.kind == kind && it.path.starts_with(path))
        .unwrap();
    tree.drag_handle(LEVEL, handle, to);
    tree
}

#[test]
fn moving_one_unit_is_a_diff_of_one_line() {
    let moved = dragged("party.0", HandleKind::Cell, Vec2::new(3.2, -0.1));
    assert_eq!(
        changed_lines(&moved),
        [r#"(kind: "warden", at: ( 3,0 )), /* leads */"#]
    );
    let moved = dragged("legend.0", HandleKind::Letter, Vec2::new(5.0, 2.0));
    assert_eq!(changed_lines(&moved), [r#"".....d","#]);
}

#[test]
fn a_prop_is_turned_and_scaled_with_its_other_fields_as_they_were_written() {
    let turned = dragged("props.0", HandleKind::Turn, Vec2::new(9.0, 0.0));
    assert_eq!(
        changed_lines(&turned),
        [r#"props: [(model: "pine", at: (5.250, 0.0), scale: 0.50, turn: 90)],"#]
    );
    let scaled = dragged("props.0", HandleKind::Scale, Vec2::new(5.25, 2.2));
    assert_eq!(
        changed_lines(&scaled),
        [r#"props: [(model: "pine", at: (5.250, 0.0), scale: 2)],"#]
    );
}

#[test]
fn a_script_action_follows_the_gate_that_it_opens() {
    let moved = dragged("things.0", HandleKind::Cell, Vec2::new(2.0, 2.0));
    assert_eq!(
        moved.get("triggers.0.deeds.0.0").and_then(RonNode::point),
        Some(Vec2::new(2.0, 2.0))
    );
}

#[test]
fn brushes_keep_letters_and_comments_and_a_fill_stops_at_other_ground() {
    let mut tree = RonTree::new(HAND_WRITTEN.into());
    tree.fill(BrushValue::Terrain(Terrain::Water), Cell::new(2, 1));
    tree.paint(
        BrushValue::Terrain(Terrain::Wall),
        rectangle(Cell::new(9, 9), Cell::new(4, -3)),
    );
    assert_eq!(
        changed_lines(&tree),
        ["\"....##\", // The lane.", "\"..~~##\",", "\"....d#\","]
    );
}

#[test]
fn moving_the_left_or_top_edge_leaves_everything_on_its_ground() {
    let mut tree = RonTree::new(HAND_WRITTEN.into());
    tree.move_edge(IVec2::NEG_X, 2);
    tree.move_edge(IVec2::NEG_Y, 1);
    assert_eq!(tree.map_size(), IVec2::new(8, 4));
    assert_eq!(tree.letters(), [(Cell::new(6, 3), 0)]);
    assert_eq!(
        tree.get("party.1.at").and_then(RonNode::point),
        Some(Vec2::new(2.0, 2.0))
    );
    assert_eq!(
        tree.text.lines().nth(5).unwrap().trim(),
        r#""........", // The lane."#
    );
}

#[test]
fn a_control_point_goes_into_the_segment_that_it_is_nearest() {
    for (x, index) in [(4.0, 0), (15.0, 1), (27.0, 2)] {
        let mut world = RonTree::new(THREE_PLACES.into());
        assert_eq!(
            world.add_control_point(0, Vec2::new(x, 4.0)),
            format!("roads.0.via.{index}")
        );
    }
}

#[test]
fn renaming_or_removing_a_location_sees_to_all_that_names_it() {
    let mut world = RonTree::new(THREE_PLACES.into());
    assert!(!world.rename(WORLD, "locations.0", "B") && world.rename(WORLD, "locations.0", "home"));
    assert_eq!(world.text, THREE_PLACES.replace(r#""a""#, r#""home""#));
    world.delete("locations.0.at");
    assert_eq!(
        (
            world.root.word_at("start"),
            world.items("roads").len(),
            world.root.word_at("roads.0.to")
        ),
        ("b", 1, "c")
    );
}

#[test]
fn a_drag_of_many_moves_is_one_step() {
    let mut draft = draft::Draft::new(THREE_PLACES.into());
    for x in 1..9 {
        draft.continue_gesture("drag", |world| {
            world.move_position(WORLD, "locations.0.at", Vec2::splat(x as f32))
        });
    }
    draft.undo();
    assert_eq!(
        (draft.tree().text.as_str(), draft.can_undo()),
        (THREE_PLACES, false)
    );
}

#[test]
fn a_new_person_has_a_line_and_keeps_it_when_its_id_follows_its_text() {
    let mut tree = RonTree::new(HAND_WRITTEN.into());
    let path = put(&mut tree, "Person", Vec2::X, "");
    tree.set_text(LEVEL, "dialogue.0.text", "Hello!", false);
    assert_eq!(
        [format!("{path}.is.talk").as_str(), "dialogue.0.id"].map(|path| tree.root.word_at(path)),
        ["hello"; 2]
    );
}

#[test]
fn a_point_added_to_a_curve_leaves_the_others_as_they_were_written() {
    let mut tree = RonTree::new("(sizes: [(0, 0.125), /* gone */ (1.0, 0)])".into());
    let items = |items: &[&str]| items.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
    tree.change_items(
        "sizes",
        &items(&["(0, 0.13)", "(1, 0)"]),
        &items(&["(0, 0.13)", "(0.5, 2)", "(1, 0)"]),
    );
    assert_eq!(
        tree.text,
        "(sizes: [(0, 0.125), /* gone */ (0.5, 2), (1.0, 0)])"
    );
}

#[test]
fn an_id_follows_its_name_until_it_is_typed() {
    let mut world = RonTree::new(DocumentKind::World.blank().into());
    let ids = |world: &RonTree| {
        ["locations.0.id", "start"].map(|path| world.root.word_at(path).to_owned())
    };
    world.set_text(WORLD, "locations.0.name", "Runa's Mill", false);
    assert_eq!(ids(&world), ["runas_mill"; 2]);
    world.set_text(WORLD, "locations.0.id", "mill", false);
    world.set_text(WORLD, "locations.0.name", "The Weir", false);
    assert_eq!(ids(&world), ["mill"; 2]);
}

#[test]
fn a_new_gate_is_joined_to_the_newest_lever_and_stays_so_when_their_flag_is_renamed() {
    let mut level = RonTree::new(DocumentKind::Level.blank().into());
    let (lever, gate) = (Vec2::new(6.0, 1.0), Vec2::new(9.0, 3.0));
    put(&mut level, "Lever", lever, "");
    put(&mut level, "Gate", gate, "");
    level.rename_flag(LEVEL, "lever", "sluice");
    assert_eq!(Vec::from_iter(level.flags(LEVEL)), ["sluice"]);
    assert_eq!(
        level.links(LEVEL),
        [Link {
            from: lever,
            to: gate,
            kind: LinkKind::Flag
        }]
    );
}

#[test]
fn a_talk_is_laid_out_from_its_first_line_even_if_it_loops() {
    let level = RonTree::new(
        r#"(dialogue: [(id: "no", next: "ask"), (id: "hail", next: "ask"), (id: "yes"), (id: "other"),
            (id: "ask", choices: [(text: "Yes", next: "yes"), (text: "No", next: "no")])])"#.into(),
    );
    let lines = |column: &Vec<DialogueNode>| Vec::from_iter(column.iter().map(|node| node.line));
    let talks = level.dialogue_graph();
    assert_eq!(
        Vec::from_iter(
            talks
                .iter()
                .map(|talk| Vec::from_iter(talk.iter().map(lines)))
        ),
        [vec![vec![1], vec![4], vec![2, 0]], vec![vec![3]]]
    );
}
