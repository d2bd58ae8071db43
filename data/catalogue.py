"""The 21 treebanks of Tuora et al. (2021), "the paper", with what is known of each before downloading."""

from dataclasses import dataclass

PAPER_RELEASE = "2.6"
"""The release of UD and SUD that the paper used."""


@dataclass(frozen=True)
class PaperTreebank:
    code: str
    """The prefix of the treebank's file names, such as `en_gum`."""
    train_words: int
    """The approximate size of the training set, with punctuation. Use it only to estimate cost."""

    @property
    def language_code(self) -> str:
        """The code that fastText uses for the treebank's language, such as `en`."""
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
