//! The links that open the page, for the terminal.

use std::net::{IpAddr, SocketAddr};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::access::Access;

/// A link for each address of this computer that `bound` covers. One with a token has a QR code.
pub(super) fn text(bound: SocketAddr, access: &Access) -> anyhow::Result<String> {
    let hosts = match &*access.host_name {
        "" => {
            addresses(bound.ip())?.map(|ip| SocketAddr::new(ip, bound.port()).to_string()).collect()
        }
        name => vec![format!("{name}:{}", bound.port())],
    };
    let mut text = String::new();
    for host in hosts {
        text += &format!("To watch on a projector: http://{host}/#projector\n");
        let Some(token) = &access.token else {
            text += &format!("To control the robots: http://{host}/\n");
            continue;
        };
        let link = format!("http://{host}/#token={token}");
        // Most terminals write light on dark, so the blocks are the code's light part.
        let code = QrCode::new(&link).map_err(anyhow::Error::msg)?;
        let mut drawing = code.render();
        drawing.dark_color(Dense1x2::Light).light_color(Dense1x2::Dark);
        text +=
            &format!("To control the robots (keep it to yourself): {link}\n{}\n", drawing.build());
    }
    Ok(text)
}

/// 0.0.0.0 and :: stand for all addresses, of which a phone needs one that is not the loopback's.
fn addresses(bound: IpAddr) -> anyhow::Result<impl Iterator<Item = IpAddr>> {
    let mut found = vec![bound];
    if bound.is_unspecified() {
        found = if_addrs::get_if_addrs()?.iter().map(if_addrs::Interface::ip).collect();
        found.retain(|ip| ip.is_ipv4() == bound.is_ipv4());
        if found.iter().any(|ip| !ip.is_loopback()) {
            found.retain(|ip| !ip.is_loopback());
        }
    }
    Ok(found.into_iter())
}
