//! Repairs Portuguese around a swapped noun: determiners, contractions, adjectives and its verb.

use crate::{Gender, Inflection, Language, Morph, Number, Person, Pos, rewrite::Piece};

/// Masculine and feminine singular, then plural.
#[rustfmt::skip]
const DETERMINERS: [[&str; 4]; 31] = [
    ["o", "a", "os", "as"], ["um", "uma", "uns", "umas"],
    ["ao", "à", "aos", "às"], ["do", "da", "dos", "das"], ["no", "na", "nos", "nas"],
    ["pelo", "pela", "pelos", "pelas"], ["pro", "pra", "pros", "pras"],
    ["num", "numa", "nuns", "numas"], ["dum", "duma", "duns", "dumas"],
    ["este", "esta", "estes", "estas"], ["deste", "desta", "destes", "destas"],
    ["neste", "nesta", "nestes", "nestas"], ["esse", "essa", "esses", "essas"],
    ["desse", "dessa", "desses", "dessas"], ["nesse", "nessa", "nesses", "nessas"],
    ["aquele", "aquela", "aqueles", "aquelas"], ["daquele", "daquela", "daqueles", "daquelas"],
    ["meu", "minha", "meus", "minhas"], ["teu", "tua", "teus", "tuas"], ["seu", "sua", "seus", "suas"],
    ["nosso", "nossa", "nossos", "nossas"], ["todo", "toda", "todos", "todas"],
    ["outro", "outra", "outros", "outras"], ["muito", "muita", "muitos", "muitas"],
    ["pouco", "pouca", "poucos", "poucas"], ["tanto", "tanta", "tantos", "tantas"],
    ["algum", "alguma", "alguns", "algumas"], ["nenhum", "nenhuma", "nenhuns", "nenhumas"],
    ["meio", "meia", "meios", "meias"], ["bom", "boa", "bons", "boas"], ["mau", "má", "maus", "más"],
];
const TWO: [&str; 4] = ["dois", "duas", "dois", "duas"];
const SIR: [&str; 4] = ["senhor", "senhora", "senhores", "senhoras"];
const COPULAS: [&str; 5] = ["ser", "estar", "ficar", "parecer", "andar"];

pub fn repair(language: &Language, pieces: &mut [Piece], noun: usize, old: Morph) {
    let new = pieces[noun].morph;
    if pieces[noun].tag.is_nominal() && (new.gender, new.number) != (old.gender, old.number) {
        let agreement = Agreement { language, old, new };
        let is_subject = agreement.repair_before(&mut pieces[..noun]);
        agreement.repair_after(&mut pieces[noun + 1..], is_subject);
    }
}

/// The features that a noun's dependants had, and those they need.
struct Agreement<'a> {
    language: &'a Language,
    old: Morph,
    new: Morph,
}

impl Agreement<'_> {
    /// Repairs the start of the noun phrase, and says whether it could be a subject.
    fn repair_before(&self, pieces: &mut [Piece]) -> bool {
        for piece in pieces.iter_mut().rev() {
            match piece.tag {
                // The preposition "a" is spelt like the article.
                Pos::Adp if matches!(piece.text.as_str(), "a" | "pra") => return false,
                Pos::Adp => {
                    self.repair_determiner(piece);
                    return false;
                }
                Pos::Det | Pos::Num => _ = self.repair_determiner(piece),
                Pos::Adj => self.repair_adjective(piece),
                Pos::Noun if SIR.contains(&piece.text.as_str()) => {
                    _ = self.repair_determiner(piece)
                }
                tag => return !tag.is_verbal(),
            }
        }
        true
    }

    fn repair_after(&self, pieces: &mut [Piece], is_subject: bool) {
        for piece in pieces {
            match piece.tag {
                Pos::Adv => {}
                Pos::Pron if matches!(piece.text.as_str(), "que" | "se") => {}
                Pos::Adj => self.repair_adjective(piece),
                Pos::Verb if piece.morph.inflection == Inflection::Participle => {
                    self.repair_adjective(piece)
                }
                Pos::Verb | Pos::Aux if is_subject && piece.morph.inflection.is_finite() => {
                    let is_copula = self
                        .language
                        .readings(&piece.text)
                        .any(|verb| COPULAS.contains(&verb.lemma.as_str()));
                    if piece.morph.person == Person::Third && piece.morph.number == self.old.number
                    {
                        self.inflect(piece);
                    }
                    if !is_copula {
                        return;
                    }
                }
                _ => return,
            }
        }
    }

    fn repair_determiner(&self, piece: &mut Piece) -> bool {
        let found = DETERMINERS.iter().chain([&TWO, &SIR]).find_map(|forms| {
            forms.iter().position(|form| *form == piece.text).map(|column| (forms, column))
        });
        let Some((forms, column)) = found else { return false };
        let feminine = if self.new.gender == Gender::Any {
            column % 2 == 1
        } else {
            self.new.gender == Gender::Feminine
        };
        let plural = if self.new.number == Number::Any {
            column >= 2
        } else {
            self.new.number == Number::Plural
        };
        piece.text = forms[usize::from(feminine) + 2 * usize::from(plural)].into();
        true
    }

    /// An adjective that did not agree with the old noun belongs to another one.
    fn repair_adjective(&self, piece: &mut Piece) {
        let agreed = piece.morph.agrees(Morph { inflection: piece.morph.inflection, ..self.old });
        if agreed && !self.repair_determiner(piece) {
            self.inflect(piece);
        }
    }

    fn inflect(&self, piece: &mut Piece) {
        let mut target = piece.morph;
        if self.new.gender != Gender::Any && !target.inflection.is_finite() {
            target.gender = self.new.gender;
        }
        if self.new.number != Number::Any {
            target.number = self.new.number;
        }
        if !piece.morph.agrees(target) {
            piece.inflect(self.language, target);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Lang, Pos, rewrite::swapped};

    #[test]
    fn repairs_contractions_adjectives_and_verbs() {
        for (text, old, new, line) in [
            ("Dar a mão à palmatória", "palmatória", "governo", "Dar a mão ao governo"),
            (
                "O olho do dono engorda o cavalo",
                "dono",
                "banca",
                "O olho da banca engorda o cavalo",
            ),
            ("Gato escaldado tem medo", "gato", "empresa", "Empresa escaldada tem medo"),
            ("Um bom vinho é caro", "vinho", "casa", "Uma boa casa é cara"),
            ("O cão morde", "cão", "taxas", "As taxas mordem"),
            ("A casa do rei é bonita", "rei", "bancos", "A casa dos bancos é bonita"),
            ("Sim, senhor ministro", "ministro", "deputada", "Sim, senhora deputada"),
            ("Ter dois amores", "amores", "contas", "Ter duas contas"),
        ] {
            assert_eq!(swapped(Lang::Pt, text, old, new, Pos::Noun), line);
        }
    }
}
