//! Finding which frame of the Aseprite document each frame of an export shows.
//!
//! Tags, slices and cels count the document's frames, whatever the export left out, repeated or
//! reordered. Only the frames' names tell what it did, and they are read by one rule:
//!
//! > A name holds a title, and perhaps a layer, a tag and a number. The number counts from the
//! > start of that tag, or else of the document. Where the names say nothing, the position counts.
//!
//! | file | job |
//! |---|---|
//! | `labels` | taking the names apart |
//! | `numbering` | what the numbers count from |
//! | `documents` | which tags belong to which document, in an export of several |
//! | `place` | the rule itself |
//! | `older` | the versions whose tags count otherwise |

mod documents;
mod labels;
mod numbering;
mod older;
mod place;

pub(super) use older::restore_tag_frames;
pub(super) use place::place;
