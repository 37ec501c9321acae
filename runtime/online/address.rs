//! Rooms' names, and the addresses and links that lead to them.

use std::fmt;

/// With nothing that is taken for another letter when it is read out or typed.
const LETTERS: &[u8; 32] = b"23456789abcdefghjkmnpqrstuvwxyz0";
const LONGEST_NAME: usize = 64;

/// Knowing a room's name is all that lets a player in, so it has 80 random bits.
pub fn new_room_name() -> Result<String, String> {
    let mut bytes = [[0; 4]; 4];
    getrandom::fill(bytes.as_flattened_mut()).map_err(|cause| format!("the system has no random numbers: {cause}"))?;
    let letter = |byte: u8| char::from(LETTERS[usize::from(byte) % LETTERS.len()]);
    Ok(bytes.map(|group| String::from_iter(group.map(letter))).join("-"))
}

/// Gives it in lower case, so that a phone's capital letter leads to the same room.
pub fn check_room_name(name: &str) -> Result<String, String> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    match is_plain && (1..=LONGEST_NAME).contains(&name.len()) {
        true => Ok(name.to_ascii_lowercase()),
        false => Err(format!("a room's name is 1 to {LONGEST_NAME} letters, digits, '-' and '_'")),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RoomAddress {
    /// As in `wss://example.com/games`.
    pub server: String,
    pub room: String,
    /// How many the room is for. `None` takes it as it is, or makes one for two.
    pub players: Option<u8>,
    /// Whether the room must be there already.
    pub only_joins: bool,
}

impl RoomAddress {
    /// Reads `ws://HOST/ROOM`, a page's link, or just the name of a room on the cart's `server`. With no room it makes
    /// up a new one.
    pub fn parse(text: &str, server: Option<&str>) -> Result<Self, String> {
        let not_one = || {
            format!(
                "{text:?} is no room's address; write it like ws://127.0.0.1:8000/ROOM. A name alone needs a \
                 \"server\" in cart.json"
            )
        };
        let at = |server: &str, room, players| Ok(Self { server: server.into(), room, players, only_joins: false });
        if let Some(server) = server.filter(|_| !text.contains([':', '/'])) {
            return at(server, check_room_name(text.trim())?, None);
        }
        let (scheme, rest) = text.trim().split_once("://").ok_or_else(not_one)?;
        let (scheme, is_page) = match scheme.to_ascii_lowercase().as_str() {
            "ws" => ("ws", false),
            "wss" => ("wss", false),
            "http" => ("ws", true),
            "https" => ("wss", true),
            "file" if server.is_some() => ("", true),
            _ => return Err(not_one()),
        };
        let rest = rest.split('#').next().unwrap_or_default();
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let field = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        let (place, room) = match place.rsplit_once('/') {
            Some((folder, _)) if field("room").is_some() => (folder, field("room")),
            Some((folder, last)) => {
                (folder, Some(last).filter(|&last| !(last.is_empty() || is_page && last.contains('.'))))
            }
            None => (place, field("room")),
        };
        let players = field("players").map(Self::read_players).transpose()?;
        let room = room.map_or_else(new_room_name, check_room_name)?;
        // An exported page uses its cart's server. One from `console serve` uses that, and its links say so.
        match server.filter(|_| is_page && field("served").is_none()) {
            Some(server) => at(server, room, players),
            None if place.is_empty() || place.starts_with('/') => Err(not_one()),
            None => at(&format!("{scheme}://{place}"), room, players),
        }
    }

    pub fn read_players(text: &str) -> Result<u8, String> {
        let count = text.parse().ok().filter(|count| (2..=4).contains(count));
        count.ok_or_else(|| format!("a room is for 2, 3 or 4 players, not {text}"))
    }
}

impl fmt::Display for RoomAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.server, self.room)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_and_a_pages_link_lead_to_the_same_room() {
        let read = |text| RoomAddress::parse(text, None).map(|it| (it.to_string(), it.players));
        assert_eq!(read("ws://127.0.0.1:8000/Den"), Ok(("ws://127.0.0.1:8000/den".into(), None)));
        assert_eq!(read(" http://[::1]:8000/?room=den&players=3#x"), Ok(("ws://[::1]:8000/den".into(), Some(3))));
        assert_eq!(read("https://a.example/b/index.html?room=den"), Ok(("wss://a.example/b/den".into(), None)));
        for text in ["", "a.example/den", "ftp://a/b", "ws://", "ws:///den", "ws://a/d.n", "http://a/?players=5"] {
            assert!(read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_name_or_an_exported_pages_link_leads_to_the_carts_server() {
        let read = |text| RoomAddress::parse(text, Some("wss://rooms.example")).unwrap().to_string();
        let own = ["den", "https://pages.example/game/?room=den", "file:///home/game.html?room=den&players=2"];
        assert_eq!(own.map(read), ["wss://rooms.example/den"; 3]);
        assert_eq!(["ws://a:1/den", "http://a:1/?room=den&served=1"].map(read), ["ws://a:1/den"; 2]);
    }

    #[test]
    fn an_address_with_no_room_gets_a_new_one_each_time() {
        let [one, other] = ["ws://a:1", "ws://a:1/"].map(|text| RoomAddress::parse(text, None).unwrap());
        assert_eq!((&*one.server, &*other.server, one.room.len()), ("ws://a:1", "ws://a:1", 19));
        assert!(one.room != other.room && check_room_name(&one.room) == Ok(one.room.clone()));
        assert_eq!(std::collections::BTreeSet::from(*LETTERS).len(), 32);
    }
}
