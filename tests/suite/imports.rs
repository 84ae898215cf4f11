//! No files import in a circle, and a folder imports only from the layers below it.
//!
//! A file imports another if it names an item that the other defines, in a `use` or in any other
//! path. A re-export is an import too, but it does not hide where the item is defined. Declaring a
//! module is not an import, and test-only code is left out. Method calls name no file, so they are
//! not seen.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// The top-level modules, lowest first. Each imports only from those before it.
const LAYERS: &[&str] = &[
    "error",
    "geometry",
    "def",
    "cook",
    "gpu",
    "shaders",
    "solver",
    "world",
    "scene",
    "simulation",
    "render",
    "export",
    "bench",
    "bridge",
    "viewer",
    "cli",
];
/// The lowest layer that may know that scenes are written in TOML.
const FIRST_WITH_TOML: &str = "scene";

/// The segments of a path. A module is known by its path from the crate's root.
type Path = Vec<String>;

#[derive(Default)]
struct Module {
    /// Relative to `src`.
    file: String,
    /// The names of the items that it defines, other than modules.
    items: BTreeSet<String>,
    /// Each name that a `use` brings in, and the path that it stands for.
    aliases: Vec<(String, Path)>,
    /// What stands before the `::*` of each glob import.
    globs: Vec<Path>,
    /// Every path in its code, as written.
    mentions: BTreeSet<Path>,
}

/// What a path leads to.
enum Target {
    Module(Path),
    /// An item that is defined in this module.
    ItemOf(Path),
    OtherCrate,
}

/// For each file, the files that it imports, each with one path that it does so by.
type Imports<'a> = BTreeMap<&'a str, BTreeMap<&'a str, String>>;

struct Crate(BTreeMap<Path, Module>);

impl Crate {
    /// Parses `lib.rs` and the modules under it. `read` gives the text of a file, if there is one.
    fn parse(read: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut parser = Parser { read, modules: BTreeMap::new(), here: Path::new() };
        parser.parse_file(&["lib.rs".into()]);
        Self(parser.modules)
    }

    /// What `name` means in a module. A module and a function can share a name, so there may be several.
    /// `pending` holds the look-ups that led here, because globs may import each other.
    fn look_up(&self, at: &Path, name: &str, pending: &[(&Path, &str)]) -> Vec<Target> {
        match name {
            "crate" => return vec![Target::Module(Path::new())],
            "self" => return vec![Target::Module(at.clone())],
            "super" => return vec![Target::Module(at[..at.len() - 1].to_vec())],
            _ if pending.contains(&(at, name)) => return Vec::new(),
            _ => {}
        }
        let pending = [pending, &[(at, name)]].concat();
        let module = &self.0[at];
        let mut found = Vec::new();
        let child = [&at[..], &[name.into()]].concat();
        if self.0.contains_key(&child) {
            found.push(Target::Module(child));
        }
        if module.items.contains(name) {
            found.push(Target::ItemOf(at.clone()));
        }
        for (_, path) in module.aliases.iter().filter(|(alias, _)| alias == name) {
            found.extend(self.resolve(at, path, &pending));
        }
        if found.is_empty() {
            for target in module.globs.iter().flat_map(|glob| self.resolve(at, glob, &pending)) {
                if let Target::Module(source) = target {
                    found.extend(self.look_up(&source, name, &pending));
                }
            }
        }
        found
    }

    /// Where a path that is written in the module `at` leads.
    fn resolve(&self, at: &Path, path: &[String], pending: &[(&Path, &str)]) -> Vec<Target> {
        let mut targets = self.look_up(at, &path[0], pending);
        if targets.is_empty() {
            return vec![Target::OtherCrate];
        }
        for name in &path[1..] {
            // Past an item, the rest of the path is its variant or its function.
            let Some(module) = targets.iter().find_map(Target::module).cloned() else { break };
            targets = self.look_up(&module, name, pending);
            if targets.is_empty() {
                // Only a macro can have defined it.
                targets.push(Target::ItemOf(module));
            }
        }
        targets
    }

    fn imports(&self) -> Imports<'_> {
        let mut imports = Imports::new();
        for (at, module) in &self.0 {
            for path in &module.mentions {
                for target in self.resolve(at, path, &[]) {
                    let source = match target {
                        Target::ItemOf(source) => &self.0[&source],
                        Target::Module(source) if module.globs.contains(path) => &self.0[&source],
                        Target::Module(_) | Target::OtherCrate => continue,
                    };
                    if source.file != module.file {
                        imports.entry(&module.file).or_default().insert(&source.file, path.join("::"));
                    }
                }
            }
        }
        imports
    }

    /// The shortest circle through each file that is in one, spelled out.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let circles: BTreeSet<_> = imports.keys().filter_map(|file| shortest_circle(&imports, file)).collect();
        let spell = |circle: &Vec<&str>| {
            let steps = circle.iter().zip(circle.iter().cycle().skip(1));
            let steps = steps.map(|(from, to)| format!("{from} imports {} from {to}", imports[from][to]));
            steps.collect::<Vec<_>>().join(",\n  ")
        };
        circles.iter().map(spell).collect()
    }

    /// Every import from a higher layer, and every use of TOML too low down.
    fn layering_faults(&self) -> Vec<String> {
        let layer = |file: &str| LAYERS.iter().position(|layer| *layer == folder(file));
        let mut faults = Vec::new();
        for (_, Module { file, mentions, .. }) in self.0.iter().filter(|(at, _)| !at.is_empty()) {
            if layer(file).is_none() {
                faults.push(format!("{file} is in no layer; give its folder a place in LAYERS"));
            } else if layer(file) < layer(FIRST_WITH_TOML) && mentions.iter().any(|path| path[0] == "toml_edit") {
                faults.push(format!("{file} names toml_edit, below {FIRST_WITH_TOML}"));
            }
        }
        for (file, sources) in self.imports() {
            for (source, path) in sources {
                if layer(file).is_some() && layer(file) < layer(source) {
                    faults.push(format!("{file} imports {path} from {source}, which is in a higher layer"));
                }
            }
        }
        faults
    }
}

impl Target {
    fn module(&self) -> Option<&Path> {
        if let Self::Module(path) = self { Some(path) } else { None }
    }
}

/// The top-level module that a file belongs to.
fn folder(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

/// Searches breadth first. The circle starts at its first file by name, so that equal ones compare equal.
fn shortest_circle<'a>(imports: &Imports<'a>, start: &'a str) -> Option<Vec<&'a str>> {
    let mut trails = VecDeque::from([vec![start]]);
    let mut seen = BTreeSet::new();
    while let Some(mut trail) = trails.pop_front() {
        for &next in imports.get(trail[trail.len() - 1]).into_iter().flat_map(BTreeMap::keys) {
            if next == start {
                let first = (0..trail.len()).min_by_key(|&place| trail[place])?;
                trail.rotate_left(first);
                return Some(trail);
            }
            if seen.insert(next) {
                trails.push_back([&trail[..], &[next]].concat());
            }
        }
    }
    None
}

struct Parser<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<Path, Module>,
    /// The module that is being read.
    here: Path,
}

impl Parser<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.here.clone()).or_default()
    }

    /// Reads the present module from the first of these files that exists.
    fn parse_file(&mut self, candidates: &[String]) {
        let found = candidates.iter().find_map(|file| Some((file, (self.read)(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("none of {candidates:?} exists"));
        self.module().file = file.clone();
        self.visit_file(&syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}")));
    }

    fn add_use(&mut self, mut path: Path, tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            syn::UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree)),
            syn::UseTree::Glob(_) => {
                self.module().mentions.insert(path.clone());
                return self.module().globs.push(path);
            }
            syn::UseTree::Name(leaf) => (&leaf.ident, None),
            syn::UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if name != "self" {
            path.push(name.to_string());
        }
        self.module().mentions.insert(path.clone());
        self.module().aliases.push((alias.unwrap_or_else(|| path[path.len() - 1].clone()), path));
    }

    /// Finds the paths in a macro's tokens, which syn does not parse.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut paths: Vec<Path> = Vec::new();
        // How many colons have followed the last word, or `None` once anything else has.
        let mut colons = None;
        for token in tokens {
            colons = match token {
                TokenTree::Ident(word) => {
                    match paths.last_mut().filter(|_| colons == Some(2)) {
                        Some(path) => path.push(word.to_string()),
                        None => paths.push(vec![word.to_string()]),
                    }
                    Some(0)
                }
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons.map(|count| count + 1),
                TokenTree::Group(group) => {
                    self.add_tokens(group.stream());
                    None
                }
                TokenTree::Punct(_) | TokenTree::Literal(_) => None,
            };
        }
        self.module().mentions.extend(paths);
    }
}

impl<'ast> Visit<'ast> for Parser<'_> {
    fn visit_item(&mut self, item: &'ast syn::Item) {
        use syn::Item;
        let (attributes, name) = match item {
            Item::Const(item) => (&item.attrs, Some(&item.ident)),
            Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
            Item::Static(item) => (&item.attrs, Some(&item.ident)),
            Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            Item::Type(item) => (&item.attrs, Some(&item.ident)),
            Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
            Item::Impl(item) => (&item.attrs, None),
            Item::Mod(item) => (&item.attrs, None),
            Item::Use(item) => (&item.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if !is_test_only(attributes) {
            self.module().items.extend(name.map(ToString::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, function: &'ast syn::ImplItemFn) {
        if !is_test_only(&function.attrs) {
            visit::visit_impl_item_fn(self, function);
        }
    }

    fn visit_item_mod(&mut self, item: &'ast syn::ItemMod) {
        let outer_file = self.module().file.clone();
        self.here.push(item.ident.to_string());
        if let Some((_, items)) = &item.content {
            self.module().file = outer_file;
            items.iter().for_each(|item| self.visit_item(item));
        } else {
            let stem = self.here.join("/");
            self.parse_file(&[format!("{stem}.rs"), format!("{stem}/mod.rs")]);
        }
        self.here.pop();
    }

    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.add_use(Path::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.module().mentions.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }
}

/// Whether there is a `#[cfg(test)]` or a `#[cfg(all(test, ...))]`.
fn is_test_only(attributes: &[syn::Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident("cfg")).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        ["test", "doctest"].contains(&condition.as_str()) || condition.starts_with("all(test,")
    })
}

fn wobble() -> Crate {
    let src = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    Crate::parse(&|file| std::fs::read_to_string(src.join(file)).ok())
}

fn planted(files: &[(&str, &str)]) -> Crate {
    Crate::parse(&|wanted| files.iter().find(|(file, _)| *file == wanted).map(|(_, text)| text.to_string()))
}

#[test]
fn no_files_import_in_a_circle() {
    let circles = wobble().circles();
    assert!(circles.is_empty(), "move an item so that these open:\n\n{}\n", circles.join("\n\n"));
}

#[test]
fn a_folder_imports_only_from_the_layers_below_it() {
    let faults = wobble().layering_faults();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn a_planted_circle_is_found_through_re_exports_globs_and_macros() {
    let circles = |last_file| {
        let files = [
            ("lib.rs", "mod gpu; pub use gpu::A as Renamed;"),
            ("gpu/mod.rs", "mod a; mod b; mod c; pub use a::A; pub use b::*;"),
            ("gpu/a.rs", "use super::B; pub struct A(B);"),
            ("gpu/b.rs", "use super::c::{self}; pub struct B; fn f() { println!(\"{}\", c::name()); }"),
            ("gpu/c.rs", last_file),
        ];
        planted(&files).circles()
    };
    let spelled = "gpu/a.rs imports super::B from gpu/b.rs,\n  \
                   gpu/b.rs imports c::name from gpu/c.rs,\n  \
                   gpu/c.rs imports crate::Renamed::new from gpu/a.rs";
    assert_eq!(circles("pub fn name() { crate::Renamed::new(); }"), [spelled]);
    assert_eq!(circles("pub fn name() {} #[cfg(test)] mod tests { use crate::Renamed; }"), [""; 0]);
}

#[test]
fn planted_faults_in_the_layers_are_found() {
    let files = [
        ("lib.rs", "mod attic; mod cli; mod gpu;"),
        ("attic.rs", ""),
        ("cli.rs", "use toml_edit::Item; pub fn main() { crate::gpu::open(); }"),
        ("gpu.rs", "pub fn open(_: toml_edit::Item) { crate::cli::main(); }"),
    ];
    let faults = [
        "attic.rs is in no layer; give its folder a place in LAYERS",
        "gpu.rs names toml_edit, below scene",
        "gpu.rs imports crate::cli::main from cli.rs, which is in a higher layer",
    ];
    assert_eq!(planted(&files).layering_faults(), faults);
}
