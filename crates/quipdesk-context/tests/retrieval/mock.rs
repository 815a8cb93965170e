//! A web server on loopback that gives scripted answers.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use url::Url;

pub struct Mock {
    pub url: String,
    requests: Receiver<Request>,
}

pub struct Request {
    pub url: Url,
    headers: Vec<String>,
}

/// `head` is a status, and any headers after it.
pub fn answer(head: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

impl Mock {
    /// Gives each answer once, in order, and then stops listening.
    pub fn new(answers: impl Into<Vec<String>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (base, answers, (sender, requests)) = (url.clone(), answers.into(), channel());
        thread::spawn(move || {
            for answer in answers {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let headers: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let url = format!("{base}{}", headers[0].split(' ').nth(1).unwrap());
                sender.send(Request { url: url.parse().unwrap(), headers }).unwrap();
                stream.write_all(answer.as_bytes()).unwrap();
            }
        });
        Self { url, requests }
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }
}

impl Request {
    pub fn parameter(&self, name: &str) -> String {
        let pair = self.url.query_pairs().find(|(key, _)| key == name);
        pair.map(|(_, value)| value.into()).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}
