//! Just enough HTTP, with one request to a connection.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
};

use serde_json::Value;

pub struct Request {
    pub method: String,
    pub path: String,
    query: String,
    headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    /// `None` if the client died halfway.
    pub fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let first = lines.next()?;
        let mut words = first.split(' ');
        let (method, target) = (words.next()?.into(), words.next()?);
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let mut headers = HashMap::<_, String>::new();
        while let Some((name, value)) = lines.next()?.split_once(": ") {
            headers.insert(name.to_lowercase(), value.into());
        }
        let mut body = vec![0; headers.get("content-length").map_or(Ok(0), |n| n.parse()).ok()?];
        reader.read_exact(&mut body).ok()?;
        Some(Self { method, path: path.into(), query: query.into(), headers, body })
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn bearer(&self) -> &str {
        self.header("authorization").strip_prefix("Bearer ").unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        let mut parameters = self.query.split('&').filter_map(|pair| pair.split_once('='));
        parameters.find(|&(key, _)| key == name)?.1.parse().ok()
    }

    pub fn json(&self) -> Result<Value, &'static str> {
        super::require(self.header("content-type") == "application/json", "not labelled as JSON")?;
        serde_json::from_slice(&self.body).or(Err("not JSON"))
    }
}

pub struct Response {
    pub status: u16,
    pub headers: String,
    pub body: String,
}

impl Response {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: String::new(), body: String::new() }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self { body: body.to_string(), ..Self::empty(status) }
    }

    pub fn with(self, name: &str, value: impl std::fmt::Display) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    pub fn write(self, mut stream: &TcpStream) {
        let length = self.body.len();
        let Self { status, headers, body } =
            self.with("content-length", length).with("connection", "close");
        // The client may have been killed.
        _ = stream.write_all(format!("HTTP/1.1 {status} Mock\r\n{headers}\r\n{body}").as_bytes());
    }
}
