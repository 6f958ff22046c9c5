//! `assets/` and `levels/` are embedded whole, so a file added to either must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=levels");
}
