//! The address at which the user's own proxy or tunnel shows the page.

use std::str::FromStr;

use axum::http::Uri;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use taskflow_project::schema::InvalidText;

/// An `https` address with no path.
#[derive(Debug, Clone)]
pub struct PublicAddress {
    /// As a browser sends it in `Host`.
    pub(crate) host: String,
}

impl PublicAddress {
    pub(crate) fn origin(&self) -> String {
        format!("https://{}", self.host)
    }

    /// `url` as lines of blocks, light on dark, for a phone's camera.
    pub fn qr_code(url: &str) -> Option<String> {
        let code = QrCode::with_error_correction_level(url, EcLevel::L).ok()?;
        Some(code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build())
    }
}

impl FromStr for PublicAddress {
    type Err = InvalidText;

    fn from_str(text: &str) -> Result<Self, InvalidText> {
        let uri = text.trim().to_lowercase().parse::<Uri>().ok();
        let uri = uri.filter(|it| {
            it.scheme_str() == Some("https") && it.path() == "/" && it.query().is_none()
        });
        let host = uri.as_ref().and_then(Uri::authority).map(|it| it.as_str());
        let host = host.filter(|host| !host.contains('@')).ok_or_else(|| {
            let rule =
                "`https://` and a host's name, with no path, as in https://tasks.example.com";
            InvalidText::new(text, "address", rule)
        })?;
        Ok(Self { host: host.strip_suffix(":443").unwrap_or(host).to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_https_host_is_an_address() {
        let origin = |text: &str| text.parse::<PublicAddress>().ok().map(|it| it.origin());
        assert_eq!(origin("HTTPS://Tasks.example:443/").unwrap(), "https://tasks.example");
        assert_eq!(origin("https://a.example:8443").unwrap(), "https://a.example:8443");
        for text in ["http://a.example", "a.example", "https://a.example/b", "https://me@a", ""] {
            assert_eq!(origin(text), None, "{text}");
        }
    }
}
