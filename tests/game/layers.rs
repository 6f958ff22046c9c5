//! Modules are layers: each imports only from those before it, so none lies on a circle.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

use crate::in_project;

const CRATE_LAYERS: &[&str] = &[
    "step",
    "grid",
    "debug_draw",
    "content",
    "tactics",
    "ai",
    "site",
    "overworld",
    "campaign",
    "lint",
    "generator",
    "edit",
    "hosting",
    "client",
    "cli",
    "testing",
];

const CLIENT_LAYERS: &[&str] = &[
    "state",
    "graphics",
    "file_watcher",
    "input",
    "settings",
    "camera",
    "render",
    "audio",
    "widgets",
    "overworld",
    "battle",
    "editor",
    "session",
    "menus",
    "dev",
];

/// Collects the paths that a file names, each made absolute from the crate's root.
struct Imports {
    module: Vec<String>,
    paths: BTreeSet<Vec<String>>,
}

impl Imports {
    fn of(module: Vec<String>, source: &str) -> BTreeSet<Vec<String>> {
        let mut imports = Self {
            module,
            paths: BTreeSet::new(),
        };
        imports.visit_file(&syn::parse_file(source).unwrap());
        imports.paths
    }

    fn add(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|&name| name == "super").count();
        if path[0] == "crate" {
            self.paths.insert(path[1..].to_vec());
        } else if supers > 0 {
            let parent = &self.module[..self.module.len() - supers];
            self.paths.insert([parent, &path[supers..]].concat());
        }
    }

    fn add_tree(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.add(&with(&name.ident)),
            UseTree::Rename(rename) => self.add(&with(&rename.ident)),
            UseTree::Glob(_) => self.add(prefix),
            UseTree::Group(group) => group.items.iter().for_each(|it| self.add_tree(prefix, it)),
        }
    }
}

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|it| it.ident.to_string());
        self.add(&Vec::from_iter(names));
        visit::visit_path(self, path);
    }

    /// Tests drive the whole game, and so may import anything.
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            self.module.push(item.ident.to_string());
            visit::visit_item_mod(self, item);
            self.module.pop();
        }
    }

    /// A visibility such as `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Returns the module path and the text of each source file in `path`, leaving out tests.
fn sources(path: &Path, parent: &[String]) -> Vec<(Vec<String>, String)> {
    let name = path.file_stem().unwrap().to_str().unwrap();
    let mut module = parent.to_vec();
    module.extend((name != "mod").then(|| name.to_owned()));
    if name == "tests" {
        Vec::new()
    } else if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        entries
            .flat_map(|entry| sources(&entry.unwrap().path(), &module))
            .collect()
    } else if path.extension().is_some_and(|it| it == "rs") {
        vec![(module, fs::read_to_string(path).unwrap())]
    } else {
        Vec::new()
    }
}

/// Lists the imports, among the children of `parent`, that do not lead to an earlier layer. An item
/// of `parent` itself counts as above every layer, so a re-export cannot hide a circle.
fn upward_imports(
    files: &[(Vec<String>, String)],
    parent: &[&str],
    layers: &[&str],
) -> Vec<String> {
    let layer_of = |path: &[String]| {
        let is_inside = path.len() > parent.len() && path[..parent.len()] == *parent;
        is_inside.then(|| layers.iter().position(|&it| it == path[parent.len()]))
    };
    let mut faults = Vec::new();
    for (module, source) in files {
        let (Some(own), name) = (layer_of(module), module.join("::")) else {
            continue;
        };
        let own = own.unwrap_or_else(|| panic!("{name} is in no layer"));
        for path in Imports::of(module.clone(), source) {
            if layer_of(&path).is_some_and(|other| other.is_none_or(|other| other > own)) {
                faults.push(format!("{name} imports {}", path.join("::")));
            }
        }
    }
    faults
}

fn project_sources() -> Vec<(Vec<String>, String)> {
    let entries = fs::read_dir(in_project("src")).unwrap();
    let mut files: Vec<_> = entries
        .flat_map(|entry| sources(&entry.unwrap().path(), &[]))
        .collect();
    files.retain(|(module, _)| !["lib", "main"].contains(&module[0].as_str()));
    files
}

#[test]
fn each_top_level_module_imports_only_from_those_before_it() {
    assert_eq!(
        upward_imports(&project_sources(), &[], CRATE_LAYERS),
        [""; 0]
    );
}

#[test]
fn each_client_module_imports_only_from_those_before_it() {
    assert_eq!(
        upward_imports(&project_sources(), &["client"], CLIENT_LAYERS),
        [""; 0]
    );
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    let faults_in = |source: &str| {
        let module = ["client", "low", "file"].map(String::from).into();
        upward_imports(&[(module, source.into())], &["client"], &["low", "high"]).len()
    };
    for upward in [
        "use crate::client::{low::A, high::B};",
        "use super::super::high;",
        "use crate::client::Reexported;",
        "fn f() { crate::client::high::g() }",
        "mod inner { type A = Vec<super::super::super::high::B>; }",
    ] {
        assert_eq!(faults_in(upward), 1, "{upward}");
    }
    assert_eq!(
        faults_in("use super::sibling; mod tests { use crate::client::high; }"),
        0
    );
}
