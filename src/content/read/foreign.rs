//! Names the files of other programs that people try to open as levels, and says what to do
//! instead.

const MODEL: &str = "a glTF model; name it as a prop's `model` in a level";
const TILED: &str =
    "a Tiled map, which Barrowmarch does not import; draw its rows in a level's `map`";
const PICTURE: &str = "a picture; a level is text, and `barrowmarch new level NAME` writes one";
const DOCUMENT: &str = "a word processor's document; save it as plain text in UTF-8";

/// How each sort of file begins, a word that must come in it, and what it is. None can be RON of
/// the game's, and the first that fits is taken.
const SORTS: &[(&[u8], &str, &str)] = &[
    (b"glTF", "", MODEL),
    (b"{", "\"bufferViews\"", MODEL),
    (b"<", "<map ", TILED),
    (b"{", "\"tiledversion\"", TILED),
    (
        b"{",
        "\"LDtk",
        "an LDtk project, which Barrowmarch does not import; draw its rows in a level's `map`",
    ),
    (
        b"type octile",
        "",
        "a Moving AI map; put its rows in a level's `map`, with `#` for walls",
    ),
    (
        b"BLENDER",
        "",
        "a Blender file; export it as glTF, and name that as a prop's `model`",
    ),
    (b"\x89PNG", "", PICTURE),
    (b"\xff\xd8\xff", "", PICTURE),
    (b"{\\rtf", "", DOCUMENT),
    (b"PK\x03\x04", "word/", DOCUMENT),
    (b"PK\x03\x04", "opendocument", DOCUMENT),
    (
        b"PK\x03\x04",
        "",
        "a zip archive; end its name in `.zip`, or unpack it and open the folder",
    ),
    (b"%PDF", "", "a PDF document, and not RON"),
    (
        b"<",
        "<html",
        "a web page; download the file itself, and not the page that shows it",
    ),
    (
        b"<",
        "",
        "XML, and not RON; `barrowmarch new level NAME` writes a file to start from",
    ),
    (
        b"{",
        "",
        "JSON, and not RON, which has round brackets and no quotes on its field names: `(name: \"Ford\")`",
    ),
    (
        b"version https://git-lfs",
        "",
        "a Git LFS pointer; `git lfs pull` fetches the file itself",
    ),
];

/// Returns a message if the file, whose `bytes` read as `text`, is another program's.
pub(super) fn describe(bytes: &[u8], text: &str) -> Option<String> {
    let begins_with =
        |start| bytes.starts_with(start) || text.trim_start().as_bytes().starts_with(start);
    let (.., sort) = SORTS
        .iter()
        .find(|(start, word, _)| begins_with(start) && text.contains(word))?;
    Some(format!("this is {sort}"))
}
