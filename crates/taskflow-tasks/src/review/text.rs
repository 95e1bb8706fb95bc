//! Bytes as text in which no difference is lost.

/// A byte that is not UTF-8 becomes the private character this far above its value.
const STRAY_BYTES: u32 = 0x10_FE00;

/// Unlike a lossy decoding, this keeps two different stray bytes different.
pub(super) fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        let strays = chunk.invalid().iter().map(|byte| STRAY_BYTES + u32::from(*byte));
        text.extend(strays.filter_map(char::from_u32));
    }
    text
}

/// What to show for a character that cannot be seen, or that reorders those around it.
pub(super) fn sign_for(character: char) -> Option<String> {
    match u32::from(character) {
        0x09 => None,
        0x0D => Some("CR".to_owned()),
        0xFEFF => Some("BOM".to_owned()),
        code @ (0..0x20 | 0x7F..=0xA0 | 0xAD | 0x61C | 0x200B..=0x200F | 0x2028..=0x202E)
        | code @ (0x2060..=0x2069 | 0xE_0000..=0xE_007F) => Some(format!("U+{code:04X}")),
        code => (code.checked_sub(STRAY_BYTES).filter(|byte| (0x80..=0xFF).contains(byte)))
            .map(|byte| format!("0x{byte:02X}")),
    }
}

/// `text` with each such character spelled out.
pub(super) fn spelled_out(text: &str) -> String {
    text.chars().map(|it| sign_for(it).map_or(it.into(), |sign| format!("<{sign}>"))).collect()
}
