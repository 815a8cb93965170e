//! The commands that use pretrained models. Those that download one are ignored by default.

use crate::{AIRLINES, User, field, text};

#[test]
fn a_missing_model_is_named_and_nothing_is_fetched_offline() {
    let user = User::new();
    for (args, model) in
        [(&["summarize", AIRLINES][..], "t5-small"), (&[AIRLINES, "-m", "encoder"], "MiniLM")]
    {
        let output = user
            .command(args)
            .env("HF_HUB_CACHE", user.path("hub"))
            .env("HF_HUB_OFFLINE", "1")
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(2) && text(&output.stderr).contains(model),
            "{output:?}"
        );
    }
    user.is_refused(&[AIRLINES, "--encoder", "any"], 2, "--method encoder");
}

#[test]
fn models_are_listed_and_removed() {
    let user = User::new();
    std::fs::create_dir_all(user.path("hub/models--press--tiny/blobs")).unwrap();
    user.save("hub/models--press--tiny/blobs/part", [0; 2000]);
    let models = |args: &[&str]| {
        user.command(&[&["models"], args].concat())
            .env("HF_HUB_CACHE", user.path("hub"))
            .output()
            .unwrap()
            .stdout
    };
    assert_eq!(text(&models(&[])).trim(), "2.00 kB  press/tiny  (incomplete)");
    assert_eq!(text(&models(&["remove", "press/tiny"])), "freed 2.00 kB\n");
    assert_eq!(text(&models(&["list"])), "");
}

#[test]
#[ignore = "downloads a model"]
fn the_encoder_recommends_by_meaning_and_keeps_the_banks_embeddings() {
    let user = User::new();
    user.save(
        "own.txt",
        "Every dog has its day\nWhat goes up must come down\nThe plane truth about flying\n",
    );
    let call = [AIRLINES, "-m", "encoder", "--expressions", "own.txt"];
    let first = user.reports(&call);
    assert_eq!(field("text", &first[0])[0], "The plane truth about flying");
    assert_eq!(user.reports(&call), first);
    assert_eq!(user.path("home/embeddings").read_dir().unwrap().count(), 1);
    let adapted = user.field(
        "method",
        &[AIRLINES, "-m", "substitution", "--select", "encoder", "--expressions", "own.txt"],
    );
    assert_eq!(adapted[0], "substitution");
}

#[test]
#[ignore = "downloads a model"]
fn a_summary_is_shorter_than_its_article_and_on_its_subject() {
    let article = "Town gets a bridge\n\nThe council voted on Monday to build a footbridge over the river, ending a \
        dispute that has lasted eleven years. The bridge will cost four million pounds and open next spring. \
        Shopkeepers on the east bank had campaigned for it, saying that the ferry was too slow. Anglers \
        objected that the piers would disturb the trout. The mayor said that work would begin in June, and \
        that the ferry would keep running until the bridge was ready.";
    let report = &User::new().reports(&["summarize", article])[0];
    let summary = report["summary"].as_str().unwrap();
    assert!(summary.contains("bridge") && summary.len() < article.len() * 2 / 3, "{summary}");
}
