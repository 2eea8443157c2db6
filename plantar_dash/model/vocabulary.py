"""The words by which a sheet's column is judged, in lower case and without accents. See model/identifying.py."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# English, German, French, Spanish, Italian, Portuguese and Dutch. A stem may stand anywhere in a word.
IDENTIFYING_STEMS = re.compile(
    r"name|nombre(?! d)|apellido|prenom|cognome|sobrenome|naam|initialen|initiales|iniciales|iniziali"
    r"|birth|geburt|geboren|jahrgang|naissance|nacimiento|nascita|nascimento|geboorte"
    r"|ad+res|anschrift|street|strasse|straat|direccion|domicil|indirizzo|endereco|wohnort|woonplaats|residen"
    r"|(post|zip|area) ?code|postal|postleitzahl|hausn"
    r"|phone|telef|celular|cellulare|email|courriel|correo|contact(?! ?(area|time))|kontakt(?!flache|zeit)"
    r"|insur|versicher|passport|fiscale|securite sociale|social security|identif|nummer|dossier"
    r"|(record|hospital|patient|case|chart|file|room|bed|house) ?(no|num|id|number)\b"
    r"|nazwisk|urodz|miejscowo|pocztow|jmeno|prijmeni|narozen|rodne cislo|bydlist"
    r"|фамили|отчеств|рожден|адрес|телефон|паспорт|жительств"
)
IDENTIFYING_WORDS = _words(
    """nom nome initials dob yob born geb gebdat ddn nacido nato nata
    town city village county ort stadt ville commune ciudad localidad municipio citta comune cidade rue calle rua
    zip plz cp cap cep lat latitude lon lng longitude gps tel fax mobile mobil movil handy portable mail
    id nr mrn nhs ssn chi nhi bsn dni nie nif nir nss nhc ipp cpf ahv svnr kvnr akte
    kin spouse carer gp doctor physician arzt hausarzt medecin medico employer occupation beruf profession
    imie pesel miasto ulica mesto obec ulice psc фио имя город улица снилс полис"""
)

# A heading with one of these says that large whole numbers are amounts, and not numbers given to people.
MEASURE_WORDS = _words(
    """pressure ppp pti force load peak steps count score total dose distance energy intake volume ledd moca mmse
    glucose creatinine platelets triglycerides cholesterol ferritin b12 bnp druck kraft schritte pression presion"""
)
UNITS = _words(
    """% mol mmol umol μmol nmol pmol g mg ug μg mcg ng pg kg lb lbs l dl ml iu u units mm cm m km m2 cm2 mm2 73m2
    pa kpa mmhg psi n v hz bpm kcal °c °f ms s sec min steps points"""
)
# These count only after a number: in a heading, "(years)" may as well stand over years of birth.
TIME_UNITS = _words("h hours d day days week weeks months y yr yrs year years jahre ans anos anni")

# Answers that say the same of anybody, so that even a sheet of one person may give them.
COMMON_WORDS = _words(
    """yes no y n true false ja nein j oui non si sim nao nee wahr falsch vrai faux x checked unchecked
    not done none nil nd nk missing pending refused declined other applicable tested measured recorded available
    and or with without only of kein keine nicht unbekannt aucun inconnu ninguno nessuno
    positive negative pos neg present absent normal abnormal reduced impaired intact diminished palpable
    positiv negativ vermindert complete incomplete unverified active inactive healed healthy
    left right both bilateral unilateral l r links rechts beide beidseits gauche droite droit izquierdo izquierda
    derecho derecha ambos sinistro sinistra destro destra
    low medium high very mild moderate severe slight good fair poor minor major risk young old adult
    leicht mittel schwer niedrig hoch leger modere leve moderado moderada grave lieve
    never former ex current previous past daily weekly sometimes often always rarely smoker nonsmoker
    nie fruher aktuell raucher nichtraucher jamais ancien fumeur nunca fumador mai fumatore
    type typ tipo grade grad stage class level category arm group site centre center ward visit week month
    a b c d i ii iii iv v t dm t1d t2d t1dm t2dm dm1 dm2 iddm niddm lada mody gestational prediabetes
    diabetes diabetic neuropathy neuropathic ischaemic ischemic neuroischaemic pad dpn charcot ulcer callus
    retinopathy nephropathy hypertension stroke parkinson pd
    insulin insuline insulina metformin oral oad tablets diet diat pump sulfonylurea glp1 sglt2
    control controls intervention treatment placebo sham usual care standard case patient volunteer kontrolle
    baseline follow up pre post before after
    barefoot shod shoe shoes sandals trainers sneakers boots slippers socks insole insoles custom orthopaedic
    orthopedic therapeutic cast cane walker
    heel hallux toe toes forefoot midfoot hindfoot rearfoot medial lateral plantar dorsal flat planus cavus neutral
    eyes open closed eo ec firm foam rigid soft tandem single dual standing walking"""
)
