//! From text as it was found to the text of a story.

mod article;
mod date;
mod debris;
mod markup;
mod unicode;
mod wikitext;

pub(crate) use article::Article;
pub(crate) use date::WrittenDate;
pub use date::{DateOrder, parse_date};
pub(crate) use debris::Outlet;
pub(crate) use markup::parse_html;
pub use unicode::fold;
pub(crate) use unicode::normalize;
pub(crate) use wikitext::wiki_prose;
