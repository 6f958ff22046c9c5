//! From a path to something playable: a level or a world, with the content that it plays by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{self, File};
use super::read::{Diagnostic, Diagnostics, Source};
use super::{Combat, Content, Level, WorldMap, unknown};

const BUILTIN: &str = "builtin:";
const LEVEL_ENDINGS: [&str; 3] = [".level.ron", ".ron", ""];

#[derive(Clone, Debug)]
pub(crate) enum Scenario {
    Level(Arc<Level>),
    World(Arc<WorldMap>),
}

#[derive(Clone, Debug)]
pub(crate) struct Loaded {
    pub content: Arc<Content>,
    pub scenario: Scenario,
    /// Overrules that of every level.
    pub combat: Option<Combat>,
}

impl Loaded {
    /// `path` is a file, or `builtin:NAME`.
    pub fn open(path: &Path, diagnostics: &mut Diagnostics) -> Option<Self> {
        let roots = files::override_roots();
        let file = locate(path, &roots, diagnostics)?;
        let content = Content::load(&roots, diagnostics)?;
        Self::of(&file, &roots, content, diagnostics)
    }

    /// The game's own world.
    pub fn campaign(diagnostics: &mut Diagnostics) -> Option<Self> {
        let roots = files::override_roots();
        let content = Content::load(&roots, diagnostics)?;
        let name = format!("{BUILTIN}{}", content.tuning().campaign);
        let file = locate(Path::new(&name), &roots, diagnostics)?;
        Self::of(&file, &roots, content, diagnostics)
    }

    fn of(
        file: &File,
        roots: &[PathBuf],
        content: Content,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let scenario = read(file, roots, &content, diagnostics)?;
        Some(Self {
            content: Arc::new(content),
            scenario,
            combat: None,
        })
    }

    /// The level that stands behind the title screen.
    pub fn title_level(&self, diagnostics: &mut Diagnostics) -> Option<Arc<Level>> {
        let name = format!("{BUILTIN}{}", self.content.tuning().title_level);
        let found = Levels::new(Vec::new(), &files::override_roots(), &self.content)
            .find(&name, diagnostics);
        diagnostics.keep(found.map_err(|fault| Diagnostic::about(&name, fault)))?
    }
}

fn locate(path: &Path, roots: &[PathBuf], diagnostics: &mut Diagnostics) -> Option<File> {
    let given = path.to_string_lossy();
    let Some(name) = builtin_name(&given) else {
        return Some(File::OnDisk(path.to_owned()));
    };
    let found = find(
        &files::builtin_levels(roots),
        name,
        &[".level.ron", ".world.ron"],
        "level or world",
    );
    diagnostics.keep(found.map_err(|fault| Diagnostic::about(&given, fault)))
}

fn read(
    file: &File,
    roots: &[PathBuf],
    content: &Content,
    diagnostics: &mut Diagnostics,
) -> Option<Scenario> {
    let source = diagnostics.keep(file.read())?;
    if !is_world(file, &source) {
        return Some(Scenario::Level(Arc::new(Level::read(
            &source,
            content,
            diagnostics,
        )?)));
    }
    let beside = match file {
        File::OnDisk(path) => files::in_folder(path.parent().unwrap_or(path), 0),
        File::Embedded { .. } => files::builtin_levels(roots),
    };
    let mut levels = Levels::new(beside, roots, content);
    let world = WorldMap::read(
        &source,
        content,
        &mut |name, diagnostics| levels.find(name, diagnostics),
        diagnostics,
    )?;
    Some(Scenario::World(Arc::new(world)))
}

fn is_world(file: &File, source: &Source) -> bool {
    let name = file.lowercase_name();
    name.ends_with(".world.ron") || (!name.ends_with(".level.ron") && source.looks_like_world())
}

fn builtin_name(name: &str) -> Option<&str> {
    let (prefix, rest) = name.trim().split_at_checked(BUILTIN.len())?;
    prefix.eq_ignore_ascii_case(BUILTIN).then_some(rest)
}

/// The file called `name`, in any letter case, with the first of `endings` that there is one for.
fn find(among: &[File], name: &str, endings: &[&str], noun: &str) -> Result<File, String> {
    let name = name.trim().to_lowercase();
    let names: Vec<String> = among.iter().map(File::lowercase_name).collect();
    let position = endings.iter().find_map(|ending| {
        names
            .iter()
            .position(|other| *other == format!("{name}{ending}"))
    });
    position.map(|i| among[i].clone()).ok_or_else(|| {
        let stem = |file: &'_ String| {
            endings
                .iter()
                .filter(|ending| ending.len() > 4)
                .find_map(|ending| file.strip_suffix(ending))
                .map(str::to_owned)
        };
        let mut known: Vec<String> = names.iter().filter_map(stem).collect();
        known.sort();
        known.dedup();
        unknown(noun, &name, known.iter().map(String::as_str))
    })
}

/// The levels that a world can name. Each is read once, however often it is named.
struct Levels<'a> {
    beside: Vec<File>,
    builtin: Vec<File>,
    content: &'a Content,
    read: BTreeMap<File, Option<Arc<Level>>>,
}

impl<'a> Levels<'a> {
    fn new(beside: Vec<File>, roots: &[PathBuf], content: &'a Content) -> Self {
        Self {
            beside,
            builtin: files::builtin_levels(roots),
            content,
            read: BTreeMap::new(),
        }
    }

    fn find(
        &mut self,
        name: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Arc<Level>>, String> {
        let file = match builtin_name(name) {
            Some(name) => find(&self.builtin, name, &[".level.ron"], "built-in level")?,
            None => find(&self.beside, name, &LEVEL_ENDINGS, "level").map_err(|fault| {
                match find(&self.builtin, name, &[".level.ron"], "level") {
                    Ok(_) => format!("there is no `{name}.level.ron` beside this world; did you mean `{BUILTIN}{name}`?"),
                    Err(_) => format!("{fault} (a level is a `.level.ron` file beside the world)"),
                }
            })?,
        };
        let level = self.read.entry(file).or_insert_with_key(|file| {
            let source = diagnostics.keep(file.read())?;
            Level::read(&source, self.content, diagnostics).map(Arc::new)
        });
        Ok(level.clone())
    }
}
