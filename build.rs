//! These folders are embedded whole, so a file added to one must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=levels");
    println!("cargo::rerun-if-changed=released");
}
