//! Tells the open internet from this machine and the networks around it.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::LazyLock,
};

use axum::http::uri::Authority;
use ipnet::IpNet;

/// The blocks that IANA sets apart, from its registries of special-purpose addresses.
const RESERVED: [&str; 21] = [
    "0.0.0.0/8",       // this network
    "10.0.0.0/8",      // private
    "100.64.0.0/10",   // behind a carrier's NAT
    "127.0.0.0/8",     // loopback
    "169.254.0.0/16",  // link-local, where clouds keep their credentials
    "172.16.0.0/12",   // private
    "192.0.0.0/24",    // protocol assignments
    "192.0.2.0/24",    // documentation
    "192.88.99.0/24",  // 6to4 relays
    "192.168.0.0/16",  // private
    "198.18.0.0/15",   // benchmarking
    "198.51.100.0/24", // documentation
    "203.0.113.0/24",  // documentation
    "224.0.0.0/3",     // multicast, reserved and broadcast
    "::/3",            // below global unicast: loopback and embedded IPv4
    "2001::/23",       // protocol assignments, Teredo among them
    "2001:db8::/32",   // documentation
    "2002::/16",       // 6to4
    "3fff::/20",       // documentation
    "4000::/2",        // above global unicast
    "8000::/1",        // the same: unique local, link-local and multicast
];
const NAT64_PREFIX: [u16; 6] = [0x64, 0xff9b, 0, 0, 0, 0];

/// Whether an address is on the open internet.
pub fn is_public(address: IpAddr) -> bool {
    static BLOCKS: LazyLock<[IpNet; RESERVED.len()]> =
        LazyLock::new(|| RESERVED.map(|block| block.parse().expect("the blocks are valid")));
    let address = match address.to_canonical() {
        // On a network with only IPv6, this is how every IPv4 site is reached.
        IpAddr::V6(v6) if v6.segments().starts_with(&NAT64_PREFIX) => {
            Ipv4Addr::from_bits(v6.to_bits() as u32).into()
        }
        plain => plain,
    };
    !BLOCKS.iter().any(|block| block.contains(&address))
}

/// Whether the operator listed this host, with this port or with none.
pub fn is_listed(list: &[Authority], host: &str, port: Option<u16>) -> bool {
    list.iter().any(|entry| {
        entry.host().eq_ignore_ascii_case(host)
            && entry.port_u16().is_none_or(|listed| Some(listed) == port)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn misjudged(addresses: &str, public: bool) -> Vec<&str> {
        let is_wrong = |address: &&str| is_public(address.parse().unwrap()) != public;
        addresses.split_whitespace().filter(is_wrong).collect()
    }

    #[test]
    fn nearby_addresses_are_private_however_they_are_written() {
        let nearby = "0.0.0.0 127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1
            169.254.0.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1
            ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1::";
        assert_eq!(misjudged(nearby, false), [""; 0]);
    }

    #[test]
    fn the_addresses_beside_the_blocks_are_public() {
        let open = "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.128.0.0 223.255.255.255
            2001:200::1 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1";
        assert_eq!(misjudged(open, true), [""; 0]);
    }

    #[test]
    fn a_listed_port_narrows_an_entry() {
        let list = ["wire.test", "cms.test:8080"].map(Authority::from_static);
        assert!(is_listed(&list, "WIRE.test", Some(81)));
        assert!(is_listed(&list, "cms.test", Some(8080)));
        assert!(!is_listed(&list, "cms.test", Some(80)));
        assert!(!is_listed(&list, "a.wire.test", Some(80)));
    }
}
