//! What the desk keeps: starred lines and its own expressions. A change is answered with the whole
//! list, so that the page also learns of other people's.

use std::io;

use axum::{
    Json,
    extract::{Path, State},
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use quipdesk_ingest::{CsvWriter, printable};
use serde::Deserialize;

use super::Room;
use crate::{
    Expression,
    web::{
        problem::{Code, Problem},
        store::{Line, OwnExpression, Star},
    },
};

const LONGEST_LINE: usize = 500;

type List<T> = Result<Json<Vec<T>>, Problem>;

pub async fn stars(State(room): Room) -> List<Star> {
    room.with_store(|store| Ok(Json(store.stars()?))).await
}

pub async fn star(State(room): Room, Json(kept): Json<Line>) -> List<Star> {
    if kept.line.trim().is_empty() || kept.line.chars().count() > LONGEST_LINE {
        let limits = format!("a line has from 1 to {LONGEST_LINE} characters");
        return Err(Problem::invalid(limits).coded(Code::LineLength));
    }
    room.with_store(move |store| Ok(Json(store.star(&kept).and_then(|()| store.stars())?))).await
}

pub async fn unstar(State(room): Room, Path(id): Path<i64>) -> List<Star> {
    room.with_store(move |store| Ok(Json(store.unstar(id).and_then(|()| store.stars())?))).await
}

pub async fn export_stars(State(room): Room) -> Result<Response, Problem> {
    room.with_store(|store| {
        let rows = store.stars()?.into_iter().map(|Star { kept, starred_at, .. }| {
            let Line { line, style, headline, url, lang, source, why } = kept;
            [
                Some(line),
                Some(style.to_string()),
                Some(headline),
                url,
                lang,
                source,
                why,
                Some(starred_at),
            ]
            .map(Option::unwrap_or_default)
        });
        csv(["line", "style", "headline", "url", "lang", "source", "why", "starred_at"], rows)
            .map_err(Problem::internal)
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewExpression {
    text: String,
}

pub async fn expressions(State(room): Room) -> List<OwnExpression> {
    room.with_store(|store| Ok(Json(store.expressions()?))).await
}

pub async fn add_expression(
    State(room): Room,
    Json(new): Json<NewExpression>,
) -> List<OwnExpression> {
    let expression = Expression::new(&printable(&new.text)).map_err(crate::Error::from)?;
    room.change_expressions(move |store| store.add_expression(&expression.text)).await.map(Json)
}

pub async fn remove_expression(State(room): Room, Path(id): Path<i64>) -> List<OwnExpression> {
    room.change_expressions(move |store| store.remove_expression(id)).await.map(Json)
}

/// In the form that `--add-expressions` reads.
pub async fn export_expressions(State(room): Room) -> Result<Response, Problem> {
    room.with_store(|store| {
        let rows = store.expressions()?.into_iter().map(|own| [own.text]);
        csv(["text"], rows).map_err(Problem::internal)
    })
    .await
}

fn csv<const N: usize>(
    columns: [&str; N],
    mut rows: impl Iterator<Item = [String; N]>,
) -> io::Result<Response> {
    let mut writer = CsvWriter::new(Vec::new(), &[], &columns)?;
    rows.try_for_each(|row| writer.write_row(&[], &row))?;
    Ok(([(CONTENT_TYPE, "text/csv; charset=utf-8")], writer.into_inner()?).into_response())
}
