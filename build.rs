//! Prepares what the program embeds.

fn main() {
    // These folders are embedded whole, so a file added to one must cause a rebuild.
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=levels");
    println!("cargo::rerun-if-changed=released");
    #[cfg(feature = "client")]
    copy_typeface();
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        embed_windows_icon();
    }
}

/// A toolchain with no resource compiler still builds the game, without its icon.
fn embed_windows_icon() {
    const ICON: &str = "packaging/barrowmarch.ico";

    println!("cargo::rerun-if-changed={ICON}");
    let mut resource = winresource::WindowsResource::new();
    resource
        .set_icon(ICON)
        .set("ProductName", "Barrowmarch")
        .set("FileDescription", "Barrowmarch");
    if let Err(error) = resource.compile() {
        println!("cargo::warning=the program gets no icon: {error}");
    }
}

/// Copies two weights of Libertinus Serif out of their crate, which would otherwise put all 9 MB of
/// its fonts into the program.
#[cfg(feature = "client")]
fn copy_typeface() {
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    for (name, index) in [("bold.otf", 1), ("semibold.otf", 4)] {
        let font = typst_assets::fonts().nth(index).expect("the crate has it");
        std::fs::write(out.join(name), font).expect("OUT_DIR can be written to");
    }
}
