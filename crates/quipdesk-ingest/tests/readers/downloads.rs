//! URLs, against a server on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread;

use flate2::{Compression, read::GzEncoder};
use quipdesk_ingest::{Cause, Limit, read_story};

/// Gives every request the same answer, and returns the server's `host:port`.
fn serve(head: &'static str, body: impl AsRef<[u8]> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let length = body.as_ref().len();
            let head =
                format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
            // The client hangs up on an answer that it refuses.
            let _ = stream.write_all(&[head.as_bytes(), body.as_ref()].concat());
        }
    });
    address
}

#[test]
fn a_url_stands_in_for_the_text() {
    let server = serve("200 OK", include_str!("fixtures/article.html"));
    let story = read_story(&format!(" http://ana:hunter2@{server}/otters\n")).unwrap();
    assert_eq!(story.headline, "Otters take over the town marina");
    assert_eq!(story.url, Some(format!("http://{server}/otters")));
}

#[test]
fn a_failure_names_the_address_but_not_its_credentials() {
    let server = serve("404 Not Found", "");
    let error = read_story(&format!("http://ana:hunter2@{server}/?token=abc")).unwrap_err();
    let expected = format!("http://{server}/?token=***: cannot fetch it: the server answered 404");
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_redirect_loop_ends() {
    let server = serve("302 Found\r\nLocation: /again", "");
    let error = read_story(&format!("http://{server}/")).unwrap_err();
    assert!(matches!(error.cause, Cause::Limit(Limit::Redirects)), "{error}");
}

#[test]
fn the_size_limit_counts_decompressed_bytes() {
    let mut bomb = Vec::new();
    let spaces = std::io::repeat(b' ').take(65 << 20);
    GzEncoder::new(spaces, Compression::fast()).read_to_end(&mut bomb).unwrap();
    let server = serve("200 OK\r\nContent-Encoding: gzip", bomb);
    let error = read_story(&format!("http://{server}/")).unwrap_err();
    assert!(matches!(error.cause, Cause::Limit(Limit::Document)), "{error}");
}
