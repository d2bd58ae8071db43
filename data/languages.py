"""Each language's family and genus.

The classification is that of the Universal Dependencies project's list of its languages (August 2026), at
github.com/UniversalDependencies/docs-automation. Added are three names from earlier releases, and Frisian
Dutch counts as Germanic.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, NamedTuple

NEARLY_ALL = 0.8
"""The share of treebanks in one family at which all are grouped by genus for statistics, not by family."""

_LANGUAGES = {
    "Afro-Asiatic: Berber": "Kabyle",
    "Afro-Asiatic: Biu-Mandara": "Ga",
    "Afro-Asiatic: Cushitic": "Beja Gedeo Somali",
    "Afro-Asiatic: Egyptian": "Coptic Egyptian",
    "Afro-Asiatic: Semitic": """Akkadian Amharic Ancient_Hebrew Arabic Assyrian Hebrew Maltese
        South_Levantine_Arabic Tigrinya Tunisian_Arabic""",
    "Afro-Asiatic: West Chadic": "Hausa Zaar",
    "Arawakan: Central Arawakan": "Enawene_Nawe",
    "Arawakan: Purus": "Apurina",
    "Arawan": "Madi Paumari",
    "Austro-Asiatic: Khasian": "Pnar",
    "Austro-Asiatic: Viet-Muong": "Vietnamese",
    "Austronesian: Barito": "Malagasy",
    "Austronesian: Central Malayo-Polynesian": "Tetun",
    "Austronesian: Greater Central Philippine": "Cebuano Gorontalo Hiligaynon Tagabawa Tagalog",
    "Austronesian: Javanese": "Javanese",
    "Austronesian: Malayo-Sumbawan": "Indonesian",
    "Austronesian: Northern Luzon": "Batad_Ifugao",
    "Basque": "Basque",
    "Bororoan": "Balatipone Bororo",
    "Cariban": "Apalai",
    "Chibchan: Arhuacic": "Ika",
    "Chibchan: Guaymiic": "Bokota",
    "Chibchan: Pesh": "Pesh",
    "Chibchan: Western Isthmic Chibchan": "Bribri",
    "Chukotko-Kamchatkan: Northern Chukotko-Kamchatkan": "Chukchi",
    "Code switching": """Hindi_English Maghrebi_Arabic_French Spanish_English Telugu_English Turkish_English
        Turkish_German""",
    "Constructed": "Esperanto",
    "Creole": "Haitian_Creole Naija Palenquero Papiamento",
    "Dravidian": "Brahui Kannada Malayalam Tamil Telugu",
    "Eastern Sudanic: Nilotic": "Lango",
    "Eskimo-Aleut: Eskimo": "Yupik",
    "Guaicuruan: Kadiweu": "Kadiweu",
    "Hokan: Seri": "Seri",
    "Hokan: Yuman": "Mojave",
    "Huavean": "Huave",
    "Indo-European: Albanian": "Albanian Gheg",
    "Indo-European: Anatolian": "Hittite",
    "Indo-European: Armenian": "Armenian Classical_Armenian Middle_Armenian Western_Armenian",
    "Indo-European: Baltic": "Latgalian Latvian Lithuanian",
    "Indo-European: Celtic": "Archaic_Irish Breton Irish Manx Middle_Irish Old_Irish Scottish_Gaelic Welsh",
    "Indo-European: Germanic": """Afrikaans Alemannic Bavarian Danish Dutch English Faroese Frisian
        Frisian_Dutch German Gothic Icelandic Low_Saxon Luxembourgish Norwegian Old_English Old_Saxon Swedish
        Swiss_German Yiddish""",
    "Indo-European: Greek": "Ancient_Greek Cappadocian Greek Phrygian Pontic",
    "Indo-European: Indic": """Assamese Bengali Bhojpuri Central_Romani Gujarati Hindi Kangri Kashmiri Kullvi
        Magahi Mandyali Marathi Nepali Odia Pali Prakrit Punjabi Sanskrit Sindhi Sinhala Torwali Urdu""",
    "Indo-European: Iranian": """Balochi Central_Kurdish Gilaki Khunsari Kurmanji Middle_Persian Nayini
        Northern_Kurdish Northern_Luri Pashto Persian Soi Southern_Kurdish Zazaki""",
    "Indo-European: Italic": "Latin Umbrian",
    "Indo-European: Romance": """Catalan Corsican French Galician Italian Ladino Ligurian Middle_French
        Neapolitan Occitan Old_French Old_Occitan Portuguese Romanian Romansh Sardinian Sicilian Spanish""",
    "Indo-European: Slavic": """Belarusian Bulgarian Croatian Czech Macedonian Old_Church_Slavonic
        Old_East_Slavic Old_Russian Polish Pomak Russian Serbian Slovak Slovenian Ukrainian Upper_Sorbian""",
    "Japanese": "Japanese Old_Japanese",
    "Kartvelian": "Georgian Laz Megrelian Old_Georgian",
    "Khoe-Kwadi": "Khoekhoe",
    "Korean": "Korean",
    "Macro-Je: Je Central": "Xavante",
    "Mande: Western Mande": "Bambara Mauka",
    "Mayan": "Kiche Uspanteko",
    "Mongolic": "Bonan Buryat Daur Dongxiang Kalmyk Mongolian Peripheral_Mongolian Tu",
    "Na-Dene: Athapaskan": "Gwichin",
    "Nakh-Daghestanian: Lak-Dargwa": "Dargwa",
    "Nakh-Daghestanian: Lezgic": "Lezgian",
    "Nakh-Daghestanian: Nakh": "Chechen",
    "Niger-Congo: Bantoid": "Babungo Kiga Ndengeleko Nkore Ruuli Swahili Tswana",
    "Niger-Congo: Defoid": "Yoruba",
    "Niger-Congo: Gbaya-Manza-Ngbaka": "Northwest_Gbaya",
    "Niger-Congo: Northern Atlantic": "Wolof",
    "Niger-Congo: Northern-Central Gur": "Koromfe",
    "Northwest Caucasian": "Abaza Abkhaz",
    "Oto-Manguean: Cuicatec": "Cuicatec",
    "Pama-Nyungan: Southeastern Pama-Nyungan": "Muruwari",
    "Pama-Nyungan: Western Pama-Nyungan": "Warlpiri",
    "Pano-Tacanan: Panoan": "Shipibo_Konibo",
    "Quechuan": "Cusco_Quechua Puno_Quechua",
    "Sepik": "Tuwari",
    "Sign Language": "French_Sign_Language Spanish_Sign_Language Swedish_Sign_Language",
    "Sino-Tibetan: Bodic": "Purki",
    "Sino-Tibetan: Chinese": "Cantonese Chinese Classical_Chinese Shanghainese",
    "Sino-Tibetan: Himalayish": "Chintang",
    "Sino-Tibetan: Kuki-Chin": "Mizo",
    "Sino-Tibetan: Tangkhul-Maring": "Naga",
    "Sumerian": "Sumerian",
    "Tai-Kadai: Kam-Tai": "Thai",
    "Tangkic": "Yukulta",
    "Tungusic": "Even Evenki Manchu Nanai Negidal Oroch Udihe Ulch Xibe",
    "Tupian: Maweti-Guarani": "Guajajara Guarani Kaapor Mbya_Guarani Nheengatu Teko Tupinamba",
    "Tupian: Munduruku": "Munduruku",
    "Tupian: Ramarama": "Karo",
    "Tupian: Tupari": "Akuntsu Makurap",
    "Turkic: Northeastern": "Old_Turkish Yakut",
    "Turkic: Northwestern": "Kazakh Kyrgyz Tatar",
    "Turkic: Southeastern": "Uyghur Uzbek",
    "Turkic: Southwestern": "Azerbaijani Ottoman_Turkish Turkish Turkmen",
    "Uralic: Finnic": "Estonian Finnish Karelian Livvi Veps",
    "Uralic: Mordvin": "Erzya Moksha",
    "Uralic: Permic": "Komi Komi_Permyak Komi_Zyrian",
    "Uralic: Sami": "North_Sami Skolt_Sami",
    "Uralic: Samoyedic": "Nenets",
    "Uralic: Ugric": "Hungarian Mansi",
    "Uto-Aztecan: Aztecan": "Classical_Nahuatl Highland_Puebla_Nahuatl Western_Sierra_Puebla_Nahuatl",
}

# The group names of Tuora et al. (2021). Their five groups cover their treebanks only if Latin is Romance.
_GROUP_NAMES = {
    "Indic": "Indo-Aryan",
    "Italic": "Romance",
    "Japanese": "Japonic",
    "Korean": "Koreanic",
    "Uralic": "Finno-Ugric",
}


class Lineage(NamedTuple):
    """A language's family and genus, such as Indo-European and Germanic."""

    family: str
    genus: str
    """The branch of the family, or the family's name again if UD's list does not subdivide it."""


_LINEAGES = {
    language.replace("_", " "): Lineage(key.partition(": ")[0], key.rpartition(": ")[2])
    for key, names in _LANGUAGES.items()
    for language in names.split()
}


def language_of(treebank_name: str) -> str:
    """Return the language in a treebank's name: "Scottish Gaelic" for `Scottish_Gaelic-ARCOSG`."""
    return treebank_name.partition("-")[0].replace("_", " ")


def lineage(treebank_name: str) -> Lineage:
    """Return the family and genus of a treebank's language.

    A language that is not in this module's table gets its own name as both family and genus.
    """
    language = language_of(treebank_name)
    return _LINEAGES.get(language, Lineage(language, language))


def language_group(treebank_name: str) -> str | None:
    """Return the language group in which a treebank's results are counted, or None for an unknown language.

    Indo-European languages are grouped by genus, as in Tuora et al. (2021), and so is Samoyedic. Other
    languages are grouped by family.
    """
    if not (known := _LINEAGES.get(language_of(treebank_name))):
        return None
    by_genus = known.family == "Indo-European" or known.genus == "Samoyedic"
    name = known.genus if by_genus else known.family
    return _GROUP_NAMES.get(name, name)


class Clusters(NamedTuple):
    """A grouping of treebanks by language family or genus. Related treebanks are not independent evidence."""

    level: Literal["family", "genus"]
    names: dict[str, str]
    """The name of each treebank's family or genus."""


def clusters(languages: Mapping[str, str]) -> Clusters:
    """Group treebanks by language family, or by genus if at least 80% (`NEARLY_ALL`) are in one family.

    `languages` maps each treebank to its language, or to a name such as `English-GUM` that begins with the
    language.
    """
    lineages = {treebank: lineage(language) for treebank, language in languages.items()}
    largest = max(Counter(ancestry.family for ancestry in lineages.values()).values())
    if largest >= NEARLY_ALL * len(lineages):
        return Clusters("genus", {treebank: ancestry.genus for treebank, ancestry in lineages.items()})
    return Clusters("family", {treebank: ancestry.family for treebank, ancestry in lineages.items()})
