//! Who may look at the page, and who may control the robots with it.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};

pub(super) struct Access {
    /// `None` where only this computer can connect.
    pub token: Option<String>,
    /// A name by which this computer is reached, or empty.
    pub host_name: String,
}

/// A launch gives each page that it starts the same token, as 32 hexadecimal digits.
fn given_token() -> Option<u128> {
    let digits = std::env::var("WOMPER_PAGE_TOKEN").ok().filter(|digits| digits.len() == 32)?;
    u128::from_str_radix(&digits, 16).ok()
}

impl Access {
    /// A `host_name` on the loopback address means a proxy, which lets others in.
    pub fn new(address: IpAddr, host_name: &str) -> Self {
        let is_private = address.is_loopback() && host_name.is_empty();
        // `rand`'s thread generator is a cryptographic one, seeded by the system.
        let token = || given_token().unwrap_or_else(rand::random);
        let token = (!is_private).then(|| format!("{:032x}", token()));
        Self { token, host_name: host_name.into() }
    }

    /// Refuses a request that another web site made a browser send. Such a site can point a name of
    /// its own at this computer, so `Host` must be ours too. `local` is the address that was dialled.
    pub fn check_source(&self, headers: &HeaderMap, local: IpAddr) -> Result<(), &'static str> {
        let text = |name| headers.get(name).map(HeaderValue::to_str).and_then(Result::ok);
        let host = text(HOST).unwrap_or_default();
        if !host.parse().is_ok_and(|host| self.is_ours(&host, local.to_canonical())) {
            return Err("unknown host: use the link that page_node prints, or set its host_name");
        }
        let origin = text(ORIGIN).and_then(|origin| origin.split_once("://"));
        if headers.contains_key(ORIGIN) && origin.is_none_or(|(_, origin)| origin != host) {
            return Err("requests from other web sites are refused");
        }
        Ok(())
    }

    pub fn may_control(&self, headers: &HeaderMap) -> bool {
        let Some(token) = &self.token else { return true };
        let given = headers.get(AUTHORIZATION).and_then(|h| h.as_bytes().strip_prefix(b"Bearer "));
        // Every byte is compared, so that the time taken does not tell how many are right.
        given.is_some_and(|given| {
            let differences = given.iter().zip(token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
            given.len() == token.len() && differences == 0
        })
    }

    fn is_ours(&self, host: &Authority, local: IpAddr) -> bool {
        let name = host.host();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address == local || address.is_loopback() && local.is_loopback() => true,
            _ if name.eq_ignore_ascii_case("localhost") => local.is_loopback(),
            _ => !name.is_empty() && name.eq_ignore_ascii_case(&self.host_name),
        }
    }
}
