//! The load benchmark: the API under 32 clients, against the batch command on the same stories.

#![cfg(target_os = "linux")]

use std::{
    fs,
    process::Stdio,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Instant,
};

use serde_json::json;

use crate::served::{Served, WORDPLAY, quipdesk};

const CLIENTS: usize = 32;
const ROUNDS: usize = 5;

/// Every combination of these makes 1,728 different headlines.
const PARTS: [&str; 3] = [
    "Airlines,Farmers,Banks,Teachers,Bakers,Scientists,Councils,Brewers,Museums,Builders,Chefs,Fans",
    "raise,cut,question,welcome,delay,defend,review,scrap,double,freeze,unveil,rethink",
    "baggage fees,milk prices,interest rates,summer holidays,bread sales,a moon mission,\
     parking charges,the beer tax,ticket prices,housing plans,the lunch menu,a stadium deal",
];

fn headlines() -> Vec<String> {
    PARTS.iter().fold(vec![String::new()], |starts, part| {
        let extend = |start| part.split(',').map(move |next| format!("{start} {next}"));
        starts.iter().flat_map(extend).collect()
    })
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn serve_all(served: &Served, headlines: &[String]) {
    let next = AtomicUsize::new(0);
    let client = || {
        while let Some(text) = headlines.get(next.fetch_add(1, Ordering::Relaxed)) {
            let answer = served.post(WORDPLAY, json!({"text": text, "allow_sensitive": true}));
            assert_eq!(answer.status, 200, "{text}: {}", answer.text);
        }
    };
    thread::scope(|scope| (0..CLIENTS).for_each(|_| drop(scope.spawn(client))));
}

fn resident_megabytes(served: &Served) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", served.process.0.id())).unwrap();
    let row = status.lines().find_map(|row| row.strip_prefix("VmRSS:")).unwrap();
    row.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

#[test]
#[ignore = "a benchmark, which needs a release build and an idle machine"]
fn the_api_keeps_up_with_the_batch_command() {
    let (served, headlines) = (Served::start(), headlines());
    let input = served.home.path().join("headlines.txt");
    fs::write(&input, headlines.join("\n")).unwrap();
    let mut batch = quipdesk(served.home.path());
    batch.args(["--allow-sensitive", "--format", "jsonl", "--input"]).arg(input);
    batch.stdout(Stdio::null());

    let rate = |seconds| headlines.len() as f64 / seconds;
    let (mut shares, mut memory) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let batch = rate(seconds(|| assert!(batch.status().unwrap().success())));
        let api = rate(seconds(|| serve_all(&served, &headlines)));
        let megabytes = resident_megabytes(&served);
        println!("batch {batch:.0} stories/s, API {api:.0} stories/s, {megabytes:.1} MB resident");
        shares.push(api / batch);
        memory.push(megabytes);
    }
    shares.sort_by(f64::total_cmp);
    let median = shares[ROUNDS / 2];
    println!("the API holds a median {:.0}% of the batch throughput", median * 100.0);
    assert!(median >= 0.8);
    assert!(memory[ROUNDS - 1] < memory[0] * 1.1, "{memory:?}");
}
