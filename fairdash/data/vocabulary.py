"""What the names of columns suggest, in English and several other European languages.

No list is complete, so set-up prefers evidence in the values, and uses a name mostly to know when to ask.
"""

import re
import unicodedata


def words_in(name: str | None) -> list[str]:
    """The lower-case words of a column's name, however they are joined."""
    return re.findall(r"[^\W\d_]+", re.sub("([a-z])([A-Z])", r"\1 \2", name or "").lower())


def plain_words(name: str | None) -> list[str]:
    """As `words_in`, without accents."""
    letters = unicodedata.normalize("NFKD", name or "")
    return words_in("".join(letter for letter in letters if not unicodedata.combining(letter)))


class Words:
    """A list of words without accents. A `*` stands for any letters, as in `reject*`."""

    def __init__(self, *lines: str) -> None:
        self._match = re.compile("|".join(" ".join(lines).replace("*", r"\w*").split())).fullmatch

    def occur_in(self, name: str | None) -> bool:
        return any(map(self._match, plain_words(name)))

    def make_up(self, name: str | None) -> bool:
        """Whether the name has no other words."""
        words = plain_words(name)
        return bool(words) and all(map(self._match, words))


BENEFITS = Words(
    "approv* accept* admit* admission hire hired offer* promot* shortlist* interview* invit* callback grant*",
    "funded originated released pass passed repa[iy]* paid qualified eligible succe* graduated surviv* good",
    "retained creditworth* solvent",
    "genehmig* bewillig* eingestellt angenommen zugelassen befordert zusage bestanden zuruckgezahlt getilgt gut",
    "approuv* accord* embauch* admis* retenu* rembours* aprobad* aceptad* admitid* contratad* concedid* pagad*",
    "aprovad* approvat* assunt* goedgekeurd aangenomen toegekend terugbetaald",
)
HARMS = Words(
    "reject* den[iy]* declin* refus* flag* fraud* risk* default* delinquen* arrears late chargeoff charged bad",
    "recid* reoffend* rearrest* arrest* detain* detention jail* searched frisk* stopped convict* violen* suspen*",
    "terminat* fired dismiss* laid layoff* redundan* disciplin* expel* evict* foreclos* sanction* penal* block*",
    "ban banned blacklist* audited investigat* referral fail* dropout attrition churn* died death* mortality",
    "readmi* adverse priced subprime pd ineligible unqualified unsuccessful disapprov* unapproved disqualif*",
    "abgelehnt ablehn* absage* *ausfall* *risiko* gekundigt *kundigung entlassen betrug* verzug schlecht",
    "rejet* defaut* impaye* *risque* licenci[e]* rechaz* denegad* impago* mora moros* riesgo* despedid*",
    "rejeitad* recusad* negad* inadimpl* risco demitid* rifiut* respint* rischio licenziat* insolven*",
    "afgewezen geweigerd *risico* ontslagen wanbetal*",
)
CHARGES = Words(
    "premium* price* pricing fee fees charge charges surcharge* interest apr spread markup rent fare tariff* quote*",
    "fine fines bail sentence* penalt* wait* delay* deposit deductible debt tax taxes bill billed",
    "*pramie* *praemie* *preis *beitrag *zins* *gebuhr* miete prix prime tarif* taux frais loyer cotisation",
    "precio* prima tasa interes alquiler preco premio juros prezzo tasso premie prijs rente huur",
)
COSTS = Words("cost costs kosten cout coste costo custo")
"""A cost is a charge where the name says of what, but may also be what is spent on a person."""
BOUGHT = Words("loan* credit* insurance policy mortgage borrowing rental monthly annual")
PAY = Words("salary wage* pay earnings compensation bonus *gehalt *lohn salaire salario sueldo salaris")
STAGES = Words("stage step round phase")
BONUSES = Words("bonus bonuses")
DECISIONS = Words(
    "approved accepted admitted hired promoted shortlisted invited offered granted funded selected originated",
    "rejected denied declined refused flagged detained terminated fired dismissed callback",
    "genehmigt bewilligt eingestellt zugelassen abgelehnt approuve* accepte* embauche* refuse* aprobad* contratad*",
    "admitid* rechazad* denegad* aprovad* goedgekeurd aangenomen afgewezen",
)
OUTCOMES = Words(
    "label target outcome actual truth true y class repaid default defaulted recid* reoffended succeeded qualified",
    "graduated survived readmitted churn* attrition zuruckgezahlt ausfall defaut rembourse* impago",
)
NEGATIONS = Words("no not non never un nicht kein* pas sin nao niet")
PREDICTIONS = Words("pred* yhat hat forecast* estimat* classif* model vorhersage prognose prevision")

AGES = Words("age ages alter *alter edad idade eta leeftijd")
BIRTHS = Words("birth* *birth born dob geburt* naissance nacimiento")
SEXES = Words("sex gender geschlecht sexe sexo genre genero sesso geslacht")
RACES = Words("race ethnic* ethnie raza etnia raca rasse")
OTHER_ATTRIBUTES = Words(
    "disab* religio* nationalit* native citizen* marital pregnan* orientation veteran",
    "*behinder* staatsangehorigkeit familienstand handicap discapacidad nacionalidad*",
)
CODES = Words(
    "code codes cd id key zip* post*code postal country nationalit* region state county city branch site store",
    "job occupation department dept type category class race ethnic* religio* language",
    "*code *schlussel plz land abteilung codigo codice pays pais departement departamento",
)
QUANTITIES = Words(
    "age year* yrs month* week* day* hour* experience education tenure seniority income salary wage* pay amount",
    "balance score* count num n size height distance debt ratio rate percent* pct gain loss priors children",
    "*jahre *alter *stunden *einkommen *gehalt annees anciennete heures revenu* salaire anos edad horas ingreso*",
)
RANKS = Words("rank ranks ranking position place placing rang platz platzierung puesto posicion classement")
IDS = Words(
    "id ids uid uuid guid pid key mrn ssn nbr nr no num number ref account acct email mail username",
    "(person|applicant|candidate|customer|client|patient|user|employee|student|subject|case|cust|emp|member)id",
    "*nummer *nr numero matricule dni nif cpf",
)
PERSONS = Words(
    "person applicant candidate customer client patient user employee student subject participant member respondent",
    "borrower defendant kunde bewerber mitarbeiter paciente cliente candidat* empleado",
)
NOT_PERSONS = Words(
    "zip* post*code postal plz tract county city region state country area district branch site store office school",
    "job role position vacancy requisition posting department dept team unit manager of",
    "first last given firstname lastname surname vorname nachname prenom apellido",
)
NAMES = Words(
    "name first last given full firstname lastname fullname surname applicant candidate vorname prenom nom nombre"
)
SURNAMES = Words("surname lastname lname familyname last family")
AREAS = Words("zip* zcta* post*code postal tract")
PROBABILITIES = Words("bisg bifsg")
COUNTS = Words(
    "n count counts people persons freq frequency headcount anzahl personen effectif aantal cantidad"
)
COUNTED = Words(
    "n count* people persons freq* headcount number num no of total cases applicants applications employees",
    "borrowers candidates customers patients students anzahl personen falle bewerber effectif nombre personas aantal",
)
WEIGHTS = Words("*weight* *wgt* *wght* *wt wt* w pw *gewicht* poids peso* ponder* hochrechnung* expansion")
SAMPLING = Words(
    "survey* sampl* design pop* perwt pwgtp pweight stichprobe* hochrechnung* ponder* muestral amostral"
)

_GROUPS = Words(
    "non male female men women black white asian hispanic latino disabled amind hipac indian pacific islander"
)


def names_one_group(name: str) -> bool:
    """Whether the column is named only for a group, as in a table with one column for each."""
    return _GROUPS.make_up(name) and plain_words(name) != ["non"]


def mentions_group(name: str) -> bool:
    """Whether the column's name has a group or an attribute among its words, as "p_black" has."""
    return (
        names_attribute(name)
        or PROBABILITIES.occur_in(name)
        or _GROUPS.occur_in(name.lower().replace("non", ""))
    )


def names_attribute(name: str) -> bool:
    """Whether the name says that the column is a protected attribute."""
    return names_one_group(name) or any(
        words.occur_in(name) for words in (SEXES, RACES, AGES, OTHER_ATTRIBUTES)
    )
