"""What is known of treebanks without opening them: their languages, and the paper's selection."""

from dataclasses import dataclass

PAPER_RELEASE = "2.6"


@dataclass(frozen=True)
class PaperTreebank:
    code: str
    """The start of its files' names, such as `en_gum`."""
    train_words: int
    """Approximate, with punctuation: good for estimating cost and nothing else."""

    @property
    def language_code(self) -> str:
        """As fastText names its vectors."""
        return self.code.partition("_")[0]


# Sizes are rounded from each treebank's stats.xml at 2.6; Croatian's and Latin's are from a later release.
PAPER_TREEBANKS = {
    "Bulgarian-BTB": PaperTreebank("bg_btb", 124_000),
    "Croatian-SET": PaperTreebank("hr_set", 153_000),
    "Czech-FicTree": PaperTreebank("cs_fictree", 134_000),
    "English-GUM": PaperTreebank("en_gum", 82_000),
    "Estonian-EDT": PaperTreebank("et_edt", 345_000),
    "German-GSD": PaperTreebank("de_gsd", 264_000),
    "Italian-ISDT": PaperTreebank("it_isdt", 276_000),
    "Italian-VIT": PaperTreebank("it_vit", 225_000),
    "Latin-LLCT": PaperTreebank("la_llct", 194_000),
    "Latvian-LVTB": PaperTreebank("lv_lvtb", 168_000),
    "Lithuanian-ALKSNIS": PaperTreebank("lt_alksnis", 48_000),
    "Polish-LFG": PaperTreebank("pl_lfg", 105_000),
    "Polish-PDB": PaperTreebank("pl_pdb", 282_000),
    "Romanian-Nonstandard": PaperTreebank("ro_nonstandard", 410_000),
    "Russian-GSD": PaperTreebank("ru_gsd", 75_000),
    "Serbian-SET": PaperTreebank("sr_set", 74_000),
    "Slovak-SNK": PaperTreebank("sk_snk", 81_000),
    "Slovenian-SSJ": PaperTreebank("sl_ssj", 113_000),
    "Spanish-AnCora": PaperTreebank("es_ancora", 445_000),
    "Swedish-LinES": PaperTreebank("sv_lines", 55_000),
    "Swedish-Talbanken": PaperTreebank("sv_talbanken", 67_000),
}

# Indo-European goes by branch, as in the paper, and the rest mostly by family, after UD's own list of
# languages. The paper's five groups cover all its treebanks only if Latin is Romance, so it is here too.
_LANGUAGES = {
    "Germanic": """Afrikaans Alemannic Bavarian Danish Dutch English Faroese Frisian Frisian_Dutch German
        Gothic Icelandic Low_Saxon Luxembourgish Norwegian Old_English Old_Saxon Swedish Swiss_German
        Yiddish""",
    "Slavic": """Belarusian Bulgarian Croatian Czech Macedonian Old_Church_Slavonic Old_East_Slavic
        Old_Russian Polish Pomak Russian Serbian Slovak Slovenian Ukrainian Upper_Sorbian""",
    "Romance": """Catalan Corsican French Galician Italian Ladino Latin Ligurian Middle_French Neapolitan
        Occitan Old_French Old_Occitan Portuguese Romanian Romansh Sardinian Sicilian Spanish""",
    "Baltic": "Latgalian Latvian Lithuanian",
    "Finno-Ugric": """Erzya Estonian Finnish Hungarian Karelian Komi_Permyak Komi_Zyrian Livvi Mansi Moksha
        North_Sami Skolt_Sami Veps""",
    "Albanian": "Albanian Gheg",
    "Armenian": "Armenian Classical_Armenian Middle_Armenian Western_Armenian",
    "Celtic": "Breton Irish Manx Middle_Irish Old_Irish Scottish_Gaelic Welsh",
    "Greek": "Ancient_Greek Cappadocian Greek Pontic",
    "Indo-Aryan": """Assamese Bengali Bhojpuri Gujarati Hindi Kangri Magahi Marathi Nepali Odia Pali Punjabi
        Sanskrit Sindhi Sinhala Urdu""",
    "Iranian": "Central_Kurdish Khunsari Kurmanji Nayini Northern_Kurdish Pashto Persian Soi Zazaki",
    "Afro-Asiatic": """Akkadian Amharic Ancient_Hebrew Arabic Assyrian Beja Coptic Egyptian Hausa Hebrew
        Maltese Somali South_Levantine_Arabic Zaar""",
    "Austro-Asiatic": "Vietnamese",
    "Austronesian": "Cebuano Gorontalo Indonesian Javanese Tagalog",
    "Basque": "Basque",
    "Creole": "Haitian_Creole Naija",
    "Dravidian": "Brahui Kannada Malayalam Tamil Telugu",
    "Japonic": "Japanese Old_Japanese",
    "Kartvelian": "Georgian Laz Old_Georgian",
    "Koreanic": "Korean",
    "Mande": "Bambara",
    "Mayan": "Kiche Uspanteko",
    "Mongolic": "Buryat Mongolian",
    "Niger-Congo": "Swahili Tswana Wolof Yoruba",
    "Northwest Caucasian": "Abaza Abkhaz",
    "Sino-Tibetan": "Cantonese Chinese Chintang Classical_Chinese Naga Shanghainese",
    "Tai-Kadai": "Thai",
    "Tupian": """Akuntsu Guajajara Guarani Kaapor Karo Makurap Mbya_Guarani Munduruku Nheengatu Teko
        Tupinamba""",
    "Turkic": "Azerbaijani Kazakh Kyrgyz Old_Turkish Ottoman_Turkish Tatar Turkish Uyghur Uzbek Yakut",
    "Uto-Aztecan": "Classical_Nahuatl Highland_Puebla_Nahuatl Western_Sierra_Puebla_Nahuatl",
}
_GROUPS = {
    language.replace("_", " "): group for group, names in _LANGUAGES.items() for language in names.split()
}


def language_of(treebank_name: str) -> str:
    """The language in a treebank's name: "Scottish Gaelic" for `Scottish_Gaelic-ARCOSG`."""
    return treebank_name.partition("-")[0].replace("_", " ")


def language_group(treebank_name: str) -> str | None:
    """The group under which wins are counted, or `None` for a language that is not listed."""
    return _GROUPS.get(language_of(treebank_name))
